/* The threads of a block, which take turns on one thread of the CPU. */
#ifndef PRAGMACC_FIBERS_H
#define PRAGMACC_FIBERS_H

#include "context.h"
#include "grid.h"

enum { WARP_SIZE = 32 };

typedef enum {
  RUNNABLE,
  AT_BARRIER,
  AT_WARP_BARRIER,
  AT_SHUFFLE,
  AT_LOCK,
  RETURNED,
  FAULTED,
} fiber_state;

typedef struct fiber {
  fiber_state state;
  int index;
  struct block *block;
  struct carrier *carrier; /* its stack, once it has begun */
  pragmacc_site site;      /* where it waits */
  uint32_t mask;           /* the rest are the operands of a warp's operation */
  int64_t value, lane;
} fiber;

/* Sets of lanes. */
typedef struct {
  uint32_t waiting, absent; /* absent: faulted, or past the end of the block */
} warp;

typedef struct block {
  const pragmacc_launch_plan *plan;
  const pragmacc_thread *position; /* all but `thread_id` */
  pragmacc_error *error;
  order order;
  uint64_t random;
  int size, faulted, at_barrier;
  pragmacc_site barrier_site;
  bool stuck; /* nothing can go on, and those who wait are woken only to fail */
  fiber *lock_holder;
  warp warps[MOST_BLOCK_THREADS / WARP_SIZE];

  /* These outlast one block. */
  context home;
  struct carrier *idle_carriers;
  unsigned carrier_count;
  int runnable_count;
  fiber *runnable[MOST_BLOCK_THREADS]; /* the last runs next */
  fiber fibers[MOST_BLOCK_THREADS];
} block;

/* Runs all threads of one block. Their faults go to `error`. */
void run_block(const pragmacc_launch_plan *plan, const pragmacc_thread *position, order order,
               uint64_t seed, pragmacc_error *error);

/* Lets others run until the fiber, whose state says what it waits for, is woken. */
void suspend(fiber *self);
/* Wakes those of `count` fibers that are in `state` and, if it is not 0, have this mask. They run
 * next, in the block's order, so that one warp gets as far ahead of the others as it can. */
void wake(fiber *first, int count, fiber_state state, uint32_t mask);

#endif
