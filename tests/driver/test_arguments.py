"""What goes into a compiled function and comes out of it, and what is refused."""

import gc

import numpy as np
import pytest
from kernels import function, load

SCALARS = {
    "i1": True, "i8": -128, "i16": -2, "i32": -(2**31), "i64": 2**63 - 1, "ui64": 2**64 - 1,
    "index": -5, "f16": 0.5, "f32": -0.25, "f64": 0.1, "complex<f32>": 1 - 2j,
    "complex<f64>": 0.1 + 1e300j,
}  # fmt: skip
NAMES = [f"%x{n}" for n in range(len(SCALARS))]
ANY = "memref<?x?xf64, strided<[?, ?], offset: ?>>"
PROGRAM = f"""
func.func @fixed(%a: memref<2x?xf32>, %n: i8) {{
  %c0 = arith.constant 0 : index
  %x = arith.sitofp %n : i8 to f32
  memref.store %x, %a[%c0, %c0] : memref<2x?xf32>
  return
}}
func.func @corner(%a: {ANY}) -> (f64, {ANY}) {{
  %c1 = arith.constant 1 : index
  %x = memref.load %a[%c1, %c1] : {ANY}
  %turned = memref.transpose %a (i, j) -> (j, i) : {ANY} to {ANY}
  return %x, %turned : f64, {ANY}
}}
func.func @second(%a: memref<2xi32, strided<[2], offset: 3>>) -> i32 {{
  %c1 = arith.constant 1 : index
  %x = memref.load %a[%c1] : memref<2xi32, strided<[2], offset: 3>>
  return %x : i32
}}
func.func @peek(%p: !llvm.ptr) -> i16 {{
  %x = llvm.load %p : !llvm.ptr -> i16
  return %x : i16
}}
func.func @fresh(%n: index) -> memref<?xindex> {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc(%n) : memref<?xindex>
  scf.for %i = %c0 to %n step %c1 {{ memref.store %i, %a[%i] : memref<?xindex> }}
  return %a : memref<?xindex>
}}
func.func @shifted(%x: f64) -> memref<f64> {{
  %c8 = arith.constant 8 : index
  %raw = memref.alloc() : memref<16xi8>
  %view = memref.view %raw[%c8][] : memref<16xi8> to memref<f64>
  memref.store %x, %view[] : memref<f64>
  return %view : memref<f64>
}}
memref.global constant @primes : memref<3xi8> = dense<[2, 3, 5]>
func.func @table() -> memref<3xi8> {{
  %a = memref.get_global @primes : memref<3xi8>
  return %a : memref<3xi8>
}}
func.func @drop(%a: memref<?xf64>) {{
  memref.dealloc %a : memref<?xf64>
  return
}}
func.func @lanes(%v: vector<4xf32>) {{ return }}
func.func @swapped(%z: complex<f32>) -> (i64, i1, i1) {{
  %bits = complex.bitcast %z : complex<f32> to i64
  %re = complex.re %z : complex<f32>
  %inf = math.isinf %re : f32
  %normal = math.isnormal %re : f32
  return %bits, %inf, %normal : i64, i1, i1
}}
""" + function(
    "same", dict(zip(NAMES, SCALARS, strict=True)), "", ", ".join(SCALARS), ", ".join(NAMES)
)


@pytest.fixture
def program():
    return load(PROGRAM)


def test_scalars_come_back_as_they_went(program):
    results = program.same(*SCALARS.values())
    assert results == tuple(SCALARS.values())
    assert list(map(type, results)) == list(map(type, SCALARS.values()))


def test_bits_and_classes_of_a_float(program):
    for z, is_inf, is_normal in [
        (1 - 2j, False, True),
        (complex("inf"), True, False),
        (1e-40, False, False),
    ]:
        assert program.swapped(z) == (np.complex64(z).view("int64"), is_inf, is_normal)


def test_views_go_in_and_come_out_without_a_copy(program):
    whole = np.arange(60.0).reshape(6, 10)
    for view in (whole, whole.T, whole[::-2, 7:1:-3]):
        corner, turned = program.corner(view)
        assert corner == view[1, 1]
        assert (turned == view.T).all() and np.shares_memory(turned, whole)


def test_a_fixed_offset_is_where_the_array_begins(program):
    assert program.second(np.arange(4, dtype="uint32")[::2]) == 2


def test_a_pointer_takes_an_array_or_an_address(program):
    array = np.array([-7], "int16")
    assert program.peek(array) == program.peek(array.ctypes.data) == -7


def test_results_outlive_the_call(program):
    arrays = [program.fresh(0), program.fresh(5)[1:], program.shifted(2.5), program.table()]
    gc.collect()
    assert [each.tolist() for each in arrays] == [[], [1, 2, 3, 4], 2.5, [2, 3, 5]]
    with pytest.raises(ValueError, match="read-only"):
        arrays[-1][0] = 1


def test_an_array_that_cannot_be_allocated(program):
    for n in (-1, 2**61, 2**58):
        with pytest.raises(MemoryError, match=r"<string>:\d+:\d+: error"):
            program.fresh(n)


def frozen(array):
    array.flags.writeable = False
    return array


GOOD = np.zeros((2, 3), "float32")
REFUSED = {
    "count": ((GOOD,), TypeError, r"fixed\(\) takes 2 arguments, but 1 was given"),
    "list": (([[0.0]], 1), TypeError, "needs a NumPy array, not list"),
    "element": ((np.zeros((2, 3)), 1), TypeError, "needs elements of float32, not float64"),
    "byte_order": ((GOOD.astype(">f4"), 1), TypeError, "needs elements of float32, not >f4"),
    "rank": ((GOOD[0], 1), TypeError, "needs an array of rank 2, not 1"),
    "shape": ((GOOD[:1], 1), ValueError, r"cannot take an array of shape \(1, 3\)"),
    "layout": ((GOOD[:, ::2], 1), ValueError, "np.ascontiguousarray"),
    "misaligned": ((np.zeros(25, "u1")[1:].view("f4").reshape(2, 3), 1), ValueError, "not aligned"),
    "read_only": ((frozen(GOOD.copy()), 1), ValueError, "read-only"),
    "float": ((GOOD, 1.0), TypeError, r":2:1: argument 2 of fixed\(\), 'n: i8', needs an integer"),
    "range": ((GOOD, 256), OverflowError, "cannot hold 256"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_wrong_argument(case, program):
    arguments, kind, message = REFUSED[case]
    with pytest.raises(kind, match=message):
        program.fixed(*arguments)


def test_functions_that_python_cannot_call(program):
    with pytest.raises(ValueError, match="may be deallocated"):
        program.drop(np.zeros(3))
    with pytest.raises(TypeError, match="has a type that Python lacks"):
        program.lanes(np.zeros(4, "float32"))
