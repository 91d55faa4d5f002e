"""Times three loops in Fortran beside the same in C, both compiled by pragmacc."""

import statistics
from contextlib import closing

from loops.rivals import Rival
from timing import machine

ROUNDS = 15


def main():
    print(f"{machine()}\n\n| Loop | Fortran, ms | C, ms | Ratio |\n| --- | ---: | ---: | ---: |")
    with (
        closing(Rival("pragmacc Fortran", "core", 1.0)) as fortran,
        closing(Rival("pragmacc C", "core", 1.0)) as c,
    ):
        for loop in ("jacobi", "matrix_product", "n_body"):
            fortran.prepare(loop)
            c.prepare(loop)
            turns = [(fortran.time(), c.time()) for _ in range(ROUNDS)]
            first, second = (1e3 * statistics.median(each) for each in zip(*turns, strict=True))
            print(f"| {loop} | {first:.3g} | {second:.3g} | {first / second:.2f} |")


if __name__ == "__main__":
    main()
