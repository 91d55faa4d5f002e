"""Builds the `acc` ops of a directive whose clauses have been checked and evaluated.

    directives = DirectiveBuilder(Symbols(module))
    with directives.construct(b, combined), directives.loop(b, combined, [control]) as (i,):
        b.store(..., a, i)

A body uses the host's values; the passes bind them to the clauses. It may leave the builder in
another block of its region than the first, and that block gets the terminator.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from xdsl.dialects import func
from xdsl.dialects.builtin import SymbolRefAttr, i1, i64
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.diagnostics import error
from pragmacc.dialects import acc
from pragmacc.frontends.directives.checks import by_device
from pragmacc.frontends.directives.data import Mapping, at, insert_entry
from pragmacc.frontends.directives.model import Evaluated, EvaluatedClause, Number
from pragmacc.frontends.directives.table import DEVICE_TYPES, REDUCTIONS
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.editing import Symbols
from pragmacc.ir.values import integer_of
from pragmacc.passes.constructs.recipes import Recipes

_COMPUTE: dict[str, type[acc.ComputeConstruct]] = {
    "parallel": acc.ParallelOp,
    "kernels": acc.KernelsOp,
    "serial": acc.SerialOp,
}
_PRIVATIZING = {
    "private": (acc.PrivateOp, acc.PRIVATE),
    "firstprivate": (acc.FirstprivateOp, acc.FIRSTPRIVATE),
    "reduction": (acc.ReductionOp, acc.REDUCTION),
}
_QUEUES = ("async", "wait")
_SIZES = ("num_gangs", "num_workers", "vector_length")
_SCHEDULE = ("collapse", "tile", "gang", "worker", "vector", "seq", "independent", "auto")


@dataclass(frozen=True)
class Control:
    """One counted loop. The three have one integer type, which is also the variable's."""

    first: Operand
    bound: Operand
    step: Operand
    inclusive: bool = False


class DirectiveBuilder:
    """For one module."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.recipes = Recipes(symbols)

    @contextmanager
    def construct(self, b: Builder, directive: Evaluated) -> Generator[Operation]:
        """A compute construct, `data` or `host_data`; a combined construct without its loop."""
        kind, _, loop = directive.name.partition(" ")
        default = next((acc.Default(x.words[0]) for x in directive.all("default")), None)
        region, end = Region(Block()), acc.TerminatorOp
        with at(b, directive.position):
            if_ = condition(b, directive)
            if kind == "data":
                op = acc.DataOp(region, if_=if_, default=default)
            elif kind == "host_data":
                tolerant = bool(directive.get("if_present"))
                op = acc.HostDataOp(region, data=(), if_=if_, if_present=tolerant)
            else:
                self_ = condition(b, directive, "self") or bool(directive.get("self"))
                make, end = _COMPUTE[kind], _COMPUTE[kind].TERMINATOR
                op = make(region, if_=if_, self_=self_, default=default, combined=bool(loop))
            _set_clauses(b, op, directive, *_QUEUES, *_SIZES)
            b.insert(op)
            for mapping in Mapping.each_of(directive):
                self.add_mapping(op, mapping)
            self._privatize(op, directive.all(*(("firstprivate",) if loop else _PRIVATIZING)))
            with b.inside(region.block):
                yield op
                b.insert(end())

    def add_mapping(self, construct: Operation, mapping: Mapping) -> None:
        """Gives a construct one more data clause, also after its body has been built."""
        entry = mapping.enter(Builder.before(construct))
        acc.ASYNC.copy(construct, entry)
        acc.DATA.add(construct, entry.acc_var)
        mapping.leave(Builder.after(construct), entry)

    @contextmanager
    def loop(
        self, b: Builder, directive: Evaluated, controls: Sequence[Control]
    ) -> Generator[list[Value]]:
        """`loop`, or the second half of a combined construct. It gives the loop's variables.

        Loops that `collapse` or `tile` takes in are further controls, or are built in the body.
        """
        kind = directive.name.split()[0]
        with at(b, directive.position):
            firsts = b.ssa(each.first for each in controls)
            bounds = [b(x.bound, y.type).ssa for x, y in zip(controls, firsts, strict=True)]
            steps = [b(x.step, y.type).ssa for x, y in zip(controls, firsts, strict=True)]
            body = Block(arg_types=[each.type for each in firsts])
            inclusive = [each.inclusive for each in controls]
            op = acc.LoopOp(
                *(firsts, bounds, steps, Region(body)),
                inclusive=inclusive if any(inclusive) else (),
                combined=_COMPUTE[kind].COMBINED if kind in _COMPUTE else None,
            )
            _set_clauses(b, op, directive, *_SCHEDULE)
            self._privatize(b.insert(op), directive.all("private", "reduction"))
            with b.inside(body):
                yield [b(each) for each in body.args]
                b.insert(acc.YieldOp())

    def statement(self, b: Builder, directive: Evaluated) -> None:
        """`enter data`, `exit data`, `update`, `wait`, `init`, `shutdown` or `set`."""
        with at(b, directive.position):
            op = _statement(b, directive)
            _set_clauses(b, op, directive, *_QUEUES)
            carry_out(b, op, list(Mapping.each_of(directive)))

    def begin(self, b: Builder, directive: Evaluated) -> None:
        """The start of a `data` construct whose body is not IR, as in C's host code."""
        with at(b, directive.position):
            begin_data(b, _data(b, directive), list(Mapping.each_of(directive)))

    def end(self, b: Builder, directive: Evaluated) -> None:
        """The end of what `begin` started, with the same values in its clauses."""
        with at(b, directive.position):
            end_data(b, _data(b, directive), list(Mapping.each_of(directive)))

    def routine(self, directive: Evaluated, function: func.FuncOp) -> None:
        """Makes a function of the module a routine. The word of `bind` is another's symbol."""
        name = function.sym_name.data
        op = acc.RoutineOp(
            self.symbols.fresh(f"{name}.routine"), name, nohost=bool(directive.get("nohost"))
        )
        for device, clauses in by_device(directive).items():
            for clause in clauses:
                if clause.name == "bind":
                    acc.BIND.set(op, SymbolRefAttr(clause.words[0]), device)
                elif clause.name != "nohost":
                    acc.ROUTINE_LEVEL.set(op, _routine_level(clause), device)
        op.location = function.location
        self.symbols.add(op, before=function)
        function.attributes[acc.RoutineInfoAttr.name] = acc.RoutineInfoAttr([op.sym_name.data])

    def _privatize(self, op: Operation, clauses: Sequence[EvaluatedClause]) -> None:
        for clause in clauses:
            kind, operands = _PRIVATIZING[clause.name]
            for variable in clause.variables:
                entry = insert_entry(Builder.before(op), kind, variable)
                operator = REDUCTIONS[clause.words[0]] if clause.words else None
                if variable.unsigned and operator in ("max", "min"):
                    operator = f"u{operator}"
                self.recipes.generate(entry, operator)
                operands.add(op, entry.acc_var)


def condition(b: Builder, directive: Evaluated, name: str = "if") -> SSAValue | None:
    clause = directive.get(name)
    value = clause.argument() if clause else None
    return None if value is None else b(value, i1).ssa


def carry_out(b: Builder, op: Operation, mappings: Sequence[Mapping]) -> None:
    """Inserts a directive that has no body, with these data clauses."""
    start = Mapping.find if isinstance(op, acc.ExitDataOp) else Mapping.enter
    entries = [start(each, b, structured=False) for each in mappings]
    for entry in entries:
        acc.ASYNC.copy(op, entry)
        acc.DATA.add(op, entry.acc_var)
    b.insert(op)
    if not isinstance(op, acc.EnterDataOp):
        for mapping, entry in zip(mappings, entries, strict=True):
            mapping.leave(b, entry)


def begin_data(b: Builder, op: Operation, mappings: Sequence[Mapping]) -> None:
    """`op` is in no block. It only holds the construct's `if`, `async` and `wait`."""
    with b.when(acc.if_condition(op) or 1):
        for wait in acc.WAIT.entries(op).values():
            b.insert(acc.WaitOp(wait, async_=acc.ASYNC.get(op)))
        for mapping in sorted(mappings, key=_order_of_entry):
            acc.ASYNC.copy(op, mapping.enter(b))
    op.drop_all_references()


def end_data(b: Builder, op: Operation, mappings: Sequence[Mapping]) -> None:
    with b.when(acc.if_condition(op) or 1):
        for mapping in sorted(mappings, key=_order_of_exit):
            if mapping.has_exit:
                acc.ASYNC.copy(op, entry := mapping.find(b))
                mapping.leave(b, entry)
    op.drop_all_references()


def _order_of_entry(mapping: Mapping) -> tuple[bool, bool]:
    """A structure comes before what is attached to it, and a copy before a mere reference."""
    is_attached = mapping.variable.holder is not None or mapping.clause.name == "attach"
    return is_attached, mapping.clause.name not in ("copy", "copyin")


def _order_of_exit(mapping: Mapping) -> tuple[bool, bool]:
    return not _order_of_entry(mapping)[0], mapping.clause.name in ("copy", "copyout")


def _data(b: Builder, directive: Evaluated) -> Operation:
    op = acc.DataOp(if_=condition(b, directive))
    _set_clauses(b, op, directive, *_QUEUES)
    return op


def _statement(b: Builder, directive: Evaluated) -> Operation:
    def value(name: str) -> SSAValue | None:
        clause = directive.get(name)
        return _integer(b, clause.argument()) if clause else None

    if_ = condition(b, directive)
    devices = [DEVICE_TYPES[word] for x in directive.all("device_type") for word in x.words]
    match directive.name:
        case "enter data":
            return acc.EnterDataOp((), if_=if_)
        case "exit data":
            return acc.ExitDataOp((), if_=if_, finalize=bool(directive.get("finalize")))
        case "update":
            return acc.UpdateOp((), if_=if_, if_present=bool(directive.get("if_present")))
        case "wait":
            return acc.WaitOp(if_=if_)
        case "set":
            if len(devices) > 1:
                raise error(directive.position, "'set' takes one device type")
            queue, number = value("default_async"), value("device_num")
            return acc.SetOp(*devices, default_async=queue, device_num=number, if_=if_)
        case name:
            make = {"init": acc.InitOp, "shutdown": acc.ShutdownOp}[name]
            return make(devices, device_num=value("device_num"), if_=if_)


def _integer(b: Builder, number: Number | None) -> SSAValue | None:
    return None if number is None else b(number, i64).ssa


def _constant(clause: EvaluatedClause, number: Number, most: int | None = None) -> int:
    known = number if isinstance(number, int) else integer_of(number)
    if known is None or not 1 <= known <= (most or known):
        wanted = f"a constant from 1 to {most}" if most else "a positive constant"
        raise error(clause.position, f"this argument of '{clause.name}' must be {wanted}")
    return known


def _routine_level(clause: EvaluatedClause) -> acc.ParLevel:
    if any(each.label != "dim" for each in clause.arguments):
        raise error(clause.position, f"'{clause.name}' takes no size on a routine")
    if clause.name != "gang":
        return acc.ParLevel(clause.name)
    return acc.ParLevel.gang(_constant(clause, next((x.value for x in clause.arguments), 1), 3))


def _gang(b: Builder, clause: EvaluatedClause) -> acc.Gang:
    dim = clause.argument("dim")
    dim = None if dim is None else _constant(clause, dim, 3)
    numbers = (clause.argument("", "num"), dim, clause.argument("static"))
    return acc.Gang(*(_integer(b, each) for each in numbers))


def _wait(b: Builder, clause: EvaluatedClause) -> acc.Wait:
    queues = tuple(b(x.value, i64).ssa for x in clause.arguments if x.label != "devnum")
    return acc.Wait(queues, _integer(b, clause.argument("devnum")))


def _all(b: Builder, clause: EvaluatedClause) -> tuple[SSAValue, ...]:
    return tuple(b(each.value, i64).ssa for each in clause.arguments)


_Encode = Callable[[Builder, EvaluatedClause], Any]
_BY_DEVICE: dict[str, tuple[acc.Clause[Any], _Encode]] = {
    "async": (acc.ASYNC, lambda b, clause: acc.Async(*_all(b, clause))),
    "wait": (acc.WAIT, _wait),
    "num_gangs": (acc.NUM_GANGS, _all),
    "num_workers": (acc.NUM_WORKERS, lambda b, clause: _all(b, clause)[0]),
    "vector_length": (acc.VECTOR_LENGTH, lambda b, clause: _all(b, clause)[0]),
    "gang": (acc.GANG, _gang),
    "worker": (acc.WORKER, lambda b, clause: acc.Level(*_all(b, clause))),
    "vector": (acc.VECTOR, lambda b, clause: acc.Level(*_all(b, clause))),
    "tile": (acc.TILE, _all),
    "collapse": (acc.COLLAPSE, lambda _, clause: _constant(clause, clause.arguments[0].value)),
    **{mode.value: (acc.LOOP_MODE, lambda _, x: acc.LoopMode(x.name)) for mode in acc.LoopMode},
}


def _set_clauses(b: Builder, op: Operation, directive: Evaluated, *names: str) -> None:
    for device, clauses in by_device(directive).items():
        for clause in (each for each in clauses if each.name in names):
            stored, encode = _BY_DEVICE[clause.name]
            value, earlier = encode(b, clause), stored.entries(op).get(device)
            if isinstance(earlier, acc.Wait) and not isinstance(op, acc.WaitOp):
                both = earlier.queues + value.queues if earlier.queues and value.queues else ()
                value = acc.Wait(both, (earlier.devnum or value.devnum) if both else None)
            stored.set(op, value, device)
