#include "harbour.h"

long rates[KINDS];

static long heavy = 50;
#pragma acc declare copyin(heavy)

void set_rates(long base) {
  for (int kind = 0; kind < KINDS; kind++) rates[kind] = base + kind * kind;
  heavy = base * 4;
#pragma acc update device(rates, heavy)
}

#pragma acc routine seq
static long rounded(double weight) { return (long)(weight + 0.5); }

#pragma acc routine seq
long digit_sum(long number) { return number < 10 ? number : number % 10 + digit_sum(number / 10); }

#pragma acc routine seq
bill bill_for(crate item) {
  long weight = rounded(item.weight);
  bill result = {rates[item.kind] * weight, weight > heavy ? digit_sum(weight) : 0};
  return result;
}
