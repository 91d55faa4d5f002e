"""The loops that may run in parallel: `loop`, `do concurrent`, and array syntax under `kernels`."""

import re
from collections.abc import Sequence

from xdsl.dialects.builtin import ArrayAttr, SymbolRefAttr, UnregisteredAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.utils.hints import isa

from pragmacc.dialects import acc
from pragmacc.frontends.fortran import control, fir, privates
from pragmacc.frontends.fortran.clauses import without_variables
from pragmacc.frontends.fortran.code import Code, Rule
from pragmacc.frontends.fortran.types import Untranslatable
from pragmacc.ir.editing import ancestors
from pragmacc.ir.types import INDEX

_OPERATORS = {
    **{name: name for name in ("add", "max", "min", "eqv", "neqv", "iand", "ior")},
    **{"multiply": "mul", "and": "land", "or": "lor", "ieor": "xor"},
}
"""Those of `do concurrent`, and OpenACC's for each."""


def _loop(code: Code, op: Operation) -> None:
    if op.results:
        raise Untranslatable("a 'return' inside a loop that has a directive")
    b, loop, source = code.b, without_variables(code, op), op.regions[0]
    reduced = privates.add_reductions(code, op, loop)
    b.insert(loop).regions[0].add_block(body := Block(arg_types=source.blocks[0].arg_types))
    code.receive(source.blocks[0].args, body.args)
    with b.inside(body), code.scope():
        code.copies.update(reduced)
        for clause in (*acc.PRIVATE.entry_ops(op), *acc.FIRSTPRIVATE.entry_ops(op)):
            with code.at(clause):
                privates.privatize(
                    code, clause.var, with_value=isinstance(clause, acc.FirstprivateOp)
                )
        privates.privatize_unnamed(code, op)
        code.region(source, acc.YieldOp)


def is_array_syntax(op: Operation) -> bool:
    """A loop of an array assignment that is in `kernels`, and in no loop with a directive."""
    if fir.name_of(op) != "fir.do_loop" or "unordered" not in op.properties or op.results:
        return False
    return isinstance(
        next((x for x in ancestors(op) if isinstance(x, acc.AccOp)), 0), acc.KernelsOp
    )


def _independent(code: Code, controls: Sequence[Sequence[SSAValue]]) -> acc.LoopOp:
    firsts, lasts, steps = (code.b.ssa(map(code.index, each)) for each in controls)
    body = Region(Block(arg_types=[INDEX] * len(firsts)))
    mode, inclusive = acc.LoopMode.INDEPENDENT, [True] * len(firsts)
    return acc.LoopOp(firsts, lasts, steps, body, inclusive=inclusive, mode=mode)


def _do_loop(code: Code, op: Operation) -> None:
    if not is_array_syntax(op):
        control.do_loop(code, op)
        return
    b, source = code.b, op.regions[0].block
    body = b.insert(_independent(code, fir.groups(op)[:3])).region.block
    code.receive(source.args, body.args)
    with b.inside(body), code.scope():
        privates.privatize_unnamed(code, op, with_temporaries=True)
        code.body(source)
        b.insert(acc.YieldOp())


def _concurrent(code: Code, op: Operation) -> None:
    """A loop for each index. The passes choose among them by stride."""
    b, source = code.b, op.regions[0].blocks[0]
    *controls, local, reduced = fir.groups(op)
    rank = len(controls[0])
    operators = [_OPERATORS[re.findall(r"\w+", x)[-1]] for x in _texts(op, "reduce_attrs")]
    with code.scope(), b.inside(b.block, b.next_op):
        for axis in range(rank):
            loop = _independent(code, [each[axis : axis + 1] for each in controls])
            for variable, operator in zip(reduced, operators, strict=True):
                code.copies.update([privates.add_copy(code, loop, variable, None, operator)])
            b.block, b.next_op = b.insert(loop).region.block, None
            code.values[source.args[axis]] = b(b.block.args[0])
            b.next_op = b.insert(acc.YieldOp())
        for variable, localizer in zip(local, _texts(op, "local_syms"), strict=True):
            privates.privatize(code, variable, with_value="firstprivate" in localizer)
        for argument, variable in zip(source.args[rank:], (*local, *reduced), strict=True):
            code.values[argument] = code.get(variable)
        privates.privatize_unnamed(code, op, with_temporaries=True)
        code.body(source)


def _texts(op: Operation, name: str) -> list[str]:
    listed = op.get_attr_or_prop(name)
    return [
        each.value.data if isinstance(each, UnregisteredAttr) else each.root_reference.data
        for each in (listed if isa(listed, ArrayAttr[Attribute]) else ())
        if isinstance(each, UnregisteredAttr | SymbolRefAttr)
    ]


EAGER: dict[str, Rule] = {
    "acc.loop": _loop,
    "fir.do_concurrent": lambda code, op: list(map(code.get, code.body(op.regions[0].block))),
    "fir.do_concurrent.loop": _concurrent,
    "fir.do_loop": _do_loop,
}
