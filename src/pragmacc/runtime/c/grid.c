#include "grid.h"

#include <string.h>

#include "fibers.h"
#include "pool.h"
#include "spans.h"
#include "unwind.h"

enum {
  /* Operations that repay a thread's joining in: about a microsecond of vector code. */
  WORK_PER_THREAD = 1 << 14,
  WORK_PER_FIBER = 256,
  /* Each may need 1024 stacks and their guards, and Linux allows a process 65530 regions. */
  MOST_THREADS_WITH_FIBERS = 16,
};

typedef struct {
  const pragmacc_launch_plan *plan;
  pragmacc_site site;
  schedule schedule;
  int64_t blocks;
  bool has_fibers;
  pragmacc_error error;
} grid;

typedef struct {
  grid *grid;
  int64_t begin, end;
} block_range;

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

static void run_blocks(void *argument) {
  const block_range *range = argument;
  grid *grid = range->grid;
  const pragmacc_launch_plan *plan = grid->plan;
  const int64_t *size = plan->grid;
  current_frame()->in_kernel = true;
  pragmacc_thread thread = {
      .grid_dim = {size[0], size[1], size[2]},
      .block_dim = {plan->block[0], plan->block[1], plan->block[2]},
      .shared = plan->shared_bytes ? pragmacc_temporary(grid->site, plan->shared_bytes) : NULL};

  for (int64_t turn = range->begin; turn < range->end && !has_failed(&grid->error); turn++) {
    int64_t block = thread.block_id[0] = block_at_turn(grid, turn);
    if (size[0] != grid->blocks) {
      thread.block_id[0] = block % size[0];
      thread.block_id[1] = block / size[0] % size[1];
      thread.block_id[2] = block / size[0] / size[1];
    }
    if (thread.shared && grid->schedule.poisoned) poison(thread.shared, (size_t)plan->shared_bytes);
    if (grid->has_fibers)
      run_block(plan, &thread, grid->schedule.order,
                scramble((uint64_t)block) ^ grid->schedule.seed, &grid->error);
    else ((pragmacc_kernel *)(uintptr_t)plan->code)(plan->arguments, &thread);
  }
  if (thread.shared) pragmacc_drop_temporary(thread.shared);
}

static void attempt_blocks(void *context, int64_t begin, int64_t end) {
  grid *grid = context;
  attempt(run_blocks, &(block_range){grid, begin, end}, &grid->error);
}

static int64_t threads_worth_using(const grid *grid, int64_t block_threads) {
  int64_t work = grid->plan->work;
  int64_t threads = work < 0 ? grid->blocks : work / WORK_PER_THREAD;
  if (!grid->has_fibers) return threads;
  threads += grid->blocks / (WORK_PER_THREAD / WORK_PER_FIBER / block_threads + 1);
  return threads < MOST_THREADS_WITH_FIBERS ? threads : MOST_THREADS_WITH_FIBERS;
}

void run_grid(pragmacc_site site, const pragmacc_launch_plan *plan, schedule schedule) {
  int64_t block_threads = plan->block[0] * plan->block[1] * plan->block[2];
  grid grid; /* no initializer, which would clear the whole record */
  grid.plan = plan;
  grid.site = site;
  grid.schedule = schedule;
  grid.blocks = plan->grid[0] * plan->grid[1] * plan->grid[2];
  grid.has_fibers = block_threads > 1;
  grid.error.kind = PRAGMACC_OK;
  pool_run(attempt_blocks, &grid, grid.blocks,
           schedule.parallel ? threads_worth_using(&grid, block_threads) : 1);
  if (grid.error.kind) fail_again(&grid.error);
}
