"""Runs passes in order."""

import time
from collections.abc import Callable, Iterable, Iterator

from xdsl.dialects.builtin import ModuleOp

from pragmacc.diagnostics import Report
from pragmacc.dialects import verifier
from pragmacc.ir.editing import all_ops
from pragmacc.passes.base import Pass, Pipeline

Hook = Callable[[Pass, ModuleOp], None]


def run_passes(
    module: ModuleOp,
    passes: Iterable[Pass],
    report: Report,
    *,
    verify: bool = False,
    before: Hook | None = None,
    after: Hook | None = None,
    timed: Callable[[Pass, float], None] | None = None,
) -> None:
    """Applies each pass to `module`. Raises `Rejected` after the first that reports an error.

    `verify` checks what each pass leaves, once `after` has seen it. `timed` is told the seconds
    that each pass took.
    """
    verified: list[object] = []
    for each in _flattened(passes):
        if before:
            before(each, module)
        start = time.perf_counter()
        each.apply(module, report)
        if timed:
            timed(each, time.perf_counter() - start)
        report.raise_errors()
        if after:
            after(each, module)
        if verify and (state := _state(module)) != verified:
            verifier.verify(module)
            verified = state


def _flattened(passes: Iterable[Pass]) -> Iterator[Pass]:
    for each in passes:
        yield from _flattened(each.passes()) if isinstance(each, Pipeline) else [each]


def _state(module: ModuleOp) -> list[object]:
    """All that the verifier looks at. Most passes change nothing of a given program."""
    state: list[object] = []
    for op in all_ops(module):
        state += op, op.parent, *op.operands, *op.result_types, *op.successors
        state += *op.properties.items(), *op.attributes.items()
        for region in op.regions:
            state += region, *((block, block.args, block.arg_types) for block in region.blocks)
    return state
