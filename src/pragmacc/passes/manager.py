"""Runs passes in order."""

import time
from collections.abc import Callable, Iterable

from xdsl.dialects.builtin import ModuleOp

from pragmacc.diagnostics import Report
from pragmacc.dialects import verifier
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
    for each in passes:
        if isinstance(each, Pipeline):
            hooks = {"before": before, "after": after}
            run_passes(module, each.passes(), report, verify=verify, timed=timed, **hooks)
            continue
        if before:
            before(each, module)
        start = time.perf_counter()
        each.apply(module, report)
        if timed:
            timed(each, time.perf_counter() - start)
        report.raise_errors()
        if after:
            after(each, module)
        if verify:
            verifier.verify(module)
