/* Every statement that jumps, in constructs and in routines. */
#include <assert.h>
#include <stdio.h>

#pragma acc routine seq
static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static int classify(int x) {
  int score = 0;
  switch (x % 9) {
  case 0:
    return -1;
  case 1:
    score += 1;
    /* fall through */
  default:
    score += 10;
    break;
  case 3 ... 5:
    for (int k = 0; k < x; k++) {
      if (k == 4) break;
      switch (k) {
      case 1: continue;
      case 2: score *= 2; break;
      }
      score += 3;
    }
  case 6:
    score += 100;
  }
  return score;
}

static int first_pair(int n, int product) {
  int i, j;
  for (i = 2; i < n; i++)
    for (j = i; j < n; j++)
      if (i * j == product) goto found;
  return 0;
found:
  return 100 * i + j;
}

static void swap(int *a, int *b) {
  int kept = *a;
  *a = *b;
  *b = kept;
}

enum { N = 37 };

int main(void) {
  int out[N][7] = {{0}}, j, steps;

#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    if (i == 11) continue;
    assert(i < N);
    long x = i + 1;
    steps = 0;
    while (x != 1) x = x % 2 ? 3 * x + 1 : x / 2, steps++;
    out[i][0] = steps;
    do {
      if (++x % 2) continue;
      out[i][1] += x;
    } while (x < i);
    for (j = 0; j < i; j += 3)
      ;
    out[i][2] = j;
    for (;;)
      if (--j < 5) break;
    int low = j, high = i;
    if (low < high) swap(&low, &high);
    else if (low == high) low = -1;
    else high = -2;
    out[i][3] = 100 * low + high;
    out[i][4] = classify(i);
    out[i][5] = first_pair(10, i);
    out[i][6] = fibonacci(i % 10);
  }

  int found = -1;
#pragma acc serial copy(found)
  {
#pragma acc loop seq
    for (int i = 0; i < N; i++)
      if (out[i][0] > 100) {
        found = i;
        break;
      }
    printf("found %d, %s %.1f\n", found, "after", 0.5);
  }

  for (int i = 0; i < N; i++)
    for (j = 0; j < 7; j++) printf("%d%c", out[i][j], j < 6 ? ' ' : '\n');
}
