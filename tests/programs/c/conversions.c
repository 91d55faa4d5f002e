/* Each arithmetic type, with the conversions and operators of C. */
#include <complex.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum colour { RED = -1, GREEN = 5, BLUE };
enum { N = 6, INTEGERS = 48, REALS = 32 };
static const double SCALE = 2.5;

#define I64(x) out[k][m++] = (long long)(x)
#define F64(x) real[k][r++] = (x)

int main(void) {
  int in[N] = {0, 1, -7, 200, 70000, INT_MIN + 1};
  long long out[N][INTEGERS] = {{0}};
  double real[N][REALS] = {{0}};
  unsigned char uc = 250;
  signed char sc = -3;
  float half = 0.5f;
  double complex turn = 0.5 + 2 * I;
  bool yes = true;

#pragma acc parallel loop
  for (int k = 0; k < N; k++) {
    int x = in[k], m = 0, r = 0;
    unsigned u = x;
    unsigned char c = x;
    short s = x;
    bool b = x;
    I64(c + uc); I64(sc * c); I64(s >> 2); I64(u >> 3); I64(u / 7); I64(u % 7);
    I64(x / 7); I64(x % 7); I64(u < 5); I64(x < 5u); I64(x < 5L); I64(-c); I64(~c); I64(!x);
    I64(u * 3u); I64(u + 1L); I64((size_t)x >> 60); I64(b + yes); I64('a' + GREEN * RED + BLUE);
    I64(c += 100); I64(c++); I64(--c); I64(c <<= 2); I64(s *= 0.5); I64(b += 2); I64(b--);
    I64(u -= 9); I64(x ? 1 : -1u); I64(x && 10 / x); I64(!x || 10 % x); I64((x, 3));
    I64((int8_t)x); I64((uint16_t)x); I64((uint32_t)4e9); I64(1ULL << (c & 63)); I64(x ?: 9);
    I64(sizeof(in) + sizeof x + _Alignof(double)); I64(abs(x)); I64(lround(x * 0.3));
    I64(((unsigned __int128)(uint64_t)x * 0x9e3779b97f4a7c15u) >> 64); I64((bool)(x * half));
    I64(__builtin_popcount(u)); I64(isnan(0.0 / x) + 2 * !!isinf(1.0 / x) + 4 * !!signbit(x * half));
    I64(({ int twice = 2 * k; twice + 1; })); I64(_Generic(half, float: 1, default: 2));
    I64(fpclassify(x * 1.0) == FP_ZERO); I64(x > 0 ? x > 100 ? 2 : 1 : 0);

    float f = x;
    double complex z = k + turn;
    float complex w = z;
    F64(u); F64((uint64_t)x); F64(f / 3); F64(x / 3.0); F64(x / 3 * SCALE); F64(-f); F64(f += 0.1);
    F64(fmod(x, 3.5)); F64(fmin(x, half)); F64(fmaxf(f, NAN)); F64(pow(k, 3)); F64(sqrtf(k));
    F64(floor(x / 3.0)); F64(exp(k)); F64(atan2(k, 2)); F64(hypot(k, 2)); F64(ldexp(3, k));
    F64(creal(z * z)); F64(cimag(z / turn)); F64(cabs(z - 1)); F64(cimag(2 * conj(z)));
    F64(crealf(w *= I)); F64(z == turn); F64(cimag(cexp(z))); F64(z); F64(creal(1 / z));
    __imag__ z = 7;
    F64(cimag(-z / 2)); F64(cimag(CMPLX(1, k))); F64(x < INFINITY); F64(fdim(k, 2));
  }

  for (int k = 0; k < N; k++) {
    for (int m = 0; m < INTEGERS; m++) printf("%lld ", out[k][m]);
    for (int r = 0; r < REALS; r++) printf("%.12g ", real[k][r]);
    printf("\n");
  }
}
