"""Compares a compiled function with the same function as plain Python."""

import copy
import itertools
import linecache
import math

import numpy as np
import pytest
from on_devices import chosen

import pragmacc as acc
from pragmacc.dialects.verifier import verify
from pragmacc.driver import function_compiler
from pragmacc.driver.source import Source
from pragmacc.frontends.python.translate import translate

DEVICES = ("host", "multicore", "sim")


@pytest.fixture(autouse=True)
def verify_only_the_translation(monkeypatch):
    """Verifying after every pass as well would take three times as long."""

    def checked(*arguments):
        verify((translation := translate(*arguments)).module)
        return translation

    monkeypatch.setattr(function_compiler, "translate", checked)
    monkeypatch.setattr(Source, "verifies_passes", False)


def assert_same(got, expected, tolerance=0.0, where="the result"):
    """Arrays must have the same dtype, and numbers the same kind and precision."""
    if isinstance(expected, tuple | list):
        assert len(got) == len(expected), where
        for number, pair in enumerate(zip(got, expected, strict=True)):
            assert_same(*pair, tolerance, f"{where}[{number}]")
    elif isinstance(expected, np.ndarray | np.generic | int | float | complex):
        got, expected = np.asarray(got), np.asarray(expected)
        assert (got.dtype, got.shape) == (expected.dtype, expected.shape), where
        if tolerance and expected.dtype.kind in "fc":
            bound = tolerance * np.finfo(expected.dtype).eps
            np.testing.assert_allclose(got, expected, rtol=bound, atol=bound, err_msg=where)
        else:
            np.testing.assert_array_equal(got, expected, err_msg=where)
    else:
        assert got is expected or got == expected, where


def outcome(function, arguments):
    """`arguments` may be a function that makes them, as views of one array need."""
    given = arguments[0]() if len(arguments) == 1 and callable(arguments[0]) else arguments
    given = copy.deepcopy(given) if given is arguments else given
    try:
        with np.errstate(all="ignore"):
            return function(*given), given
    except (ArithmeticError, AssertionError, IndexError, NameError, RuntimeError, ValueError) as e:
        return type(e), None


@pytest.fixture
def agree(restore_device):
    """`agree(f, *arguments)` compares results, arguments afterwards, and kinds of exception.

    The tolerance counts roundings. It answers with plain Python's result or exception.
    """
    compiled = {}

    def check(function, *arguments, on=("host",), tolerance=0):
        if function not in compiled:
            compiled[function] = acc.jit(function, fma=False)
        acc.set_device_type("host")
        expected, after = outcome(function, arguments)
        for device in chosen() or (DEVICES if on == "all" else on):
            acc.set_device_type(device)
            got, changed = outcome(compiled[function], arguments)
            if after is None or changed is None:
                assert got is expected, f"on {device}"
                continue
            assert_same(got, expected, tolerance, f"on {device}, the result")
            assert_same(changed, after, tolerance, f"on {device}, the arguments")
        return expected

    return check


@pytest.fixture
def refusal(restore_device):
    """`refusal(f, *arguments)` answers with the text of its compile error."""

    def refuse(function, *arguments):
        acc.set_device_type("multicore")
        with pytest.raises(acc.CompileError) as caught:
            acc.jit(function)(*arguments)
        return str(caught.value)

    return refuse


_numbers = itertools.count()


@pytest.fixture
def defined():
    """`defined(text)` answers with the function `f` of a source that is in no file."""

    def define(text):
        name, names = f"<generated {next(_numbers)}>", {"acc": acc, "np": np, "math": math}
        linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
        exec(compile(text, name, "exec"), names)
        return names["f"]

    return define
