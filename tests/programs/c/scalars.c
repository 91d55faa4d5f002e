/* Scalars that no clause names, and reductions: faults that other compilers have had. */
#include <complex.h>
#include <stdbool.h>
#include <stdio.h>

enum { N = 100 };
int counter;
static double temporary;

int main(int argc, char **argv) {
  int c = 0, s = 1, k, i, j, v[5] = {0}, a[N] = {0}, rows[8], t;
  double b[N], *row;

#pragma acc parallel loop
  for (i = 0; i < 10; i++) {
    c += 1;
    if (argc > 50) c += 1;
  }
#pragma acc parallel loop reduction(+ : s)
  for (i = 0; i < N; i++)
    if (i % 3 == 0) s += 1;
  printf("%d %d\n", c, s);

  c = 0;
#pragma acc kernels
  {
    for (k = 0; k < 30; k++) c = c + k;
    for (i = 1; i < N; i++) a[i] = a[i - 1] + 1;
  }
#pragma acc parallel loop reduction(+ : v)
  for (i = 0; i < 100; i++) v[i % 5] += 1;
  printf("%d %d %d %d %d\n", c, k, a[N - 1], v[0], v[4]);

#pragma acc parallel loop gang
  for (i = 0; i < 8; i++) {
    t = 0;
#pragma acc loop vector reduction(+ : t)
    for (j = 1; j <= 10; j++) t += j;
    rows[i] = t;
  }
#pragma acc parallel loop gang vector
  for (i = 0; i < N / 4; i++) {
    temporary = i * 0.5;
    row = b + 4 * i;
    for (counter = 0; counter < 4; counter++) row[counter] = temporary + counter;
  }
  printf("%d %d %g %g\n", rows[0], rows[7], b[5], b[N - 1]);

  unsigned least = -1, bits = 0;
  unsigned char most = 0;
  bool any = false, all = true;
  double complex z = 1;
  struct { long product; int pair[2]; } totals = {1, {0, 0}};
  int *bins = v;
#pragma acc parallel loop reduction(min : least) reduction(max : most) reduction(^ : bits) \
    reduction(+ : any, z, bins[1:3], rows[2]) reduction(&& : all) reduction(* : totals.product)
  for (i = 0; i < N; i++) {
    unsigned hash = 0x9e3779b9u * (i + 1);
    least = hash < least ? hash : least;
    most = hash >> 24 > most ? hash >> 24 : most;
    bits ^= hash;
    any += i > 3;
    all = all && i < 50;
    z += i * I;
    bins[1 + i % 3]++;
    rows[2] += 2;
    totals.product *= i % 25 ? 1 : 3;
  }
  printf("%u %d %x %d %d %g %d %d %ld\n", least, most, bits, any, all, cimag(z), v[3], rows[2],
         totals.product);

  double on_device = 1;
  register int changed = 4;
#pragma acc enter data copyin(on_device)
#pragma acc serial present(on_device)
  on_device = 3;
#pragma acc kernels
  {
    changed *= on_device;
    for (i = 0; i < N; i++) b[i] *= on_device;
  }
#pragma acc exit data copyout(on_device)
#pragma acc data copy(t)
#pragma acc serial
  t = changed;
  printf("%g %g %d\n", on_device, b[7], t);
}
