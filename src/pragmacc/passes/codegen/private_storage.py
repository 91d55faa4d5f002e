"""Gives each `acc.privatize` its storage.

A thread's slice is the same wherever the thread asks for it. So storage that is only seen through
`acc.private_local`, in one region, becomes an `alloca` that says which threads have a copy.
Storage that is unwrapped, or that lasts from one region to another, becomes one buffer with the
slices side by side: `block_z` outermost, `thread_x` innermost.

    %h = acc.privatize [#acc<par_dims[thread_x]>] : () -> !acc.private_type<memref<f32>>
    %mine = acc.private_local %h : (!acc.private_type<memref<f32>>) -> memref<f32>

becomes

    %mine = memref.alloca() {acc.par_dims = #acc<par_dims[block_x, thread_x]>} : memref<f32>
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile

from xdsl.dialects import llvm, memref
from xdsl.dialects.builtin import ModuleOp, NoneAttr, i64
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import is_pure
from pragmacc.analysis.storage import GANGS, Dims, dims_around, dims_of
from pragmacc.diagnostics import Report, error
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import address_of, arrangement, extents, size_of, view
from pragmacc.ir.editing import enclosing, erase, find, replace, terminator
from pragmacc.ir.types import is_memref, is_pointer, shape_of
from pragmacc.ir.values import defining_op, users
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.allocations import (
    BYTES,
    allocated_bytes,
    mark_private,
    scratch,
    slice_of,
)
from pragmacc.passes.codegen.hoisting import Host
from pragmacc.passes.codegen.regions import Launch, in_order
from pragmacc.passes.recomputing import Recomputer


@dataclass(frozen=True)
class AllocatePrivate(Pass):
    name = "acc-allocate-private"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for op in find(module, acc.PrivatizeOp):
            _Private(op).allocate()
        for op in find(module, acc.PrivateLocalOp | acc.UnwrapPrivateOp):
            report.error(position_of(op), "this handle must come straight from an 'acc.privatize'")


class _Private:
    def __init__(self, op: acc.PrivatizeOp) -> None:
        self.op = op
        self.home = enclosing(op, acc.ComputeRegionOp)
        self.regions = [u for u in users(op.result) if isinstance(u, acc.ComputeRegionOp)]
        """Those that take the handle from outside."""
        self.arguments = [
            (use.operation, use.operation.body.args[use.index])
            for use in op.result.uses
            if isinstance(use.operation, acc.ComputeRegionOp)
        ]
        handles = [op.result, *(argument for _, argument in self.arguments)]
        self.uses = [u for h in handles for u in users(h) if not isinstance(u, acc.ComputeRegionOp)]
        for use in self.uses:
            if not isinstance(use, acc.PrivateLocalOp | acc.UnwrapPrivateOp):
                raise error(
                    position_of(use), f"'{use.name}' cannot take a handle on private storage"
                )
        locals = [use for use in self.uses if isinstance(use, acc.PrivateLocalOp)]
        implied = frozenset(dim for use in locals for dim in dims_around(use))
        self.dims: Dims = implied if acc.par_dims(op) is None else dims_of(op)
        places = {enclosing(use, acc.ComputeRegionOp) for use in self.uses}
        self.is_whole = len(locals) < len(self.uses) or len(places) > 1

    def allocate(self) -> None:
        if self.is_whole:
            self._as_buffer()
        elif self.uses:
            self._as_alloca()
        for region, argument in self.arguments:
            region.remove_argument(argument)
        erase(self.op)

    def _as_alloca(self) -> None:
        b, type = Builder.before(self.op), self.op.base_type
        sizes = list(self.op.dynamic_sizes)
        region = enclosing(self.uses[0], acc.ComputeRegionOp)
        if region is not None and region is not self.home:
            b = Builder.at_start(region.body, self.op)
            sizes = [region.add_input(size) for size in sizes]
        if is_memref(type) and isinstance(type.layout, NoneAttr):
            storage = b.alloca(type, sizes)
        elif is_memref(type):
            storage = b.alloca(BYTES, [allocated_bytes(b, self.op, sizes)])
        else:
            storage = b.emit(llvm.AllocaOp(b(1, i64).ssa, type, 16))
        mark_private(storage, self.dims)
        for use in self.uses:
            wanted, b = use.results[0].type, Builder.before(use)
            if wanted != storage.type:
                size = allocated_bytes(b, self.op, sizes)
                shape = self._shape(b, use, size, sizes)
                replace(
                    use, [mark_private(view(b, address_of(b, storage), wanted, shape), self.dims)]
                )
            else:
                replace(use, [storage])

    def _as_buffer(self) -> None:
        buffer = self._buffer()
        inputs: dict[Operation, Sequence[SSAValue]] = {}
        for use in self.uses:
            region, b = enclosing(use, acc.ComputeRegionOp), Builder.before(use)
            visible: Sequence[SSAValue] = [buffer, *self.op.dynamic_sizes]
            if region is not None and region is not self.home:
                if region not in inputs:
                    inputs[region] = [region.add_input(value) for value in visible]
                visible = inputs[region]
            whole, *sizes = visible
            wanted, size = use.results[0].type, allocated_bytes(b, self.op, sizes)
            if isinstance(use, acc.UnwrapPrivateOp):
                shape = self._shape(b, use, b.shape(whole)[0], sizes)
                replace(use, [slice_of(b, whole, 0, wanted, shape)])
            else:
                number = Launch(region).position(b, self.dims) if region else b(0)
                shape = self._shape(b, use, size, sizes)
                replace(
                    use, [mark_private(slice_of(b, whole, number * size, wanted, shape), self.dims)]
                )

    def _buffer(self) -> SSAValue:
        op, home = self.op, self.home
        if home is None:
            return self._host_buffer()
        launch = Launch(home)
        if not launch.wide(self.dims) & {*GANGS}:
            b = Builder.before(op)
            size = allocated_bytes(b, op, op.dynamic_sizes) * launch.size(b, self.dims)
            return b.alloca(BYTES, [size]).ssa
        host = Host(home)
        if not host.knows(*op.dynamic_sizes):
            raise error(
                position_of(op), "storage that is unwrapped needs its size before the launch"
            )
        size = allocated_bytes(host.b, op, [host[each] for each in op.dynamic_sizes])
        slices = host.b.product(launch.outside(dim) for dim in in_order(self.dims))
        return home.add_input(scratch(home, BYTES, [size * slices]))

    def _host_buffer(self) -> SSAValue:
        """It is an ordinary array, which goes to the device with each region that takes it."""
        op, block = self.op, self.op.parent
        assert block is not None
        holders = {block.find_ancestor_op_in_block(user) for user in users(op.result)}
        if None in holders:
            raise error(position_of(op), "a handle that is unwrapped must be used in its own block")
        ordered = list(dropwhile(lambda each: each not in holders, block.ops))
        later = set(ordered)
        b = Builder.before(ordered[0], op)

        def at_hand(value: SSAValue) -> SSAValue | None:
            source = defining_op(value)
            return None if source and block.find_ancestor_op_in_block(source) in later else value

        slices, sooner = b(1), Recomputer(b, at_hand, is_pure)
        for region in self.regions:
            widths = b.ssa(Launch(region).outside(dim) for dim in in_order(self.dims))
            if not sooner.knows(*widths):
                problem = "this storage is used before its launch's widths are known"
                raise error(position_of(op), problem)
            slices = b.max(slices, b.product(sooner[width] for width in widths))
        size = allocated_bytes(b, op, op.dynamic_sizes) * slices
        buffer = b.emit(memref.AllocOp([size.ssa], [], BYTES)).ssa
        end = Builder(block, terminator(block), op.location)
        environments = [enclosing(region, acc.KernelEnvironmentOp) for region in self.regions]
        if any(each is not None and acc.ASYNC.get(each) for each in environments):
            end.insert(acc.WaitOp())
        end.insert(memref.DeallocOp.get(buffer))
        return buffer

    def _shape(
        self, b: Builder, use: Operation, bytes: Value, sizes: Sequence[SSAValue]
    ) -> list[Value]:
        """The open extents of a view of `bytes`: the first takes what the others, which are the
        slice's own, leave."""
        type = use.results[0].type
        if is_pointer(type):
            return []
        if not is_memref(type):
            raise error(b.position, f"private storage cannot be seen as '{type}'")
        base = self.op.base_type
        if type == base and isinstance(use, acc.PrivateLocalOp):
            return [b(size) for size in sizes]
        own = extents(b, base, sizes) if is_memref(base) else []
        shape = shape_of(type)
        aligned = ([b(1)] * len(shape) + own)[len(own) :]
        dims = [each if n is None else b(n) for n, each in zip(shape, aligned, strict=True)]
        open_axes = [axis for axis, extent in enumerate(shape) if extent is None]
        if open_axes:
            others = b.product(dim for axis, dim in enumerate(dims) if axis != open_axes[0])
            dims[open_axes[0]] = bytes / b.max(others * size_of(b, type.element_type), 1)
        elif (arrangement(b, type, 0, [])[1] * size_of(b, type.element_type) > bytes).known:
            raise error(b.position, f"'{type}' is larger than the private storage that it views")
        return [dims[axis] for axis in open_axes]
