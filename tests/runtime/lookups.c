/* Prints how many basic blocks of the runtime it takes to map, find and unmap one more section
 * among so many. The runtime must be built with -fsanitize-coverage=trace-pc. */
#include <stdio.h>
#include <stdlib.h>

#include "abi.h"

enum { MOST = 100000, PROBES = 500, SYNC = PRAGMACC_ASYNC_SYNC };

static long blocks;
void __sanitizer_cov_trace_pc(void) { blocks++; }

int main(int count, char **arguments) {
  static char bytes[MOST][2];
  for (int live = 0, i = 1; i < count; i++) {
    for (; live < atoi(arguments[i]); live++)
      pragmacc_map(NULL, &(pragmacc_section){bytes[live], 1, 0}, PRAGMACC_DYNAMIC, SYNC);
    blocks = 0;
    for (int probe = 0; probe < PROBES; probe++) {
      char *pair = bytes[(long)live * probe / PROBES];
      pragmacc_map(NULL, &(pragmacc_section){pair + 1, 1, 0}, 0, SYNC);
      pragmacc_lookup(NULL, &(pragmacc_section){pair, 1, 0}, PRAGMACC_PRESENT);
      pragmacc_unmap(NULL, &(pragmacc_section){pair + 1, 1, 0}, 0, SYNC);
    }
    printf("%ld\n", blocks / PROBES);
  }
}
