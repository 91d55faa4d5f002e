/* The `check` device. It has the memory and the limits of `sim`, but it does all work at once and
 * in order, whatever the queue, and reports what another order could have changed. */
#include <stdio.h>

#include "api.h"
#include "check_data.h"
#include "check_kernels.h"
#include "cpu.h"
#include "sim.h"

enum { NOW = PRAGMACC_ASYNC_SYNC };

static void begin(device *device, int64_t queue) {
  lock(&check_lock);
  begin_operation(device, queue);
}

static void end(void) { unlock(&check_lock); }

static shadow *shadow_of(const void *memory) {
  return spans_at(&device_shadows, (uintptr_t)memory);
}

/* ---- Memory ---- */

static void *allocate(device *device, pragmacc_site site, int64_t bytes, int64_t queue) {
  char *memory = sim_type.allocate(device, site, bytes, queue);
  begin(device, queue);
  if (memory) add_shadow(&device_shadows, memory, bytes)->site = site;
  end();
  return memory;
}

/* A mapping that ends without a site ends because of an error. */
static void release(device *device, pragmacc_site site, void *memory, int64_t queue) {
  begin(device, queue);
  shadow *shadow = shadow_of(memory);
  if (site || !shadow->host) check_release(shadow, site);
  if (site) check_loss(shadow, site, BY_UNMAPPING);
  remove_shadow(&device_shadows, shadow);
  end();
  sim_type.release(device, site, memory, NOW);
}

static void observe(const mapping *mapping, pragmacc_site site, mapping_event event) {
  if (mapping->borrowed) return;
  lock(&check_lock);
  shadow *shadow = shadow_of(mapping->memory);
  if (event == COPY_SKIPPED) shadow->skipped_copy = site;
  else add_host(shadow, mapping);
  shadow->is_temporary |= event == TEMPORARY_BEGUN;
  unlock(&check_lock);
}

static void copy(device *device, pragmacc_site site, char *to, const char *from,
                 const layout *layout, int64_t queue) {
  begin(device, queue);
  checked_copy(device, site, to, from, layout);
  end();
}

static void clear(device *device, pragmacc_site site, char *memory, int64_t bytes, int64_t queue) {
  begin(device, queue);
  check_fill(site, memory, bytes);
  memset(memory, 0, (size_t)bytes);
  end();
}

static void store_pointer(device *device, pragmacc_site site, char *memory, void *value,
                          int64_t queue) {
  begin(device, queue);
  check_fill(site, memory, sizeof value);
  memcpy(memory, &value, sizeof value);
  end();
}

static bool owns(device *device, pragmacc_site site, const void *address) {
  return sim_type.owns(device, site, address);
}

static void measure(device *device, pragmacc_site site, int64_t *free_bytes, int64_t *total_bytes) {
  sim_type.measure(device, site, free_bytes, total_bytes);
}

static void trim(device *device, pragmacc_site site) { sim_type.trim(device, site); }

/* ---- Launches and waits ---- */

typedef struct {
  task task;
  pragmacc_error error;
} failure_task;

static void run_failure(task *task) { fail_again(&((failure_task *)task)->error); }

/* A kernel's own error waits on its queue, as on any device. */
static void launch(device *device, pragmacc_site site, const pragmacc_launch_plan *plan,
                   int64_t queue) {
  require_gpu_limits(site, plan);
  failure_task failure = {.task = {.run = run_failure}};
  begin(device, queue);
  bool succeeded = run_checked(device, site, plan, &failure.error);
  end();
  if (succeeded) return;
  queues_submit(&device->queues, failure.error.kind == PRAGMACC_CHECK_ERROR ? NOW : queue,
                &failure.task, sizeof failure);
}

static void wait_on_host(device *device, pragmacc_site site, int64_t queue) {
  lock(&check_lock);
  note_wait(device, queue, NULL, NOW, true);
  unlock(&check_lock);
  cpu_wait(device, site, queue);
}

static void wait_on_queue(device *awaited, pragmacc_site site, int64_t queue, device *waiting,
                          int64_t waiter) {
  lock(&check_lock);
  note_wait(awaited, queue, waiting, waiter, true);
  unlock(&check_lock);
  cpu_order(awaited, site, queue, waiting, waiter);
}

/* Only a call that has failed counts as waiting. */
static void settle(device *device, int64_t call, bool cancel) {
  lock(&check_lock);
  if (call) note_wait(device, EVERY_QUEUE, NULL, NOW, false);
  unlock(&check_lock);
  cpu_settle(device, call, cancel);
}

static bool is_busy(device *device) { return has_queued_copies() || cpu_is_busy(device); }

void pragmacc_check_at_exit(void) {
  static atomic_flag done = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&done)) return;
  lock(&check_lock);
  keep_findings(false);
  check_queued_copies();
  for (shadow *each = NULL; (each = spans_after(&device_shadows, each));)
    check_loss(each, each->site, BY_ENDING);
  unlock(&check_lock);
}

/* ---- The device ---- */

static int64_t count(void) { return sim_type.count(); }

static void describe(char *text, size_t size) {
  snprintf(text, size, "a simulated GPU, with every access checked");
}

static void open_check(device *device, pragmacc_site site) { sim_type.open(device, site); }

const device_type check_type = {
    .name = "check",
    .separate_memory = true,
    .count = count,
    .describe = describe,
    .open = open_check,
    .allocate = allocate,
    .release = release,
    .observe = observe,
    .copy = copy,
    .clear = clear,
    .store_pointer = store_pointer,
    .owns = owns,
    .measure = measure,
    .trim = trim,
    .launch = launch,
    .wait = wait_on_host,
    .order = wait_on_queue,
    .test = cpu_test,
    .settle = settle,
    .is_busy = is_busy,
};
