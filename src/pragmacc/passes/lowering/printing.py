"""Gives a meaning to printing: mlir-runner's helper functions, `vector.print` and `gpu.printf`.

A function such as `printF64` or `printMemrefF32` that is declared and not defined prints as it
does under mlir-runner, and `rtclock` and `nanoTime` tell the time.

    vector.print %x : f32

becomes

    func.call @pragmacc_print_float(%x_as_f64)
    func.call @pragmacc_print_text(%newline)
"""

import re
from dataclasses import dataclass

from xdsl.dialects import func, llvm, vector
from xdsl.dialects.builtin import (
    IntegerType,
    ModuleOp,
    Signedness,
    bf16,
    f64,
    i8,
    i32,
    i64,
)
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from pragmacc.diagnostics import Report, error
from pragmacc.dialects import acc, extra
from pragmacc.ir import attributes
from pragmacc.ir.bits import slots
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import convert, signless, size_of, unpack
from pragmacc.ir.editing import all_ops, erase, replace
from pragmacc.ir.types import (
    F80,
    INDEX,
    POINTER,
    bit_width,
    is_complex,
    is_float,
    is_integer,
    is_memref,
    is_number,
    is_pointer,
    is_vector,
)
from pragmacc.passes.base import Pass
from pragmacc.passes.runtime_calls import Runtime

_PUNCTUATION = {"open": "( ", "close": " )", "comma": ", ", "newline": "\n", "no_punctuation": ""}
_SCALAR = re.compile(r"print(I64|U64|F16|BF16|F32|F64)")
_MEMREF = re.compile(r"printMemref(?:(?P<ranked>\dd)|(?P<shape>Shape))?(I\d+|B?F\d+|C\d+|Ind)")
_RANKED, _SHAPE_ONLY = 256, 512
_ELEMENT_KINDS: dict[Attribute, str] = {bf16: "b", i8: "t", INDEX: "u"}
_CLOCKS = {"rtclock": f64, "nanoTime": i64}
_MONOTONIC_CLOCK = 1


@dataclass(frozen=True)
class LowerPrinting(Pass):
    name = "lower-printing"

    def apply(self, module: ModuleOp, report: Report) -> None:
        runtime = Runtime(module)
        for op in all_ops(module):
            if op.name == "vector.print":
                _vector_print(runtime, Builder.before(op), op)
                erase(op)
            elif isinstance(op, extra.PrintfOp):
                b = Builder.before(op)
                _formatted(runtime, b, "printf", [], op.format.data, [*map(b, op.args)])
                erase(op)
            elif isinstance(op, func.CallOp | llvm.CallOp):
                name = attributes.referenced_symbol(op) or ""
                callee = runtime.symbols.get(name)
                if callee is not None and callee.regions and not callee.regions[0].blocks:
                    _helper(runtime, op, name)


def _helper(runtime: Runtime, op: Operation, name: str) -> None:
    b, types = Builder.before(op), op.operand_types
    if not types and op.result_types == (_CLOCKS.get(name),):
        now = _nanoseconds(runtime, b)
        replace(op, [now if name == "nanoTime" else b.cast(now, f64) * 1e-9])
        return
    mark = (
        _PUNCTUATION.get(name.removeprefix("print").lower()) if name.startswith("print") else None
    )
    is_one = len(types) == 1 and not op.results
    if mark is not None and not types and not op.results:
        _text(runtime, b, mark)
    elif is_one and name == "printString" and is_pointer(types[0]):
        runtime.do(b, "print_text", op.operands[0])
    elif is_one and _SCALAR.fullmatch(name):
        _value(runtime, b, b(op.operands[0]), unsigned=name == "printU64")
    elif is_one and (match := _MEMREF.fullmatch(name)):
        flags = _RANKED * bool(match["ranked"]) | _SHAPE_ONLY * bool(match["shape"])
        _array(runtime, b, b(op.operands[0]), flags)
    elif is_one and name == "printFlops" and types[0] == f64:
        _formatted(runtime, b, "dprintf", [b(2, i32)], "%f GFLOPS\n", [b(op.operands[0]) / 1e9])
    else:
        return
    erase(op)


def _text(runtime: Runtime, b: Builder, text: str) -> None:
    if text:
        runtime.do(b, "print_text", runtime.text(b, text))


def _is_unsigned(type: Attribute) -> bool:
    return isa(type, IntegerType) and type.signedness.data == Signedness.UNSIGNED


def _value(runtime: Runtime, b: Builder, value: Value, unsigned: bool) -> None:
    type = value.type
    if is_vector(type) and type.get_num_dims() == 1:
        for lane in range(type.get_shape()[0]):
            _text(runtime, b, ", " if lane else "( ")
            _value(
                runtime, b, b.emit(vector.ExtractOp(value.ssa, [lane], type.element_type)), unsigned
            )
        _text(runtime, b, " )")
    elif is_float(type):
        runtime.do(b, "print_float", b.cast(value, f64))
    elif is_integer(type) and bit_width(type) <= 64:
        if signless(type) != type:
            (value,) = convert(b, [value], [signless(type)])
        unsigned = unsigned or _is_unsigned(type)
        wide = b.cast(value, i64, unsigned=unsigned)
        runtime.do(b, "print_unsigned" if unsigned else "print_signed", wide)
    else:
        raise error(b.position, f"a value of type '{type}' cannot be printed")


def _array(runtime: Runtime, b: Builder, array: Value, flags: int) -> None:
    element = acc.pointee_type(array.type)
    if element is None or not is_number(element):
        raise error(b.position, f"a value of type '{array.type}' cannot be printed as a memref")
    if is_memref(array.type):
        rank, members = array.type.get_num_dims(), slots(b, unpack(b, array).members)
    else:
        rank, members = convert(b, [array], [i64, POINTER])
    kind = "c" if is_complex(element) else "f" if is_float(element) else "i"
    kind = _ELEMENT_KINDS.get(element, "u" if _is_unsigned(element) else kind)
    runtime.do(b, "print_memref", ord(kind) | flags, size_of(b, element), rank, members)


def _vector_print(runtime: Runtime, b: Builder, op: Operation) -> None:
    """A string stands alone. `index` prints without a sign, as under mlir-runner."""
    if (text := attributes.text(op, "stringLiteral")) is not None:
        _text(runtime, b, text)
        return
    for value in op.operands:
        _value(runtime, b, b(value), unsigned=value.type.name == "index")
    ending = re.search(r"<(\w+)>$", str(op.get_attr_or_prop("punctuation")))
    _text(runtime, b, _PUNCTUATION[ending[1] if ending else "newline"])


def _formatted(
    runtime: Runtime, b: Builder, name: str, first: list[Value], format: str, values: list[Value]
) -> None:
    """A call to one of the C library's `printf` family, with `first` before the format."""

    def promoted(value: Value) -> Value:
        if is_integer(value.type):
            return b.cast(value, i32 if bit_width(value.type) <= 32 else i64)
        return b.cast(value, f64) if is_float(value.type) and value.type != F80 else value

    fixed = [*first, runtime.text(b, format)]
    signature = llvm.LLVMFunctionType([each.type for each in fixed], i32, is_variadic=True)
    if runtime.symbols.get(name) is None:
        runtime.symbols.add(llvm.FuncOp(name, signature, llvm.LinkageAttr("external")))
    arguments = b.ssa([*fixed, *map(promoted, values)])
    b.insert(llvm.CallOp(name, *arguments, return_type=i32, var_callee_type=signature))


def _nanoseconds(runtime: Runtime, b: Builder) -> Value:
    if runtime.symbols.get("clock_gettime") is None:
        runtime.symbols.add(func.FuncOp.external("clock_gettime", [i32, POINTER], [i32]))
    time = slots(b, [0, 0])
    b.insert(func.CallOp("clock_gettime", b.ssa([b(_MONOTONIC_CLOCK, i32), time]), [i32]))
    whole, nano = (b.load(b.advance(time, n, i64), type=i64) for n in range(2))
    return whole * 10**9 + nano
