/* Arrays whose lengths are known at run time, rows behind pointers, and pointers in structures. */
#include <stdio.h>
#include <stdlib.h>

#pragma acc routine seq
static double trace(int n, int m, double a[n][m]) {
  double diagonal[8], sum = 0;
  for (int i = 0; i < n; i++) diagonal[i] = a[i][i];
  for (int i = 0; i < n; i++) sum += diagonal[i];
  return sum + sizeof a[0];
}

static void fill(int n, int m, double a[n][m], double weights[static 3]) {
#pragma acc parallel loop collapse(2) copyout(a) copyin(weights)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] = i * weights[1] + j * weights[2];
}

static void variable_lengths(int n, int m) {
  double a[n][m], b[n][m], weights[3] = {0, 10, 1}, scratch[m], result;
  double(*cube)[n][m] = malloc(2 * sizeof *cube), *flat = &b[0][0];
  fill(n, m, a, weights);
#pragma acc parallel loop private(scratch) copyout(cube[0:2])
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++) scratch[j] = a[i][m - 1 - j];
    for (int j = 0; j < m; j++) b[i][j] = cube[0][i][j] = cube[1][i][j] = scratch[j];
  }
#pragma acc parallel loop copy(b[1:2][2:3])
  for (int i = 1; i < 3; i++)
    for (int j = 2; j < 5; j++) b[i][j] = -b[i][j];
#pragma acc serial copyin(flat[:n * m]) copyout(result)
  {
    double(*view)[m] = (double(*)[m])flat;
    result = trace(n, m, view) + view[1][3];
  }
  for (int i = 0; i < n * m; i++) printf("%g %g ", flat[i], cube[1][i / m][i % m]);
  printf("%g\n", result);
  free(cube);
}

static void rows(int n, int m) {
  int **a = malloc(n * sizeof *a), **b = malloc(n * sizeof *b), *fixed[3];
  for (int i = 0; i < n; i++) a[i] = calloc(m, sizeof **a), b[i] = calloc(m, sizeof **b);
  for (int i = 0; i < 3; i++) fixed[i] = calloc(m, sizeof(int));
#pragma acc enter data create(a[0:n][0:m])
#pragma acc data copyout(b[:n][:m])
  {
#pragma acc parallel loop present(a[0:n][0:m])
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) a[i][j] = i * j;
#pragma acc update self(a[0:n][0:m])
    a[1][2] = 77;
#pragma acc update device(a[1:1][2:1])
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) b[i][j] = ++a[i][j] * 2;
  }
#pragma acc exit data copyout(a[0:n][0:m])
#pragma acc parallel loop copyin(b[1:3][1:m - 1]) copy(fixed[:][:m])
  for (int i = 1; i < 4; i++)
    for (int j = 1; j < m; j++) fixed[i - 1][j] = b[i][j] + 1;
#pragma acc parallel loop copy(b[2:2][3:2])
  for (int i = 2; i < 4; i++) b[i][4] = b[i][3];
  for (int i = 0; i < n * m; i++)
    printf("%d %d %d ", a[i / m][i % m], b[i / m][i % m], fixed[i % 3][i % m]);
  printf("\n");
}

struct series {
  int n;
  float scale, inline_values[4], *values;
  struct series *next;
};

#pragma acc routine seq
static float at(const struct series *s, int i) { return s->scale * s->values[i]; }

static void members(void) {
  float x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[8] = {0}, *middle = y;
  struct series second = {8, 3, {0}, y}, first = {8, 2, {1, 2}, x, &second}, *p = &first;

#pragma acc parallel loop copyin(first.values[:8]) copyout(p->next->values[:8])
  for (int i = 0; i < first.n; i++) p->next->values[i] = first.values[i] * p->scale;

#pragma acc parallel loop copy(first.inline_values[0:4])
  for (int i = 0; i < 4; i++) first.inline_values[i] += first.scale;

#pragma acc parallel loop copyin(p->values[0:p->n]) copy(y)
  for (int i = 0; i < 8; i++) y[i] += at(p, i);

#pragma acc enter data copyin(first, second, first.values[:8], second.values[:8])
#pragma acc enter data attach(first.next)
#pragma acc parallel loop present(first)
  for (int i = 0; i < 8; i++) first.next->values[i] += at(&first, i) + at(first.next, i);
#pragma acc exit data detach(first.next)
#pragma acc exit data copyout(second.values[:8], second) delete(first.values[:8], first)

#pragma acc data copy(middle[3:4])
  {
#pragma acc parallel loop
    for (int i = 3; i < 7; i++) middle[i] *= p->scale;
  }
  for (int i = 0; i < 8; i++) printf("%g %g ", second.values[i], first.inline_values[i % 4]);
  printf("\n");
}

int main(void) {
  variable_lengths(4, 6);
  rows(5, 7);
  members();
}
