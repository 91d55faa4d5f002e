#include <stdio.h>

#include "harbour.h"

enum { SHIPS = 23 };

int main(void) {
  ship *fleet = launch_fleet(SHIPS);
  for (int season = 1; season <= 2; season++) {
    long dues[SHIPS], checksum = 0;
    set_rates(10 * season);
    add_ballast(fleet, SHIPS, season);
#pragma acc parallel loop gang present(fleet[0:SHIPS]) copyout(dues) vector_length(LANES)
    for (int s = 0; s < SHIPS; s++) {
      fleet[s].load = weigh(&fleet[s]);
      dues[s] = dues_of(&fleet[s]);
    }
#pragma acc parallel loop copyin(dues) reduction(+ : checksum)
    for (int s = 0; s < SHIPS; s++) checksum += digit_sum(dues[s]) + rates[s % KINDS];
#pragma acc update self(fleet[0:SHIPS])
    for (int s = 0; s < SHIPS; s++) printf("ship %d: %.0f t, %ld\n", s, fleet[s].load, dues[s]);
    printf("checksum %ld\n", checksum);
  }
  scrap_fleet(fleet, SHIPS);
  return 0;
}
