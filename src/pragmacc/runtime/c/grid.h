/* Running the blocks of a launch on the CPU. */
#ifndef PRAGMACC_GRID_H
#define PRAGMACC_GRID_H

#include <stdbool.h>
#include <stddef.h>

#include "abi.h"

enum { MOST_BLOCK_THREADS = 1024 };

typedef enum { FORWARD, REVERSE, RANDOM } order;

/* It fits a register. */
typedef struct {
  uint32_t seed;
  unsigned order : 2;    /* of blocks, and of the threads in each */
  unsigned parallel : 1; /* blocks may go to the pool */
  unsigned poisoned : 1; /* shared memory starts as poison */
} schedule;

/* What memory holds before it is written: a NaN as float or double, and no valid address. */
#define POISON INT64_C(0x7ffadead7ffadead)
/* `memory` is aligned to 8 bytes. */
void poison(void *memory, size_t bytes);

/* Returns when every block has ended. After a fault no more begin, and this fails. */
void run_grid(pragmacc_site site, const pragmacc_launch_plan *plan, schedule schedule);

#endif
