import ctypes
import itertools
import re
from functools import cache

import numpy as np
import pytest
from mpmath import mp
from shell import pragmacc as command
from vector_math import (
    BINARY,
    NAMES,
    TYPES,
    arguments,
    compile_all,
    function_text,
    runnable_cpus,
    statement,
    ulps,
)

from pragmacc.backends.llvm.elementary.functions import FUNCTIONS
from pragmacc.backends.llvm.elementary.powers import SHORT_EXPONENTS

BOUND = 4
CPUS = runnable_cpus()
LIBM = ctypes.CDLL("libm.so.6")
ORACLES = {
    "pow": mp.power,
    "exp2": lambda x: mp.power(2, x),
    "log2": lambda x: mp.log(x, 2),
    "cbrt": lambda x: mp.sign(x) * mp.cbrt(abs(x)),
}
EVERYTHING = pytest.mark.parametrize(("name", "element"), [*itertools.product(NAMES, TYPES)])


@cache
def compiled(cpu):
    pairs = itertools.product(NAMES, TYPES)
    return compile_all({(name, type): (statement(name), type, 4) for name, type in pairs}, cpu)


def in_c(name, x, y):
    function = LIBM[name]
    function.restype, function.argtypes = ctypes.c_double, [ctypes.c_double] * 2
    return np.array([function(*pair) for pair in zip(x.tolist(), y.tolist(), strict=True)])


def exact(name, x, y):
    """From mpmath, which has no infinities or signed zeros to speak of. C defines those."""
    wanted, oracle = in_c(name, x, y).astype(np.longdouble), ORACLES.get(name) or getattr(mp, name)
    is_ordinary = np.isfinite([x, y, wanted]).all(axis=0) & (x != 0) & (wanted != 0)
    with mp.workprec(64):
        for i in np.flatnonzero(is_ordinary):
            operands = [mp.mpf(float(each[i])) for each in (x, y)[: 1 + (name in BINARY)]]
            fraction, exponent = mp.frexp(oracle(*operands))
            wanted[i] = np.ldexp(np.longdouble(int(mp.ldexp(fraction, 64))), exponent - 64)
    return wanted


def specials(dtype):
    info = np.finfo(dtype)
    whole = 2.0**info.nmant
    positive = [0, info.smallest_subnormal, info.tiny, 0.5, 1, 1.5, 2, 3, 1000, whole - 0.5]
    positive += [whole + 1, 2 * whole, info.max, np.inf, np.nan]
    return np.array([*positive, *(-each for each in positive)], dtype)


def assert_close(found, wanted, x, y):
    errors = ulps(found, wanted)
    i = errors.argmax()
    assert errors[i] <= BOUND, f"{found[i]!r} instead of {wanted[i]!r} at {x[i]!r}, {y[i]!r}"
    is_special = (wanted == 0) | np.isinf(wanted)
    np.testing.assert_array_equal(found[is_special], wanted[is_special])
    is_number = ~np.isnan(wanted)
    np.testing.assert_array_equal(np.signbit(found[is_number]), np.signbit(wanted[is_number]))


def test_every_function_is_tested():
    assert set(NAMES) == set(FUNCTIONS)


@EVERYTHING
def test_within_the_bound_of_mpmath(name, element):
    x, y = arguments(name, TYPES[element], 100)
    wanted = exact(name, x, y)
    for cpu in CPUS:
        assert_close(compiled(cpu)[name, element](x, y), wanted, x, y)


@EVERYTHING
def test_special_values_are_those_of_c(name, element):
    x, y = (each.ravel() for each in np.meshgrid(*[specials(TYPES[element])] * 2))
    for cpu in CPUS:
        assert_close(compiled(cpu)[name, element](x, y), in_c(name, x, y).astype("g"), x, y)


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize("element", TYPES)
def test_results_that_should_be_exact_are(element, cpu):
    dtype = TYPES[element]
    info = np.finfo(dtype)

    def check(name, wanted, x, y=None):
        x, y = np.array(x, dtype), np.array(x if y is None else y, dtype)
        np.testing.assert_array_equal(compiled(cpu)[name, element](x, y), wanted, name)

    exponents = np.arange(info.minexp - info.nmant, info.maxexp)
    check("exp2", np.ldexp(1.0, exponents), exponents)
    check("log2", exponents, np.ldexp(1.0, exponents))
    check("log10", range(11), [10**n for n in range(11)])
    check("cbrt", range(-255, 256), [n**3 for n in range(-255, 256)])
    pairs = [(b, n) for b in range(-99, 100) for n in range(53) if abs(b**n) < 2**info.nmant]
    check("pow", [b**n for b, n in pairs], *zip(*pairs, strict=True))
    check("pow", np.ldexp(1.0, exponents), np.full(len(exponents), 2), exponents)
    for name in ("exp", "cos", "cosh", "erfc"):
        check(name, [1, 1], [0.0, -0.0])
    for name in ("tanh", "erf"):
        check(name, [1, -1, 1, -1], [30, -30, np.inf, -np.inf])
    check("expm1", [-1], [-np.inf])
    check("erfc", [2], [-np.inf])


@pytest.mark.parametrize("element", TYPES)
@pytest.mark.parametrize("name", ["sin", "cos", "tanh", "erf"])
def test_bounded_functions_stay_within_one(name, element):
    x = np.linspace(-22, 22, 200_001, dtype=TYPES[element])
    assert all(abs(compiled(cpu)[name, element](x, x)).max() <= 1 for cpu in CPUS)


@pytest.mark.parametrize("element", TYPES)
def test_next_to_multiples_of_half_pi(element):
    """The continued fraction of pi gives, for each binade, the number that comes closest."""
    info, closest = np.finfo(TYPES[element]), []
    precision = info.nmant + 1
    with mp.workprec(info.maxexp + 300):
        for binade in range(1, info.maxexp):
            rest, before, now = 1 / mp.frac(mp.ldexp(2 / mp.pi, binade - precision)), 0, 1
            while now < 2**precision:
                before, now, rest = now, int(rest) * now + before, 1 / mp.frac(rest)
            closest.append(float(mp.ldexp(before, binade - precision)))
    x = np.unique(np.array(closest, TYPES[element]))
    for name in ("sin", "cos", "tan"):
        wanted = exact(name, x, x)
        for cpu in CPUS:
            assert_close(compiled(cpu)[name, element](x, x), wanted, x, x)


@pytest.mark.parametrize("element", TYPES)
def test_bits_depend_on_neither_width_nor_neighbours(element):
    names, widths = ("exp", "log", "sin", "pow"), (1, 24, 64)
    cases = itertools.product(names, widths)
    functions = compile_all({(name, n): (statement(name), element, n) for name, n in cases})
    for (name, _), function in functions.items():
        x, y = arguments(name, TYPES[element], 200)
        order = np.random.default_rng(0).permutation(len(x))
        wanted = compiled("native")[name, element](x, y)[order]
        np.testing.assert_array_equal(function(x[order], y[order]), wanted)


@pytest.mark.parametrize("element", TYPES)
def test_constant_exponents(element):
    spellings = (
        "%e = arith.constant dense<{0:.1f}> : !v",
        "%c = arith.constant {0:.1f} : {1}  %e = vector.broadcast %c : {1} to !v",
    )
    exponents = zip(sorted({*SHORT_EXPONENTS, 0, 7}), itertools.cycle(spellings))
    bodies = {
        e: (f"{text.format(e, element)}; math.powf %x, %e", element, 4) for e, text in exponents
    }
    x = np.concatenate([arguments("exp", TYPES[element], 40)[0], specials(TYPES[element])])
    for exponent, function in compile_all(bodies).items():
        y = np.full_like(x, exponent)
        assert_close(function(x, y), exact("pow", x, y), x, y)


def assembly(body, element, tmp_path):
    path = tmp_path / "math.mlir"
    path.write_text(function_text("run", body, element, 8))
    outcome = command("emit", path, "--stage", "asm", "--device", "multicore")
    assert outcome.out, outcome.err
    return outcome.out


@pytest.mark.parametrize("cpu", ["x86-64-v4", "armv8-a"])
def test_nothing_calls_the_library(cpu, monkeypatch, tmp_path):
    monkeypatch.setenv("PRAGMACC_CPU", cpu)
    steps = [
        f"%r{i + 1} = {statement(n).replace('%x', f'%r{i}')} : !v" for i, n in enumerate(NAMES)
    ]
    body = f"%r0 = math.absf %x : !v {' '.join(steps)}; math.absf %r{len(NAMES)}"
    called = re.findall(r"\b(?:callq|bl)\s+(\S+)", assembly(body, "f32", tmp_path))
    assert called
    assert [each for each in called if not each.startswith(("vector.far", "pragmacc"))] == []


def test_sin_and_cos_share_their_work(monkeypatch, tmp_path):
    monkeypatch.setenv("PRAGMACC_CPU", "x86-64-v4")
    both = "%s = math.sin %x : !v  %c = math.cos %x : !v; arith.addf %s, %c"
    texts = (assembly(each, "f64", tmp_path) for each in ("math.sin %x", both))
    alone, together = (len(re.findall(r"vfn?m.*zmm", text)) for text in texts)
    assert alone == together > 10


def test_a_square_is_one_product(monkeypatch, tmp_path):
    monkeypatch.setenv("PRAGMACC_CPU", "x86-64-v4")
    text = assembly("%e = arith.constant dense<2.0> : !v; math.powf %x, %e", "f64", tmp_path)
    assert re.findall(r"v(?:mul|div|fm\w+)pd", text) == ["vmulpd"]
