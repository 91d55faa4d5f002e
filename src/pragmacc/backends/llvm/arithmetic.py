"""The ops that compute numbers: `arith`, `math`, and their twins in the `llvm` dialect."""

from collections.abc import Callable

from xdsl.dialects import arith
from xdsl.dialects.builtin import f32, f64, i1, i32
from xdsl.ir import Attribute, Operation

from pragmacc.backends.llvm.elementary.functions import vector_call
from pragmacc.backends.llvm.syntax import (
    Untranslatable,
    constant_text,
    type_suffix,
    type_text,
)
from pragmacc.backends.llvm.writer import FunctionWriter, Rule
from pragmacc.ir import attributes
from pragmacc.ir.types import F80, bit_width, is_vector, lane_type

# LLVM's instruction, and the `arith` op that means the same.
_BINARY = {
    "add": "addi",
    "sub": "subi",
    "mul": "muli",
    "sdiv": "divsi",
    "udiv": "divui",
    "srem": "remsi",
    "urem": "remui",
    "and": "andi",
    "or": "ori",
    "xor": "xori",
    "shl": "shli",
    "ashr": "shrsi",
    "lshr": "shrui",
    "fadd": "addf",
    "fsub": "subf",
    "fmul": "mulf",
    "fdiv": "divf",
}
_CASTS = {
    "trunc": "trunci",
    "sext": "extsi",
    "zext": "extui",
    "fptrunc": "truncf",
    "fpext": "extf",
    "sitofp": "sitofp",
    "uitofp": "uitofp",
    "fptosi": "fptosi",
    "fptoui": "fptoui",
    "bitcast": "bitcast",
}

# Every target has these as instructions. `False` is an operand that LLVM wants besides.
_INTRINSICS: dict[str, tuple[str, *tuple[bool, ...]]] = {
    "arith.minsi": ("smin",),
    "arith.maxsi": ("smax",),
    "arith.minui": ("umin",),
    "arith.maxui": ("umax",),
    "arith.minimumf": ("minimum",),
    "arith.maximumf": ("maximum",),
    "arith.minnumf": ("minnum",),
    "arith.maxnumf": ("maxnum",),
    "math.absf": ("fabs",),
    "math.absi": ("abs", False),
    "math.ceil": ("ceil",),
    "math.copysign": ("copysign",),
    "math.ctlz": ("ctlz", False),
    "math.cttz": ("cttz", False),
    "math.ctpop": ("ctpop",),
    "math.floor": ("floor",),
    "math.fma": ("fma",),
    "math.round": ("round",),
    "math.roundeven": ("roundeven",),
    "math.sqrt": ("sqrt",),
    "math.trunc": ("trunc",),
    "vector.fma": ("fma",),
    **{
        f"llvm.intr.{name}": (name,)
        for name in ("ceil", "copysign", "fabs", "floor", "fma", "maxnum", "minnum", "sqrt")
    },
}

_SAME_NAME = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1"
MATH_LIBRARY = {
    **{f"math.{name}": name for name in _SAME_NAME.split()},
    **{f"math.{name}": name for name in "log log10 log1p log2 sin sinh tan tanh".split()},  # noqa: SIM905
    **{f"llvm.intr.{name}": name for name in ("cos", "exp", "exp2", "log", "log2", "pow", "sin")},
    "math.powf": "pow",
    "arith.remf": "fmod",
    "llvm.frem": "fmod",
}

_FLAGS = ("nsw", "nuw", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn")


def flags_text(w: FunctionWriter, op: Operation, instruction: str = "") -> str:
    """The op's own overflow and fast-math flags, each followed by a space."""
    found: set[str] = set()
    for name in ("overflowFlags", "fastmath"):
        flags: object = getattr(op.properties.get(name), "data", None)
        if isinstance(flags, frozenset | tuple):
            found.update(map(str, flags))  # pyright: ignore[reportUnknownArgumentType]
    if instruction in ("fadd", "fsub", "fmul") and w.module.target.fuse_multiply_add:
        found.add("contract")
    return "".join(f"{flag} " for flag in _FLAGS if flag in found)


def _binary(instruction: str) -> Rule:
    def write(w: FunctionWriter, op: Operation) -> None:
        left, right = op.operands
        flags = flags_text(w, op, instruction)
        w.define(op.results[0], f"{instruction} {flags}{w.typed(left)}, {w.name(right)}")

    return write


def _cast(instruction: str) -> Rule:
    def write(w: FunctionWriter, op: Operation) -> None:
        source, result = op.operands[0], op.results[0]
        if type_text(source.type) == type_text(result.type):
            w.alias(result, w.name(source))
        else:
            w.define(result, f"{instruction} {w.typed(source)} to {type_text(result.type)}")

    return write


def _index_cast(extension: str) -> Rule:
    def write(w: FunctionWriter, op: Operation) -> None:
        before, after = (bit_width(lane_type(v.type)) for v in (op.operands[0], op.results[0]))
        _cast("trunc" if after < before else extension)(w, op)

    return write


def _compare(instruction: str, predicates: list[str]) -> Rule:
    def write(w: FunctionWriter, op: Operation) -> None:
        left, right = op.operands
        predicate = predicates[attributes.number(op, "predicate") or 0]
        w.define(op.results[0], f"{instruction} {predicate} {w.typed(left)}, {w.name(right)}")

    return write


def _intrinsic(w: FunctionWriter, op: Operation) -> None:
    name, *extra = _INTRINSICS[op.name]
    type = op.results[0].type
    arguments = [*w.arguments(op), *((i1, "false") for _ in extra)]
    call = w.call(f"llvm.{name}.{type_suffix(type)}", type, *arguments)
    w.define(op.results[0], call.replace("call ", f"call {flags_text(w, op)}", 1))


_LIBRARY_SUFFIXES: dict[Attribute, str] = {f32: "f", f64: "", F80: "l"}


def _library_call(w: FunctionWriter, name: str, type: Attribute, values: list[str]) -> str:
    """Lane by lane for a vector, and by way of `f32` for smaller floats."""
    if is_vector(type):
        vector, lane_type, result = type_text(type), type.element_type, "poison"
        for lane in range(type.get_shape()[0]):
            lanes = [w.temporary(f"extractelement {vector} {each}, i32 {lane}") for each in values]
            value = f"{type_text(lane_type)} {_library_call(w, name, lane_type, lanes)}"
            result = w.temporary(f"insertelement {vector} {result}, {value}, i32 {lane}")
        return result
    if type not in _LIBRARY_SUFFIXES:
        wide = [w.temporary(f"fpext {type_text(type)} {each} to float") for each in values]
        return w.temporary(
            f"fptrunc float {_library_call(w, name, f32, wide)} to {type_text(type)}"
        )
    function = w.module.target.math_prefix + name + _LIBRARY_SUFFIXES[type]
    return w.temporary(w.call(function, type, *((type, each) for each in values)))


def _library(w: FunctionWriter, op: Operation) -> None:
    name, result = MATH_LIBRARY[op.name], op.results[0]
    if call := vector_call(w, name, op):
        w.define(result, call)
    else:
        w.alias(result, _library_call(w, name, result.type, [*map(w.name, op.operands)]))


def _classify(mask: int) -> Rule:
    def write(w: FunctionWriter, op: Operation) -> None:
        name = f"llvm.is.fpclass.{type_suffix(op.operands[0].type)}"
        result = op.results[0]
        w.define(result, w.call(name, result.type, *w.arguments(op), (i32, str(mask))))

    return write


def _constant(w: FunctionWriter, op: Operation) -> None:
    result = op.results[0]
    type_text(result.type)
    value = op.get_attr_or_prop("value")
    if value is None:
        raise Untranslatable("this constant has no value")
    w.alias(result, constant_text(value, result.type))


def _instruction(name: str) -> Rule:
    """An instruction that takes the op's operands as they are."""
    return lambda w, op: w.define(op.results[0], f"{name} {', '.join(map(w.typed, op.operands))}")


def _in_both_dialects(table: dict[str, str], rule: Callable[[str], Rule]) -> dict[str, Rule]:
    return {
        name: rule(instruction)
        for instruction, twin in table.items()
        for name in (f"llvm.{instruction}", f"arith.{twin}")
    }


RULES: dict[str, Rule] = {
    **_in_both_dialects(_BINARY, _binary),
    **_in_both_dialects(_CASTS, _cast),
    **_in_both_dialects({"select": "select", "fneg": "negf"}, _instruction),
    **_in_both_dialects({"icmp": "cmpi"}, lambda i: _compare(i, arith.CMPI_COMPARISON_OPERATIONS)),
    **_in_both_dialects({"fcmp": "cmpf"}, lambda i: _compare(i, arith.CMPF_COMPARISON_OPERATIONS)),
    **dict.fromkeys(_INTRINSICS, _intrinsic),
    **dict.fromkeys(MATH_LIBRARY, _library),
    **dict.fromkeys(("arith.constant", "complex.constant", "llvm.mlir.constant"), _constant),
    "arith.index_cast": _index_cast("sext"),
    "arith.index_castui": _index_cast("zext"),
    "llvm.ptrtoint": _cast("ptrtoint"),
    "llvm.inttoptr": _cast("inttoptr"),
    "llvm.addrspacecast": _cast("addrspacecast"),
    "math.isnan": _classify(0x003),
    "math.isinf": _classify(0x204),
    "math.isnormal": _classify(0x108),
    "math.isfinite": _classify(0x1F8),
    "vector.bitcast": _cast("bitcast"),
}
