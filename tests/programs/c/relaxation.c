/* C89 with global arrays and counters, as older numerical codes are written. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#define NX 18
#define NY 22
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define AT(p, i, j) (*((p) + (i) * NY + (j)))

static float u[NX][NY], next[NX][NY], rhs[NX][NY];
int i, j, nx = NX, ny = NY;
float omega = 0.8f;

static void transpose_product(a, c)
float a[NX][NY], c[NY][NY];
{
  register int k;
  int p, q;
#pragma acc kernels pcopyin(a) pcopyout(c)
  for (p = 0; p < NY; p++)
    for (q = 0; q < NY; q++) {
      c[p][q] = 0;
      for (k = 0; k < NX; k++) c[p][q] += a[k][p] * a[k][q];
    }
}

int main() {
  int sweep = 0;
  float change = 1, s, gram[NY][NY], *from = &u[0][0], *to = &next[0][0], *spare;

  memset(u, 0, sizeof u);
  for (i = 0; i < NX; i++) u[i][0] = next[i][0] = 1, rhs[i][i] = 0.5;

#pragma acc data copy(u, next), copyin(rhs)
  while (change > 0.02 && sweep < 100) {
    change = 0;
#pragma acc kernels
    {
      for (i = 1; i < nx - 1; i++)
        for (j = 1; j < ny - 1; j++) {
          s = 0.25f * (u[i][j + 1] + u[i][j - 1] + u[i - 1][j] + u[i + 1][j]) + rhs[i][j];
          next[i][j] = u[i][j] + omega * (s - u[i][j]);
          change = MAX(change, fabsf(next[i][j] - u[i][j]));
        }
#pragma acc loop independent gang(4) vector(32)
      for (i = 1; i <= nx - 2; ++i)
        for (j = 1; j <= ny - 2; ++j) u[i][j] = next[i][j];
    }
    if (++sweep % 25 == 0) {
#pragma acc update host(u[5:1][0:NY])
      printf("%d %.4f %.4f\n", sweep, change, u[5][5]);
    }
  }

#pragma acc data copy(from[0:NX * NY], to[0:NX * NY])
  for (sweep = 0; sweep < 3; sweep++) {
#pragma acc parallel loop private(j)
    for (i = 1; i < NX - 1; i++)
      for (j = 1; j < NY - 1; j++) AT(to, i, j) = (AT(from, i - 1, j) + AT(from, i, j + 1)) / 2;
    spare = from, from = to, to = spare;
  }

  transpose_product(next, gram);
  printf("%.4f %.4f %.3f\n", AT(from, 4, 4), u[9][3], gram[3][5]);
  return 0;
}
