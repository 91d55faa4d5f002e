"""Arguments and results, against the plain Python function."""

import array
import copy
import ctypes
import enum
import gc
import inspect
import pickle
import re
import sys
import weakref
from collections import namedtuple

import numpy as np
import pytest

import pragmacc as acc
from pragmacc.runtime.arrays import Block


@acc.jit
def echo(value):
    return value


@acc.jit
def axpy(y, x, factor=2.0, *, shift=0.0):
    """Adds a multiple of x to y."""
    for i in acc.parallel_loop(len(y)):
        y[i] += factor * x[i] + shift


@acc.jit
def smooth(new, old):
    for i in acc.parallel_loop(1, len(old) - 1):
        new[i] = old[i - 1] + old[i + 1]


def test_numbers_come_back_as_they_went():
    dtypes = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8", "c8", "c16"]
    scalars = [np.array(-3).astype(dtype)[()] for dtype in dtypes]
    values = (True, -(2**63), 0.1, 1 - 2j, None, "text", np.float32, *scalars)
    results = echo(values)
    assert results == values
    assert [*map(type, results)] == [*map(type, values)]


def test_tuples_keep_their_shape_and_their_names():
    value = namedtuple("Point", "x rest")(1.5, ((), (2, 3)))
    assert echo(value) == value
    assert echo(value).rest[1] == (2, 3)
    assert echo(enum.IntEnum("Level", "LOW HIGH").HIGH) == 2


def test_defaults_and_keywords_bind_as_in_python():
    x = np.arange(4.0)
    for values, keywords in [((), {}), ((3.0,), {}), ((), {"shift": 1.0, "factor": 0.5})]:
        got, expected = np.ones(4), np.ones(4)
        axpy(got, x, *values, **keywords)
        axpy.__wrapped__(expected, x, *values, **keywords)
        assert got.tolist() == expected.tolist()
    for values, keywords in [((x,), {}), ((x, x, 1.0, 2.0), {}), ((x, x), {"shfit": 1})]:
        with pytest.raises(TypeError) as plain:
            axpy.__wrapped__(*values, **keywords)
        with pytest.raises(TypeError, match=re.escape(str(plain.value))):
            axpy(*values, **keywords)


def test_each_layout_reads_the_right_elements():
    @acc.jit
    def weighted(a):
        total = 0.0
        for i in range(a.shape[0]):
            for j in range(a.shape[1]):
                total += a[i, j] * (10 * i + j)
        return total

    a = np.arange(48.0).reshape(6, 8)
    views = [a, a.T, a[1:, 2:5], a[::-2, ::-3], a[:1, ::2], a[:, :1], a[:0], a[::2, :0]]
    for view in [*views, np.broadcast_to(a[0], (3, 8)), a.view(np.recarray)]:
        assert weighted(view) == weighted.__wrapped__(np.asarray(view))


class Tensor:
    def __init__(self, elements):
        self.__dlpack__, self.__dlpack_device__ = elements.__dlpack__, elements.__dlpack_device__


def test_buffers_and_dlpack_are_written_in_place():
    elements = np.ones(3)
    doubles, from_c = array.array("d", [1, 1, 1]), (ctypes.c_double * 3)(1, 1, 1)
    viewed = memoryview(bytearray(elements.tobytes())).cast("d")
    for target in (doubles, from_c, viewed, Tensor(elements)):
        axpy(target, np.arange(3.0))
    assert [*doubles] == [*from_c] == [*viewed] == [*elements] == [1, 3, 5]


@pytest.mark.parametrize(
    ("value", "kind", "problem"),
    [
        ([1.0], TypeError, "is a list, not a number, an array or a tuple; make an array"),
        ({}, TypeError, "is a dict"),
        (2**63, OverflowError, "is 9223372036854775808, which does not fit"),
        (np.ones(2, "f2"), TypeError, "has dtype float16"),
        (np.longdouble(1), TypeError, "has dtype float128"),
        (np.datetime64("2020"), TypeError, "has dtype datetime64"),
        (np.ones(2, "M8[s]"), TypeError, "has dtype datetime64"),
        (np.ones(2, object), TypeError, "has dtype object"),
        (np.ones(2, "f8,f8"), TypeError, "has dtype"),
        (np.ones(2, ">f8"), TypeError, "has the other byte order"),
        (np.ones(2, "f8,u1")["f0"], ValueError, "has elements that are not aligned"),
        (np.ones(17, "u1")[1:].view("f8"), ValueError, "has elements that are not aligned"),
        (np.ma.masked_equal([1.0, 2.0], 1.0), TypeError, "is a masked array"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_be_passed_is_named(value, kind, problem):
    with pytest.raises(kind, match=re.escape(f"argument 'x' of axpy() {problem}")):
        axpy(np.ones(2), value)


def test_too_many_values_are_an_error():
    with pytest.raises(TypeError, match="at most 255 values"):
        echo((1.0,) * 300)


def test_a_read_only_array_is_read_but_never_written():
    frozen, y = np.frombuffer(np.arange(3.0).tobytes()), np.zeros(3)
    axpy(y, frozen)
    with pytest.raises((ValueError, acc.CompileError), match="read-only"):
        axpy(frozen, y)
    assert (y.tolist(), frozen.tolist()) == ([0, 2, 4], [0, 1, 2])


def test_overlapping_arguments_give_pythons_result(device):
    cuts = [lambda a: (a, a), lambda a: (a[::2], a[1::2])]
    if device in ("host", "multicore"):
        cuts += [lambda a: (a[1:], a[:-1]), lambda a: (a[:-1], a[1:])]
    for cut in cuts:
        got, expected = np.linspace(0, 1, 600), np.linspace(0, 1, 600)
        smooth(*cut(got))
        smooth.__wrapped__(*cut(expected))
        assert got.tolist() == expected.tolist()


def test_an_array_that_repeats_elements_is_not_written():
    repeated = np.lib.stride_tricks.as_strided(np.zeros(1), (100,), (0,))
    with pytest.raises(ValueError, match=r"'y' of axpy.. is written, but it repeats elements"):
        axpy(repeated, np.ones(100))


def test_a_returned_view_keeps_its_argument_alive():
    @acc.jit
    def parts(a):
        return a, a[::-2]

    a = np.arange(5.0)
    a.flags.writeable = False
    alive, (whole, odd) = weakref.ref(a), parts(a)
    assert whole is a
    del a, whole
    assert odd.tolist() == [4, 2, 0] and not odd.flags.writeable
    assert alive() is not None
    del odd
    assert alive() is None


def test_a_new_array_is_freed_once_with_its_last_view(monkeypatch):
    @acc.jit
    def make(n):
        a = np.zeros(n)
        a[1] = 7.0
        return a[1:], a, a

    gc.collect()
    freed, free = [], Block._free
    monkeypatch.setattr(Block, "_free", staticmethod(lambda at: (freed.append(at), free(at))))
    tail, whole, same = make(3)
    assert same is whole and whole.flags.writeable
    address = whole.ctypes.data
    del whole, same
    assert (tail.tolist(), freed) == ([7, 0], [])
    del tail
    assert freed == [address]


def test_a_fault_names_its_line_and_the_next_call_works():
    y = np.zeros(4)
    with pytest.raises(IndexError, match=r"test_calls.py:\d+:\d+: .*\n +y\[i\] \+= factor"):
        axpy(y, np.ones(3))
    y[:] = 0
    axpy(y, np.ones(4))
    assert y.tolist() == [2] * 4


def test_it_looks_like_the_function():
    assert (axpy.__name__, axpy.__doc__) == ("axpy", "Adds a multiple of x to y.")
    assert str(inspect.signature(axpy)) == "(y, x, factor=2.0, *, shift=0.0)"
    with pytest.raises(TypeError, match="types come from the arguments"):
        acc.jit("f8(f8)")


def halve(x):
    return x / 2


def test_functions_pickle(monkeypatch):
    assert copy.deepcopy(axpy) is axpy
    monkeypatch.setitem(sys.modules, __name__, type("Module", (), globals()))
    assert pickle.loads(pickle.dumps(axpy)) is axpy
    twin = pickle.loads(pickle.dumps(acc.routine(seq=True, boundscheck=False)(halve)))
    assert (twin(3.0), twin.boundscheck, twin.clauses) == (1.5, False, {"seq": True})


def test_explain_and_ir_show_what_the_compiler_did():
    x = np.ones(4, np.float32)
    explanation = axpy.explain(x, x, shift=1.0)
    assert explanation.startswith("axpy(float32[:], float32[:], float, float) on multicore\n")
    assert "this loop runs" in explanation and "for i in acc.parallel_loop" in explanation
    assert "acc.parallel" in axpy.ir(x, x)
    assert ".entry" in axpy.ir(x, x, stage="ptx")
    with pytest.raises(ValueError, match="no stage 'sass'"):
        axpy.ir(x, x, stage="sass")
    assert x.tolist() == [1] * 4
