"""Builds the host's test of what a proof of independence assumed."""

from collections.abc import Iterable
from functools import reduce

from xdsl.dialects import llvm, memref
from xdsl.dialects.builtin import i1, i64

from pragmacc.analysis.dependence import Dependence, Footprint, Verdict
from pragmacc.analysis.polynomial import Polynomial, Symbol
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.types import INDEX, is_memref, layout_of
from pragmacc.passes.recomputing import compute_before

_Interval = tuple[Value, Value]
"""The least and the greatest."""


def assumptions_hold(dependence: Dependence, verdicts: list[Verdict]) -> Value:
    """Built just before the construct. It compares bounding ranges, so it may say no needlessly."""
    ranges = _Ranges(dependence)
    holds = ranges.b(1, i1)
    for first, second in dict.fromkeys(pair for each in verdicts for pair in each.apart):
        a, b = ranges.bytes_of(first), ranges.bytes_of(second)
        holds &= (a[1] < b[0]) | (b[1] < a[0])
    for margin in dict.fromkeys(margin for each in verdicts for margin in each.margins):
        holds &= ranges.of(margin)[0] >= 0
    return holds


class _Ranges:
    def __init__(self, dependence: Dependence) -> None:
        self.dependence = dependence
        self.b = Builder.before(dependence.scope)
        self._symbols: dict[Symbol, _Interval] = {}
        self._bytes: dict[Footprint | Symbol, _Interval] = {}

    def bytes_of(self, footprint: Footprint) -> _Interval:
        is_whole = is_memref(footprint.base.value.type)
        key = footprint.base if is_whole else footprint
        if key not in self._bytes:
            base = self._on_host(footprint.base)
            self._bytes[key] = self._whole(base) if is_whole else self._reached(base, footprint)
        return self._bytes[key]

    def _whole(self, array: Value) -> _Interval:
        assert is_memref(array.type)
        b, layout = self.b, layout_of(array.type.element_type)
        size = layout[0] if layout else 1 << 12
        parts = b.insert(memref.ExtractStridedMetaDataOp(array.ssa))
        low = high = b(parts.offset)
        for extent, stride in zip(parts.sizes, parts.strides, strict=True):
            reach = (b(extent) - 1) * stride
            low, high = low + b.min(reach, 0), high + b.max(reach, 0)
        start = b.emit(memref.ExtractAlignedPointerAsIndexOp.get(array.ssa))
        return start + low * size, start + high * size + (size - 1)

    def _reached(self, pointer: Value, footprint: Footprint) -> _Interval:
        ends: list[Value] = []
        for place in footprint.places:
            assert place.subscripts
            low, high = self.of(place.subscripts[0])
            ends += [low, high + (place.size - 1)]
        start = self.b.cast(self.b.emit(llvm.PtrToIntOp(pointer.ssa, i64)), INDEX)
        low, high = self._hull(ends)
        return start + low, start + high

    def of(self, polynomial: Polynomial) -> _Interval:
        low = high = self.b(0)
        for monomial, coefficient in polynomial.terms.items():
            factors = [self._of_symbol(symbol) for symbol in monomial]
            ends = reduce(self._product, factors) if factors else (self.b(1), self.b(1))
            least, greatest = ends if coefficient > 0 else ends[::-1]
            low, high = low + least * coefficient, high + greatest * coefficient
        return low, high

    def _product(self, first: _Interval, second: _Interval) -> _Interval:
        return self._hull(x * y for x in dict.fromkeys(first) for y in dict.fromkeys(second))

    def _hull(self, values: Iterable[Value]) -> _Interval:
        listed = list(values)
        return reduce(self.b.min, listed), reduce(self.b.max, listed)

    def _of_symbol(self, symbol: Symbol) -> _Interval:
        if symbol not in self._symbols:
            if (counter := self.dependence.counters.get(symbol)) and counter.bounds:
                self._symbols[symbol] = self.of(counter.bounds[0])[0], self.of(counter.bounds[1])[1]
            else:
                value = self.b.cast(self._on_host(symbol), INDEX)
                self._symbols[symbol] = value, value
        return self._symbols[symbol]

    def _on_host(self, symbol: Symbol) -> Value:
        value = compute_before(self.dependence.scope, symbol.value)
        assert value is not None
        return self.b(value)
