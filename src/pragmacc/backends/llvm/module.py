"""Functions and globals, and the translation as a whole."""

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute

from pragmacc.backends.llvm import aggregates, arithmetic, bfloat, control, memory, vectors
from pragmacc.backends.llvm.initializers import initializer_text
from pragmacc.backends.llvm.syntax import Untranslatable, constant_text, type_text
from pragmacc.backends.llvm.writer import FunctionWriter, ModuleWriter, Target, is_external
from pragmacc.diagnostics import error
from pragmacc.dialects.locations import position_of
from pragmacc.ir import attributes
from pragmacc.ir.marks import Mark

_RULES = {**aggregates.RULES, **arithmetic.RULES, **control.RULES, **memory.RULES, **vectors.RULES}


def translate(module: ModuleOp, target: Target) -> str:
    writer = ModuleWriter(module, target)
    for op in module.ops:
        try:
            if isinstance(op, func.FuncOp | llvm.FuncOp):
                _function(writer, op)
            elif isinstance(op, llvm.GlobalOp):
                _global(writer, op)
            else:
                raise Untranslatable(f"'{op.name}' is not supported outside a function")
        except Untranslatable as problem:
            raise error(position_of(op), str(problem)) from None
    text = writer.text()
    is_for_cpu = not target.kernel_convention
    return text + bfloat.ROUNDING if is_for_cpu and " bfloat" in text else text


def _signature(op: func.FuncOp | llvm.FuncOp) -> tuple[list[str], list[Attribute]]:
    inputs = [type_text(type) for type in op.function_type.inputs]
    if isinstance(op, func.FuncOp):
        return inputs, list(op.function_type.outputs)
    return inputs + ["..."] * op.function_type.is_variadic, [op.function_type.output]


def _function(module: ModuleWriter, op: func.FuncOp | llvm.FuncOp) -> None:
    symbol, common = module.symbol(op.sym_name.data), module.target.function_attributes
    inputs, outputs = _signature(op)
    result = control.result_text(outputs)
    if is_external(op):
        ending = " cold noreturn" if Mark.NO_RETURN.on(op) else ""
        module.declare(symbol, result, inputs, f"nounwind{ending} {common}")
        return
    w = FunctionWriter(module, _RULES)
    parameters = ", ".join(map(w.typed, op.body.blocks[0].args))
    start = w.label("start")
    w.start(start)
    control.write_region(w, op.body)
    w.entry.lines.append(f"br label %{start.name}")
    linkage = "" if Mark.EXPORTED.on(op) else "internal "
    if Mark.KERNEL.on(op) and module.target.kernel_convention:
        linkage += f"{module.target.kernel_convention} "
        common += f' "nvvm.maxntid"="{Mark.THREADS.text(op)}"'
    module.definitions.append(
        f"define {linkage}{result} {symbol}({parameters}) nounwind {common} {{\n{w.body()}\n}}"
    )


def _global(module: ModuleWriter, op: llvm.GlobalOp) -> None:
    symbol, type = module.symbol(op.sym_name.data), op.global_type
    is_mutable = op.constant is None
    if is_external(op) or (is_mutable and not module.target.owns_globals):
        module.definitions.append(f"{symbol} = external global {type_text(type)}")
        return
    if op.body.blocks and (end := op.body.blocks[0].last_op):
        initial = initializer_text(module, end.operands[0])
    else:
        initial = "zeroinitializer" if op.value is None else constant_text(op.value, type)
    kind = "global" if is_mutable else "internal constant"
    alignment = attributes.number(op, "alignment")
    module.definitions.append(
        f"{symbol} = {kind} {type_text(type)} {initial}"
        + (f", align {alignment}" if alignment else "")
    )
