"""The rules of the `gpu` dialect."""

from __future__ import annotations

from typing import Any

from xdsl.dialects import builtin

from pragmacc.dialects.constraints import I32, INDEX, MEMREF, Kind, is_float, is_signless, lane_type
from pragmacc.dialects.extra.gpu import LAUNCH_ARGUMENTS, WORKGROUP_ATTRIBUTIONS
from pragmacc.dialects.rules.builtin import symbol, symbol_table
from pragmacc.dialects.rules.checking import Check, Rule, anything, every, fail, inside, typed
from pragmacc.dialects.rules.func import function, returns
from pragmacc.dialects.text.forms import same

_TOKEN = Kind("async token type", lambda type: type.name == "gpu.async.token")
_SIZE = Kind("index or an integer", lambda type: INDEX.holds(type) or is_signless(type))
_NUMBER = Kind(
    "integer or float", lambda type: is_signless(lane_type(type)) or is_float(lane_type(type))
)


def _geometry(check: Check, kind: Kind) -> None:
    typed(asyncDependencies=_TOKEN, asyncToken=_TOKEN, dynamicSharedMemorySize=I32)(check)
    check.kind("gridSizeX", kind)
    sizes = [name for name in check.values if name[:-1].endswith("Size")]
    typed(**dict.fromkeys(sizes, "gridSizeX"))(check)
    clusters = {len(check.values[f"clusterSize{axis}"]) for axis in "XYZ"}
    check.require(len(clusters) == 1, "cluster size must be all present")


def _attributions(check: Check, first: int) -> None:
    buffers, count = (
        check.op.body.blocks[0].arg_types[first:],
        check.property(WORKGROUP_ATTRIBUTIONS),
    )
    check.require(
        count is None or (count.name == "integer" and 0 <= count.value.data <= len(buffers)),
        "unexpected number of region arguments",
    )
    check.require(all(map(MEMREF.holds, buffers)), "expected memref type in attribution")


def _launch(check: Check) -> None:
    _geometry(check, INDEX)
    entry, count = (
        check.op.body.first_block,
        LAUNCH_ARGUMENTS + 6 * len(check.values["clusterSizeX"]),
    )
    check.require(
        entry and entry.arg_types[:count] == (builtin.IndexType(),) * count,
        "unexpected number of region arguments",
    )
    _attributions(check, count)
    for end in (block.last_op for block in check.op.body.blocks):
        if not end.successors and end.name != "gpu.terminator":
            fail(end, "expected 'gpu.terminator' or a terminator with successors")


def _launch_func(check: Check) -> None:
    _geometry(check, _SIZE)
    name = check.property("kernel")
    kernel: Any = check.symbols.find(check.op, name)
    check.require(kernel, f"kernel function '{name}' is undefined")
    if kernel.name == "gpu.func":
        check.require(
            kernel.kernel is not None, "kernel function is missing the 'gpu.kernel' attribute"
        )
        wanted = kernel.function_type.inputs.data
        check.match(check.types("kernelOperands"), wanted, "has the wrong kernel operands")


def _func(check: Check) -> None:
    inside("gpu.module")(check)
    type = check.property("function_type")
    check.require(check.op.body.blocks, "expected body with at least one block")
    function(check, type.inputs.data, type.outputs.data, exact=False)
    _attributions(check, len(type.inputs))
    void = check.op.kernel is None or not type.outputs.data
    check.require(void, "expected void return type for kernel function")


def _return(check: Check) -> None:
    inside("gpu.func")(check)
    returns(check, check.op.parent_op().function_type.outputs.data)


def _all_reduce(check: Check) -> None:
    typed(value=_NUMBER, result="value")(check)
    (type,), blocks = check.types("value"), check.op.body.blocks
    one = bool(blocks) != (check.property("op") is not None)
    check.require(one, "expected either an op attribute or a non-empty body")
    if blocks:
        check.require(blocks[0].arg_types == (type, type), "incorrect region argument type")
        ends = [each.last_op for each in blocks if each.last_op and not each.last_op.successors]
        gives = all(end.name == "gpu.yield" and end.operand_types == (type,) for end in ends)
        check.require(ends and gives, "expected gpu.yield op in region")


def _id(check: Check) -> None:
    check.kind("result", INDEX)
    bound = check.property("upper_bound")
    check.require(bound is None or bound.name == "integer", "expects an integer upper_bound")


RULES: dict[str, Rule] = {
    "gpu.launch": _launch,
    "gpu.launch_func": _launch_func,
    "gpu.module": every(symbol, symbol_table),
    "gpu.func": _func,
    "gpu.return": _return,
    "gpu.terminator": inside("gpu.launch"),
    "gpu.all_reduce": _all_reduce,
    "gpu.shuffle": typed(value=_NUMBER, shuffle_result="value"),
    **same("gpu", "thread_id block_id block_dim grid_dim global_id lane_id", _id),
    **same("gpu", "subgroup_id subgroup_size num_subgroups", _id),
    **same("gpu", "barrier printf dynamic_shared_memory", anything),
}
