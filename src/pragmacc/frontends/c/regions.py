"""A compute construct as a function, and how each variable of the host gets into it.

| The variable | Is passed |
| --- | --- |
| an array or a structure; a scalar in a data or `reduction` clause | by address |
| a pointer; a scalar that the construct only reads | by value |
| a scalar that it changes | by address if the host may read it later; else it becomes a local |
| a member that a clause names, as `s->a` in `copy(s->a[0:n])` | as a variable of its own |

`acc-implicit-data` adds the clauses that follow from a variable's type. Those that follow from the
data constructs around this one, which are host code, are added here.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from xdsl.dialects.builtin import i1, i64
from xdsl.ir import Operation

from pragmacc.diagnostics import note
from pragmacc.frontends.c import loops, values
from pragmacc.frontends.c.code import Code
from pragmacc.frontends.c.effects import member_of
from pragmacc.frontends.c.entry import Entry
from pragmacc.frontends.c.mappings import Mappings, Named, completed, has_rows
from pragmacc.frontends.c.places import Fixed, Memory, Place, allocate, fixed
from pragmacc.frontends.c.pragmas import Expression, Range, Reference, WrittenClause
from pragmacc.frontends.c.privates import (
    LOOP_CLAUSES,
    copied,
    is_declared_again,
    make_private,
    normalized,
    path_of,
)
from pragmacc.frontends.c.statements import labels_in, loop, statement
from pragmacc.frontends.c.tree import Kind, Node, Path, Symbol
from pragmacc.frontends.c.types import Array, Pointer, Record, Scalar, Type
from pragmacc.frontends.directives import (
    DATA_CLAUSES,
    Argument,
    Clause,
    Evaluated,
    EvaluatedClause,
    Mapping,
    Section,
    Variable,
    condition,
)

_PRIVATIZING = ("private", "firstprivate", "reduction")
_NO_LENGTH = Expression("0", known=0)


class ComputeRegion:
    def __init__(
        self, entry: Entry, node: Node, visible: Sequence[Named], default: str | None
    ) -> None:
        assert node.pragma is not None
        self.entry, self.program, self.b, self.node = entry, entry.program, entry.b, node
        self.directive = normalized(completed(node.pragma.directive))
        self.default = next((each.words[0] for each in self.directive.all("default")), default)
        self.changes, self.liveness = self.program.effects.of(node), self.program.liveness(node)
        self.mappings = Mappings(entry, self._address)
        own = [
            Named(clause.name, reference, is_own=not has_rows(reference))
            for clause in self.directive.all(*DATA_CLAUSES, *_PRIVATIZING)
            for reference in clause.variables
        ]
        self.named: dict[Path, Named] = {}
        """The nearest clause for each variable; of a pointer's, that for what it points at."""
        for each in sorted([*own, *reversed(visible)], key=lambda each: not each.is_target):
            if (path := each.reference.base.node.path) and each.clause != "attach":
                self.named.setdefault(path, each)
        self.uses: defaultdict[Symbol, list[Node]] = defaultdict(list)
        for each in node[-1].walk():
            if each.kind is Kind.NAME and each.symbol:
                self.uses[each.symbol].append(each)
        self._places: dict[Path, Place] = {}
        self._results: list[Place] = []
        """The scalars that the construct changes and that the host goes on to read."""
        self._construct: Operation | None = None

    def build(self) -> None:
        b, directives = self.b, self.program.directives
        evaluated = self._evaluated()
        around = self._as_data(evaluated)
        self.mappings.rows(self.directive, around, directives.begin, leaving=False)
        with directives.construct(b, evaluated) as self._construct:
            code = Code(self.program, b, self, statement, b.block, targets=labels_in(self.node))
            with code.body() as inner:
                if self.directive.name.endswith(" loop"):
                    loops.directed(inner, self.node, loop)
                else:
                    make_private(inner, self.directive)
                    statement(inner, self.node[-1])
        self.mappings.rows(self.directive, around, directives.end, leaving=True)
        for each in self._results:  # So that `acc-infer-scalars` warns if a change is lost.
            each.load(b)
        self._restrict()

    # The construct's own clauses

    def _evaluated(self) -> Evaluated:
        is_combined = self.directive.name.endswith(" loop")
        left_out = ("default", *(LOOP_CLAUSES if is_combined else ()))
        clauses = [each for each in self.directive.clauses if each.name not in left_out]
        if self.default == "present":
            clauses.insert(0, Clause("default", words=("present",)))
        evaluated = self.directive.with_clauses(clauses).evaluated(
            self._variables, self.mappings.number
        )
        wholes = [EvaluatedClause("copy", variables=(each,)) for each in self._wholes()]
        return evaluated.with_clauses([*wholes, *evaluated.clauses])

    def _variables(self, clause: WrittenClause, reference: Reference) -> list[Variable]:
        if clause.name in DATA_CLAUSES:
            return [] if has_rows(reference) else [self.mappings.variable(clause.name, reference)]
        is_scalar = isinstance(reference.base.node.type, Scalar) and not reference.ranges
        if is_declared_again(clause, reference) or (clause.name == "firstprivate" and is_scalar):
            return []
        path_of(reference)
        return [copied(self.b, self.mappings.base(reference), reference, self.entry.number)]

    def _wholes(self) -> Iterator[Variable]:
        """A structure that is used as a whole is mapped before the members that clauses name."""
        own = (path for path, each in self.named.items() if path[1:] and each.is_own)
        for symbol in dict.fromkeys(path[0] for path in own):
            if (
                self.uses[symbol]
                and (symbol,) not in self.named
                and not self._is_only_taken_apart(symbol)
            ):
                name = self.uses[symbol][0]
                yield self._pointee(name) if isinstance(name.type, Pointer) else self._whole(name)

    def _as_data(self, evaluated: Evaluated) -> Evaluated:
        """The `data` construct that maps the rows of sections, if the device is to run this."""
        b, clauses = self.b, evaluated.all("async", "wait", "device_type")
        if any(has_rows(each.reference) for each in self.named.values()):
            on_host = condition(b, evaluated, "self") or bool(evaluated.get("self"))
            offloads = b(condition(b, evaluated) or True, i1) & ~b(on_host, i1)
            clauses.insert(0, Clause("if", arguments=(Argument(offloads.ssa),)))
        return replace(evaluated, name="data", clauses=tuple(clauses))

    # What the body asks for

    def type_of(self, node: Node) -> Type:
        return self.entry.type_of(node)

    def variable(self, name: Node) -> Place:
        symbol = name.symbol
        assert symbol is not None
        if (symbol,) not in self._places:
            named = self.named.get((symbol,))
            self._check_default(name, symbol)
            capture = self._scalar if isinstance(name.type, Scalar) else self._aggregate
            capture = self._pointer if isinstance(name.type, Pointer) else capture
            self._places[(symbol,)] = capture(name, symbol, named)
        return self._places[(symbol,)]

    def member(self, member: Node) -> Place | None:
        path = member.path
        assert path is not None
        if path not in self._places and (found := self._member(member, path)):
            self._places[path] = found
        return self._places.get(path)

    def _member(self, node: Node, path: Path) -> Place | None:
        root, named = path[0], self.named.get(path)
        if isinstance(root.type, Pointer) and root in self.changes.variables:
            return None
        if named and named.is_target and member_of(node) not in self.changes.members:
            self._follow(named)
            return fixed(self.entry.value(node))
        if named and named.clause in _PRIVATIZING:
            return self.entry.address(node)
        holds_named = any(each[: len(path) - 1] == path[:-1] for each in self.named)
        is_on_the_way = any(each[: len(path)] == path != each for each in self.named)
        is_inside_named = any(path[:length] in self.named for length in range(1, len(path)))
        if not holds_named or is_inside_named or (is_on_the_way and not named):
            return None
        if not self._is_only_taken_apart(root) or node.type.size is None:
            return None
        if not (named and named.is_own and not named.is_target):
            self._add("copy", self._whole(node))
        return self.entry.address(node)

    def _is_only_taken_apart(self, symbol: Symbol) -> bool:
        """Whether each use is of a member, and one that has an address."""
        for use in self.uses[symbol]:
            user = next(each for each in use.ancestors() if each.kind is not Kind.CONVERT)
            if user.kind is not Kind.MEMBER:
                return False
        record = symbol.type.element if isinstance(symbol.type, Pointer) else symbol.type
        return isinstance(record, Record) and all(x.bit_width is None for x in record.fields)

    def _check_default(self, name: Node, symbol: Symbol) -> None:
        if self.default != "none" or (symbol,) in self.named or symbol in self.program.declared:
            return
        inner = (x.pragma.directive for x in name.ancestors() if x.pragma)
        if not any(
            y.base.node.variable is symbol
            for x in inner
            for z in x.all("private")
            for y in z.variables
        ):
            message = f"'{symbol.name}' is in no data clause, which default(none) requires"
            raise name.error(message, note("the construct that uses it", self.node.position))

    def _scalar(self, name: Node, symbol: Symbol, named: Named | None) -> Place:
        if named and named.clause in ("private", "firstprivate"):
            return self._copy(name, symbol)
        if named or symbol in self.program.declared:
            return self._aggregate(name, symbol, named)
        is_changed = symbol in self.changes.variables
        if is_changed and symbol in self.changes.shared:
            self._add("copy", self._whole(name))
            return self._address(name)
        is_copied = self.directive.name.startswith("kernels")
        is_result = is_changed and self.liveness.is_read_after(self.node, symbol)
        if is_result and symbol.is_static and not is_copied and self._is_scratch(symbol):
            is_result = False
        if is_result or (is_copied and self._may_be_present(symbol)):
            memory = self._address(name)
            if symbol not in self.liveness.changes.addressed:
                self.entry.restrict(memory.address)
                is_certain = not (is_copied or symbol.is_static or self.liveness.gotos)
                self._results += [memory] * is_certain
            return memory
        return self._copy(name, symbol)

    def _is_scratch(self, symbol: Symbol) -> bool:
        """Whether the construct reads it, and only after writing it."""
        is_read = any(x.parent and x.parent.kind is Kind.CONVERT for x in self.uses[symbol])
        return is_read and not self.liveness.is_read_by(self.node[-1], symbol)

    def _may_be_present(self, symbol: Symbol) -> bool:
        is_exposed = symbol.is_external or symbol in self.liveness.changes.addressed
        return not symbol.is_const and (is_exposed or symbol in self.program.mapped_whole)

    def _copy(self, name: Node, symbol: Symbol) -> Place:
        """The construct's own copy of a scalar."""
        if symbol not in self.changes.variables:
            return fixed(self.entry.value(name))
        assert self._construct is not None
        start = self._construct.regions[0].blocks[0]
        with self.b.inside(start, start.first_op):
            memory = allocate(self.b, self.entry.type_of(name), symbol.name)
            if self.liveness.is_read_by(self.node[-1], symbol):
                memory.store(self.b, self.entry.value(name))
        return memory

    def _pointer(self, name: Node, symbol: Symbol, named: Named | None) -> Place:
        is_changed, is_target = symbol in self.changes.variables, named and named.is_target
        is_declared = self.program.declared.get(symbol, "deviceptr") != "deviceptr"
        is_mapped = named is not None and named.clause in DATA_CLAUSES and not is_target
        if (is_declared and not (named and named.reference.ranges)) or (is_mapped and is_changed):
            return self._aggregate(name, symbol, named)
        if named and is_target:
            self._follow(named)
        elif not named and not is_changed and self.default is None and self._is_one_record(symbol):
            self._add("copy", self._pointee(name))
        is_lost = is_changed and self.directive.name.startswith("kernels")
        if is_lost and self.liveness.is_read_after(self.node, symbol):
            message = (
                f"'{symbol.name}' may be read after this construct, which changes only a copy of it"
            )
            self.program.report.warning(name.position, message)
        return self._copy(name, symbol)

    def _is_one_record(self, pointer: Symbol) -> bool:
        record = pointer.type.element if isinstance(pointer.type, Pointer) else None
        if not isinstance(record, Record) or not self._is_only_taken_apart(pointer):
            return False
        last = record.fields[-1].type
        is_open_ended = isinstance(last, Array) and (last.length or 0) <= 1
        return not is_open_ended and not any(each[0] is pointer for each in self.named)

    def _aggregate(self, name: Node, symbol: Symbol, named: Named | None) -> Place:
        """Also a scalar that is in the device's memory."""
        memory = self._address(name)
        is_open = isinstance(memory.type, Array) and memory.type.cells is not None
        if named and named.is_own:
            return memory
        if named and named.clause == "no_create":
            self._add("no_create", self._whole(name))
        elif named and isinstance(memory.type, Scalar):
            self._add("copy", self._whole(name))
        elif is_open:
            self._add("present" if self.default == "present" else "copy", self._whole(name))
        return memory

    def _address(self, node: Node) -> Memory:
        """A global that routines use too must be the same value to the passes."""
        symbol = node.variable
        if symbol and (symbol in self.program.declared or symbol in self.changes.shared):
            memory = self.entry.globals.variable(node)
            assert isinstance(memory, Memory)
            return memory
        return self.entry.address(node)

    # Clauses that the construct does not have

    def _follow(self, named: Named) -> None:
        """A pointer is looked up by the section that a data construct around this one named."""
        reference = named.reference
        if named.is_own or not reference.ranges or named.clause == "deviceptr":
            return
        clause = "copy"
        if not named.is_conditional or has_rows(reference) or named.clause == "no_create":
            if all(each.first is None or each.first.known == 0 for each in reference.ranges):
                return
            clause = "present"
            ranges = (Range(each.first, _NO_LENGTH) for each in reference.ranges)
            reference = replace(reference, ranges=tuple(ranges))
        with self._before():
            variable = self.mappings.variable(clause, reference)
        self._add(clause, replace(variable, holder=None))

    def _whole(self, node: Node) -> Variable:
        with self._before():
            return replace(
                self.mappings.variable("copy", Reference(Expression.of(node))), implicit=True
            )

    def _pointee(self, pointer: Node) -> Variable:
        """The one structure that it points at, or nothing if it is null."""
        assert isinstance(pointer.type, Pointer)
        with self._before():
            x = self.entry.value(pointer)
            section = Section(0, self.b.cast(values.truth_of(self.b, x), i64).ssa)
        pointee = pointer.type.element.ir
        return Variable(
            pointer.facts.text, x.value.ssa, pointer.position, (section,), pointee, implicit=True
        )

    def _before(self) -> AbstractContextManager[None]:
        construct = self._construct
        return self.b.inside(
            construct.parent if construct and construct.parent else self.b.block, construct
        )

    def _add(self, clause: str, variable: Variable) -> None:
        assert self._construct is not None
        mapping = Mapping(Clause(clause), replace(variable, implicit=True))
        self.program.directives.add_mapping(self._construct, mapping)

    def _restrict(self) -> None:
        """A pointer that is not a parameter may have been made from one that is `restrict`."""
        pointers = {
            x: place for x, place in self._places.items() if isinstance(place.type, Pointer)
        }
        for path in pointers:
            symbol = path[0]
            is_given = symbol.is_parameter and symbol not in self.liveness.changes.variables
            if path[1:] or not (symbol.is_restrict or is_given):
                return
        for path, place in pointers.items():
            if path[0].is_restrict and isinstance(place, Fixed):
                self.entry.restrict(place.value.value)
