"""Whether two subscripts can be equal in different iterations of a loop.

Each test answers with polynomials that must not be negative for the subscripts to differ always.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pragmacc.analysis.indices import Counter
from pragmacc.analysis.polynomial import Facts, Polynomial

_Range = tuple[Polynomial, Polynomial]


@dataclass(frozen=True)
class Subscript:
    """It covers `size` units from `start`, inside loops with these counters."""

    start: Polynomial
    size: int
    counters: tuple[Counter, ...]


def separation(first: Subscript, second: Subscript, counter: Counter) -> list[Polynomial] | None:
    """What must not be negative for them to differ whenever `counter` does, and no outer one.

    The list is empty if they are proven to, and there is none if no test applies.
    """
    pair = _Pair(first, second, counter)
    if pair.differ_in_remainder():
        return []
    doubts: list[list[Polynomial]] = []
    for margins, is_likely in pair.margins():
        if not (unproven := [each for each in margins if not pair.facts.not_negative(each)]):
            return []
        if is_likely and all(each.constant is None for each in unproven):
            doubts.append(unproven)
    return doubts[0] if doubts else None


class _Pair:
    def __init__(self, first: Subscript, second: Subscript, counter: Counter) -> None:
        self.both = (first, second)
        self.counter = counter
        self.position = first.counters.index(counter)
        self.outer = {each.symbol for each in first.counters[: self.position]}
        known: list[Polynomial] = []
        for each in dict.fromkeys(first.counters + second.counters):
            if each.bounds:
                low, high, value = *each.bounds, Polynomial.of(each.symbol)
                known += [high - low, value - low, high - value]
        self.facts = Facts(filter(self.is_fixed, known))

    def is_fixed(self, polynomial: Polynomial) -> bool:
        """Whether it has one value for both iterations."""
        depth = self.counter.symbol.depth
        return all(each.depth < depth or each in self.outer for each in polynomial.symbols)

    def differ_in_remainder(self) -> bool:
        """As `2 * i` and `2 * j + 3` do."""
        first, second = self.both
        varying = [
            factor
            for each in self.both
            for term, factor in each.start.terms.items()
            if not self.is_fixed(Polynomial([(term, 1)]))
        ]
        difference = second.start - first.start
        period = math.gcd(*varying, *(x for term, x in difference.terms.items() if term))
        offset = difference.terms.get((), 0)
        return period > 0 and first.size <= offset % period <= period - second.size

    def margins(self) -> Iterator[tuple[list[Polynomial], bool]]:
        """Each alternative, and whether it is likely enough to be worth a test at run time."""
        inner = [each.counters[self.position + 1 :] for each in self.both]
        spans = [
            self._over((each.start, each.start + (each.size - 1)), counters)
            for each, counters in zip(self.both, inner, strict=True)
        ]
        if spans[0] and spans[1]:
            yield from self._in_blocks(spans[0], spans[1])
        yield from self._interleaved(inner)

    def _in_blocks(self, first: _Range, second: _Range) -> Iterator[tuple[list[Polynomial], bool]]:
        """Each iteration stays in a block, and the next iteration's block starts beyond it."""
        symbol = self.counter.symbol
        lines = (each.split(symbol) for each in (self.both[0].start, first[0]))
        for slope in dict.fromkeys([Polynomial(), *(line[0] for line in lines if line)]):
            moved = slope * Polynomial.of(symbol)
            a, b = (self._over((x - moved, y - moved), [self.counter]) for x, y in (first, second))
            if not (a and b and all(map(self.is_fixed, (slope, *a, *b)))):
                continue
            gaps = [a[0] - b[1] - 1, b[0] - a[1] - 1]
            if slope.constant == 0:
                yield from (([gap], False) for gap in gaps)
                continue
            for sign in (1, -1):
                distance = slope * (sign * self.counter.stride)
                is_likely = slope.constant is None and min(distance.terms.values()) > 0
                yield [gap + distance for gap in gaps], is_likely

    def _interleaved(
        self, inner: list[tuple[Counter, ...]]
    ) -> Iterator[tuple[list[Polynomial], bool]]:
        """The inner loops step by a period, and this loop stays within one: `a[j * n + i]`."""
        periods: set[Polynomial] = set()
        rests: list[Polynomial] = []
        for subscript, counters in zip(self.both, inner, strict=True):
            rest = subscript.start
            for counter in counters:
                if (line := rest.split(counter.symbol)) is None:
                    return
                periods.add(line[0])
                rest = line[1]
            rests.append(rest)
        periods.discard(Polynomial())
        line, size = rests[0].split(self.counter.symbol), max(each.size for each in self.both)
        if len(periods) != 1 or line is None or self.counter.bounds is None:
            return
        (period,), slope, (low, high) = periods, abs(line[0].constant or 0), self.counter.bounds
        margin = period - (high - low) * slope - size
        is_aligned = any(rests[1] - rests[0] == period * rows for rows in range(-4, 5))
        if is_aligned and slope >= size and all(map(self.is_fixed, (line[1], period, margin))):
            yield [margin], period.constant is None

    def _over(self, span: _Range, counters: Sequence[Counter]) -> _Range | None:
        """The least and the greatest that a range reaches as these counters run."""
        ends = list(span)
        for counter in reversed(counters):
            for side, end in enumerate(ends):
                if counter.symbol not in end.symbols:
                    continue
                if (line := end.split(counter.symbol)) is None or counter.bounds is None:
                    return None
                slope, rest = line
                rises = self.facts.not_negative(slope)
                if not rises and not self.facts.not_negative(slope * -1):
                    return None
                ends[side] = slope * counter.bounds[side if rises else 1 - side] + rest
        return ends[0], ends[1]
