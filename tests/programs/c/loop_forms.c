/* Every form of canonical loop, with a directive and without. */
#include <stddef.h>
#include <stdio.h>

enum { N = 40, FORMS = 16 };
static int hits[2][FORMS][N];

#define EACH_FORM(LOOP, row)                                              \
  LOOP for (int i = 0; i < n; i++) row[0][i]++;                           \
  LOOP for (k = 3; k <= n - 2; ++k) row[1][k]++;                          \
  LOOP for (int i = n - 1; i >= 0; i--) row[2][i]++;                      \
  LOOP for (long i = n - 1; 4 < i; i -= 3) row[3][i]++;                   \
  LOOP for (int i = 1; n > i; i = i + step) row[4][i]++;                  \
  LOOP for (int i = n - 1; i > 0; i += -step) row[5][i]++;                \
  LOOP for (size_t i = 2; i < size; i = 5 + i) row[6][i]++;               \
  LOOP for (unsigned i = n; i > 0; --i) row[7][i - 1]++;                  \
  LOOP for (int i = n; i < 3; i++) row[8][i]++;                           \
  LOOP for (int i = 7; i != n; i++) row[9][i]++;                          \
  LOOP for (int *p = row[10] + 1; p < row[10] + n; p += 2) ++*p;          \
  LOOP for (int *p = row[11] + 9; p >= row[11] + 2; p--) ++*p;            \
  LOOP for (unsigned char c = 200; c < 230; c++) row[12][c - 200]++;      \
  LOOP for (int i = -5; i <= 5; i = i - -2) row[13][i + 5]++;             \
  LOOP for (int i = -step; i < size; i++) row[14][0] = 1;                 \
  LOOP for (short i = 30; i != 20; i--) row[15][i] += i;

int main(int argc, char **argv) {
  int n = N, step = argc + 3, k, last[3];
  size_t size = N;

#pragma acc parallel
  {
    EACH_FORM(_Pragma("acc loop gang vector"), hits[0])
  }
#pragma acc serial copyout(last)
  {
    EACH_FORM(, hits[1])
    for (k = 1; k < n; k += 7) continue;
    last[0] = k;
    for (k = n; k >= 50; k--) continue;
    last[1] = k;
    int shrinking[1] = {10};
    for (k = 0; k < shrinking[0]; k++) shrinking[0]--;
    last[2] = k;
  }

  int grid[4][6][5] = {{{0}}}, i, j, offset;
#pragma acc parallel loop collapse(3)
  for (i = 0; i < 4; i++)
    for (j = 5; j >= 0; j -= step - 3) {
      for (k = 0; k < 5; k += 2) grid[i][j][k] += 100 * i + 10 * j + k;
    }
#pragma acc parallel loop tile(2, *)
  for (i = 0; i < 4; i++)
    for (j = 0; j < 6; j++) grid[i][j][1] = i - j;
#pragma acc parallel loop collapse(force : 2) private(offset)
  for (i = 0; i < 4; i++) {
    offset = i * i;
    for (j = 0; j < 6; j++) grid[i][j][3] = offset + j;
  }

  for (i = 0; i < 2 * FORMS; i++)
    for (j = 0; j < N; j++) printf("%d%c", hits[i / FORMS][i % FORMS][j], j < N - 1 ? ' ' : '\n');
  for (i = 0; i < 4 * 6 * 5; i++) printf("%d ", grid[i / 30][i / 5 % 6][i % 5]);
  printf("\n%d %d %d\n", last[0], last[1], last[2]);
}
