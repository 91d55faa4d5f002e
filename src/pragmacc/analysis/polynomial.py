"""Polynomials with integer coefficients, in which subscripts and loop bounds are compared."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.ir import SSAValue


@dataclass(frozen=True, eq=False)
class Symbol:
    """A value that is not taken apart any further."""

    number: int
    value: SSAValue
    depth: int
    """How many of the loops around it may change it, counting from the outermost."""


Monomial = tuple[Symbol, ...]


class Polynomial:
    def __init__(self, terms: Iterable[tuple[Monomial, int]] = ()) -> None:
        sums: dict[Monomial, int] = defaultdict(int)
        for monomial, coefficient in terms:
            sums[monomial] += coefficient
        self.terms = {monomial: each for monomial, each in sums.items() if each}

    @staticmethod
    def of(value: Polynomial | Symbol | int) -> Polynomial:
        if isinstance(value, Polynomial):
            return value
        return Polynomial([((), value) if isinstance(value, int) else ((value,), 1)])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __add__(self, other: Polynomial | int) -> Polynomial:
        return Polynomial([*self.terms.items(), *Polynomial.of(other).terms.items()])

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return self + other * -1

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        return Polynomial(
            (tuple(sorted(left + right, key=lambda symbol: symbol.number)), x * y)
            for left, x in self.terms.items()
            for right, y in Polynomial.of(other).terms.items()
        )

    @property
    def constant(self) -> int | None:
        """Its value, if it has no symbols."""
        return None if any(self.terms) else self.terms.get((), 0)

    @property
    def symbols(self) -> list[Symbol]:
        return list(dict.fromkeys(symbol for monomial in self.terms for symbol in monomial))

    @property
    def depth(self) -> int:
        return max((symbol.depth for symbol in self.symbols), default=0)

    def split(self, symbol: Symbol) -> tuple[Polynomial, Polynomial] | None:
        """As `slope * symbol + rest`, if it is linear in `symbol`."""
        if any(monomial.count(symbol) > 1 for monomial in self.terms):
            return None
        slope = Polynomial(
            (tuple(each for each in monomial if each is not symbol), coefficient)
            for monomial, coefficient in self.terms.items()
            if symbol in monomial
        )
        return slope, Polynomial(term for term in self.terms.items() if symbol not in term[0])

    def shifted(self, amounts: dict[Symbol, int]) -> Polynomial:
        """With `symbol + amount` in the place of each symbol."""
        total = Polynomial()
        for monomial, coefficient in self.terms.items():
            term = Polynomial.of(coefficient)
            for symbol in monomial:
                term *= Polynomial.of(symbol) + amounts.get(symbol, 0)
            total += term
        return total


class Facts:
    """Polynomials that are known not to be negative, and what follows from them."""

    def __init__(self, known: Iterable[Polynomial]) -> None:
        self.known = [Polynomial(), *known]
        self.least: dict[Symbol, int] = {}
        for fact in self.known:
            offset = fact.terms.get((), 0)
            if len(symbols := fact.symbols) == 1 and fact - offset == Polynomial.of(symbols[0]):
                self.least[symbols[0]] = max(-offset, self.least.get(symbols[0], -offset))

    def not_negative(self, polynomial: Polynomial) -> bool:
        return any(self._by_signs(polynomial - fact) for fact in self.known)

    def _by_signs(self, polynomial: Polynomial) -> bool:
        return all(symbol in self.least for symbol in polynomial.symbols) and all(
            coefficient > 0 for coefficient in polynomial.shifted(self.least).terms.values()
        )
