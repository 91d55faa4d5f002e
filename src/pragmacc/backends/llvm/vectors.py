"""The `vector` dialect, for vectors of one dimension."""

from xdsl.dialects import vector
from xdsl.dialects.builtin import DYNAMIC_INDEX, VectorType
from xdsl.ir import Operation, SSAValue

from pragmacc.backends.llvm.arithmetic import flags_text
from pragmacc.backends.llvm.syntax import Untranslatable, number_text, type_suffix, type_text
from pragmacc.backends.llvm.writer import FunctionWriter, Rule
from pragmacc.ir import attributes
from pragmacc.ir.types import as_memref, is_float, is_vector, layout_of

# LLVM's reduction of integers, and its reduction of floats.
_REDUCTIONS = {
    "add": ("add", "fadd"),
    "mul": ("mul", "fmul"),
    **{kind: (kind, kind) for kind in ("and", "or", "xor")},
    **{f"{end}{sign}i": (sign + end,) * 2 for end in ("min", "max") for sign in "su"},
    **{f"{end}numf": (f"f{end}",) * 2 for end in ("min", "max")},
    **{f"{end}imumf": (f"f{end}imum",) * 2 for end in ("min", "max")},
}


def _type_of(value: SSAValue) -> VectorType:
    type_text(value.type)
    if not is_vector(value.type):
        raise Untranslatable(f"a vector is needed here, not '{value.type}'")
    return value.type


def _broadcast(w: FunctionWriter, op: Operation) -> None:
    source, result = op.operands[0], op.results[0]
    if is_vector(source.type):
        raise Untranslatable("only a scalar can be broadcast")
    type, lanes = type_text(result.type), _type_of(result).get_shape()[0]
    first = w.temporary(f"insertelement {type} poison, {w.typed(source)}, i32 0")
    w.define(
        result, f"shufflevector {type} {first}, {type} poison, <{lanes} x i32> zeroinitializer"
    )


def _step(w: FunctionWriter, op: Operation) -> None:
    lanes = range(_type_of(op.results[0]).get_shape()[0])
    w.alias(op.results[0], f"<{', '.join(f'i64 {lane}' for lane in lanes)}>")


def _from_elements(w: FunctionWriter, op: Operation) -> None:
    type, whole = type_text(op.results[0].type), "poison"
    for lane, value in enumerate(op.operands):
        whole = w.temporary(f"insertelement {type} {whole}, {w.typed(value)}, i32 {lane}")
    w.alias(op.results[0], whole)


def _shuffle(w: FunctionWriter, op: Operation) -> None:
    if op.operands[0].type != op.operands[1].type:
        raise Untranslatable("only vectors of one type can be shuffled")
    lanes = [f"i32 {'poison' if n < 0 else n}" for n in attributes.numbers(op, "mask")]
    mask = f"<{len(lanes)} x i32> <{', '.join(lanes)}>"
    w.define(op.results[0], f"shufflevector {', '.join(map(w.typed, op.operands))}, {mask}")


def _lane(w: FunctionWriter, op: Operation) -> str:
    position = attributes.numbers(op, "static_position")
    if len(position) != 1:
        raise Untranslatable("only one lane of a vector of one dimension can be named")
    return w.typed(op.operands[-1]) if position[0] == DYNAMIC_INDEX else f"i64 {position[0]}"


def _extract(w: FunctionWriter, op: Operation) -> None:
    w.define(op.results[0], f"extractelement {w.typed(op.operands[0])}, {_lane(w, op)}")


def _insert(w: FunctionWriter, op: Operation) -> None:
    value, whole = op.operands[0], op.operands[1]
    w.define(op.results[0], f"insertelement {w.typed(whole)}, {w.typed(value)}, {_lane(w, op)}")


def _reduction(w: FunctionWriter, op: Operation) -> None:
    assert isinstance(op, vector.ReductionOp)
    type, floats = op.dest.type, is_float(op.dest.type)
    name = _REDUCTIONS[op.kind.data][floats]

    def reduce(source: VectorType, lanes: str, start: str | None = None) -> str:
        identity = start or number_text(-0.0 if name == "fadd" else 1.0, type)
        arguments = [(type, identity)] * (name in ("fadd", "fmul")) + [(source, lanes)]
        call = w.call(f"llvm.vector.reduce.{name}.{type_suffix(source)}", type, *arguments)
        return w.temporary(call.replace("call ", f"call {flags_text(w, op) * floats}", 1))

    start = None if op.acc is None else w.name(op.acc)
    total = reduce(_type_of(op.vector), w.name(op.vector), start)
    if op.acc is not None and name not in ("fadd", "fmul"):
        pair = VectorType(type, [2])
        first = w.temporary(f"insertelement {type_text(pair)} poison, {w.typed(op.acc)}, i32 0")
        both = w.temporary(
            f"insertelement {type_text(pair)} {first}, {type_text(type)} {total}, i32 1"
        )
        total = reduce(pair, both)
    w.alias(op.dest, total)


def _masked(intrinsic: str) -> Rule:
    """Its operands are a memref, indices, perhaps a vector of offsets, a mask and values."""

    def write(w: FunctionWriter, op: Operation) -> None:
        array, *rest = op.operands
        *indices, mask, values = rest
        is_spread = intrinsic in ("gather", "scatter")
        element, rank = as_memref(array.type).element_type, len(indices) - is_spread
        lanes = _type_of(values)

        def member(index: int) -> str:
            return w.temporary(f"extractvalue {w.typed(array)}, {index}")

        def advance(pointer: str, by: str) -> str:
            return w.temporary(f"getelementptr {type_text(element)}, ptr {pointer}, {by}")

        place = advance(member(0), f"i64 {member(1)}")
        for axis, index in enumerate(indices[:rank]):
            place = advance(
                place, f"i64 {w.temporary(f'mul {w.typed(index)}, {member(2 + rank + axis)}')}"
            )
        pointer, suffix = "ptr", "p0"
        if is_spread:
            place, count = advance(place, w.typed(indices[-1])), lanes.get_shape()[0]
            pointer, suffix = f"<{count} x ptr>", f"v{count}p0"
        address = f"{pointer} align {(layout_of(element) or (1, 1))[1]} {place}"
        symbol = f"@llvm.masked.{intrinsic}.{type_suffix(lanes)}.{suffix}"
        if op.results:
            arguments = f"{address}, {w.typed(mask)}, {w.typed(values)}"
            w.define(op.results[0], f"call {type_text(lanes)} {symbol}({arguments})")
        else:
            w.line(f"call void {symbol}({w.typed(values)}, {address}, {w.typed(mask)})")

    return write


RULES: dict[str, Rule] = {
    "vector.broadcast": _broadcast,
    "vector.step": _step,
    "vector.from_elements": _from_elements,
    "vector.shuffle": _shuffle,
    "vector.extract": _extract,
    "vector.insert": _insert,
    "vector.reduction": _reduction,
    "vector.maskedload": _masked("load"),
    "vector.maskedstore": _masked("store"),
    "vector.gather": _masked("gather"),
    "vector.scatter": _masked("scatter"),
}
