"""Which updates of a scalar are taken as reductions, and with which operator."""

import re

import pytest

from pragmacc.diagnostics import Report
from pragmacc.dialects.parser import parse
from pragmacc.dialects.printer import to_text
from pragmacc.passes.parallelism.infer_scalars import InferScalars

# `%old` is the scalar, `%x` and `%y` are elements, and `%new` is stored if the body defines it.
LOOP = """
func.func @f(%s: memref<T>, %a: memref<?xT>, %y: T, %c: i1, %n: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      %x = memref.load %a[%i] : memref<?xT>
      %old = memref.load %s[] : memref<T>
      BODY
      acc.yield
    }
    acc.yield
  }
  return
}
"""
SET = "memref.store {}, %s[] : memref<T>".format
ABOVE = "%t = arith.cmpf ogt, %x, %old : T;"

FORMS = [
    ("add", "f64", "%new = arith.subf %old, %x : T"),
    (None, "f64", "%new = arith.subf %x, %old : T"),
    (None, "f64", "%new = arith.addf %old, %old : T"),
    ("add", "f64", "%t = arith.addf %x, %old : T; %new = arith.subf %t, %y : T"),
    (None, "f64", "%t = arith.mulf %old, %y : T; %new = arith.addf %t, %x : T"),
    ("add", "f64", "%new = math.fma %x, %y, %old : T"),
    (None, "f64", "%new = math.fma %old, %y, %x : T"),
    ("mul", "complex<f32>", "%new = complex.mul %x, %old : T"),
    ("maximum", "f32", "%new = arith.maximumf %old, %x : T"),
    ("umin", "i8", "%new = arith.minui %old, %x : T"),
    ("add", "f64", "%t = arith.addf %old, %x : T; %new = arith.select %c, %t, %old : T"),
    (None, "f64", "%t = arith.addf %old, %x : T; %new = arith.select %c, %t, %x : T"),
    (None, "f64", "%new = arith.addf %old, %x : T; memref.store %new, %a[%i] : memref<?xT>"),
    (
        "add",
        "f32",
        "%w = arith.extf %old : T to f64; %z = arith.extf %x : T to f64;"
        "%t = arith.addf %w, %z : f64; %new = arith.truncf %t : f64 to T",
    ),
    (
        None,
        "i32",
        "%w = arith.trunci %old : T to i8; %t = arith.extsi %w : i8 to T;"
        "%new = arith.addi %t, %x : T",
    ),
    (
        "add",
        "f64",
        "%new = scf.for %j = %n to %n step %n iter_args(%p = %old) -> T {"
        "%q = arith.addf %p, %x : T; scf.yield %q : T }",
    ),
    ("max", "f64", ABOVE + "%new = arith.select %t, %x, %old : T"),
    ("min", "f64", ABOVE + "%new = arith.select %t, %old, %x : T"),
    (None, "f64", ABOVE + "%new = arith.select %t, %y, %old : T"),
    ("max", "f64", ABOVE + f"scf.if %t {{ %z = memref.load %a[%i] : memref<?xT>; {SET('%z')} }}"),
    ("max", "f64", ABOVE + f"%u = arith.andi %c, %t : i1; scf.if %u {{ {SET('%x')} }}"),
    (None, "f64", ABOVE + f"%u = arith.ori %c, %t : i1; scf.if %u {{ {SET('%x')} }}"),
    (
        None,
        "f64",
        ABOVE + "memref.store %y, %a[%i] : memref<?xT>;"
        f"scf.if %t {{ %z = memref.load %a[%i] : memref<?xT>; {SET('%z')} }}",
    ),
    ("umax", "i32", "%t = arith.cmpi ult, %old, %x : T; %new = arith.select %t, %x, %old : T"),
    ("iand", "i1", "%no = arith.constant false; %new = arith.select %old, %x, %no : T"),
    ("eqv", "i1", "%new = arith.cmpi eq, %old, %x : T"),
    ("ior", "i1", f"%yes = arith.constant true; scf.if %x {{ {SET('%yes')} }}"),
    (
        "lor",
        "i32",
        "%zero = arith.constant 0 : T; %t = arith.cmpi ne, %old, %zero : T;"
        "%u = arith.ori %t, %c : i1; %new = arith.extui %u : i1 to T",
    ),
]


@pytest.mark.parametrize(("operator", "type", "body"), FORMS)
def test_form(operator, type, body):
    lines = body.replace(";", "\n") + "\n" + SET("%new") * ("%new" in body)
    module = parse(re.sub(r"T\b", type, LOOP.replace("BODY", lines)), "form.mlir")
    InferScalars().apply(module, report := Report())
    found = re.search(r"recipe\(@reduction_([a-z]+)_", to_text(module))
    assert (found and found[1]) == operator
    assert len(report.of("warning")) == (operator is None)
