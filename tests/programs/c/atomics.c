/* Each form of the atomic construct. */
#include <stdio.h>

enum { N = 64 };

int main(void) {
  int count = 0, down = 0, bits = 0, flip = 5, next = 0, written = 0, order[N] = {0}, seen[N];
  long chained = 0, swapped = -1, olds[N], after[N];
  unsigned char small = 0;
  unsigned long long shifted = 1;
  double sum = 0, halved = 1 << 20, histogram[4] = {0}, wide[N];
  struct { float total; } record = {0};

#pragma acc parallel loop copy(count, down, bits, flip, next, written, chained, swapped, small) \
    copy(shifted, sum, halved)
  for (int i = 0; i < N; i++) {
    int slot;
#pragma acc atomic
    count++;
#pragma acc atomic update
    bits |= 1 << i % 20;
#pragma acc atomic
    flip = 7 - flip;
#pragma acc atomic
    small += 7;
#pragma acc atomic
    chained = chained + i + 1;
#pragma acc atomic
    histogram[i % 4] += i;
#pragma acc atomic if (i >= 0)
    record.total = 0.5 + record.total;
    if (i < 10) {
#pragma acc atomic
      halved /= 2;
#pragma acc atomic
      shifted <<= 3;
    }
#pragma acc atomic write
    written = 2.5;
#pragma acc atomic read
    seen[i] = written;
#pragma acc atomic capture
    slot = next++;
    order[slot] = 1;
#pragma acc atomic capture
    wide[i] = --down;
#pragma acc atomic capture
    { olds[i] = swapped; swapped = i; }
#pragma acc atomic capture
    { sum += 1; after[i] = sum; }
  }

  long totals[4] = {swapped};
  for (int i = 0; i < N; i++)
    totals[0] += olds[i], totals[1] += after[i], totals[2] += wide[i], totals[3] += order[i] * seen[i];
  printf("%d %d %x %d %d %ld %llu\n", count, down, bits, flip, small, chained, shifted);
  printf("%g %g %g %g\n", sum, halved, histogram[3], record.total);
  printf("%ld %ld %ld %ld\n", totals[0], totals[1], totals[2], totals[3]);
}
