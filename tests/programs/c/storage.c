/* Where variables live: globals that routines share, large private arrays, the stack and the heap. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 16, LARGE = 5000 };
typedef struct node { int value; struct node *left, *right; } node;

static _Thread_local int shift = 3;
extern double defined_later[];
double totals[N];
int calls;
#pragma acc declare create(totals, calls)

#pragma acc routine seq
static void bump(int i) {
  totals[i] += i;
#pragma acc atomic
  calls++;
}

static int tree_sum(const node *t) { return t ? t->value + tree_sum(t->left) + tree_sum(t->right) : 0; }

static double polynomial(int n, double x) {
  double c[n], sum = 0;
  for (int i = 0; i < n; i++) c[i] = i;
  while (n--) sum = sum * x + c[n];
  return sum;
}

int main(void) {
  double x[N], y[N], large[LARGE], sum = 0, *p = x, *q = y, previous;
  int i, k;

#pragma acc update device(calls)
#pragma acc parallel loop
  for (i = 0; i < N; i++) {
    double *heap = malloc(sizeof *heap);
    int exponent;
    *heap = frexp(polynomial(i % 4 + 1, 2), &exponent);
    x[i] = totals[i] = shift + defined_later[i % 2] + *heap + exponent;
    free(heap);
    bump(i);
  }
#pragma acc update self(totals[2:3], calls)

#pragma acc parallel loop gang private(large) reduction(+ : sum)
  for (i = 0; i < N; i++) {
    double weights[3] = {1, 2, 3}, part = 0;
#pragma acc loop vector
    for (k = 0; k < LARGE; k++) large[k] = k + i;
#pragma acc loop vector reduction(- : part)
    for (k = 0; k < LARGE; k++) part -= large[LARGE - 1 - k] * weights[k % 3];
    sum += part;
  }

#pragma acc serial copy(p[0:N]) copyout(q[0:N], k)
  {
    node a = {1}, b = {2}, root = {3, &a, &b};
    k = tree_sum(&root);
    for (int sweep = 0; sweep < 3; sweep++) {
#pragma acc loop seq private(previous)
      for (i = 0; i < N; i++) {
        q[i] = p[i] + (i ? previous : 0);
        previous = p[i];
      }
      double *kept = p;
      p = q, q = kept;
    }
  }
  printf("%g %d %.0f %d %g %g\n", totals[3], calls, sum, k, x[5], y[5]);
}

double defined_later[2] = {10, 20};
