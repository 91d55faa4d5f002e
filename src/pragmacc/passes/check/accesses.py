"""Has the runtime of the `check` device see each access before it happens.

In a kernel that is every load, store and atomic, and each piece of storage that the kernel makes
for itself. A function that kernels call gets a copy for them, `@name.device`. On the host it is
every access to memory that may be mapped. Each call passes a site, and a description of the
variable from which a report takes its name and subscripts.

    gpu.launch ... {                        gpu.launch ... {
      %x = memref.load %a[%i]         =>      %first = func.call @pragmacc_check_sites(%sites, %n)
    }                                         func.call @pragmacc_check_access(%first, ...)
                                              %x = memref.load %a[%i]
"""

from contextlib import ExitStack
from dataclasses import dataclass

from xdsl.dialects import gpu, llvm
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import Block, Operation, SSAValue

from pragmacc.analysis.levels import callee_name
from pragmacc.analysis.memory import escapes, is_allocated, root_of
from pragmacc.analysis.writes import needless_copies
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.descriptor import address_of, size_of, stored_type, write
from pragmacc.ir.editing import all_ops, defined_in, find
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import POINTER, as_memref
from pragmacc.passes.base import Pass
from pragmacc.passes.check.storage import announce_storage
from pragmacc.passes.check.touches import How, Touch, touches
from pragmacc.passes.check.variables import describe
from pragmacc.passes.routines.device_code import Function, Program, redirect
from pragmacc.passes.routines.device_copies import CallGraph, copy_for_device
from pragmacc.passes.runtime_calls import Runtime


@dataclass(frozen=True)
class CheckAccesses(Pass):
    name = "check-accesses"

    def apply(self, module: ModuleOp, report: Report) -> None:
        launches = find(module, gpu.LaunchOp)
        copies = _copy_callees(Program(module), launches)
        runtime = Runtime(module)
        for op in needless_copies(module, runtime.symbols):
            Mark.UNCHANGED.put(op)
        for function in find(module, Function):
            if function not in copies:
                _Scope(runtime, function).check_host()
        for code in (*launches, *copies):
            _Scope(runtime, code).check_device()


def _copy_callees(program: Program, launches: list[gpu.LaunchOp]) -> list[Function]:
    reached = CallGraph(program, launches).callees
    defined = (each for each in reached if isinstance(each, Function) and each.body.blocks)
    copies: dict[Operation, Function] = {each: copy_for_device(each, program) for each in defined}
    for root in (*launches, *copies.values()):
        for op, target in program.references(root):
            if target in copies:
                redirect(op, copies[target].sym_name.data)
    return list(copies.values())


class _Scope:
    """A launch or a function."""

    def __init__(self, runtime: Runtime, code: Operation) -> None:
        self.runtime, self.code = runtime, code
        self.variables: dict[SSAValue, Value] = {}

    def check_host(self) -> None:
        on_device = {op for launch in find(self.code, gpu.LaunchOp) for op in all_ops(launch)}
        found = [(op, x) for op in all_ops(self.code) if op not in on_device for x in touches(op)]
        roots = {root_of(touch.reference) for _, touch in found}
        own = {root for root in roots if is_allocated(root) and not escapes(root)}
        for op, touch in found:
            if root_of(touch.reference) not in own:
                b = _before(op)
                self._call(b, "check_host", self.runtime.site(b), touch, touch.how)

    def check_device(self) -> None:
        ops = all_ops(self.code)[1:]
        sites: list[str] = []
        found: list[tuple[Operation, Touch, How]] = []
        gang_loops, locked = [""], How.NONE
        for op in ops:
            match callee_name(op):
                case "pragmacc_check_enter":
                    is_first = Mark.GANG_LOOP.on(op) and not gang_loops[-1]
                    gang_loops.append(str(position_of(op) or "?") if is_first else gang_loops[-1])
                case "pragmacc_check_leave":
                    gang_loops.pop()
                case "pragmacc_lock" | "pragmacc_unlock" as name:
                    locked = How.ATOMIC if name == "pragmacc_lock" else How.NONE
                case _:
                    for touch in touches(op):
                        sites.append(f"{position_of(op) or ''}\0{gang_loops[-1]}")
                        found.append((op, touch, touch.how | locked))
        announce_storage(self.runtime, ops)
        if not found:
            return
        b = Builder.at_start(self.code.regions[0].blocks[0], self.code)
        first = self.runtime.ask(
            b, "check_sites", self.runtime.text(b, "\0".join(sites)), len(sites)
        )
        for number, (op, touch, how) in enumerate(found):
            b = _before(op)
            self._call(b, "check_access", b(first) + number, touch, how, _stored(b, touch))

    def _call(
        self, b: Builder, name: str, site: Value, touch: Touch, how: How, *rest: Operand
    ) -> None:
        variable = self._variable(root_of(touch.reference), b)
        with ExitStack() as nest:
            indices, size = touch.indices, touch.size
            if size is None:
                indices = nest.enter_context(b.loops(b.shape(touch.reference)))
                size = as_memref(touch.reference.type).element_type
            bytes = size if isinstance(size, SSAValue) else size_of(b, size)
            address = address_of(b, touch.reference, indices)
            self.runtime.do(b, name, site, how, address, bytes, variable, *rest)

    def _variable(self, root: SSAValue, user: Builder) -> Value:
        if root not in self.variables:
            if not defined_in(root, self.code):
                b = Builder.before(self.code)
            elif isinstance(root.owner, Block):
                b = Builder.at_start(root.owner, self.code)
            else:
                b = Builder.after(root.owner)
            b.location = user.location
            self.variables[root] = describe(self.runtime, b, root)
        return self.variables[root]


def _before(op: Operation) -> Builder:
    """A capture holds nothing but its two steps."""
    capture = op.parent_op()
    return Builder.before(capture if isinstance(capture, acc.AtomicCaptureOp) else op, op)


def _stored(b: Builder, touch: Touch) -> Value:
    """The address of a copy of what is about to be stored, or null."""
    if touch.value is None:
        return b.emit(llvm.ZeroOp(result_types=[POINTER]))
    cell = b.emit(llvm.AllocaOp(b(1, i64).ssa, stored_type(touch.value.type), 16))
    write(b, touch.value, cell)
    return cell
