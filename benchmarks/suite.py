"""Times loops in Python beside Numba and in C beside OpenMP, in one run, with results checked.

Prints a Markdown table. A ratio is the better peer's time over ours, so more is better.
"""

import argparse
import os
import statistics
from contextlib import ExitStack, closing
from pathlib import Path

from loops import chart, rivals
from timing import machine

# A heading, our rival, and the peers of which the better counts.
RATIOS = {
    "Numba": ("pragmacc", ("numba", "numba fastmath")),
    "OpenMP": ("pragmacc C", ("gcc", "clang")),
    "OpenMP, -ffast-math": ("pragmacc C", ("gcc -ffast-math", "clang -ffast-math")),
}


def measure(options):
    """For each loop: the seconds of each rival, and the share of the bandwidth that ours reach."""
    with ExitStack() as stack:

        def start(name, group):
            return stack.enter_context(closing(rivals.Rival(name, group, options.scale)))

        field = {name: start(name, options.group) for name in options.rivals}
        sweeps = {name: start("gcc", "bandwidth") for name in rivals.cases("bandwidth")}
        swept = {name: sweep.prepare(name) for name, sweep in sweeps.items()}
        for loop in options.loops or rivals.cases(options.group):
            read, written = [rival.prepare(loop) for rival in field.values()][-1]
            running = field | (sweeps if read else {})
            turns = [[rival.time() for rival in running.values()] for _ in range(options.rounds)]
            seconds = dict(
                zip(running, map(statistics.median, zip(*turns, strict=True)), strict=True)
            )
            yield loop, seconds, read and _least_seconds(read, written, swept, seconds)


def _least_seconds(read, written, swept, seconds):
    """Each byte written goes with one read, as in the copy. The other reads go as the sum's do."""
    copying = written * seconds["copy_all"] / swept["copy_all"][1]
    return copying + (read - written) * seconds["read_all"] / swept["read_all"][0]


def ratios(seconds):
    return {
        heading: min(seconds[peer] for peer in peers) / seconds[ours]
        for heading, (ours, peers) in RATIOS.items()
        if seconds.keys() >= {ours, *peers}
    }


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loops", nargs="*", help="default: all of the group")
    parser.add_argument("--group", choices=("core", "further"), default="core")
    parser.add_argument("--rivals", nargs="+", choices=rivals.NAMES, default=rivals.NAMES)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--scale", type=float, default=1.0, help="of each side of the inputs")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the ratios in")
    parser.add_argument("--verbose", action="store_true", help="show every rival's time")
    options = parser.parse_args()
    ours = [name for name in options.rivals if name.startswith("pragmacc")]
    shown, headings = (
        options.rivals if options.verbose else ours,
        ratios(dict.fromkeys(options.rivals, 1)),
    )
    print(f"{machine()}, {len(os.sched_getaffinity(0))} cores\n")
    row("Loop", *(f"{name}, ms" for name in shown), *headings, "Bandwidth")
    row("---", *["---:"] * (len(shown) + len(headings) + 1))
    table = {}
    for loop, seconds, least in measure(options):
        table[loop] = ratios(seconds)
        row(
            loop,
            *(f"{1e3 * seconds[name]:.3g}" for name in shown),
            *(f"{ratio:.2f}" for ratio in table[loop].values()),
            ", ".join(f"{least / seconds[name]:.0%}" for name in ours if least),
        )
    means = [statistics.geometric_mean(each[name] for each in table.values()) for name in headings]
    row("**Geometric mean**", *[""] * len(shown), *(f"**{mean:.2f}**" for mean in means), "")
    if options.chart:
        options.chart.write_text(chart.draw(table), encoding="utf-8")


if __name__ == "__main__":
    main()
