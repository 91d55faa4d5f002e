"""The ops that make, read and write memory, and atomics."""

from xdsl.dialects import llvm
from xdsl.dialects.builtin import i64
from xdsl.ir import Operation, SSAValue

from pragmacc.dialects import acc, extra
from pragmacc.frontends.directives import atomic_capture, atomic_read, atomic_update, atomic_write
from pragmacc.frontends.directives.atomics import Update
from pragmacc.frontends.fortran import fir, types
from pragmacc.frontends.fortran.code import Code, LazyRule, Rule
from pragmacc.frontends.fortran.places import Fixed, Place, Thing, allocate
from pragmacc.frontends.fortran.types import Array, Box, Untranslatable, target_of, type_of
from pragmacc.ir import attributes
from pragmacc.ir.builder import Value
from pragmacc.ir.values import users


def _load(code: Code, op: Operation) -> Thing | None:
    if is_returned_in_place(op.results[0]):
        return None
    source = code.get(op.operands[0])
    if isinstance(source, Fixed):
        return source.value
    assert isinstance(source, Place)
    found = source.load(code.b, type_of(op.results[0]))
    if isinstance(found, Place) and isinstance(load := found.root.ssa.owner, llvm.LoadOp):
        acc.set_variable_name(load, _component_name(op.operands[0]))
    return found


def _component_name(reference: SSAValue) -> str | None:
    """For reports on what a pointer in a structure points at."""
    op = fir.made_by(reference, "fir.coordinate_of")
    fields = attributes.numbers(op, "field_indices") if op else []
    if not (op and fields) or not isinstance(record := target_of(op.operands[0]), types.Record):
        return None
    whole = next(filter(None, map(fir.variable_name, fir.views_of(reference))), "...")
    return f"{whole}%{record.names[fields[0]]}" if 0 <= fields[0] < len(record.names) else None


def is_returned_in_place(value: SSAValue) -> bool:
    """A function builds an array or a structure where its caller wants it."""
    is_aggregate = isinstance(type_of(value), Array | types.Record)
    return is_aggregate and all(op.name == "func.return" for op in users(value))


def _store(code: Code, op: Operation) -> None:
    value, target = op.operands
    if not is_runtime_argument(target):
        code.place(target).store(code.b, code.get(value), type_of(value))


def is_runtime_argument(reference: SSAValue) -> bool:
    """Whether it only holds a descriptor for flang's runtime, whose calls we read ourselves."""
    if not fir.made_by(reference, "fir.alloca") or not isinstance(target_of(reference), Box):
        return False
    return all(fir.name_of(op) in ("fir.store", "fir.convert") for op in users(reference))


def _extents(code: Code, allocation: Operation) -> list[Value]:
    type, given = target_of(allocation.results[0]), list(fir.groups(allocation)[1])
    fixed = type.extents if isinstance(type, Array) else ()
    extents = [code.index(given.pop(0)) if n is None else code.b(n) for n in fixed]
    return extents + [code.index(each) for each in given]


def _allocate(code: Code, op: Operation) -> Thing | None:
    (result,) = op.results
    if "fir.must_be_heap" in op.attributes:
        raise Untranslatable("an 'allocate' statement")
    if result in code.values or is_runtime_argument(result):
        return None
    return allocate(code.b, target_of(result), _extents(code, op), fir.variable_name(result))


def _free(code: Code, op: Operation) -> None:
    """Temporaries end with their scope."""
    load = fir.made_by(fir.views_of(op.operands[0])[-1], "fir.load")
    if load and not fir.made_by(load.operands[0], "fir.alloca"):
        raise Untranslatable("allocatable variables of its own, or a 'deallocate' statement")


def copy(code: Code, source: Place, target: Place, type: types.Type) -> None:
    """One variable of this type to another. An array is copied element by element."""
    b = code.b
    if isinstance(type, Array):
        if not source.dims:
            source = source.shaped(b, [b(each or 0) for each in type.extents], type.element)
        if not target.dims:
            target = target.shaped(b, [each.extent for each in source.dims], type.element)
        with b.loops(each.extent for each in reversed(target.dims)) as index:
            origin, end = (each.element(b, index[::-1]) for each in (source, target))
            copy(code, origin, end, type.element)
    elif isinstance(type, types.Record):
        for field, each in enumerate(type.fields):
            offset = types.offset_of(type, field)
            copy(code, source.part(b, offset), target.part(b, offset), each)
    elif isinstance(type, types.Number):
        target.store(b, source.load(b, type), type)
    else:
        size = b(types.size_of(type), i64)
        b.insert(extra.MemmoveOp(*b.ssa([target.address(b), source.address(b), size])))


def _copy(code: Code, op: Operation) -> None:
    source, target = op.operands
    copy(code, code.place(source), code.place(target), target_of(target))


def _read(code: Code, op: Operation) -> None:
    x, v = op.operands[:2]
    seen = atomic_read(code.b, code.number(x).ssa, types.stored(target_of(x)))
    code.place(v).store(code.b, seen, target_of(v))


def _write(code: Code, op: Operation) -> None:
    atomic_write(code.b, *(code.number(each).ssa for each in op.operands[:2]))


def _change(code: Code, op: Operation) -> Update:
    def change(old: Value) -> Value:
        body = op.regions[0].block
        code.values[body.args[0]] = old
        return code.number(code.body(body)[0])

    return change


def _update(code: Code, op: Operation) -> None:
    x = op.operands[0]
    atomic_update(code.b, code.number(x).ssa, types.stored(target_of(x)), _change(code, op))


def _capture(code: Code, op: Operation) -> None:
    first, second, _ = op.regions[0].block.ops
    read, other = (first, second) if isinstance(first, acc.AtomicReadOp) else (second, first)
    x, v = read.operands[:2]
    is_write = isinstance(other, acc.AtomicWriteOp)
    change = code.number(other.operands[1]).ssa if is_write else _change(code, other)
    type, wanted = types.stored(target_of(x)), "old" if read is first else "new"
    seen = atomic_capture(code.b, code.number(x).ssa, type, change, wanted)
    code.place(v).store(code.b, seen, target_of(v))


LAZY: dict[str, LazyRule] = {"fir.address_of": lambda code, result: code.address_of(result)}
EAGER: dict[str, Rule] = {
    "acc.atomic.capture": _capture,
    "acc.atomic.read": _read,
    "acc.atomic.update": _update,
    "acc.atomic.write": _write,
    "fir.alloca": _allocate,
    "fir.allocmem": _allocate,
    "fir.copy": _copy,
    "fir.freemem": _free,
    "fir.is_present": lambda code, op: code.is_present(op.operands[0]),
    "fir.load": _load,
    "fir.store": _store,
    "llvm.intr.stackrestore": lambda code, op: None,
}
