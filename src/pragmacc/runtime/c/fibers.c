#include "fibers.h"

#include <stdlib.h>
#include <string.h>

#include "barriers.h"
#include "spans.h"
#include "unwind.h"

/* A stack that runs one fiber after another. A block needs only as many as wait at once. */
typedef struct carrier {
  context context;
  fiber *fiber;
  struct carrier *next_idle;
} carrier;

/* ---- Taking turns ---- */

static void shuffle_order(block *block, fiber **fibers, int count) {
  for (int i = count - 1; i > 0; i--) {
    uint64_t other = (scramble(++block->random) >> 32) * (uint64_t)(i + 1) >> 32;
    fiber *swapped = fibers[i];
    fibers[i] = fibers[other];
    fibers[other] = swapped;
  }
}

void wake(fiber *first, int count, fiber_state state, uint32_t mask) {
  block *block = first->block;
  fiber **woken = &block->runnable[block->runnable_count];
  int woken_count = 0;
  for (int i = 0; i < count; i++) {
    fiber *each = &first[block->order == REVERSE ? i : count - 1 - i];
    if (each->state != state || (mask && each->mask != mask)) continue;
    each->state = RUNNABLE;
    woken[woken_count++] = each;
  }
  if (block->order == RANDOM) shuffle_order(block, woken, woken_count);
  block->runnable_count += woken_count;
}

static void make_idle(block *block, carrier *carrier) {
  carrier->next_idle = block->idle_carriers;
  block->idle_carriers = carrier;
}

/* Runs the next fiber, or goes home if there is none. */
static void pass_on(block *block, context *from) {
  context *to = &block->home;
  if (block->runnable_count) {
    fiber *next = block->runnable[--block->runnable_count];
    if (!next->carrier) {
      next->carrier = block->idle_carriers;
      block->idle_carriers = next->carrier->next_idle;
      next->carrier->fiber = next;
    }
    to = &next->carrier->context;
  }
  if (to == from) return;
  frame *own = current_frame();
  switch_context(from, to);
  resume_frame(own);
}

void suspend(fiber *self) {
  pass_on(self->block, &self->carrier->context);
  if (self->block->stuck) fail(self->site, PRAGMACC_CHECK_ERROR, "the block is stuck");
}

/* ---- Carriers ---- */

static void carry(context *context);

/* Each fiber leaves a carrier ready for the next, so that passing on cannot fail. */
static void keep_spare_carrier(block *block) {
  if (block->idle_carriers) return;
  carrier *spare = new_record(sizeof *spare);
  if (!create_context(&spare->context, carry, block->carrier_count++)) {
    free(spare);
    fail(NULL, PRAGMACC_MEMORY_ERROR, "out of memory for the stacks of a block's threads");
  }
  make_idle(block, spare);
}

static void run_fiber(void *argument) {
  fiber *self = argument;
  block *block = self->block;
  frame *frame = current_frame();
  frame->fiber = self;
  frame->in_kernel = true;
  keep_spare_carrier(block);
  pragmacc_thread thread = *block->position;
  int width = (int)thread.block_dim[0], height = (int)thread.block_dim[1];
  thread.thread_id[0] = self->index % width;
  thread.thread_id[1] = self->index / width % height;
  thread.thread_id[2] = self->index / width / height;
  ((pragmacc_kernel *)(uintptr_t)block->plan->code)(block->plan->arguments, &thread);
}

static void carry(context *context) {
  carrier *self = (carrier *)context;
  for (;;) {
    fiber *fiber = self->fiber;
    block *block = fiber->block;
    fiber->state = attempt(run_fiber, fiber, block->error) ? RETURNED : FAULTED;
    if (fiber->state == FAULTED && !block->stuck) go_on_without(fiber);
    make_idle(block, self);
    pass_on(block, context);
  }
}

/* ---- Each thread's block ---- */

static pthread_key_t block_key;

static void destroy_block(void *argument) {
  block *block = argument;
  for (carrier *each; (each = block->idle_carriers); free(each)) {
    block->idle_carriers = each->next_idle;
    destroy_context(&each->context);
  }
  free(block);
}

__attribute__((constructor)) static void create_block_key(void) {
  pthread_key_create(&block_key, destroy_block);
}

static block *own_block(void) {
  block *own = pthread_getspecific(block_key);
  if (own) return own;
  own = new_record(sizeof *own);
  for (int i = 0; i < MOST_BLOCK_THREADS; i++) own->fibers[i] = (fiber){.index = i, .block = own};
  pthread_setspecific(block_key, own);
  return own;
}

static bool has_waiting_fibers(const block *block) {
  for (int i = 0; i < block->size; i++)
    if (block->fibers[i].state < RETURNED) return true;
  return false;
}

void run_block(const pragmacc_launch_plan *plan, const pragmacc_thread *position, order order,
               uint64_t seed, pragmacc_error *error) {
  block *block = own_block();
  keep_spare_carrier(block);
  memset(block, 0, offsetof(struct block, home));
  block->plan = plan;
  block->position = position;
  block->error = error;
  block->order = order;
  block->random = seed;
  block->size = (int)(plan->block[0] * plan->block[1] * plan->block[2]);
  if (block->size % WARP_SIZE)
    block->warps[block->size / WARP_SIZE].absent = UINT32_MAX << block->size % WARP_SIZE;
  for (int i = 0; i < block->size; i++) {
    block->fibers[i].state = RUNNABLE;
    block->fibers[i].carrier = NULL;
  }

  wake(block->fibers, block->size, RUNNABLE, 0);
  pass_on(block, &block->home);
  if (!has_waiting_fibers(block)) return;

  attempt(explain_deadlock, block, error);
  block->stuck = true;
  for (fiber_state state = AT_BARRIER; state < RETURNED; state++)
    wake(block->fibers, block->size, state, 0);
  pass_on(block, &block->home);
}
