"""Moves the body of each `gpu.launch` into a function, and has the runtime launch that.

The kernel takes what it captures as 64-bit words, but for constants, which it repeats.
It is named by the launch's `module` and `function`, or else after the function and line
that it comes from. A `kernel_environment` has then done its last job, naming the queue, and goes.

    gpu.launch blocks(...) threads(...) { llvm.store %x, %p : f64, !llvm.ptr }

becomes

    llvm.func @f_line7(%x_bits: i64, %p: !llvm.ptr) attributes {pragmacc.kernel} { ... }
    func.call @pragmacc_launch(%site, %plan, %queue)
"""

import math
import re
from dataclasses import dataclass

from xdsl.dialects import arith, gpu, llvm
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import Operation, SSAValue

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir import attributes
from pragmacc.ir.bits import from_words, slots, to_words
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.editing import (
    ancestors,
    captures,
    erase,
    find,
    inline_region,
    replace,
    substitute,
    symbol_name,
)
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import POINTER, is_pointer
from pragmacc.ir.values import integer_of
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.hoisting import launch_sizes, sink_captures
from pragmacc.passes.codegen.launch_shape import BLOCK_LIMIT
from pragmacc.passes.runtime_calls import Runtime, queue_around

_POSITIONS = gpu.BlockIdOp, gpu.ThreadIdOp, gpu.GridDimOp, gpu.BlockDimOp
"""As the arguments of a launch's body have them, three of each."""

_RESERVED = re.compile(
    r"_|WARP_SZ|function_name|inlined_at|malloc|free|v?printf|sqrtf|(pragmacc|__nv)_.*"
)
"""The words of PTX, and the functions that kernels are linked with."""


@dataclass(frozen=True)
class OutlineKernels(Pass):
    name = "gpu-outline-kernels"

    def apply(self, module: ModuleOp, report: Report) -> None:
        runtime = Runtime(module)
        for barrier in find(module, gpu.BarrierOp):
            b = Builder.before(barrier)
            runtime.do(b, "barrier", runtime.site(b))
            erase(barrier)
        for launch in find(module, gpu.LaunchOp):
            _outline(runtime, launch)
        for environment in find(module, acc.KernelEnvironmentOp):
            inline_region(environment.region, Builder.before(environment))
            erase(environment)


def _name(launch: gpu.LaunchOp) -> str:
    """Of the characters that every assembler takes."""
    given = [name for key in ("module", "function") if (name := attributes.text(launch, key))]
    if attributes.text(launch, "function") is None:
        function = next(filter(None, map(symbol_name, ancestors(launch))), "kernel")
        position = position_of(launch)
        given += [function, f"line{position.line}" if position else "kernel"]
    name = re.sub(r"[^A-Za-z0-9_]|^(?=\d)", "_", "_".join(given))
    return f"kernel_{name}" if _RESERVED.fullmatch(name) else name


def _settle_positions(launch: gpu.LaunchOp) -> None:
    """The body's arguments become ops, and those become constants where the launch has them."""
    body, sizes = launch.body.blocks[0], launch_sizes(launch)
    b = Builder.at_start(body, launch)
    for argument in reversed(body.args):
        axis = gpu.DimensionAttr(gpu.DimensionEnum("xyz"[argument.index % 3]))
        if argument.first_use is not None:
            argument.replace_all_uses_with(b.emit(_POSITIONS[argument.index // 3](axis)).ssa)
        body.erase_arg(argument)
    for op in find(launch, gpu.BlockIdOp | gpu.ThreadIdOp | gpu.GridDimOp | gpu.BlockDimOp):
        kind = _POSITIONS.index(type(op))
        size = integer_of(sizes[kind % 2 * 3 + axis_of(op)])
        if size is not None and (kind >= 2 or size == 1):
            replace(op, [size if kind >= 2 else 0])


def axis_of(op: Operation) -> int:
    dimension = op.properties["dimension"]
    assert isinstance(dimension, gpu.DimensionAttr)
    return "xyz".index(dimension.data)


def _outline(runtime: Runtime, launch: gpu.LaunchOp) -> None:
    _settle_positions(launch)
    sink_captures(launch, lambda value: isinstance(value.owner, arith.ConstantOp))
    host, sizes = Builder.before(launch), launch_sizes(launch)
    words = {v: [host(v)] if is_pointer(v.type) else to_words(host, v) for v in captures(launch)}
    arguments = [word for each in words.values() for word in each]

    name = runtime.symbols.fresh(_name(launch))
    signature = llvm.LLVMFunctionType([word.type for word in arguments])
    kernel = llvm.FuncOp(name, signature, body=launch.detach_region(launch.body))
    kernel.location = launch.location
    runtime.symbols.add(kernel, before=list(ancestors(launch))[-2])
    Mark.KERNEL.put(kernel)
    threads = [integer_of(size) for size in sizes[3:]]
    most = BLOCK_LIMIT if None in threads else math.prod(count or 1 for count in threads)
    Mark.THREADS.put(kernel, str(min(max(most, 1), BLOCK_LIMIT)))
    _receive(kernel, words)
    for end in find(kernel, gpu.TerminatorOp):
        Builder.before(end).insert(llvm.ReturnOp())
        erase(end)

    plan: list[Operand] = [runtime.text(host, name), host.emit(llvm.AddressOfOp(name, POINTER))]
    plan += [*sizes, host.cast(launch.dynamicSharedMemorySize or 0, i64), len(arguments)]
    description = slots(host, [*plan, *arguments])
    runtime.do(host, "launch", runtime.site(host), description, queue_around(host, launch))
    erase(launch)


def _receive(kernel: llvm.FuncOp, words: dict[SSAValue, list[Value]]) -> None:
    entry = kernel.body.blocks[0]
    b = Builder.at_start(entry, kernel)
    received: dict[SSAValue, SSAValue] = {}
    for value, parts in words.items():
        given = [entry.insert_arg(part.type, len(entry.args)) for part in parts]
        received[value] = (
            given[0] if is_pointer(value.type) else from_words(b, given, value.type).ssa
        )
    substitute(kernel, received)
