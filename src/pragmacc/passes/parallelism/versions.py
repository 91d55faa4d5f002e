"""Gives a construct or a loop two versions, of which a test at run time picks one."""

from xdsl.ir import Operation, SSAValue

from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.passes.constructs.binding import separate_clauses
from pragmacc.passes.parallelism.clauses import move_into_data_region


def version(op: Operation, condition: SSAValue) -> Operation:
    """`op` comes to run if the condition holds. Answers with the copy that runs if not."""
    if isinstance(op, acc.ComputeConstruct):
        move_into_data_region(op)
    branch, twin = Builder.before(op).branch(condition, op.result_types), op.clone()
    for result, chosen in zip(op.results, branch.op.results, strict=True):
        result.replace_all_uses_with(chosen)
    for holds, each in ((True, op), (False, twin)):
        with branch.arm(holds):
            branch.give(*branch.builder.place(each).results)
    separate_clauses(twin)
    return twin
