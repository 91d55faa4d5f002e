"""Calls: of routines, of intrinsic procedures, and of flang's runtime."""

import inspect
import re
from collections.abc import Callable, Sequence

from xdsl.dialects import func, math
from xdsl.dialects.builtin import i1, i32
from xdsl.ir import Operation, SSAValue

from pragmacc.frontends.fortran import fir, intrinsics, memory, types
from pragmacc.frontends.fortran.code import Code, Rule, flat_types_of
from pragmacc.frontends.fortran.places import Place, Thing, allocate, as_integer
from pragmacc.frontends.fortran.types import Array, Box, Record, Untranslatable, target_of, type_of
from pragmacc.ir import attributes
from pragmacc.ir.builder import Value
from pragmacc.ir.types import is_complex
from pragmacc.ir.values import users

_RUNTIME = "_FortranA"
_REFUSED = {
    "io.*": "input or output",
    "Character.*|Trim|Adjust.|Index.*|Scan.*|Verify.*|Repeat": "character operations",
    "(Allocatable|Pointer)(?!IsAssoc).*": "an 'allocate' or 'deallocate' statement",
    "Initialize.*|Destroy.*": "a variable that needs allocation or finalization",
}


def returns_in_place(type: types.Type) -> bool:
    """Such a result's address is the first argument."""
    return isinstance(type, Array | Record)


def _call(code: Code, op: Operation) -> Thing | Sequence[Thing] | None:
    b, symbol = code.b, fir.callee_of(op)
    if symbol is None:
        raise Untranslatable("a call through a procedure pointer or a polymorphic object")
    if rule := _STATEMENTS.get(re.sub(r"_\d+$", "", symbol.removeprefix(_RUNTIME))):
        return rule(code, op)
    if not code.program.is_users(symbol) and (formula := intrinsics.formula_of(symbol)):
        parameters = list(inspect.signature(formula).parameters.values())[1:]
        count = None if parameters[0].kind is inspect.Parameter.VAR_POSITIONAL else len(parameters)
        value = formula(code, *map(code.number, op.operands[:count]))
        return b.cast(value, types.stored(type_of(op.results[0])))
    if symbol.startswith((_RUNTIME, "llvm.")):
        raise Untranslatable(_described(symbol.removeprefix(_RUNTIME)))
    if symbol.endswith("acc_on_device"):
        asked = b.cast(code.number(op.operands[0]), i32)
        (answer,) = code.program.call(b, "acc_on_device", [asked.ssa], [i32])
        return b.cast(answer, types.stored(type_of(op.results[0])))
    if not code.program.is_users(symbol) and not intrinsics.is_linked(symbol):
        raise Untranslatable(f"the intrinsic procedure '{symbol}'")
    arguments, results = code.flat(op.operands), list(op.results)
    if results and returns_in_place(type_of(results[0])):
        (save,) = users(results.pop())
        arguments.insert(0, code.number(save.operands[1]).ssa)
    name = code.program.routine(symbol)
    code.receive(
        results, code.program.call(b, name, arguments, flat_types_of(map(type_of, results)))
    )
    return None


def _described(name: str) -> str:
    refused = (text for pattern, text in _REFUSED.items() if re.fullmatch(pattern, name))
    plain = re.sub(r"(Real|Integer|Complex|Logical|Dim)?[\d_]*$", "", name).lower()
    if name.startswith("llvm.mem"):
        return "character operations"
    return next(refused, f"the intrinsic procedure '{plain}' in this form")


def _save_result(code: Code, op: Operation) -> None:
    value, target = op.operands[:2]
    if not returns_in_place(type_of(value)):
        code.place(target).store(code.b, code.get(value), type_of(value))


def _return(code: Code, op: Operation) -> None:
    values = (each for each in op.operands if not returns_in_place(type_of(each)))
    code.b.insert(func.ReturnOp(*code.flat(values)))


def _described_by(code: Code, argument: SSAValue, call: Operation) -> tuple[Place, types.Type]:
    """The runtime takes descriptors without their types, and some by reference."""
    value = fir.without_converts(argument)
    if memory.is_runtime_argument(value):
        op = call
        while fir.name_of(op) != "fir.store" or op.operands[1] is not value:
            op = op.prev_op
            assert op is not None
        value = op.operands[0]
    place, type = code.place(value), target_of(value)
    if isinstance(type, Box):
        place, type = place.load(code.b, type), type.target
    assert isinstance(place, Place)
    return place, type


def _assign(code: Code, op: Operation) -> None:
    b, ((target, type), (source, _)) = code.b, (_described_by(code, x, op) for x in op.operands[:2])
    if types.holds_allocatable(type):
        raise Untranslatable("an assignment of a structure that has allocatable components")
    if source.dims:  # They may overlap.
        kept = allocate(b, type, [b(each.extent) for each in source.dims])
        memory.copy(code, source, kept, type)
        memory.copy(code, kept, target, type)
        return
    with b.loops(each.extent for each in target.dims) as index:
        memory.copy(code, source, target.element(b, index), types.element_of(type))


def _transfer(code: Code, op: Operation) -> None:
    """Between scalars. The runtime would allocate the result."""
    b, holder = code.b, fir.without_converts(op.operands[0])
    (source, before), (_, after) = (_described_by(code, each, op) for each in op.operands[1:3])
    if isinstance(before, Array) or isinstance(after, Array):
        raise Untranslatable("'transfer' of arrays")
    result = allocate(b, after)
    memory.copy(code, source, result, min(before, after, key=types.size_of))
    code.place(holder).store(b, result, target_of(holder))


def _is_contiguous(code: Code, op: Operation) -> Value:
    b, (place, type) = code.b, _described_by(code, op.operands[0], op)
    answer, expected = b(True, i1), place.element_size(b, types.element_of(type))
    for dim in place.in_bytes(b).dims:
        answer &= expected.equals(dim.step) | (b(dim.extent) <= 1)
        expected *= dim.extent
    return answer


def _is_associated_with(code: Code, op: Operation) -> Value:
    b = code.b
    first, second = (_described_by(code, each, op)[0].in_bytes(b) for each in op.operands)
    address = as_integer(b, first.address(b))
    answer = address.differs(0) & address.equals(as_integer(b, second.address(b)))
    for x, y in zip(first.dims, second.dims, strict=True):
        extent = b(x.extent)
        answer &= extent.equals(y.extent) & (extent > 0) & (b(x.step).equals(y.step) | (extent < 2))
    return answer


def _norm(code: Code, op: Operation) -> Value:
    """By the largest element, so that the squares neither overflow nor vanish."""
    b, (place, type) = code.b, _described_by(code, op.operands[0], op)
    element = types.element_of(type)
    assert isinstance(element, types.Number) and not is_complex(element.ir)

    def folded(step: Callable[[Value, Value], Value], total: Value, *outer: Value) -> Value:
        if len(outer) == len(place.dims):
            x = place.element(b, outer).load(b, element)
            assert isinstance(x, Value)
            return step(total, x)
        with b.fold(0, place.dims[-1 - len(outer)].extent, 1, [total]) as state:
            state.values = [folded(step, state.values[0], state.index, *outer)]
        return state.values[0]

    zero = b(0, element.ir)
    largest = folded(lambda most, x: b.max(most, b.max(x, -x)), zero)
    scale = b.select(largest > 0, largest, 1)
    squares = folded(lambda total, x: total + (x / scale) * (x / scale), zero)
    return scale * b.emit(math.SqrtOp(squares.ssa))


def _fail(message: str) -> Rule:
    return lambda code, _: code.b.require(False, message)


_STATEMENTS: dict[str, Rule] = {
    **dict.fromkeys(("Assign", "AssignTemporary"), _assign),
    **dict.fromkeys(
        ("StopStatement", "StopStatementText"), _fail("device code has reached a 'stop'")
    ),
    "CopyInAssign": _fail("this argument is not contiguous, and device code makes no copy of it"),
    "CopyOutAssign": lambda code, op: None,
    "IsContiguous": _is_contiguous,
    "Norm2": _norm,
    "Transfer": _transfer,
    "PointerIsAssociatedWith": _is_associated_with,
    "ReportFatalUserError": _fail("an intrinsic procedure has got an argument that it cannot take"),
}


def _is_in_class(code: Code, op: Operation) -> Value:
    mask = attributes.number(op, "bit") or 0
    return intrinsics.is_in_class(code, code.number(op.operands[0]), mask)


def _intrinsic(code: Code, op: Operation) -> Value:
    name = fir.name_of(op)
    if (formula := intrinsics.formula_of(name.removeprefix("llvm.intr."))) is None:
        raise Untranslatable(_described(name.replace(".intr", "")))
    return formula(code, *map(code.number, op.operands))


EAGER: dict[str, Rule] = {
    "llvm": _intrinsic,
    "fir.call": _call,
    "fir.is_contiguous_box": _is_contiguous,
    "fir.save_result": _save_result,
    "func.return": _return,
    "llvm.intr.is.fpclass": _is_in_class,
}
