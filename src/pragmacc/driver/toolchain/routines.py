"""Links IR: a module gets the definitions of the routines that it only declares.

They are copied, not called, since a routine's loops are shared out with those of its caller.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import cast

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import ArrayAttr, ModuleOp, StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, Operation

from pragmacc.backends.llvm.writer import is_external
from pragmacc.diagnostics import Rejected, error, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.parser import parse
from pragmacc.driver import loader
from pragmacc.driver.toolchain.records import Record
from pragmacc.ir.attributes import referenced_symbol
from pragmacc.ir.editing import Symbols, all_ops, erase, find
from pragmacc.ir.types import layout_of
from pragmacc.passes.routines.device_code import Global, Program


def prune(module: ModuleOp, roots: Iterable[str], *, constructors: bool) -> None:
    """Keeps only these functions, perhaps the global constructors, and what they lead to."""
    program = Program(module)
    pending = [program.ops[name] for name in roots]
    pending += find(module, acc.GlobalConstructorOp) if constructors else []
    reached = set(pending)
    for definition in pending:
        used = [program.get(name) for op in all_ops(definition) for name in _names_in(op)]
        for each in (*used, *program.routines_of(definition)):
            if each is not None and each not in reached:
                reached.add(each)
                pending.append(each)
    for op in [op for op in module.ops if op not in reached]:
        erase(op)


def lacking(module: ModuleOp) -> dict[str, Operation]:
    """The functions that another file may define, each with an op that names it.

    A name of the C library counts only with a `routine` directive: it may be the program's own.
    """
    program = Program(module)
    found: dict[str, Operation] = {}
    for op in all_ops(module):
        for name in _bound_names(op) if isinstance(op, acc.RoutineOp) else [referenced_symbol(op)]:
            target = program.get(name) if name else None
            is_declared = isinstance(target, func.FuncOp | llvm.FuncOp) and is_external(target)
            directives = program.routines_of(target) if target else []
            if not name or not (target is None or is_declared) or any(map(_is_bound, directives)):
                continue
            if directives or not _is_known(name):
                found.setdefault(name, op)
    return found


def _is_bound(routine: acc.RoutineOp) -> bool:
    """Whether every device calls another function in its place."""
    return acc.BIND.get(routine) is not None


def _is_known(name: str) -> bool:
    """Whether it is the C library's, OpenACC's or LLVM's."""
    is_openacc = name in ("acc_on_device", "acc_is_present", "acc_memcpy_from_device")
    return is_openacc or name.startswith("llvm.") or loader.is_available(name)


class Index:
    """Which file defines each routine. Shared libraries are searched only if they must be."""

    def __init__(self, own: Sequence[Record], in_libraries: Callable[[], Iterable[Record]]) -> None:
        self._own, self._in_libraries = _by_routine(own), in_libraries
        self._modules: dict[str, ModuleOp] = {}

    @cached_property
    def _shared(self) -> dict[str, Record]:
        return _by_routine(list(self._in_libraries()))

    def find(self, routine: str) -> Record | None:
        return self._own.get(routine) or self._shared.get(routine)

    def routines_of(self, record: Record) -> ModuleOp:
        """A new copy each time."""
        if record.identity not in self._modules:
            module = self._modules[record.identity] = parse(record.module)
            prune(module, record.routines, constructors=False)
        return self._modules[record.identity].clone()


def _by_routine(records: Sequence[Record]) -> dict[str, Record]:
    return {name: record for record in reversed(records) for name in record.routines}


def complete(module: ModuleOp, own: Record, index: Index) -> dict[str, str]:
    """Answers with the files that it has copied from, by identity."""
    sources: dict[str, str] = {}
    while wanted := [
        record
        for name in lacking(module)
        if (record := index.find(name)) and record.identity not in (*sources, own.identity)
    ]:
        _splice(module, index.routines_of(wanted[0]), wanted[0])
        sources[wanted[0].identity] = wanted[0].file
    prune(module, own.entries, constructors=True)
    for name, use in lacking(module).items():
        if not _is_known(name):
            raise _undefined(name, use)
    return sources


def _undefined(name: str, use: Operation) -> Rejected:
    return error(
        position_of(use),
        f"'{name}' has no device code in the files of this program",
        note("give its definition a 'routine' directive, and compile that file with pragmacc"),
    )


def _splice(module: ModuleOp, other: ModuleOp, record: Record) -> None:
    """Moves all of `other` into `module`. What is private to its file gets another name."""
    private = {
        name: f"{name}.{record.identity}"
        for name, op in Symbols(other).ops.items()
        if name not in record.routines and not (_may_be_declared(op) and is_external(op))
    }
    for op in all_ops(other):
        _rename(op, private)
    program = Program(module)
    for name, op in Symbols(other).ops.items():
        own = program.get(name)
        if own is not None and not _supersedes(op, own):
            continue
        if own is not None:
            for routine in program.routines_of(own):
                if not acc.BIND.entries(routine):
                    erase(routine)
            op.attributes = {**own.attributes, **op.attributes}
            erase(program.ops.pop(name))
        op.detach()
        program.add(op)
    _relist_routines(module)


def _may_be_declared(op: Operation) -> bool:
    return isinstance(op, func.FuncOp | llvm.FuncOp | Global)


def _supersedes(op: Operation, own: Operation) -> bool:
    """A definition beats a declaration, and an array of known size beats one without."""
    if isinstance(op, llvm.GlobalOp) and isinstance(own, llvm.GlobalOp):
        own.attributes = {**op.attributes, **own.attributes}
        return (layout_of(op.global_type) or (0, 0)) > (layout_of(own.global_type) or (0, 0))
    if not _may_be_declared(op) or not is_external(own) or is_external(op):
        return False
    if op.properties.get("function_type") != own.properties.get("function_type"):
        name = cast(StringAttr, op.properties["sym_name"]).data
        raise error(
            position_of(own),
            f"'{name}' is declared here with other types than its definition has",
            note("it is defined here", position_of(op)),
        )
    return True


def _relist_routines(module: ModuleOp) -> None:
    program = Program(module)
    for op in program.ops.values():
        if acc.RoutineInfoAttr.name in op.attributes:
            names = (each.sym_name.data for each in program.routines_of(op))
            op.attributes[acc.RoutineInfoAttr.name] = acc.RoutineInfoAttr(names)


def _bound_names(routine: acc.RoutineOp) -> list[str]:
    return [
        each.data if isinstance(each, StringAttr) else each.root_reference.data
        for each in acc.BIND.entries(routine).values()
    ]


def _names_in(op: Operation) -> Iterator[str]:
    if isinstance(op, acc.RoutineOp):
        yield from _bound_names(op)
    yield from (
        x.root_reference.data for x in op.properties.values() if isinstance(x, SymbolRefAttr)
    )


def _rename(op: Operation, names: Mapping[str, str]) -> None:
    def renamed(value: Attribute) -> Attribute:
        if isinstance(value, SymbolRefAttr):
            return SymbolRefAttr(names.get(value.root_reference.data, value.root_reference.data))
        if isinstance(value, acc.RoutineInfoAttr):
            return acc.RoutineInfoAttr(names[each.root_reference.data] for each in value.routines)
        if isinstance(value, ArrayAttr):
            return ArrayAttr(map(renamed, cast(ArrayAttr[Attribute], value)))
        return value

    for table in (op.properties, op.attributes):
        table.update({key: renamed(value) for key, value in table.items()})
        if isinstance(name := table.get("sym_name"), StringAttr) and name.data in names:
            table["sym_name"] = StringAttr(names[name.data])
