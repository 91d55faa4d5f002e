"""Fits the polynomials of the vector math, and writes them to `coefficients.py`.

Each is the shortest whose largest error, found by Remez's exchange, is within its tolerance.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, groupby
from pathlib import Path
from textwrap import wrap

from mpmath import mp

TABLE = Path(__file__).parents[1] / "src/pragmacc/backends/llvm/elementary/coefficients.py"
PRECISIONS = {"float": 24, "double": 53}
GRID_POINTS = 500
TWO_OVER_PI_BITS = 1168
"""Reaches 192 bits below the last digit of the largest double."""
mp.dps = 70


@dataclass(frozen=True)
class Fit:
    formula: str
    interval: Callable
    """Of the polynomial's variable, given the precision."""
    sample: Callable
    """For a value of the variable: the ideal value of P, and the result's relative error for
    each unit by which P is off."""
    tolerance: Callable = lambda precision: 0.5
    """In units of 2^-precision."""


def expm1(r):
    return (mp.expm1(r) - r) / r**2, r**2 / abs(mp.expm1(r))


def odd(function):
    def sample(z):
        x = mp.sqrt(z)
        return (function(x) - x) / x**3, x**3 / function(x)

    return sample


def even(function):
    def sample(z):
        value = function(mp.sqrt(z))
        return (value - 1) / z, z / value

    return sample


def long_atanh(z):
    ideal, weight = odd(mp.atanh)(z)
    return (ideal - mp.mpf(1) / 3) / z, weight * z


def erf(a):
    # The weight is more than the truth at the far end, so that erf reaches exactly 1 there.
    return -mp.log(mp.erfc(a)) / a - 1, a * (1 + (a / 3) ** 4) * mp.erfc(a) / mp.erf(a)


def erfc(t):
    v = t + 0.5
    a = 3 * v / (1 - v)
    whole = (1 + 2 * a) * mp.exp(a * a) * mp.erfc(a)
    return (whole - 1) / v, v / whole


def up_to(end):
    return lambda precision: (0, end)


# A large argument's quadrant is rounded less exactly, which leaves a little more than pi/4.
def quadrant(precision):
    return 0, (mp.pi / 4 * {24: 1.015, 53: 1.001}[precision]) ** 2


FITS = {
    "EXPM1": Fit("expm1(r) = r + r^2 P(r)", lambda _: (-0.3467, 0.3467), expm1),
    "ATANH": Fit("atanh(s) = s + s^3 P(s^2)", up_to(0.04), odd(mp.atanh)),
    "LONG_ATANH": Fit(
        "atanh(s) = s + s^3 / 3 + s^5 P(s^2)",
        up_to(0.04),
        long_atanh,
        lambda precision: {24: 0.5 / 104, 53: 0.5 / 745}[precision],
    ),
    "SIN": Fit("sin(r) = r + r^3 P(r^2)", quadrant, odd(mp.sin)),
    "COS": Fit("cos(r) = 1 + r^2 P(r^2)", quadrant, even(mp.cos), lambda _: 0.9),
    "COT": Fit("r cot(r) = 1 + r^2 P(r^2)", quadrant, even(lambda r: r * mp.cot(r))),
    "ASIN": Fit("asin(s) = s + s^3 P(s^2)", up_to(0.25), odd(mp.asin)),
    "ATAN": Fit("atan(t) = t + t^3 P(t^2)", up_to(1), odd(mp.atan)),
    "ERF": Fit("erf(a) = -expm1(-a - a P(a))", lambda p: (0, {24: 4, 53: 6}[p]), erf),
    "ERFC": Fit(
        "(1 + 2a) exp(a^2) erfc(a) = 1 + v P(v - 1/2), v = a / (a + 3)",
        lambda precision: (-0.5, {24: 0.273, 53: 0.402}[precision]),
        erfc,
    ),
    "CBRT": Fit(
        "cbrt(m) = P(m), to a third of the digits",
        lambda _: (0.75, 1.5),
        lambda m: (mp.cbrt(m), 1 / mp.cbrt(m)),
        lambda precision: 2 ** (precision * 2 / 3 - 1.5),
    ),
}
CONSTANTS = {"LN2": mp.ln2, "LOG10_2": mp.log10(2), "HALF_PI": mp.pi / 2}


def errors(coefficients, grid):
    def at(x):
        total = 0
        for coefficient in reversed(coefficients):
            total = total * x + coefficient
        return total

    return [(at(x) - ideal) * weight for x, ideal, weight in grid]


def remez(grid, terms):
    """The coefficients with the least greatest error on a grid of (x, ideal, weight)."""
    chosen = [(2 * i + 1) * len(grid) // (2 * terms + 2) for i in range(terms + 1)]
    while True:
        points = [grid[i] for i in chosen]
        rows = [
            [*(x**power for power in range(terms)), (-1) ** i / weight]
            for i, (x, _, weight) in enumerate(points)
        ]
        *coefficients, level = mp.lu_solve(rows, [ideal for _, ideal, _ in points])
        found = errors(coefficients, grid)
        sizes = [abs(error) for error in found]
        if max(sizes) < 1.001 * abs(level):
            return coefficients, max(sizes)
        runs = groupby(enumerate(found), lambda pair: pair[1] > 0)
        chosen = [max(run, key=lambda pair: abs(pair[1]))[0] for _, run in runs]
        while len(chosen) > terms + 1:
            chosen.pop(0 if sizes[chosen[0]] < sizes[chosen[-1]] else -1)


def shortest(fit, precision):
    """Its coefficients, rounded, and their error before rounding in units of 2^-precision."""
    low, high = map(mp.mpf, fit.interval(precision))
    angles = (mp.pi * (i + 0.5) / GRID_POINTS for i in range(GRID_POINTS))
    places = [low + (high - low) * (1 - mp.cos(angle)) / 2 for angle in angles]
    grid = [(x, *fit.sample(x)) for x in places]
    fits = (remez(grid, terms) for terms in count(2))
    coefficients, error = next(f for f in fits if f[1] * 2**precision <= fit.tolerance(precision))
    with mp.workprec(precision):
        return [float(+each) for each in coefficients], float(error * 2**precision)


def table():
    yield '"""Written by tools/fit_polynomials.py. A polynomial starts with its constant term."""'
    yield "\nfrom fractions import Fraction\n"
    for name, value in CONSTANTS.items():
        yield f'{name} = Fraction("{mp.nstr(value, 60)}")'
    yield "\n# fmt: off"
    with mp.workprec(TWO_OVER_PI_BITS + 64):
        digits = f"{int(mp.ldexp(2 / mp.pi, TWO_OVER_PI_BITS)):x}"
    yield f"TWO_OVER_PI_BITS = {TWO_OVER_PI_BITS}\nTWO_OVER_PI = int("
    yield from (f'    "{line}"' for line in wrap(digits, 80))
    yield "    , 16)"
    for name, fit in FITS.items():
        yield f"# {fit.formula}\n{name} = {{"
        for type, precision in PRECISIONS.items():
            coefficients, error = shortest(fit, precision)
            print(
                f"{name:12}{type:8}{len(coefficients):3} terms, error {error:.2g} / 2^{precision}"
            )
            yield f'    "{type}": ('
            for start in range(0, len(coefficients), 3):
                yield " " * 8 + " ".join(f"{each!r}," for each in coefficients[start : start + 3])
            yield "    ),"
        yield "}"


if __name__ == "__main__":
    TABLE.write_text("\n".join(table()) + "\n")
