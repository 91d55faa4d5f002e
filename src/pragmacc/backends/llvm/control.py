"""Branches, loops, calls and returns."""

from collections.abc import Sequence

from xdsl.dialects import cf, llvm, scf
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.utils.hints import isa

from pragmacc.backends.llvm.syntax import type_text
from pragmacc.backends.llvm.writer import FunctionWriter, Rule
from pragmacc.ir import attributes
from pragmacc.ir.editing import body_ops
from pragmacc.ir.marks import Mark


def result_text(types: Sequence[Attribute]) -> str:
    """Several results travel as one structure."""
    texts = [type_text(type) for type in types]
    return "void" if not texts else texts[0] if len(texts) == 1 else "{" + ", ".join(texts) + "}"


def write_region(w: FunctionWriter, region: Region) -> None:
    """Goes on in the current label, where the entry block's arguments already have names."""
    for block in region.blocks:
        if block is not region.first_block:
            w.start(w.label_of(block))
        for op in block.ops:
            w.write(op)


def _write_body(w: FunctionWriter, block: Block) -> Sequence[SSAValue]:
    for op in body_ops(block):
        w.write(op)
    assert block.last_op is not None
    return block.last_op.operands


def _for(w: FunctionWriter, op: Operation) -> None:
    assert isinstance(op, scf.ForOp)
    index, *carried = op.body.block.args
    head, body = w.label("for", [index, *carried]), w.label("body")
    done = w.label("done", op.results)
    w.jump(head, [op.lb, *op.iter_args])
    w.start(head)
    unsigned = op.get_attr_or_prop("unsignedCmp") is not None
    below, flag = ("ult", "nuw") if unsigned else ("slt", "nsw")
    more = w.temporary(f"icmp {below} {w.typed(index)}, {w.name(op.ub)}")
    w.line(f"br i1 {more}, {w.edge(body)}, {w.edge(done, carried)}")
    w.start(body)
    yielded = _write_body(w, op.body.block)
    following = w.temporary(f"add {flag} {w.typed(index)}, {w.name(op.step)}")
    usual = "" if w.module.target.unrolls else ", !llvm.loop !0"
    w.jump(head, [following, *yielded], ", !llvm.loop !1" if Mark.UNROLLED.on(op) else usual)
    w.start(done)


def _while(w: FunctionWriter, op: Operation) -> None:
    before, after = (region.block for region in op.regions)
    head, body = w.label("while", before.args), w.label("body", after.args)
    done = w.label("done", op.results)
    w.jump(head, op.operands)
    w.start(head)
    condition, *values = _write_body(w, before)
    w.line(f"br {w.typed(condition)}, {w.edge(body, values)}, {w.edge(done, values)}")
    w.start(body)
    w.jump(head, _write_body(w, after))
    w.start(done)


def _choice(w: FunctionWriter, op: Operation) -> None:
    """`scf.if`, `scf.index_switch`, and the ops that just run their one region."""
    done = w.exits[op] = w.label("end", op.results)
    arms = [w.label("case") if region.blocks else done for region in op.regions]
    targets = [w.edge(arm) for arm in arms]
    if isinstance(op, scf.IfOp):
        w.line(f"br {w.typed(op.cond)}, {targets[0]}, {targets[1]}")
    elif isinstance(op, scf.IndexSwitchOp):
        _write_switch(w, op.arg, attributes.numbers(op, "cases"), targets)
    else:
        w.line(f"br {targets[0]}")
    for arm, region in zip(arms, op.regions, strict=True):
        if region.blocks:
            w.start(arm)
            write_region(w, region)
    w.start(done)


def _write_switch(w: FunctionWriter, flag: SSAValue, cases: list[int], targets: list[str]) -> None:
    """The first target is the default."""
    type = type_text(flag.type)
    listed = " ".join(f"{type} {case}, {to}" for case, to in zip(cases, targets[1:], strict=True))
    w.line(f"switch {w.typed(flag)}, {targets[0]} [{listed}]")


def _conditional_branch(w: FunctionWriter, op: Operation) -> None:
    assert isinstance(op, cf.ConditionalBranchOp | llvm.CondBrOp)
    taken = w.edge(w.label_of(op.then_block), op.then_arguments)
    not_taken = w.edge(w.label_of(op.else_block), op.else_arguments)
    w.line(f"br {w.typed(op.cond)}, {taken}, {not_taken}")


def _switch(w: FunctionWriter, op: Operation) -> None:
    values = iter(op.operands[1:])
    targets = [w.edge(w.label_of(to), [next(values) for _ in to.args]) for to in op.successors]
    cases = op.properties.get("case_values")
    dense = isa(cases, DenseIntOrFPElementsAttr)
    _write_switch(w, op.operands[0], list(cases.get_values()) if dense else [], targets)  # pyright: ignore


def _return(w: FunctionWriter, op: Operation) -> None:
    if len(op.operands) <= 1:
        w.line(f"ret {w.typed(op.operands[0]) if op.operands else 'void'}")
        return
    type, packed = result_text(op.operand_types), "poison"
    for index, value in enumerate(op.operands):
        packed = w.temporary(f"insertvalue {type} {packed}, {w.typed(value)}, {index}")
    w.line(f"ret {type} {packed}")


def _call(w: FunctionWriter, op: Operation) -> None:
    name = attributes.referenced_symbol(op)
    arguments = op.operands if name is not None else op.operands[1:]
    callee = w.module.symbol(name) if name is not None else w.name(op.operands[0])
    type = signature = result_text(op.result_types)
    function = w.module.symbols.get(name or "")
    if isinstance(function, llvm.FuncOp) and function.function_type.is_variadic:
        fixed = [type_text(each) for each in function.function_type.inputs]
        signature = f"{type} ({', '.join([*fixed, '...'])})"
    text = f"call {signature} {callee}({', '.join(map(w.typed, arguments))})"
    if not op.results:
        w.line(text)
    elif len(op.results) == 1:
        w.define(op.results[0], text)
    else:
        packed = w.temporary(text)
        for index, result in enumerate(op.results):
            w.define(result, f"extractvalue {type} {packed}, {index}")


def _yield(w: FunctionWriter, op: Operation) -> None:
    w.jump(w.exits[op.parent_op()], op.operands)


def _branch(w: FunctionWriter, op: Operation) -> None:
    w.jump(w.label_of(op.successors[0]), op.operands)


RULES: dict[str, Rule] = {
    "scf.for": _for,
    "scf.while": _while,
    "scf.if": _choice,
    "scf.index_switch": _choice,
    "scf.execute_region": _choice,
    "scf.yield": _yield,
    "memref.alloca_scope": _choice,
    "memref.alloca_scope.return": _yield,
    "cf.br": _branch,
    "cf.cond_br": _conditional_branch,
    "cf.switch": _switch,
    "func.call": _call,
    "func.call_indirect": _call,
    "func.return": _return,
    "llvm.br": _branch,
    "llvm.cond_br": _conditional_branch,
    "llvm.call": _call,
    "llvm.return": _return,
    "llvm.unreachable": lambda w, _: w.line("unreachable"),
}
