/* A sparse solver whose matrix and vectors are structures that live on the device. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  unsigned rows, entries;
  unsigned *offsets, *columns;
  double *coefficients;
} matrix;

typedef struct {
  size_t n;
  double *at;
} vector;

static void laplacian(matrix *a, unsigned side) {
  a->rows = side * side;
  a->offsets = malloc((a->rows + 1) * sizeof(unsigned));
  a->columns = malloc(5 * a->rows * sizeof(unsigned));
  a->coefficients = malloc(5 * a->rows * sizeof(double));
  a->entries = 0;
  for (int row = 0; row < (int)a->rows; row++) {
    int near[] = {row - (int)side, row - 1, row, row + 1, row + (int)side};
    a->offsets[row] = a->entries;
    for (int k = 0; k < 5; k++)
      if (near[k] >= 0 && near[k] < (int)a->rows) {
        a->columns[a->entries] = near[k];
        a->coefficients[a->entries++] = k == 2 ? 4.5 : -1;
      }
  }
  a->offsets[a->rows] = a->entries;
#pragma acc enter data copyin(a[:1])
#pragma acc enter data copyin(a->offsets[:a->rows + 1], a->columns[:a->entries], \
                              a->coefficients[:a->entries])
}

static vector filled(size_t n, double x) {
  vector v = {n, malloc(n * sizeof(double))};
#pragma acc enter data create(v.at[0:n])
#pragma acc kernels present(v.at[0:n])
  for (size_t i = 0; i < v.n; ++i) v.at[i] = x;
  return v;
}

static double dot(const vector x, const vector y) {
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum) present(x.at, y.at)
  for (size_t i = 0; i < x.n; i++) sum += x.at[i] * y.at[i];
  return sum;
}

static void combine(double alpha, const vector *x, double beta, const vector *y, vector *w) {
  const double *xs = x->at, *ys = y->at;
  double *ws = w->at;
  const size_t n = x->n;
#pragma acc kernels loop independent present(xs, ys, ws) async
  for (size_t i = 0; i < n; i++) ws[i] = alpha * xs[i] + beta * ys[i];
#pragma acc wait
}

static void multiply(const matrix *a, const double *restrict x, double *restrict y) {
#pragma acc parallel loop gang worker num_workers(4) vector_length(32) default(present)
  for (unsigned i = 0; i < a->rows; i++) {
    double sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (unsigned j = a->offsets[i]; j < a->offsets[i + 1]; j++)
      sum += a->coefficients[j] * x[a->columns[j]];
    y[i] = sum;
  }
}

int main(void) {
  matrix a;
  laplacian(&a, 9);
  vector x = filled(a.rows, 0), r = filled(a.rows, 1), p = filled(a.rows, 1), q = filled(a.rows, 0);
  double norm = dot(r, r);
  int steps;
  for (steps = 0; sqrt(norm) > 1e-6; steps++) {
    multiply(&a, p.at, q.at);
    double alpha = norm / dot(p, q), before = norm;
    combine(1, &x, alpha, &p, &x);
    combine(1, &r, -alpha, &q, &r);
    norm = dot(r, r);
    combine(1, &r, norm / before, &p, &p);
  }
#pragma acc update self(x.at[:x.n])
  printf("%d %.6f %.6f\n", steps, x.at[0], x.at[40]);
}
