"""Tells before a loop whether something will hold at a place inside it, in any iteration."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from xdsl.dialects import memref, scf
from xdsl.dialects.builtin import IntegerType, i1
from xdsl.ir import Attribute, Operation

from pragmacc.analysis.inequalities import Extent, Integers, System, counters_of, without
from pragmacc.analysis.polynomial import Polynomial, Symbol
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import all_ops, ancestors, defined_in, enclosing
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import INDEX
from pragmacc.passes.recomputing import Recomputer

_MOST_SYSTEMS = 4
_MOST_INEQUALITIES = 16


@dataclass(frozen=True)
class Foreseen:
    """It will happen if one of the systems holds just before `place`."""

    place: Operation
    systems: list[System]


def _before(place: Operation) -> Recomputer:
    return Recomputer(Builder.before(place), lambda x: None if defined_in(x, place) else x)


class Foresight:
    """For one function."""

    def __init__(self, integers: Integers, function: Operation) -> None:
        self.integers, self._before = integers, cache(_before)
        explicit = (op for op in all_ops(function) if Mark.EXPLICIT.on(op))
        self._guarded = {around for op in explicit for around in ancestors(op)}

    def of(
        self,
        op: Operation,
        system: System,
        *,
        is_costly: bool = False,
        until: Operation | None = None,
    ) -> Foreseen | None:
        """As far out as it can, but not beyond a compute construct; None if it leaves no loop.

        If it `is_costly`, it leaves only one loop of the host, and passes any assertion.
        """
        found, systems = None, [list(map(self.integers.undivided, system))]
        is_on_host = enclosing(op, acc.ComputeConstruct) is None
        while (block := op.parent) and (around := op.parent_op()):
            known, counters = self.integers.at(around), counters_of(around)
            if not (counters or isinstance(around, scf.IfOp | acc.ComputeConstruct)):
                break
            if around in self._guarded and not (is_costly or until):
                break
            systems = [each + self.integers.entering(block, known) for each in systems]
            for variable, *_ in reversed(counters or ()):
                cases = [without(x, self.integers[variable].symbols[0], known) for x in systems]
                if None in cases:
                    return found
                systems = [each for case in cases for each in case or ()]
            values = {x.value for each in systems for p in each for x in p.symbols}
            is_small = len(systems) <= _MOST_SYSTEMS and all(
                len(x) <= _MOST_INEQUALITIES for x in systems
            )
            if not is_small or not self._before(around).knows(*values):
                break
            if not isinstance(around, scf.IfOp):
                found = Foreseen(around, systems)
            if (
                around is until
                or isinstance(around, acc.ComputeConstruct)
                or (found and is_costly and is_on_host)
            ):
                break
            op = around
        return found


class Tests:
    """Builds tests of systems before an op."""

    def __init__(self, place: Operation) -> None:
        self._values = _before(place)
        self.b = self._values.b
        self._is_on_host = enclosing(place, acc.ComputeConstruct) is None
        self._negative, self._symbol = cache(self._is_negative), cache(self._value_of)

    def none_holds(self, systems: Iterable[System]) -> Value:
        answer = self.b(1, i1)
        for system in dict.fromkeys(map(tuple, systems)):
            fails = self.b(0, i1)
            for each in system:
                fails |= self._negative(each)
            answer &= fails
        return answer

    def _is_negative(self, polynomial: Polynomial) -> Value:
        """One value against another cannot overflow. Nor can extents. The host has 128 bits
        for the rest."""
        b, constant = self.b, polynomial.terms.get((), 0)
        if (first := polynomial.symbols[0].value).type == i1:
            return ~self._values[first] if constant else self._values[first]
        terms = {monomial: factor for monomial, factor in polynomial.terms.items() if monomial}
        is_plain = sorted(terms.values()) in ([1], [-1], [-1, 1]) and max(map(len, terms)) == 1
        is_plain &= len(terms) == 1 or constant in (0, -1)
        is_plain |= all(
            len(x) == 1 and isinstance(x[0], Extent) and abs(terms[x]) < 8 for x in terms
        )
        type = IntegerType(128) if self._is_on_host and not is_plain else INDEX
        sides = [b(0, type), b(0, type)]
        for monomial, factor in terms.items():
            term = b(abs(factor), type)
            for symbol in monomial:
                term *= self._symbol(symbol, type)
            sides[factor < 0] += term
        if constant == -1:
            return sides[0] <= sides[1]
        if sides[0].known == 0:
            return sides[1] > constant
        return sides[0] < sides[1] - constant

    def _value_of(self, symbol: Symbol, type: Attribute) -> Value:
        if type != INDEX:
            return self.b.cast(self._symbol(symbol, INDEX), type)
        b, value = self.b, self._values[symbol.value]
        if isinstance(symbol, Extent):
            value = b.emit(memref.DimOp(value.ssa, b(symbol.axis).ssa))
        return b.cast(value, INDEX)
