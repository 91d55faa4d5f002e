"""Compiled code sees each change to what it reads from outside, as Python would."""

import types

import numpy as np
import pytest

import pragmacc as acc

SCALE = 2
TABLE = np.arange(3.0)
WEIGHTS = [1.0, 2.0]
settings = types.ModuleType("settings")
settings.offset = 10


@acc.routine
def inner(x):
    return x * SCALE


@acc.jit
def outer(x):
    return inner(x) + settings.offset + WEIGHTS[1]


def test_constants_and_callees_are_followed(monkeypatch):
    assert outer(1) == 14
    monkeypatch.setitem(globals(), "SCALE", 3)
    assert outer(1) == 15
    monkeypatch.setattr(settings, "offset", 20)
    assert outer(1) == 25
    WEIGHTS[1] = 4.0
    assert outer(1) == 27
    WEIGHTS[1] = 2.0

    def negated(x):
        return -x

    monkeypatch.setitem(globals(), "inner", negated)
    assert outer(1) == 21
    monkeypatch.delitem(globals(), "inner")
    with pytest.raises(acc.CompileError, match="'inner'"):
        outer(1)
    monkeypatch.undo()
    assert outer(1) == 14


def test_a_global_array_is_read_at_each_call(monkeypatch):
    @acc.jit
    def last():
        return TABLE[-1]

    assert last() == 2
    monkeypatch.setitem(globals(), "TABLE", np.zeros(4))
    TABLE[-1] = 5
    assert last() == 5
    TABLE.dtype = np.int64
    assert last() == np.float64(5).view(np.int64)


def test_closures_of_one_text_keep_their_own_values():
    def adder(amount):
        def add(x):
            return x + amount

        return add

    @acc.jit
    def twice(function, x):
        return function(function(x))

    assert [acc.jit(adder(n))(1) for n in (1, 2, 1)] == [2, 3, 2]
    assert [twice(adder(n), 1) for n in (1, 2, 1)] == [3, 5, 3]


def test_a_global_that_keeps_changing_is_warned_of():
    time = 0

    @acc.jit
    def now():
        return time

    with pytest.warns(RuntimeWarning, match=r"now.. is compiled again each time") as caught:
        for time in range(9):
            assert now() == time
    assert len(caught) == 1


def test_an_edit_counts_once_the_module_is_loaded_again(folder):
    folder.write("library.py", "@acc.jit\ndef f(x):\n    return x + 1\n")
    script = """
        import importlib, pathlib, library

        def edit(old, new):
            path = pathlib.Path("library.py")
            path.write_text(path.read_text().replace(old, new))

        edit("+ 1", "+ 20")
        print(library.f(0), importlib.reload(library).f(0))
        edit("+ 20", "+ 300")
        print(library.f(0.0), importlib.reload(library).f(0))
    """
    assert folder.output(script) == "1 20\n20.0 300\n"
