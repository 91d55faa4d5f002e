"""Checks that a module ten times the size takes at most twelve times as long in every pass.

    python benchmarks/scaling.py [--size N] [--shape NAME] [--calls-only] [PASS ...]

Each pass runs on what the passes before it in a device's pipeline leave, or if it is in none, on
the program as written. Two costs are compared: function calls, which are exact but miss loops
inside C, and CPU time. That is noisy, so a pass gets several tries and the best times count.
"""

import argparse
import cProfile
import gc
import sys
import time

from scaling_programs import SHAPES

from pragmacc.diagnostics import Report
from pragmacc.dialects.parser import parse
from pragmacc.passes.base import Pipeline
from pragmacc.passes.options import make_pass
from pragmacc.passes.pipelines import Stages
from pragmacc.passes.registry import PASSES

FACTOR, LIMIT, TRIES = 10, 12, 6
DEVICES = ("multicore", "nvidia")


def steps(passes):
    """A pass that is a run of others stands for those."""
    runs = (steps(each.passes()) if isinstance(each, Pipeline) else [each] for each in passes)
    return [step for run in runs for step in run]


def pipeline(device):
    stages = Stages(device)
    return steps([*stages.acc(), *stages.codegen(), *stages.gpu(), *stages.llvm()])


def run(each, module):
    report = Report()
    each.apply(module, report)
    return report


def calls(each, module):
    with cProfile.Profile() as profile:
        run(each, module)
    return sum(entry.callcount for entry in profile.getstats())


def seconds(each, module, copies):
    """The mean over copies of the module, without the garbage collector."""
    modules = [module.clone() for _ in range(copies)]
    gc.disable()
    start = time.process_time()
    for copy in modules:
        run(each, copy)
    spent = time.process_time() - start
    gc.enable()
    return spent / copies


def call_ratio(each, small, large):
    """It leaves both modules as the pass does."""
    run(each, small.clone())  # The first run fills caches.
    return [calls(each, large) / calls(each, small)]


def both_ratios(each, small, large):
    run(each, small.clone())
    short, long = [], []
    while len(long) < TRIES and (not long or min(long) > LIMIT * min(short)):
        # Both sizes then go through as much memory, and so meet the processor's caches alike.
        short.append(seconds(each, small, FACTOR))
        long.append(seconds(each, large, 1))
    return [*call_ratio(each, small, large), min(long) / min(short)]


def results(shape, size, names, measure):
    """Each pass, where it ran, and its ratios."""
    written = [parse(shape(size * factor)) for factor in (1, FACTOR)]
    done = set()
    for device in DEVICES:
        modules, passes = [each.clone() for each in written], pipeline(device)
        while names & {each.name for each in passes}:
            each = passes.pop(0)
            if each.name in names and each not in done:
                done.add(each)
                yield each.name, device, *measure(each, *modules)
            else:
                for module in modules:
                    run(each, module).raise_errors()
    for name in sorted(names - {each.name for each in done}):
        yield name, "alone", *measure(make_pass(name), *(each.clone() for each in written))


def main():
    shapes = {shape.__name__: shape for shape in SHAPES}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("passes", nargs="*", metavar="PASS", default=list(PASSES))
    parser.add_argument("--size", type=int, default=5, help="units in the smaller program")
    parser.add_argument("--shape", choices=shapes, action="append")
    parser.add_argument("--calls-only", action="store_true", help="skip the slower timing")
    options = parser.parse_args()
    if unknown := set(options.passes) - set(PASSES):
        parser.error(f"no such pass: {', '.join(unknown)}")
    failures, names = 0, {each.name for each in steps(map(make_pass, options.passes))}
    measure = call_ratio if options.calls_only else both_ratios
    print(f"{'shape':<19}{'pass':<39}{'input':<10}{'calls':>6}{'time':>6}")
    for shape in options.shape or shapes:
        for name, where, *ratios in results(shapes[shape], options.size, names, measure):
            failed = max(ratios) > LIMIT
            failures += failed
            figures = "".join(f"{ratio:6.1f}" for ratio in ratios)
            print(f"{shape:<19}{name:<39}{where:<10}{figures}{'  too slow' * failed}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
