/* Stands for compiled code in test_library.py. */
#include <sched.h>
#include <stddef.h>

#include "abi.h"

/* Slot 0: 1 once a kernel runs. Slot 1: a queue. Slot 2: 1 to let `hold_until_told` end. */
static void announce(const int64_t *arguments, const pragmacc_thread *thread) {
  (void)thread;
  __atomic_store_n((int64_t *)arguments[0], 1, __ATOMIC_RELEASE);
}

static void announce_slowly(const int64_t *arguments, const pragmacc_thread *thread) {
  announce(arguments, thread);
  for (volatile int i = 0; i < 30000000; i++) continue;
}

static void launch(pragmacc_kernel *kernel, int64_t *slots) {
  pragmacc_launch_plan *plan = pragmacc_temporary(NULL, sizeof *plan + 8);
  *plan = (pragmacc_launch_plan){"", (void *)kernel, {2, 1, 1}, {1, 1, 1}, 0, 1};
  plan->arguments[0] = (intptr_t)slots;
  pragmacc_launch(NULL, plan, slots[1]);
  pragmacc_drop_temporary(plan);
}

void launch_forever(int64_t *slots) {
  pragmacc_map(NULL, &(pragmacc_section){(char *)slots, 8, 0}, 0, PRAGMACC_ASYNC_SYNC);
  for (;;) launch(announce, slots);
}

void wait_for_minutes(int64_t *slots) {
  for (int i = 0; i < 10000; i++) launch(announce_slowly, slots);
  pragmacc_wait_all(NULL, -1, PRAGMACC_ASYNC_SYNC);
}

void hold_until_told(int64_t *slots) {
  __atomic_store_n(&slots[0], 1, __ATOMIC_RELEASE);
  while (!__atomic_load_n(&slots[2], __ATOMIC_ACQUIRE)) sched_yield();
}
