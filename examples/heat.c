/* Finds the steady temperature of a plate with a hot edge, by Jacobi's iteration. */
#include <math.h>
#include <stdio.h>

enum { N = 64 };
static double grid[N][N], next[N][N];

int main(void) {
  for (int j = 0; j < N; j++) grid[0][j] = 100;
  int steps = 0;
#pragma acc data copy(grid) create(next)
  for (double change = 1; change > 0.05; steps++) {
    change = 0;
#pragma acc parallel loop collapse(2) reduction(max : change)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++) {
        next[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) / 4;
        change = fmax(change, fabs(next[i][j] - grid[i][j]));
      }
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++) grid[i][j] = next[i][j];
  }
  printf("%.4f degrees in the middle after %d steps\n", grid[N / 2][N / 2], steps);
}
