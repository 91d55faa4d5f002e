#include <stdlib.h>

#include "harbour.h"

ship *launch_fleet(int ships) {
  ship *fleet = calloc(ships, sizeof *fleet);
  for (int s = 0; s < ships; s++) {
    fleet[s].count = 1 + s * 13 % 90;
    fleet[s].crates = malloc(fleet[s].count * sizeof(crate));
    for (int i = 0; i < fleet[s].count; i++)
      fleet[s].crates[i] = (crate){(s + i) % KINDS, (s * 31 + i * 17) % 101};
  }
#pragma acc enter data copyin(fleet[0:ships])
  for (int s = 0; s < ships; s++) {
#pragma acc enter data copyin(fleet[s].crates[0:fleet[s].count])
  }
  return fleet;
}

void add_ballast(ship *fleet, int ships, double weight) {
#pragma acc parallel loop gang present(fleet[0:ships]) \
    vector_length(LANES)
  for (int s = 0; s < ships; s++) {
#pragma acc loop vector
    for (int i = 0; i < fleet[s].count; i++) fleet[s].crates[i].weight += weight;
  }
}

void scrap_fleet(ship *fleet, int ships) {
  for (int s = 0; s < ships; s++) {
#pragma acc exit data delete(fleet[s].crates[0:fleet[s].count])
    free(fleet[s].crates);
  }
#pragma acc exit data delete(fleet[0:ships])
  free(fleet);
}
