"""Translates a compute construct, and decides what becomes of each variable that it uses."""

from dataclasses import replace
from functools import cached_property

from xdsl.dialects import func
from xdsl.dialects.builtin import i32, i64
from xdsl.ir import Block, Operation, SSAValue

from pragmacc.diagnostics import error, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.frontends.directives import Clause, Mapping
from pragmacc.frontends.fortran import clauses, fir, liveness, privates, types
from pragmacc.frontends.fortran.paths import TARGET, Path, final_uses, is_count, is_load, is_store
from pragmacc.frontends.fortran.places import Fixed, Place, Thing, allocate, as_integer
from pragmacc.frontends.fortran.program import Program
from pragmacc.frontends.fortran.types import Box, Number, Untranslatable, target_of
from pragmacc.frontends.fortran.variables import DirectiveCode, Shared
from pragmacc.ir.builder import Value
from pragmacc.ir.editing import all_ops, ancestors, enclosing
from pragmacc.ir.types import is_integer


class Construct(DirectiveCode):
    def __init__(self, program: Program, source: acc.ComputeConstruct) -> None:
        super().__init__(program, source)
        self.source, self.is_kernels = source, isinstance(source, acc.KernelsOp)
        self._own: dict[Path, Thing] = {}
        """The scalars and descriptors that it does not share with the host."""
        self._start = Block()
        self.op = clauses.without_variables(self, source)

    def build(self) -> None:
        b, source, op = self.b, self.source, self.op
        written = [self.mapping(each) for each in acc.DATA.entry_ops(source)]
        with self.at(source):
            copies = privates.add_reductions(self, source, op)
            for each in acc.FIRSTPRIVATE.entry_ops(source):
                if not isinstance(target_of(each.var), Number | Box) or _is_allocatable(each.var):
                    copies.update([privates.add_copy(self, op, each.var, each, None)])
            b.insert(op).region.add_block(self._start)
            with b.inside(self._start), self.scope():
                self.copies.update(copies)
                for each in acc.PRIVATE.entry_ops(source):
                    privates.privatize(self, each.var)
                privates.privatize_unnamed(self, source, is_shared=self._is_result)
                self.region(source.region, source.TERMINATOR)
            self._check_default()
            op.default = (
                None if self._default is not acc.Default.PRESENT else acc.DefaultAttr(self._default)
            )
            with b.inside(b.block, op):
                implicit = [
                    x for path, each in self.shared.items() if (x := self._implicit(path, each))
                ]
            for mapping in (*implicit, *written):
                self.program.directives.add_mapping(op, mapping)
        self.keep_apart(has_calls=any(map(fir.callee_of, all_ops(source))))

    # What is around the construct

    @cached_property
    def _visible(self) -> dict[Path, acc.DataEntryOp]:
        """The clauses of `data` constructs and `declare` directives, the innermost for each."""
        function = enclosing(self.source, func.FuncOp)
        assert function is not None
        around = [x for x in ancestors(self.source) if isinstance(x, acc.DataOp)]
        around += [x for x in function.body.blocks[0].ops if isinstance(x, acc.DeclareEnterOp)]
        entries = [each for op in reversed(around) for each in acc.DATA.entry_ops(op)]
        outside = type(self.paths)(self.source)
        return {path: each for each in entries if (path := outside.named_by(each))}

    @cached_property
    def _default(self) -> acc.Default | None:
        around = (self.source, *ancestors(self.source))
        given = (op.default for op in around if isinstance(op, acc.ComputeConstruct | acc.DataOp))
        return next((each.data for each in given if each is not None), None)

    def _clause_around(self, path: Path) -> acc.DataEntryOp | None:
        return next((self._visible[x] for x in path.wholes() if x in self._visible), None)

    def _is_mapped(self, path: Path) -> bool:
        is_declared = self.program.is_declared(fir.symbol_of(path.base))
        return is_declared or self._clause_around(path) is not None

    def _check_default(self) -> None:
        if self._default is not acc.Default.NONE:
            return
        named = {each.base for each in (*self.listed, *self._visible)}
        for path in (*self.shared, *self._own):
            symbol, uses = fir.symbol_of(path.base), self.paths.uses.get(path)
            is_exempt = self.program.is_declared(symbol) or self.program.is_constant(symbol)
            is_used = path in self._own or self._is_used(self.shared[path])
            if (
                is_used
                and path.base not in named
                and not is_exempt
                and (name := self.paths.name(path))
            ):
                raise error(
                    position_of(uses[0].operation if uses else self.source),
                    f"'{name}' is in no data clause, which default(none) requires",
                    note("the construct that uses it", position_of(self.source)),
                )

    # Scalars

    def variable(self, path: Path) -> Thing | None:
        if path not in self._own and path not in self.shared and self.is_variable(path):
            type = self.type_at(path)
            if isinstance(type, Box):
                self._own[path] = self._pointer(path, type)
            elif isinstance(type, Number) and (own := self._scalar(path, type)):
                self._own[path] = own
        return self._own.get(path) or super().variable(path)

    def _scalar(self, path: Path, type: Number) -> Thing | None:
        """None if it has to be in memory that the host has too."""
        clause, variable = self.listed.get(path), self.paths.values.get(path, path.base)
        uses = [x for x in self.paths.uses.get(path, ()) if not self._only_asks(x.operation)]
        is_only_read = all(map(is_load, uses))
        if not isinstance(clause, acc.FirstprivateOp):
            if clause or path.steps or self._is_mapped(path):
                return None
            if not is_only_read and (self.may_be_absent(path) or self._is_wanted_back(variable)):
                return None
            if is_only_read and self.is_kernels and liveness.may_be_present(variable):
                is_left_there = self._is_queued() and not is_integer(type.ir)
                return None if is_left_there else Fixed(self._current(path, type))
        if is_only_read:
            return Fixed(self._value(variable))
        with self.b.inside(self._start, self._start.first_op):
            copy = allocate(self.b, type, (), self.paths.name(path))
            if liveness.is_read_by(self.source, variable):
                copy.store(self.b, self._value(variable), type)
        return copy

    def _is_result(self, counter: SSAValue) -> bool:
        """Whether `kernels` also assigns to a DO variable, and the host may go on to read it."""
        stores = (x.operation for x in final_uses(counter) if is_store(x))
        is_assigned = any(self.source.is_ancestor(x) and not is_count(x) for x in stores)
        return self.is_kernels and is_assigned and self._is_wanted_back(counter)

    def _only_asks(self, op: Operation) -> bool:
        return fir.name_of(op) == "fir.is_present" or isinstance(op, acc.PrivateOp)

    def _value(self, variable: SSAValue) -> Value:
        value = self.host.load(variable)
        assert isinstance(value, Value)
        return self.entry.passed(value)

    def _is_wanted_back(self, variable: SSAValue) -> bool:
        """Whether a change to it may matter later: under `kernels`, or as a reduction."""
        if liveness.is_read_after(self.source, variable):
            return True
        is_read = liveness.is_read_by(self.source, variable)
        if liveness.is_local(variable):
            return is_read and self.is_kernels
        return is_read or self.is_kernels or not fir.symbol_of(variable)

    def _is_queued(self) -> bool:
        return bool(acc.ASYNC.entries(self.op) or acc.WAIT.entries(self.op))

    def _current(self, path: Path, type: Number) -> Value:
        """The value of the device's copy if there is one, as `kernels` would read it.

        Once the host has it, it can size launches and run the loops around them. Work on a queue
        may yet change it if it is present, as all data is on shared memory.
        """
        b = self.b
        with b.inside(self.op.parent or b.block, self.op if self.op.parent else None):
            address = self.entry.passed(self.host.readable(path.base))
            size = b(types.size_of(type), i64)
            if self._is_queued():
                (is_present,) = self.program.call(
                    b, "acc_is_present", b.ssa([address, size]), [i32]
                )
                with b.when(is_present.differs(0)):
                    b.insert(acc.WaitOp())
            found = b.insert(acc.GetDevicePtrOp(address.ssa, var_type=type.ir)).acc_var
            branch = b.branch(as_integer(b, found).differs(as_integer(b, address)), [type.ir])
            with branch.arm(True):
                copy = allocate(b, type)
                self.program.call(b, "acc_memcpy_from_device", b.ssa([copy.root, found, size]), [])
                branch.give(b.load(copy.root, type=type.ir))
            with branch.arm(False):
                branch.give(b.load(address, type=type.ir))
        return branch.results[0]

    def _pointer(self, path: Path, type: Box) -> Place:
        """A descriptor of the construct's own, for one that is assigned to or passed on."""
        variable = self.paths.values[path]
        is_changed = any(map(is_store, self.paths.uses.get(path, ())))
        is_own = isinstance(self.listed.get(path.then(TARGET)), acc.FirstprivateOp)
        is_seen = bool(path.steps) or liveness.is_read_after(self.source, variable)
        if is_changed and is_seen and not is_own:
            name = self.paths.name(path)
            raise Untranslatable(f"a change to the pointer '{name}', unless it is private")
        with self.b.inside(self._start, self._start.first_op):
            copy = allocate(self.b, type, (), self.paths.name(path))
            if path.steps or liveness.is_read_by(self.source, variable):
                copy.store(self.b, self.share(path.then(TARGET)).place, type)
        return copy

    # Data that no clause names

    def _is_used(self, variable: Shared) -> bool:
        users = (use.operation for use in variable.place.root.ssa.uses)
        return any(self.op.is_ancestor(x) or isinstance(x, acc.ReductionOp) for x in users)

    def _implicit(self, path: Path, variable: Shared) -> Mapping | None:
        """A clause where `acc-implicit-data` could not tell the right one."""
        own = self.listed.get(path)
        if not self._is_used(variable) or (own and not isinstance(own, acc.PrivatizingOp)):
            return None
        place, type, around = variable.place, variable.type, self._clause_around(path)
        name = around and clauses.clause_of(around).name
        sections = self.known_part(place)
        if around and around is self._visible.get(path) and (sections or name == "no_create"):
            sections = clauses.sections_of(self, around) or sections
        if self.program.is_constant(fir.symbol_of(path.base)) or self._is_input(path):
            name = name if name in ("no_create", "deviceptr") else "copyin"
        elif name not in ("no_create", "deviceptr"):
            name = "copy"
        is_scalar = isinstance(type, Number)
        if is_scalar and not (path.steps or self._is_mapped(path) or variable.exists):
            return None
        if self._default is acc.Default.PRESENT and not is_scalar and not self._is_mapped(path):
            name = name if self.program.is_constant(fir.symbol_of(path.base)) else "present"
        named = clauses.variable_at(
            self.b,
            replace(
                place, size=None if types.has_fixed_size(types.element_of(type)) else place.size
            ),
            type,
            sections,
            variable.exists,
        )
        return Mapping(
            Clause(name), replace(named, name=self.paths.name(path) or "", implicit=True)
        )

    def _is_input(self, path: Path) -> bool:
        """Its actual argument may be a constant, in memory that cannot be written."""
        is_pointed_at = any(each.is_target for each in path.prefixes())
        return "intent_in" in fir.attributes_of(path.base) and not is_pointed_at


def _is_allocatable(reference: SSAValue) -> bool:
    return isinstance(type := target_of(reference), Box) and type.kind == "heap"
