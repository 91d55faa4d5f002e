/* Launches and waits, whatever the device. */
#include <inttypes.h>

#include "activity.h"
#include "api.h"
#include "grid.h"
#include "interrupt.h"
#include "pool.h"

/* Two names for the initial default queue: OpenACC's, and a number for programs that ask. */
enum { ASYNC_DEFAULT = -3, INITIAL_QUEUE = 1 << 30 };

static _Thread_local int64_t default_queue = PRAGMACC_ASYNC_NOVAL;

static void settle_devices(int64_t call, bool cancel) {
  for (device *each = first_device(); each; each = each->next)
    each->type->settle(each, call, cancel);
}

static int64_t queue_named(pragmacc_site site, int64_t queue) {
  if (queue == ASYNC_DEFAULT || queue == INITIAL_QUEUE) return PRAGMACC_ASYNC_NOVAL;
  if (queue < PRAGMACC_ASYNC_SYNC)
    fail(site, PRAGMACC_VALUE_ERROR, "there is no queue %" PRId64 ": queues count from 0", queue);
  return queue == PRAGMACC_ASYNC_NOVAL ? default_queue : queue;
}

int64_t resolve_queue(pragmacc_site site, int64_t queue) {
  static _Atomic int64_t calls;
  if (queue == PRAGMACC_ASYNC_SYNC) return queue;
  queue = queue_named(site, queue);
  frame *frame = current_frame();
  if (!frame->call) frame->call = ++calls;
  frame->settle = settle_devices;
  return queue;
}

void pragmacc_set_default_queue(pragmacc_site site, int64_t queue) {
  default_queue = queue == PRAGMACC_ASYNC_NOVAL ? queue : queue_named(site, queue);
}

int64_t default_queue_number(void) {
  return default_queue == PRAGMACC_ASYNC_NOVAL ? INITIAL_QUEUE : default_queue;
}

/* ---- Launching ---- */

int64_t pragmacc_cores(void) { return pool_size(); }

/* The product of three sizes, or -1 if one is negative or it overflows. */
static int64_t volume(const int64_t *sizes) {
  int64_t area, all;
  if ((sizes[0] | sizes[1] | sizes[2]) < 0 || __builtin_mul_overflow(sizes[0], sizes[1], &area) ||
      __builtin_mul_overflow(area, sizes[2], &all) || all > INT64_MAX / 2)
    return -1;
  return all;
}

void pragmacc_launch(pragmacc_site site, const pragmacc_launch_plan *plan, int64_t queue) {
  poll_interrupt(site);
  int64_t blocks = volume(plan->grid), threads = volume(plan->block);
  if (blocks < 0 || threads < 0 || threads > MOST_BLOCK_THREADS || plan->shared_bytes < 0)
    fail(site, PRAGMACC_DEVICE_ERROR,
         "cannot launch %" PRId64 " x %" PRId64 " x %" PRId64 " blocks of %" PRId64 " x %" PRId64
         " x %" PRId64
         " threads\nnote: no size may be negative, and a block has at most %d threads",
         plan->grid[0], plan->grid[1], plan->grid[2], plan->block[0], plan->block[1],
         plan->block[2], MOST_BLOCK_THREADS);
  device *device = current_device(site);
  queue = resolve_queue(site, queue);
  if (blocks && threads) device->type->launch(device, site, plan, queue);
}

/* ---- Waiting ---- */

static void wait_on_host(device *device, pragmacc_site site, int64_t queue) {
  bool is_recorded = is_recording && device->type->is_busy(device);
  int64_t begin = is_recorded ? now() : 0;
  device->type->wait(device, site, queue);
  if (!is_recorded) return;
  activity wait = wait_activity(device, site);
  record(&wait, begin, now());
}

static void wait_for(pragmacc_site site, int64_t queue, int64_t device_number, int64_t waiter) {
  device *device = numbered_device(site, device_number);
  waiter = resolve_queue(site, waiter);
  if (queue == PRAGMACC_ASYNC_SYNC) return;
  if (waiter == PRAGMACC_ASYNC_SYNC) wait_on_host(device, site, queue);
  else device->type->order(device, site, queue, current_device(site), waiter);
}

void pragmacc_wait(pragmacc_site site, int64_t queue, int64_t device_number, int64_t waiter) {
  wait_for(site, queue_named(site, queue), device_number, waiter);
}

void pragmacc_wait_all(pragmacc_site site, int64_t device_number, int64_t waiter) {
  wait_for(site, EVERY_QUEUE, device_number, waiter);
}

/* A program that hears yes goes on to read the results, so it must hear of an error too. */
bool has_finished(pragmacc_site site, int64_t queue, int64_t device_number) {
  device *device = numbered_device(site, device_number);
  if (queue != EVERY_QUEUE) queue = queue_named(site, queue);
  if (queue == PRAGMACC_ASYNC_SYNC) return true;
  if (!device->type->test(device, site, queue)) return false;
  device->type->wait(device, site, queue);
  return true;
}

int64_t pragmacc_async_test(pragmacc_site site, int64_t queue) {
  return has_finished(site, queue, -1);
}

int64_t pragmacc_async_test_all(pragmacc_site site) { return has_finished(site, EVERY_QUEUE, -1); }
