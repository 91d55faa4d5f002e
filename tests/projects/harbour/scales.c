#include "harbour.h"

/* tariffs.c has another of this name. */
#pragma acc routine seq
static double rounded(double weight) { return (long)(weight / 2) * 2; }

#pragma acc routine vector
double weigh(const ship *vessel) {
  double total = 0;
#pragma acc loop vector reduction(+ : total)
  for (int i = 0; i < vessel->count; i++) total += rounded(vessel->crates[i].weight);
  return total;
}

#pragma acc routine vector
long dues_of(const ship *vessel) {
  long total = 0;
#pragma acc loop vector reduction(+ : total)
  for (int i = 0; i < vessel->count; i++) {
    bill charged = bill_for(vessel->crates[i]);
    total += charged.duty + charged.surcharge;
  }
  return total;
}
