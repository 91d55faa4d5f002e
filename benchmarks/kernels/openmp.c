/* The loops of triad.mlir, dot.mlir and stencil.mlir, for OpenMP. */
#include <math.h>

void triad(double *restrict a, const double *restrict b, const double *restrict c, long n, double s,
           long repeats) {
  for (long repeat = 0; repeat < repeats; repeat++) {
#pragma omp parallel for simd
    for (long i = 0; i < n; i++) a[i] = b[i] + s * c[i];
  }
}

double dot(const double *restrict a, const double *restrict b, long n, long repeats) {
  double total = 0;
  for (long repeat = 0; repeat < repeats; repeat++) {
#pragma omp parallel for simd reduction(+ : total)
    for (long i = 0; i < n; i++) total += a[i] * b[i];
  }
  return total;
}

static double relax(long rows, long columns, const double (*restrict old)[columns],
                    double (*restrict new)[columns]) {
  double change = 0;
#pragma omp parallel for reduction(max : change)
  for (long i = 1; i < rows - 1; i++) {
#pragma omp simd reduction(max : change)
    for (long j = 1; j < columns - 1; j++) {
      double mean = (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]) * 0.25;
      double size = fabs(mean - old[i][j]);
      new[i][j] = mean;
      change = size > change ? size : change;
    }
  }
  return change;
}

double stencil(void *a, void *b, long rows, long columns, long repeats) {
  double change = 0;
  for (long repeat = 0; repeat < repeats; repeat++) {
    relax(rows, columns, a, b);
    change = relax(rows, columns, b, a);
  }
  return change;
}
