"""The syntax of the `gpu` dialect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import builtin, gpu
from xdsl.ir import BlockArgument

from pragmacc.dialects.extra.gpu import (
    LAUNCH_ARGUMENTS,
    WORKGROUP_ATTRIBUTIONS,
    AllReduceOperationAttr,
    ShuffleModeAttr,
)
from pragmacc.dialects.syntax.func import FunctionBody, FunctionSignature
from pragmacc.dialects.text.forms import (
    Argument,
    Custom,
    Draft,
    Flag,
    Form,
    Inference,
    Optional,
    Part,
    Use,
    View,
    same,
)
from pragmacc.dialects.text.parts import ATTRS, INDEX, KEYWORD_ATTRS, Body, Short
from pragmacc.dialects.text.reader import Reader
from pragmacc.dialects.text.writer import Writer

_TOKEN = gpu.AsyncTokenType()
_SHARED_SIZE = Optional(" dynamic_shared_memory_size %dynamicSharedMemorySize")
_LEVELS = (("blocks", "gridSize"), ("threads", "blockSize"), ("clusters", "clusterSize"))
_SIZES = [size + axis for _, size in _LEVELS for axis in "XYZ"]


def _read_async(reader: Reader, draft: Draft) -> None:
    draft.types["asyncToken"] = [_TOKEN] * reader.take("async")
    if reader.token.text == "[":
        draft.operands["asyncDependencies"] = reader.enclosed("[]", reader.use)


def _write_async(writer: Writer, view: View) -> str:
    waits = view.values["asyncDependencies"]
    return " async" * bool(view.values["asyncToken"]) + f" [{writer.values(waits)}]" * bool(waits)


_ASYNC = Custom(_read_async, _write_async)
_GAP = Custom(
    lambda reader, draft: None, lambda writer, view: " " if _write_async(writer, view) else "  "
)


def _read_geometry(reader: Reader, draft: Draft) -> None:
    """The body takes the ids, then the sizes, of blocks and threads; then those of clusters."""

    def three(size: str) -> list[Use]:
        names: list[Use] = []
        for before, axis in zip("(,,", "XYZ", strict=True):
            reader.need(before)
            names.append(reader.use())
            if size:
                reader.need("=")
                draft.operands[size + axis] = [reader.use()]
        reader.need(")")
        return names

    def level(keyword: str, size: str) -> tuple[list[Use], list[Use]]:
        reader.need(keyword)
        ids = three("")
        reader.need("in")
        return ids, three(size)

    none: list[Use] = []
    clusters = level(*_LEVELS[2]) if reader.token.text == "clusters" else (none, none)
    blocks, threads = level(*_LEVELS[0]), level(*_LEVELS[1])
    names = blocks[0] + threads[0] + blocks[1] + threads[1] + clusters[0] + clusters[1]
    draft.arguments = [Argument(name, INDEX) for name in names]


def _write_geometry(writer: Writer, view: View) -> str:
    arguments = view.op.regions[0].blocks[0].args

    def level(keyword: str, size: str, ids: int, sizes: int) -> str:
        given = (
            f"{writer.value(name)} = {writer.values(view.values[size + axis])}"
            for name, axis in zip(arguments[sizes:], "XYZ", strict=False)
        )
        return f" {keyword}({writer.values(arguments[ids : ids + 3])}) in ({', '.join(given)})"

    clusters = level(*_LEVELS[2], 12, 15) if view.values["clusterSizeX"] else ""
    return clusters + level(*_LEVELS[0], 0, 6) + level(*_LEVELS[1], 3, 9)


class _Attributions(Part):
    """The buffers of a block and of a thread, which follow the body's other arguments."""

    properties = (WORKGROUP_ATTRIBUTIONS,)

    def read(self, reader: Reader, draft: Draft) -> None:
        shared = reader.enclosed("()", reader.argument) if reader.take("workgroup") else []
        private = reader.enclosed("()", reader.argument) if reader.take("private") else []
        draft.arguments += shared + private
        draft.properties[WORKGROUP_ATTRIBUTIONS] = builtin.IntegerAttr(len(shared), builtin.i64)

    def write(self, writer: Writer, view: View) -> None:
        if type := view.property("function_type"):
            first = len(type.inputs)
        else:
            first = LAUNCH_ARGUMENTS + 6 * bool(view.values["clusterSizeX"])
        count = view.property(WORKGROUP_ATTRIBUTIONS)
        buffers = view.op.regions[0].blocks[0].args[first:]
        shared = 0 if count is None else count.value.data
        self._write(writer, "workgroup", buffers[:shared])
        self._write(writer, "private", buffers[shared:])

    def _write(self, writer: Writer, keyword: str, buffers: Sequence[BlockArgument]) -> None:
        if buffers:
            writer.write(f" {keyword}({', '.join(map(writer.typed, buffers))})")


def _read_size_type(reader: Reader, draft: Draft) -> None:
    draft.types["gridSizeX"] = [reader.parse_type() if reader.take(":") else INDEX]


def _write_size_type(writer: Writer, view: View) -> str:
    (type,) = view.types("gridSizeX")
    return "" if type == INDEX else f": {writer.text(type)}"


def _read_arguments(reader: Reader, draft: Draft) -> None:
    if reader.take("args"):
        reader.enclosed("()", lambda: reader.typed_use(draft, "kernelOperands"))


def _write_arguments(writer: Writer, view: View) -> str:
    values = view.values["kernelOperands"]
    return f"args({', '.join(map(writer.typed, values))})" if values else ""


def _sizes(keyword: str, size: str) -> str:
    return f" {keyword} in (%{size}X, %{size}Y, %{size}Z)"


def _sizes_of_type(type: Inference) -> dict[str, Any]:
    return dict.fromkeys(_SIZES, type)


def _id_name(op: Any) -> str:
    return f"{op.name.removeprefix('gpu.')}_{op.properties['dimension'].data.value}"


def _read_bound(reader: Reader, draft: Draft) -> None:
    draft.properties["upper_bound"] = builtin.IntegerAttr(reader.integer(builtin.i64), INDEX)


def _read_operator(reader: Reader, draft: Draft) -> None:
    if not reader.token.text.startswith("%"):
        _OPERATOR.read(reader, draft)


def _write_operator(writer: Writer, view: View) -> str:
    operator = view.property("op")
    return "" if operator is None else f" {operator.data.value}"


_OPERATOR = Short("op", AllReduceOperationAttr)
_BOUND = Optional(
    " upper_bound ",
    Custom(
        _read_bound, lambda _, view: str(view.property("upper_bound").value.data), "upper_bound"
    ),
)

FORMS: dict[str, Form] = {
    "gpu.launch": Form(
        _ASYNC,
        Custom(_read_geometry, _write_geometry),
        _SHARED_SIZE,
        Optional(" module(#module)"),
        Optional(" function(#function)"),
        _Attributions(),
        " ",
        Body("body", named=True),
        ATTRS,
        inherent=["module", "function"],
        asyncDependencies=_TOKEN,
        dynamicSharedMemorySize=builtin.i32,
        **_sizes_of_type(INDEX),
    ),
    "gpu.launch_func": Form(
        _ASYNC,
        Optional(" <%asyncObject : !asyncObject>"),
        _GAP,
        "#kernel",
        Optional(_sizes(*_LEVELS[2])),
        _sizes(*_LEVELS[0]) + _sizes(*_LEVELS[1]) + " ",
        Custom(_read_size_type, _write_size_type),
        _SHARED_SIZE,
        " ",
        Custom(_read_arguments, _write_arguments),
        ATTRS,
        asyncDependencies=_TOKEN,
        dynamicSharedMemorySize=builtin.i32,
        **_sizes_of_type("gridSizeX"),
    ),
    "gpu.module": Form(" @sym_name", KEYWORD_ATTRS, " ", Body("body", single=True)),
    "gpu.func": Form(
        " @sym_name",
        FunctionSignature(),
        _Attributions(),
        Flag(" kernel", "kernel"),
        KEYWORD_ATTRS,
        " ",
        FunctionBody(),
        inherent=["arg_attrs", "res_attrs", "known_block_size", "known_grid_size"],
        renamed={"gpu.kernel": "kernel"},
    ),
    "gpu.return": Form(ATTRS, Optional(" %args : !args")),
    "gpu.yield": Form(ATTRS, Optional(" %values : !values")),
    **same("gpu", "terminator barrier", Form(ATTRS)),
    **same(
        "gpu",
        "thread_id block_id block_dim grid_dim global_id",
        Form(
            "  ",
            Short("dimension", gpu.DimensionAttr),
            _BOUND,
            ATTRS,
            result=INDEX,
            inherent=["upper_bound"],
            names=_id_name,
        ),
    ),
    "gpu.lane_id": Form(_BOUND, ATTRS, result=INDEX, inherent=["upper_bound"]),
    **same(
        "gpu",
        "subgroup_id subgroup_size num_subgroups",
        Form(_BOUND, ATTRS, " : !result", inherent=["upper_bound"]),
    ),
    "gpu.shuffle": Form(
        "  ",
        Short("mode", ShuffleModeAttr),
        " %value, %offset, %width",
        ATTRS,
        " : !value",
        offset=builtin.i32,
        width=builtin.i32,
        shuffle_result="value",
        valid=builtin.i1,
        names="shuffleResult valid",
    ),
    "gpu.all_reduce": Form(
        " ",
        Custom(_read_operator, _write_operator, "op"),
        " %value",
        Flag(" uniform", "uniform"),
        " ",
        Body("body"),
        ATTRS,
        " : (!value) -> !result",
    ),
    "gpu.dynamic_shared_memory": Form(ATTRS, " : !result"),
    "gpu.printf": Form(" #format", ATTRS, Optional(", %args : !args")),
    "gpu.wait": Form(_ASYNC, ATTRS, asyncDependencies=_TOKEN),
    "gpu.alloc": Form(
        _ASYNC,
        Flag(" host_shared", "hostShared"),
        " (%dynamicSizes)",
        Optional("[%symbolOperands]"),
        ATTRS,
        " : !result",
        asyncDependencies=_TOKEN,
        dynamicSizes=INDEX,
        symbolOperands=INDEX,
        names="memref asyncToken",
    ),
    "gpu.dealloc": Form(_ASYNC, _GAP, "%buffer", ATTRS, " : !buffer", asyncDependencies=_TOKEN),
    "gpu.memcpy": Form(_ASYNC, _GAP, "%dst, %src : !dst, !src", ATTRS, asyncDependencies=_TOKEN),
    **same("gpu", "host_register host_unregister", Form(" %value", ATTRS, " : !value")),
}
