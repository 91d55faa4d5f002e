"""Takes the complex numbers of kernels apart, since only their parts fit SIMD lanes.

It expects what `expand-arithmetic` and `flatten-memrefs` leave, where a complex number is only
made, read, chosen, moved to or from memory, and carried by a loop or a branch.

    %z = scf.if %c -> complex<f64> { ... scf.yield %x }

becomes

    %re, %im = scf.if %c -> (f64, f64) { ... scf.yield %x_re, %x_im }
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from xdsl.dialects import arith, complex, gpu, llvm, scf
from xdsl.dialects.builtin import ComplexType, ModuleOp, UnrealizedConversionCastOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from pragmacc.diagnostics import Report
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import all_ops, erase, find, is_erased, replace
from pragmacc.ir.types import is_complex, is_float
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.regions import combiner, combiners
from pragmacc.passes.recomputing import Recomputer
from pragmacc.passes.simd.nests import is_plain

_PARTS = complex.ReOp, complex.ImOp
_Carrier = scf.ForOp | scf.IfOp | scf.WhileOp


@dataclass(frozen=True)
class SplitComplex(Pass):
    name = "split-complex"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for launch in find(module, gpu.LaunchOp):
            for op in all_ops(launch):
                if not is_erased(op) and any(
                    map(is_complex, (*op.operand_types, *op.result_types))
                ):
                    _split(op)
            for op in find(launch, complex.ReOp | complex.ImOp):
                if isinstance(made := op.operands[0].owner, complex.CreateOp):
                    replace(op, [made.operands[isinstance(op, complex.ImOp)]])


def _split(op: Operation) -> None:
    b = Builder.before(op)
    if isinstance(op, _Carrier):
        _carry_parts(b, op)
    elif isinstance(op, scf.ParallelOp):
        _reduce_parts(b, op)
    elif isinstance(op, arith.SelectOp):
        x, y = (_parts(b, [value]) for value in op.operands[1:])
        chosen = [b.select(op.cond, *pair).ssa for pair in zip(x, y, strict=True)]
        replace(op, _wholes(b, op.result_types, chosen))
    elif isinstance(op, UnrealizedConversionCastOp):
        _move_parts(op)


def _parts(b: Builder, values: Iterable[SSAValue]) -> list[SSAValue]:
    def of(value: SSAValue) -> list[SSAValue]:
        return [b.emit(part(value)).ssa for part in _PARTS] if is_complex(value.type) else [value]

    return [part for value in values for part in of(value)]


def _part_types(types: Iterable[Attribute]) -> list[Attribute]:
    return [x for type in types for x in ([type.element_type] * 2 if is_complex(type) else [type])]


def _wholes(b: Builder, types: Iterable[Attribute], parts: Iterable[SSAValue]) -> list[SSAValue]:
    left = iter(parts)

    def take(type: Attribute) -> SSAValue:
        first = next(left)
        if not is_complex(type) or not is_float(first.type):
            return first
        return b.emit(complex.CreateOp(first, next(left), ComplexType(first.type))).ssa

    return [*map(take, types)]


def _carry_parts(b: Builder, op: Operation) -> None:
    for block in (block for region in op.regions for block in region.blocks):
        old, end = block.args, block.last_op
        new = [block.insert_arg(t, len(block.args)) for t in _part_types(block.arg_types)]
        wholes = _wholes(Builder.at_start(block, op), [value.type for value in old], new)
        for before, after in zip(old, wholes, strict=True):
            before.replace_all_uses_with(after)
            block.erase_arg(before)
        assert end is not None
        end.operands = _parts(Builder.before(end), end.operands)
    wider = op.create(
        operands=_parts(b, op.operands),
        result_types=_part_types(op.result_types),
        properties=op.properties,
        regions=[op.detach_region(region) for region in op.regions],
    )
    replace(op, _wholes(b, op.result_types, b.insert(wider).results))


def _reduce_parts(b: Builder, loop: scf.ParallelOp) -> None:
    """Only where each part of a result comes from the same part of what is combined."""
    regions = [part for region in combiners(loop) for part in _combiners_of_parts(b, region)]
    end = loop.body.block.last_op
    if end is None or len(regions) != len(_part_types(loop.result_types)):
        for region in regions:
            region.drop_all_references()
        return
    last = Builder.before(end)
    last.insert(scf.ReduceOp(_parts(last, end.operands), regions))
    erase(end)
    bounds, start = (loop.lowerBound, loop.upperBound, loop.step), _parts(b, loop.initVals)
    wider = b.insert(scf.ParallelOp(*bounds, loop.detach_region(loop.body), start))
    replace(loop, _wholes(b, loop.result_types, wider.results))


def _combiners_of_parts(b: Builder, region: Region) -> list[Region]:
    block = region.block
    assert block.last_op is not None
    result = block.last_op.operands[0]
    if not is_complex(result.type):
        return [region.clone()]
    found: list[Region] = []
    for kind, part in zip(_PARTS, _operands_of_create(result), strict=False):
        with combiner(b, part.type) as (copy, *arguments):
            values = Recomputer(b, _part_finder(kind, block, arguments))
            if values.knows(part):
                b.insert(scf.ReduceReturnOp(values[part].ssa))
                found.append(copy)
    return found


def _operands_of_create(value: SSAValue) -> Sequence[SSAValue]:
    return value.owner.operands if isinstance(value.owner, complex.CreateOp) else ()


def _part_finder(
    kind: type[Operation], block: Block, arguments: Sequence[Value]
) -> Callable[[SSAValue], SSAValue | None]:
    def at_hand(value: SSAValue) -> SSAValue | None:
        if isinstance(op := value.owner, kind) and op.operands[0] in block.args:
            return arguments[block.args.index(op.operands[0])].ssa  # pyright: ignore
        return None

    return at_hand


def _move_parts(cast: UnrealizedConversionCastOp) -> None:
    """Memory holds a structure, which a cast makes into a complex number or out of one."""
    source, result = cast.inputs[0], cast.outputs[0]
    if isinstance(load := source.owner, llvm.LoadOp) and is_plain(load):
        b, types = Builder.before(load), _part_types([result.type])
        parts = [b.load(b.advance(load.ptr, n, t), type=t).ssa for n, t in enumerate(types)]
        replace(cast, _wholes(b, [result.type], parts))
    for store in [use.operation for use in result.uses if is_complex(source.type)]:
        if isinstance(store, llvm.StoreOp) and is_plain(store):
            b = Builder.before(store)
            for number, part in enumerate(_parts(b, [source])):
                b.store(part, b.advance(store.ptr, number, part.type))
            erase(store)
