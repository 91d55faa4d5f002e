"""What a loop nest would cost with one or another of its loops widened, in simple scalar
operations, of which a core does about three a cycle."""

import math
from dataclasses import dataclass

from xdsl.dialects import llvm, scf
from xdsl.ir import Block, Operation, SSAValue

from pragmacc.analysis.effects import is_division
from pragmacc.analysis.lanes import Lanes, fits_a_lane, size_in_memory
from pragmacc.analysis.storage import bytes_of
from pragmacc.ir.editing import all_ops, captures, find
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import is_float
from pragmacc.ir.values import integer_of
from pragmacc.passes.simd.nests import Access, is_contiguous, is_innermost, is_loop, moved_value
from pragmacc.passes.simd.panels import panels
from pragmacc.passes.simd.tiles import along_rows

_USUAL_TRIPS = 256
_GATHERED = 4
"""For each element."""
_SLOWLY_GATHERED = 10
"""Through an array of indices, where gathers are slow. Only in an innermost loop, whose scalar
loads overlap well."""
_LATENCY = 10
"""Of an operation on floats: the least that an iteration takes if the next needs its result."""
_UNFORESEEN = 8
"""A branch that depends on data, at its usual rate of misprediction."""
_MOST_PRIVATE_BYTES = 256 * 1024
_FREE = ("arith.constant", "arith.index_cast", "llvm.getelementptr", "scf.", "builtin.")
_CHEAP_MATH = ("absf", "absi", "ceil", "copysign", "floor", "fma", "trunc", "roundeven", "isnan")


@dataclass(frozen=True)
class Machine:
    register_bytes: int
    registers: int
    slow_gathers: bool = False

    @property
    def has_masks(self) -> bool:
        """Whether a masked access costs no more than another, as with AVX-512."""
        return self.register_bytes >= 64


def known_trips(loop: Operation) -> int | None:
    if not isinstance(loop, scf.ForOp | scf.ParallelOp):
        return None
    lower, upper, step = (integer_of(value) for value in loop.operands[:3])
    if lower is None or upper is None or not step:
        return None
    return max(math.ceil((upper - lower) / step), 0)


def is_short(loop: Operation) -> bool:
    return trips(loop) < 16


def trips(op: Operation) -> int:
    known = known_trips(op)
    return 1 if not is_loop(op) else _USUAL_TRIPS if known is None else known


def own_cost(op: Operation) -> float:
    if op.name.startswith(_FREE):
        return 0
    if op.name in ("llvm.atomicrmw", "llvm.cmpxchg"):
        return 20
    if is_division(op) or op.name in ("arith.divf", "math.sqrt"):
        return 5
    return 25 if op.name.startswith("math.") and op.name[5:] not in _CHEAP_MATH else 1


def scalar_cost(op: Operation, inside: float) -> float:
    """Without SIMD, given that of one pass over its regions."""
    if is_loop(op) and any(map(is_float, op.result_types)):
        inside = max(inside, _LATENCY)
    if isinstance(op, scf.WhileOp):
        inside += _UNFORESEEN
    return own_cost(op) + trips(op) * inside


def vector_work(lanes: Lanes, root: Operation) -> float:
    """Of one pass over the ops in `root` that become vector ops."""
    ops = all_ops(root)
    return sum(own_cost(op) for op in ops if any(lanes.stride(x) is None for x in op.results))


def lanes_per_register(lanes: Lanes, machine: Machine) -> int:
    """By the widest number that is loaded, stored or computed for each lane."""
    values = [
        value
        for op in all_ops(lanes.loop.body)
        for value in (op.operands[:1] if isinstance(op, llvm.StoreOp) else op.results)
        if lanes.stride(value) is None or isinstance(op, llvm.StoreOp)
    ]
    sizes = [size_in_memory(value.type) for value in values if fits_a_lane(value.type)]
    return machine.register_bytes // max(sizes, default=8)


def registers_per_value(lanes: Lanes, machine: Machine) -> int:
    """Several hide the latency of a chain of operations, as long as they all stay in registers."""
    ops = all_ops(lanes.loop.body)
    inner = [op for op in ops if is_loop(op) and op not in lanes.serial]
    if inner:
        live = max(len(_live_in(lanes, op)) for op in inner)
        count = min(max(machine.registers * 3 // 4 // max(live, 1), 2), 4)
    else:
        count = 2 if machine.has_masks and sum(map(own_cost, ops)) > 32 else 4
    if any(op in lanes.serial for op in ops):
        count = 1
    width = lanes_per_register(lanes, machine)
    private = sum(bytes_of(op) or 0 for op in find(lanes.loop, llvm.AllocaOp))
    count = min(count, _MOST_PRIVATE_BYTES // max(private * width, 1), trips(lanes.loop) // width)
    return 1 << max(count.bit_length() - 1, 0)


def _live_in(lanes: Lanes, loop: Operation) -> list[SSAValue]:
    values = [*loop.regions[0].block.args, *captures(loop)]
    return [value for value in values if lanes.stride(value) is None]


def close_spacing(lanes: Lanes, access: Access) -> int:
    """How many elements apart the lanes' are, if whole vectors and a shuffle can move them."""
    spacing, rest = divmod(lanes.stride(access.ptr) or 0, size_in_memory(moved_value(access).type))
    return spacing if 2 <= spacing <= 4 and not rest else 0


def _from_memory(lanes: Lanes) -> set[SSAValue]:
    """What the lanes load for themselves, and what they compute from it."""
    found = set[SSAValue]()
    for op in all_ops(lanes.loop.body):
        is_loaded = isinstance(op, llvm.LoadOp) and not lanes.is_uniform(op.ptr)
        if is_loaded or not found.isdisjoint(op.operands):
            found.update(op.results)
    return found


def widened_cost(lanes: Lanes, machine: Machine) -> float:
    """Of the whole loop."""
    width, count = lanes_per_register(lanes, machine), trips(lanes.loop)
    shared = 1 / registers_per_value(lanes, machine)
    packed = {panel.load for panel in panels(lanes)}
    tiled = along_rows(lanes)
    is_slow = machine.slow_gathers and is_innermost(lanes.loop)
    indirect = _from_memory(lanes) if is_slow else set[SSAValue]()

    def of_block(block: Block) -> float:
        return sum(map(of_op, block.ops))

    def of_op(op: Operation) -> float:
        if op in lanes.serial:
            return width * (16 if Mark.IN_TURN.on(op) else 20)
        if op.regions:
            inner = sum(of_block(block) for region in op.regions for block in region.blocks)
            return trips(op) * (1.25 * inner + 2 if op in lanes.divergent else inner)
        is_scalar = all(lanes.stride(value) is not None for value in (*op.operands, *op.results))
        if is_scalar and (not isinstance(op, llvm.StoreOp) or lanes.is_uniform(op.ptr)):
            return own_cost(op) * shared
        if isinstance(op, Access):
            if op in packed or is_contiguous(lanes, op):
                return 1
            if op in tiled:
                return 8
            if op.ptr in indirect:
                return _SLOWLY_GATHERED * width
            return 1 + spacing if (spacing := close_spacing(lanes, op)) else _GATHERED * width
        return own_cost(op) * (width if is_division(op) else 1)

    return math.ceil(count / width) * of_block(lanes.loop.body.block) + 12 * len(lanes.loop.results)
