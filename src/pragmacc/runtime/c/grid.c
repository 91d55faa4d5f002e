#include "grid.h"

#include <string.h>

#include "fibers.h"
#include "pool.h"
#include "spans.h"
#include "unwind.h"

/* Each may need 1024 stacks and their guards, and Linux allows a process 65530 regions. */
enum { MOST_THREADS_WITH_FIBERS = 16 };

typedef struct {
  const pragmacc_launch_plan *plan;
  pragmacc_site site;
  schedule schedule;
  int64_t blocks;
  bool has_fibers;
  pragmacc_error error;
} grid;

void poison(void *memory, size_t bytes) {
  const int64_t pattern = POISON;
  char *at = memory;
  for (; bytes >= sizeof pattern; bytes -= sizeof pattern, at += sizeof pattern)
    memcpy(at, &pattern, sizeof pattern);
  memcpy(at, &pattern, bytes);
}

/* Each step is one to one on the numbers up to `mask`; repeating them leads back below `count`. */
static int64_t permute(int64_t index, int64_t count, uint32_t seed) {
  int bits = 64 - __builtin_clzll((uint64_t)count);
  uint64_t mask = (UINT64_C(1) << bits) - 1, value = (uint64_t)index;
  do {
    for (uint64_t round = 1; round <= 3; round++) {
      uint64_t key = scramble(round << 32 | seed);
      value = (value * (key | 1) + (key >> 32)) & mask;
      value ^= value >> (bits + 1) / 2;
    }
  } while (value >= (uint64_t)count);
  return (int64_t)value;
}

static int64_t block_at_turn(const grid *grid, int64_t turn) {
  if (grid->schedule.order == FORWARD) return turn;
  if (grid->schedule.order == REVERSE) return grid->blocks - 1 - turn;
  return permute(turn, grid->blocks, grid->schedule.seed);
}

static void run_range(grid *grid, pragmacc_thread *thread, int64_t begin, int64_t end) {
  const pragmacc_launch_plan *plan = grid->plan;
  const int64_t *size = thread->grid_dim;
  pragmacc_kernel *kernel = (pragmacc_kernel *)(uintptr_t)plan->code;
  for (int64_t turn = begin; turn < end && !has_failed(&grid->error); turn++) {
    int64_t block = thread->block_id[0] = block_at_turn(grid, turn);
    if (size[0] != grid->blocks) {
      thread->block_id[0] = block % size[0];
      thread->block_id[1] = block / size[0] % size[1];
      thread->block_id[2] = block / size[0] / size[1];
    }
    if (thread->shared && grid->schedule.poisoned)
      poison(thread->shared, (size_t)plan->shared_bytes);
    if (grid->has_fibers)
      run_block(plan, thread, grid->schedule.order, scramble((uint64_t)block) ^ grid->schedule.seed,
                &grid->error);
    else kernel(plan->arguments, thread);
  }
}

static void run_portions(grid *grid, portion *portion) {
  const pragmacc_launch_plan *plan = grid->plan;
  pragmacc_thread thread; /* set field by field: clearing it all first takes as long as the rest */
  for (int i = 0; i < 3; i++) {
    thread.block_id[i] = thread.thread_id[i] = 0;
    thread.grid_dim[i] = plan->grid[i];
    thread.block_dim[i] = plan->block[i];
  }
  thread.shared = plan->shared_bytes ? pragmacc_temporary(grid->site, plan->shared_bytes) : NULL;
  do run_range(grid, &thread, portion->begin, portion->end);
  while (pool_take_more(portion));
  if (thread.shared) pragmacc_drop_temporary(thread.shared);
}

typedef struct {
  grid *grid;
  portion *portion;
} visit;

static void run_visit(void *argument) {
  visit *visit = argument;
  current_frame()->in_kernel = true;
  run_portions(visit->grid, visit->portion);
}

static void attempt_portions(void *context, portion *portion) {
  grid *grid = context;
  attempt(run_visit, &(visit){grid, portion}, &grid->error);
}

void run_grid(pragmacc_site site, const pragmacc_launch_plan *plan, schedule schedule) {
  grid grid; /* no initializer, which would clear the whole record */
  grid.plan = plan;
  grid.site = site;
  grid.schedule = schedule;
  grid.blocks = plan->grid[0] * plan->grid[1] * plan->grid[2];
  grid.has_fibers = plan->block[0] * plan->block[1] * plan->block[2] > 1;
  grid.error.kind = PRAGMACC_OK;
  if (schedule.parallel && grid.blocks > 1) {
    pool_run(attempt_portions, &grid, grid.blocks,
             grid.has_fibers ? MOST_THREADS_WITH_FIBERS : grid.blocks);
  } else {
    /* With no other thread to wait for, a fault can unwind straight to the caller's frame. */
    run_portions(&grid, &(portion){0, grid.blocks, NULL});
  }
  if (grid.error.kind) fail_again(&grid.error);
}
