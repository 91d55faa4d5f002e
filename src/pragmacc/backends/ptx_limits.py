"""What a GPU cannot do. Only the kernel can be blamed once LLVM has it, so these name the op."""

from collections.abc import Iterator

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import error, note
from pragmacc.dialects.locations import position_of
from pragmacc.ir import attributes
from pragmacc.ir.editing import Symbols, all_ops, find
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import bit_width, is_float, lane_type

_PTX_VERSIONS = {78: 4096, 81: 32764}
"""The bytes of parameters that a kernel may have in each. A later one needs a later driver."""


def version_for(module: ModuleOp) -> int:
    version = min(_PTX_VERSIONS)
    for kernel in filter(Mark.KERNEL.on, find(module, llvm.FuncOp)):
        size = 8 * len(kernel.function_type.inputs)
        fitting = [each for each, most in _PTX_VERSIONS.items() if size <= most]
        if not fitting:
            raise error(
                position_of(kernel),
                f"this kernel takes {size} bytes of arguments, "
                f"and a GPU allows {max(_PTX_VERSIONS.values())}",
            )
        version = max(version, min(fitting))
    return version


def check(module: ModuleOp, missing: set[str]) -> None:
    """`missing` are the symbols that nothing defines on the GPU."""
    symbols = Symbols(module)
    for op in (inner for definition in module.ops for inner in all_ops(definition)[1:]):
        if problem := next(_problems(op, symbols, missing), None):
            subject, advice = problem
            raise error(position_of(op), f"{subject} is not available on the GPU", note(advice))


def _problems(op: Operation, symbols: Symbols, missing: set[str]) -> Iterator[tuple[str, str]]:
    name = attributes.referenced_symbol(op) or ""
    if name in missing:
        subject = "printing a memref" if name == "pragmacc_print_memref" else f"'{name}'"
        yield subject, "a kernel can use this program's functions and the C math library"
    if isinstance(target := symbols.get(name), llvm.GlobalOp) and target.constant is None:
        yield f"'{name}'", "pass its address to the code that uses it"
    if op.name.endswith(("itofp", "fptosi", "fptoui")):
        types = op.operands[0].type, op.results[0].type
        if any(not is_float(each) and bit_width(each) > 64 for each in map(lane_type, types)):
            yield "converting '{}' to '{}'".format(*types), "go by way of i64"
