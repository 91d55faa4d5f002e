/* long double has all its bits in a region. */
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

#pragma acc routine seq
static long double half(long double x) { return x / 2; }

int main(void) {
  enum { N = 100 };
  char pad = 1;
  long double a[N], tiny = 0x1p-60L, sum = 1, most = -LDBL_MAX, counted = 0, less = 9, seen[4];
  long double complex turned = 1;
  for (int i = 0; i < N; i++) a[i] = i;
#pragma acc parallel loop reduction(+:sum) reduction(max:most) reduction(*:turned) \
    reduction(-:less) copy(a, counted)
  for (int i = 0; i < N; i++) {
    sum += tiny * pad;
    less -= i;
    most = fmaxl(most, -a[i] * 1e4000L - 0.1L);
    turned *= i < 3 ? 1 + 2 * I : 1;
    a[i] = sqrtl(a[i]) + (i > 50 ? sinl(half(i)) : 0);
#pragma acc atomic
    counted += 0.5L;
  }
#pragma acc serial copyout(seen)
  {
    seen[0] = LDBL_EPSILON, seen[1] = hypotl(3, tiny + 4), seen[2] = (long)(a[99] * 1e17L);
    seen[3] = isnan(tiny) + 2 * !!signbit(most) + cimagl(turned);
    printf("%.20Lg\n", sum);
  }
  printf("%La %La %La %La %La\n", most, creall(turned), counted, a[2], a[77]);
  printf("%La %La %La %La %La\n", less, seen[0], seen[1], seen[2], seen[3]);
  return 0;
}
