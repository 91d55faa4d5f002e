"""Whether the iterations of a loop touch different memory, or what has to hold for them to."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, combinations_with_replacement

from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.analysis.aliases import never_overlap
from pragmacc.analysis.effects import is_speculatable
from pragmacc.analysis.indices import Counter, IndexedAccess, Indices, Place
from pragmacc.analysis.levels import callee_name
from pragmacc.analysis.memory import is_allocated, root_of
from pragmacc.analysis.polynomial import Polynomial, Symbol
from pragmacc.analysis.subscripts import Subscript, separation
from pragmacc.analysis.variables import (
    is_store,
    private_copies,
    quoted,
    scalar_type,
    value_type,
    variable_of,
)
from pragmacc.dialects import acc
from pragmacc.ir.editing import defined_in
from pragmacc.ir.types import is_integer, is_memref, is_pointer
from pragmacc.ir.values import defining_op

_MOST_SUBSCRIPTS = 256
"""They are compared in pairs, so a loop with more on one array is not examined."""


@dataclass(frozen=True)
class Footprint:
    """The memory that a loop reaches through one memref or pointer."""

    base: Symbol
    places: tuple[Place, ...]


@dataclass
class Verdict:
    """The loop is independent unless it has an obstacle, provided that the assumptions hold."""

    obstacle: str | None = None
    apart: list[tuple[Footprint, Footprint]] = field(
        default_factory=list[tuple[Footprint, Footprint]]
    )
    """Assumed not to overlap."""
    margins: list[Polynomial] = field(default_factory=list[Polynomial])
    """Assumed not to be negative."""
    doubt: str | None = None
    """What would be the obstacle, were the first assumption to fail."""

    def assume(self, doubt: str, *, is_testable: bool) -> None:
        self.doubt = self.doubt or doubt
        if not is_testable:
            self.obstacle = self.obstacle or doubt


@dataclass(frozen=True)
class _Reach:
    place: Place
    writes: bool
    counters: tuple[Counter, ...]


class Dependence:
    """For the loops of one compute construct or routine."""

    def __init__(self, scope: Operation) -> None:
        self.scope = scope
        self.indices = Indices(scope)
        self.counters = {x.symbol: x for each in self.indices.counters.values() for x in each}
        self._on_host: dict[SSAValue, bool] = {}

    def verdict(self, loop: Operation, copied: Collection[SSAValue]) -> Verdict:
        """Each iteration is to have its own copy of the `copied` variables."""
        own = {clause.acc_var for clause in private_copies(loop)}
        groups: dict[Symbol, dict[_Reach, None]] = defaultdict(dict)
        for access in self.indices.accesses(loop):
            if access.place is None:
                return Verdict(_unknown_effect(access))
            variable = variable_of(access.place.base.value)
            is_fresh = is_allocated(variable) or isinstance(variable.owner, acc.PrivatizingOp)
            if variable not in own and not (is_fresh and defined_in(variable, loop)):
                groups[access.place.base][_Reach(access.place, access.writes, access.counters)] = (
                    None
                )
        verdict = Verdict()
        for base, reaches in groups.items():
            if variable_of(base.value) not in copied:
                self._compare(base, list(reaches), self.indices.counters[loop], verdict)
        written = {base for base, reaches in groups.items() if any(x.writes for x in reaches)}
        prints = [Footprint(x, tuple(dict.fromkeys(r.place for r in groups[x]))) for x in groups]
        for first, second in combinations(prints, 2):
            if first.base in written or second.base in written:
                self._keep_apart(first, second, verdict)
        for scalar in prints:
            for other in self._stores.get(scalar_type(scalar.base.value), ()):
                if other.base not in written and other.base != scalar.base:
                    self._keep_apart(scalar, other, verdict)
        return verdict

    @cached_property
    def _stores(self) -> dict[Attribute | None, list[Footprint]]:
        """Where the scope stores integers and pointers, by their type.

        A subscript takes a scalar to hold what it held before the loop. That is false if a store
        has changed it since under another name, be it outside the loop.
        """
        places: dict[tuple[Attribute, Symbol], dict[Place, None]] = defaultdict(dict)
        for access in self.indices.accesses(self.scope):
            if access.place and is_store(access.op):
                places[value_type(access.op), access.place.base][access.place] = None
        stores: dict[Attribute | None, list[Footprint]] = defaultdict(list)
        for (type, base), each in places.items():
            if is_integer(type) or is_pointer(type):
                stores[type].append(Footprint(base, tuple(each)))
        return stores

    def _compare(
        self, base: Symbol, reaches: list[_Reach], counters: list[Counter], verdict: Verdict
    ) -> None:
        if verdict.obstacle or not any(each.writes for each in reaches):
            return
        name = quoted(variable_of(base.value))
        if base.depth >= counters[0].symbol.depth:
            verdict.obstacle = "it writes through a reference that changes between iterations"
        elif len(reaches) > _MOST_SUBSCRIPTS:
            verdict.obstacle = f"it has too many different subscripts of {name} to compare"
        for first, second in combinations_with_replacement(reaches, 2):
            for counter in counters if first.writes or second.writes else ():
                if verdict.obstacle:
                    return
                if (margins := _separation(first, second, counter)) != []:
                    other = "write" if first.writes and second.writes else "read"
                    doubt = f"one iteration may {other} an element of {name} that another writes"
                    is_testable = margins is not None and all(map(self._has_range, margins))
                    verdict.assume(doubt, is_testable=is_testable)
                    verdict.margins += margins or ()

    def _keep_apart(self, first: Footprint, second: Footprint, verdict: Verdict) -> None:
        variables = [variable_of(each.base.value) for each in (first, second)]
        if not never_overlap(*variables):
            names = dict.fromkeys(map(quoted, variables))
            what = " and ".join(names) if len(names) > 1 else f"two views of {next(iter(names))}"
            is_testable = self._has_extent(first) and self._has_extent(second)
            verdict.assume(f"{what} may overlap", is_testable=is_testable)
            verdict.apart.append((first, second))

    # What the host can work out before the construct

    def _has_extent(self, footprint: Footprint) -> bool:
        base = footprint.base.value
        if not self._is_on_host(base) or root_of(base) is not variable_of(base):
            return False
        return is_memref(base.type) or all(
            place.subscripts and self._has_range(place.subscripts[0]) for place in footprint.places
        )

    def _has_range(self, polynomial: Polynomial) -> bool:
        return all(
            counter.bounds is not None and all(map(self._has_range, counter.bounds))
            if (counter := self.counters.get(symbol))
            else self._is_on_host(symbol.value)
            for symbol in polynomial.symbols
        )

    def _is_on_host(self, value: SSAValue, depth: int = 32) -> bool:
        if value not in self._on_host:
            op = defining_op(value)
            self._on_host[value] = not defined_in(value, self.scope) or (
                op is not None
                and depth > 0
                and is_speculatable(op)
                and all(self._is_on_host(each, depth - 1) for each in op.operands)
            )
        return self._on_host[value]


def _separation(first: _Reach, second: _Reach, counter: Counter) -> list[Polynomial] | None:
    """One dimension that tells the elements apart is enough."""
    one, other = first.place, second.place
    dimensions = list(zip(one.subscripts or (), other.subscripts or (), strict=False))
    if [span for span, _ in one.rows] == [span for span, _ in other.rows]:
        dimensions += [(a, b) for (_, a), (_, b) in zip(one.rows, other.rows, strict=True)]
    found = [
        separation(
            Subscript(a, first.place.size, first.counters),
            Subscript(b, second.place.size, second.counters),
            counter,
        )
        for a, b in dimensions
    ]
    return min((each for each in found if each is not None), key=len, default=None)


def _unknown_effect(access: IndexedAccess) -> str:
    callee = callee_name(access.op)
    return f"it calls '{callee}'" if callee else f"the effects of '{access.op.name}' are not known"
