/* The plainest sweeps over memory. They set the bar for the loops that memory bounds. */

double read_all(long n, const long *restrict a) {
  long total = 0;
#pragma omp parallel for simd reduction(+ : total)
  for (long i = 0; i < n; i++) total += a[i];
  return total;
}

void copy_all(long n, double *restrict to, const double *restrict from) {
#pragma omp parallel for simd
  for (long i = 0; i < n; i++) to[i] = 2 * from[i];
}
