from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, i32

from pragmacc.dialects import acc
from pragmacc.dialects.verifier import verify
from pragmacc.frontends.directives import (
    Argument,
    Clause,
    Control,
    Directive,
    DirectiveBuilder,
    Section,
    Variable,
    check,
)
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import Symbols, find
from pragmacc.ir.types import memref_of
from pragmacc.ir.values import integer_of

NVIDIA, HOST = acc.DeviceType.NVIDIA, acc.DeviceType.HOST


def test_a_combined_construct_shares_out_its_clauses():
    function = func.FuncOp("f", ([memref_of(i32, [8]), memref_of(i32)], []))
    module, (array, top) = ModuleOp([function]), function.args
    clauses = (
        Clause(
            "copyout", variables=(Variable("a", array, sections=(Section(2, 4),)),), words=("zero",)
        ),
        Clause("reduction", variables=(Variable("top", top, unsigned=True),), words=("max",)),
        Clause("wait", arguments=(Argument(1),)),
        Clause("wait", arguments=(Argument(2),)),
        Clause("seq"),
        Clause("device_type", words=("nvidia",)),
        Clause("independent"),
        Clause("async", arguments=(Argument(3),)),
    )
    directive = Directive("parallel loop", None, clauses)
    check(directive)
    b, directives = Builder.at_end(function.body.block, function), DirectiveBuilder(Symbols(module))
    with (
        directives.construct(b, directive) as op,
        directives.loop(b, directive, [Control(2, 6, 1)]),
    ):
        pass
    b.insert(func.ReturnOp())
    verify(module)

    (loop,), (entry,), (exit,) = (
        find(module, x) for x in (acc.LoopOp, acc.CreateOp, acc.CopyoutOp)
    )
    assert (loop.mode(HOST), loop.mode(NVIDIA)) == (acc.LoopMode.SEQ, acc.LoopMode.INDEPENDENT)
    assert [integer_of(each) for each in acc.WAIT.get(op).queues] == [1, 2]
    assert [acc.ASYNC.get(x, HOST) for x in (op, entry, exit)] == [None] * 3
    assert [integer_of(acc.ASYNC.get(x, NVIDIA).queue) for x in (op, entry, exit)] == [3] * 3
    assert entry.has_modifier(acc.Modifier.ZERO)
    assert not acc.REDUCTION.get(op)
    assert "umax" in acc.REDUCTION.entry_ops(loop)[0].recipe.root_reference.data
