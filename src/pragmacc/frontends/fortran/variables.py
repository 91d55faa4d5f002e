"""How the host's variables reach the function of a directive, and its data clauses."""

from dataclasses import dataclass, replace

from xdsl.dialects.builtin import UnitAttr, i8
from xdsl.ir import Operation, OpResult, SSAValue

from pragmacc.dialects import acc
from pragmacc.frontends.directives import Mapping, Variable
from pragmacc.frontends.fortran import clauses, fir, liveness, types
from pragmacc.frontends.fortran.code import Code
from pragmacc.frontends.fortran.entry import Entry
from pragmacc.frontends.fortran.paths import TARGET, Path, Paths
from pragmacc.frontends.fortran.places import Place, Thing, as_integer
from pragmacc.frontends.fortran.program import Program
from pragmacc.frontends.fortran.types import Array, Box, Reference, Type, target_of, type_of
from pragmacc.ir.builder import Value
from pragmacc.ir.descriptor import view
from pragmacc.ir.types import memref_of

_ATTACHING = {"copy", "copyin", "copyout", "create", "present", "no_create", "delete"}


@dataclass(frozen=True)
class Shared:
    """A variable that the function has by reference."""

    place: Place
    type: Type
    exists: Value | None
    """If it may be an absent argument, or a pointer to nothing."""


class DirectiveCode(Code):
    """Builds in the private function of a new entry."""

    def __init__(self, program: Program, directive: Operation) -> None:
        paths = Paths(directive)
        self.entry = Entry(program, directive, paths)
        super().__init__(program, self.entry.b, paths)
        self.directive, self.host = directive, self.entry.host
        self.shared: dict[Path, Shared] = {}
        listed = [x.owner for x in directive.operands if isinstance(x.owner, acc.DataEntryOp)]
        self.listed = {path: each for each in listed if (path := paths.named_by(each))}

    def from_outside(self, value: SSAValue) -> Thing:
        if self.paths.is_inside(value):
            return super().from_outside(value)
        return self.entry.passed(self.host.number(value))

    def address_of(self, result: OpResult) -> Thing:
        raise types.Untranslatable("a procedure as a value")

    def is_present(self, argument: SSAValue) -> Value:
        path = self.paths.of(argument)
        if path is None or path.steps or not self.paths.is_hosts(path):
            return super().is_present(argument)
        return self.entry.passed(self.host.exists(path.base))

    def is_variable(self, path: Path) -> bool:
        """A component is a variable of its own, unless its structure is also used whole."""
        if not path.steps or path.is_target:
            return self.paths.is_hosts(path)
        whole = path.parent
        is_taken_apart = whole not in self.paths.uses and whole not in self.listed
        is_field = isinstance(path.steps[-1], int) and whole in self.paths.values
        return is_field and is_taken_apart and self.is_variable(whole)

    def variable(self, path: Path) -> Thing | None:
        return self.share(path).place if self.is_variable(path) else None

    def type_at(self, path: Path) -> Type:
        type = target_of(self.paths.values[path.parent if path.is_target else path])
        return type.target if path.is_target and isinstance(type, Box) else type

    def share(self, path: Path) -> Shared:
        if path not in self.shared:
            b, type, source = self.host.b, self.type_at(path), self.host.place_of(path)
            may_be_absent = self.may_be_absent(path)
            exists = as_integer(b, source.root).differs(0) if may_be_absent else None
            if exists is not None and path.steps and not path.is_target:
                source = replace(source, at=(b.select(exists, source.at[0], 0),))
            place = self.entry.variable(
                *(source, type, self.paths.name(path)),
                is_contiguous=self._is_contiguous(path),
                may_be_absent=may_be_absent,
            )
            if not isinstance(type, Array) and types.has_fixed_size(type):
                self.entry.attributes[place.root.ssa]["llvm.byref"] = types.stored(type)
            self.shared[path] = Shared(place, type, exists and self.entry.passed(exists))
        return self.shared[path]

    def may_be_absent(self, path: Path) -> bool:
        is_optional = "optional" in fir.attributes_of(path.base)
        is_loaded = fir.made_by(path.base, "fir.load") is not None
        return is_optional or is_loaded or any(each.is_target for each in path.prefixes())

    def _is_contiguous(self, path: Path) -> bool:
        if path.is_target:
            holder = self.paths.values[path.parent]
            type, given = target_of(holder), fir.attributes_of(holder)
        else:
            type, given = type_of(self.paths.values[path]), fir.attributes_of(path.base)
        return not isinstance(type, Box) or type.kind == "heap" or "contiguous" in given

    def keep_apart(self, *, has_calls: bool) -> None:
        """Says which variables no other name reaches. A routine may name a global itself."""
        origins = {path: self._origin(path) for path in self.shared}
        for path, origin in origins.items():
            if origin is None or (has_calls and fir.symbol_of(origin.base)):
                continue
            others = (x for each, x in origins.items() if x and each != path)
            if not any(x in origin.wholes() or origin in x.wholes() for x in others):
                self.entry.attributes[self.shared[path].place.root.ssa]["llvm.noalias"] = UnitAttr()

    def _origin(self, path: Path) -> Path | None:
        """The declared variable and its fields, unless a pointer may lead there."""
        if load := fir.made_by(path.base, "fir.load"):
            holder = self.paths.of(load.operands[0])
            return holder and self._origin(holder.then(TARGET, *path.steps))
        base = type_of(path.base)
        if not fir.made_by(path.base, "fir.declare") or not isinstance(base, Reference | Box):
            return None
        holders = [
            target_of(self.paths.values[x.parent])
            for x in path.prefixes()
            if x.is_target and x.parent in self.paths.values
        ]
        if any(isinstance(x, Reference | Box) and x.kind == "ptr" for x in (base, *holders)):
            return None
        if fir.attributes_of(path.base) & {"target", "pointer", "volatile", "cray_pointee"}:
            return None
        return Path(path.base, tuple(x for x in path.steps if not isinstance(x, tuple)))

    # Clauses

    def mapping(self, entry: acc.DataEntryOp) -> Mapping:
        """For a clause that the program has written."""
        with self.at(entry):
            clause, path = clauses.clause_of(entry), self.paths.named_by(entry)
            if clause.name in ("attach", "detach"):
                variable = Variable("", self.descriptor(entry.var).ssa)
            else:
                variable = self.section(entry, path)
                if clause.name in _ATTACHING and self._may_be_attached(entry.var):
                    variable = replace(variable, holder=self.descriptor(entry.var).ssa)
            return Mapping(clause, clauses.as_written(variable, entry))

    def section(self, entry: acc.DataEntryOp, path: Path | None) -> Variable:
        b, type = self.b, clauses.named_type(entry)
        if path is not None and self.is_variable(path):
            place, exists = self.share(path).place, self.share(path).exists
        else:
            place, exists = self.named(entry.var, None), None
            assert isinstance(place, Place)
            if isinstance(target_of(entry.var), Box):
                exists = as_integer(b, place.root).differs(0)
        sections = clauses.sections_of(self, entry) or self.known_part(place)
        return clauses.variable_at(b, place, type, sections, exists)

    def known_part(self, place: Place) -> list[tuple[Value, Value]]:
        """Nothing for most arrays. One of assumed size is only looked up, by where it starts."""
        if not place.dims or place.dims[-1].extent.known != -1:
            return []
        return [(self.b(0), self.b.max(each.extent, 0)) for each in place.dims]

    def _may_be_attached(self, reference: SSAValue) -> bool:
        if not isinstance(target_of(reference), Box):
            return False
        path = self.paths.of(reference)
        return path is None or bool(path.steps) or not liveness.is_local(path.base)

    def descriptor(self, reference: SSAValue) -> Value:
        """Its bytes, so that attaching it renews its bounds too."""
        address = self.entry.passed(self.host.place(reference).address(self.host.b))
        return view(self.b, address, memref_of(i8, [types.size_of(target_of(reference))]))
