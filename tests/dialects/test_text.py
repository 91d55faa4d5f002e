"""Reading and printing: round trips, spellings, locations, and agreement with LLVM's tools."""

import re
from pathlib import Path

import pytest
from upstream import run_tool

from pragmacc.diagnostics import Position, Rejected
from pragmacc.dialects import acc, registry
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.parser import parse
from pragmacc.dialects.printer import ACC_SYNTAXES, to_text
from pragmacc.dialects.verifier import verify

SAMPLES = Path(__file__).parent / "samples"
UPSTREAM_KNOWS = ["control", "directives", "gpu", "memory", "numbers"]
GENERIC = "--mlir-print-op-generic"


def sample(name):
    return (SAMPLES / f"{name}.mlir").read_text()


def read(text):
    module = parse(text, "in.mlir", allow_unregistered=True)
    verify(module)
    return module


def generic(text):
    return to_text(read(text), generic=True)


def function(body):
    return f"func.func @f(%a: memref<f32>, %n: i32, %i: index) {{\n{body}\nreturn\n}}"


def lines(text):
    """Less what MLIR prints only by the way: spaces at line ends, and empty arrays of clauses."""
    text = re.sub(r"\w+ = (\[\]|array<i32>), (?=.*(DeviceType|sym_name|operandSeg))", "", text)
    text = re.sub(r" \{operandSegmentSizes = [^}]*\}(?= : \(memref)", "", text)
    return [line.rstrip() for line in text.strip().splitlines()]


@pytest.mark.parametrize("name", [*UPSTREAM_KNOWS, "codegen"])
def test_every_form_reads_back_the_same(name):
    module = read(sample(name))
    for syntax in ACC_SYNTAXES:
        for options in ({}, {"generic": True}, {"debuginfo": True}):
            again = read(to_text(module, acc_syntax=syntax, **options))
            assert to_text(again, generic=True) == to_text(module, generic=True)
    assert to_text(again, debuginfo=True) == to_text(module, debuginfo=True)


def test_the_samples_hold_every_op_of_the_dialect():
    used = {op.name for name in ("directives", "codegen") for op in read(sample(name)).walk()}
    assert {op.name for op in registry.dialect("acc").operations} <= used


@pytest.mark.parametrize("name", UPSTREAM_KNOWS)
@pytest.mark.parametrize("flags", [[], [GENERIC]])
def test_we_print_what_mlir_opt_prints_and_each_reads_the_other(name, flags):
    theirs = run_tool("mlir-opt-22", *flags, stdin=sample(name))
    ours = to_text(read(sample(name)), generic=bool(flags), acc_syntax="llvm22")
    assert lines(ours) == lines(theirs)
    assert generic(theirs) == generic(sample(name))
    assert lines(run_tool("mlir-opt-22", *flags, stdin=ours)) == lines(theirs)


def test_locations_are_those_of_mlir_opt():
    path = SAMPLES / "control.mlir"
    theirs = read(run_tool("mlir-opt-22", GENERIC, "--mlir-print-debuginfo", path))
    ours = parse(path.read_text(), str(path))
    assert list(map(position_of, ours.walk())) == list(map(position_of, theirs.walk()))


@pytest.mark.parametrize("flags", [[], ["--mlir-print-debuginfo"]])
def test_flang_takes_back_what_we_print_of_its_output(flags, tmp_path):
    def flang(path, *flags):
        options = [word for flag in (GENERIC, *flags) for word in ("-mmlir", flag)]
        fixed = ["-fc1", "-fopenacc", "-emit-fir", "-module-dir", tmp_path, "-o", "-"]
        return run_tool("flang-22", *fixed, *options, path)

    module = read(flang(SAMPLES / "grid.f90", *flags))
    assert any(isinstance(op, acc.ParallelOp) for op in module.walk())
    own = tmp_path / "own.mlir"
    own.write_text(flang(SAMPLES / "grid.f90"))
    expected = flang(own)
    for form in (False, True):
        path = tmp_path / "printed.mlir"
        path.write_text(to_text(module, generic=form, debuginfo=bool(flags), acc_syntax="llvm22"))
        assert lines(flang(path)) == lines(expected)


NONE = "[#acc.device_type<none>]"
SPELLINGS = [pair.splitlines() for pair in (SAMPLES / "spellings.txt").read_text().split("\n\n")]
"""Each op in the default spelling, then in the strict one."""


def respelt(body, syntax="default"):
    text = f"func.func @f(%arg0: memref<f32>, %arg1: i32, %arg2: index) {{ {body} return }}"
    words = " ".join(to_text(read(text), acc_syntax=syntax).split())
    return words.partition("index) { ")[2].removesuffix(" return } }")


@pytest.mark.parametrize(("older", "strict"), SPELLINGS, ids=lambda text: text[:24])
def test_each_spelling_becomes_the_other(older, strict):
    assert respelt(older, "strict") == strict
    assert respelt(strict) == older


def test_an_environment_has_two_spellings_of_wait():
    current = "acc.kernel_environment wait_devnum(%arg1 : i32) wait(%arg2 : index) { }"
    llvm22 = "acc.kernel_environment wait({devnum: %arg1 : i32, %arg2 : index}) { }"
    assert respelt(current, "llvm22") == llvm22
    assert respelt(llvm22) == respelt(llvm22, "strict") == current


@pytest.mark.parametrize(
    ("construct", "mode"), [("parallel", "independent"), ("kernels", "auto_"), ("serial", "seq")]
)
def test_combined_may_name_both_parts_and_a_loop_may_lack_a_mode(construct, mode):
    def nest(outer, inner, attributes=""):
        loop = f"acc.loop combined({inner}) {{ acc.yield }}{attributes}"
        return f"acc.{construct} combined({outer}) {{ {loop} acc.terminator }}"

    both = nest(f"{construct} loop", f"{construct} loop")
    assert respelt(both) == nest("loop", construct)
    assert respelt(both, "llvm22") == nest("loop", construct, f" attributes {{{mode} = {NONE}}}")


def test_clauses_come_in_any_order():
    clauses = ["async", "num_workers(%arg1 : i32)", "vector_length(%arg2 : index)", "wait"]
    backwards = f"acc.parallel {' '.join(reversed(clauses))} combined(loop) {{ }}"
    assert respelt(backwards) == f"acc.parallel combined(loop) {' '.join(clauses)} {{ }}"


def test_a_clause_may_be_bare_for_one_device_and_have_an_operand_for_another():
    text = "acc.serial async([#acc.device_type<host>], %arg1 : i32) { }"
    assert respelt(text) == text


def test_properties_may_stand_in_the_attribute_dictionary_of_the_generic_form():
    text = '%0 = "acc.par_width"() {par_dim = #acc.par_dim<block_y>, tag} : () -> index'
    assert '"acc.par_width"() <{par_dim = #acc.par_dim<block_y>}> {tag} : ' in generic(text)


def test_aliases_are_expanded_even_inside_an_unknown_type():
    text = '!real = f32\n#two = 2 : i8\n%0 = "any.op"() {n = #two} : () -> !any.box<!real, "!real">'
    assert '"any.op"() {n = 2 : i8} : () -> !any.box<f32, "!real">' in to_text(read(text))


def test_an_unknown_pointer_points_to_what_it_wraps():
    text = """%0 = "any.op"() : () -> !any.ref<f32>
    %1 = acc.present varPtr(%0 : !any.ref<f32>) -> !any.ref<f32>"""
    assert "varType = f32" in generic(text)
    assert "varType" not in to_text(read(text))


def test_a_location_may_be_defined_after_its_use():
    text = """
    acc.wait loc(#call)
    acc.wait
    #here = loc("heat.f90":7:3)
    #call = loc(callsite(#named at fused<"tag">[#here, unknown]))
    #named = loc("step"(#here))
    """
    first, second = read(text).ops
    assert position_of(first) == Position("heat.f90", 7, 3)
    assert position_of(second) == Position("in.mlir", 3, 5)
    here = '"heat.f90":7:3'
    location = f'loc(callsite("step"({here}) at fused<"tag">[{here}, unknown]))'
    assert to_text(first, debuginfo=True) == f"acc.wait {location}\n"


def test_a_name_may_be_reused_inside_an_isolated_region():
    body = """acc.compute_region ins(%a = %n) : (i32) {
      %i = arith.addi %a, %a : i32
    } {origin = "acc.serial"}
    memref.dealloc %a : memref<f32>"""
    text = to_text(read(function(body)))
    assert "arith.addi %arg3, %arg3" in text
    assert "memref.dealloc %arg0" in text


def test_unknown_dialects_need_asking_for():
    for text in ('"any.op"() : () -> ()', "func.func private @f(!any.type)"):
        with pytest.raises(Rejected, match="--allow-unregistered-dialect"):
            parse(text)


def test_the_test_dialect_needs_no_asking_as_in_mlir_opt():
    text = '"test.made_up"() : () -> ()'
    assert lines(to_text(parse(text))) == lines(run_tool("mlir-opt-22", stdin=text))


def test_constants_wider_than_a_double_keep_their_bits():
    text = """func.func @f() -> (f80, f128, complex<f80>, vector<2xf128>, f80) {
      %0 = arith.constant 0x3FFF8000000000000001 : f80
      %1 = arith.addf %0, %0 : f80
      %2 = arith.constant -0.5 : f128
      %3 = complex.constant [1.5 : f80, 0x7FFF8000000000000000 : f80] : complex<f80>
      %4 = arith.constant dense<[1.0, 0x3FFF0000000000000000000000000001]> : vector<2xf128>
      %5 = llvm.mlir.constant(2.5 : f80) : f80
      return %1, %2, %3, %4, %5 : f80, f128, complex<f80>, vector<2xf128>, f80
    }"""
    expected = run_tool("mlir-opt-22", stdin=text)
    for printed in (to_text(read(text)), generic(text)):
        assert run_tool("mlir-opt-22", stdin=printed) == expected


@pytest.mark.parametrize("words", ["[zero, always]", '"always,zero"'])
def test_modifiers_may_be_written_as_a_key_and_a_value(words):
    create = "%0 = acc.create varPtr(%arg0 : memref<f32>)"
    expected = f"{create} -> memref<f32> {{modifiers = #acc<data_clause_modifier always,zero>}}"
    assert respelt(f"{create} <modifiers = {words}> -> memref<f32>") == expected


def test_an_unknown_syntax_is_refused():
    with pytest.raises(ValueError, match="default, llvm22, strict"):
        to_text(read(""), acc_syntax="llvm21")
