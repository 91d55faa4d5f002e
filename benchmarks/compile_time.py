"""Times `pragmacc cc -O2 -c` on 300 lines of C with five regions, and on ten times as much.

python benchmarks/compile_time.py [FLAG ...]
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import machine, side_by_side

ROUNDS = 3

REGIONS = """
void scale_@(int n, double a, const double *x, double *y) {
#pragma acc parallel loop copyin(x[0:n]) copy(y[0:n])
  for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

double relax_@(int n, int m, const double *old, double *new) {
  double change = 0;
#pragma acc parallel loop reduction(max : change) copyin(old[0:n * m]) copy(new[0:n * m])
  for (int i = 1; i < n - 1; i++) {
#pragma acc loop reduction(max : change)
    for (int j = 1; j < m - 1; j++) {
      int at = i * m + j;
      new[at] = (old[at - m] + old[at + m] + old[at - 1] + old[at + 1]) / 4;
      change = fmax(change, fabs(new[at] - old[at]));
    }
  }
  return change;
}

void multiply_@(int n, const float *a, const float *b, float *c) {
#pragma acc parallel loop collapse(2) copyin(a[0:n * n], b[0:n * n]) copyout(c[0:n * n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

void count_@(int n, const unsigned char *bytes, int *bins) {
#pragma acc parallel loop copyin(bytes[0:n]) copy(bins[0:256])
  for (int i = 0; i < n; i++) {
#pragma acc atomic update
    bins[bytes[i]]++;
  }
}

void normalize_@(int n, double *restrict x, double *restrict y) {
#pragma acc kernels copy(x[0:n], y[0:n])
  for (int i = 0; i < n; i++) {
    double length = sqrt(x[i] * x[i] + y[i] * y[i]);
    if (length > 0) x[i] /= length, y[i] /= length;
  }
}
"""

HOST_CODE = """
void report_@(int n, const double *x) {
  double total = 0;
  for (int i = 0; i < n; i++) total += x[i];
  if (total > @) printf("%g\\n", total);
}
"""


def source(copies, regions=REGIONS):
    parts = [regions.replace("@", str(each)) for each in range(copies)]
    parts += [HOST_CODE.replace("@", str(each)) for each in range(42 * copies)]
    return "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n" + "".join(parts)


def main():
    ours = [sys.executable, "-m", "pragmacc", "cc", *sys.argv[1:]]
    cases = {
        "5 regions": (ours, source(1)),
        "50 regions": (ours, source(10)),
        "no directives": (ours, source(1, "")),
        "no directives, cc alone": (["cc"], source(1, "")),
    }
    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for number, (compiler, text) in enumerate(cases.values()):
            Path(folder, f"{number}.c").write_text(text)
            command = [*compiler, "-O2", "-c", f"{number}.c"]
            runs.append(partial(subprocess.run, command, cwd=folder, check=True))
        seconds = side_by_side(runs, ROUNDS)
    print(f"{machine()}; median of {ROUNDS}")
    for (name, (_, text)), time in zip(cases.items(), seconds, strict=True):
        print(f"{name:<24}{len(text.splitlines()):>6} lines{time:>8.2f} s")
    print(f"ten times the regions take {seconds[1] / seconds[0]:.1f} times as long")


if __name__ == "__main__":
    main()
