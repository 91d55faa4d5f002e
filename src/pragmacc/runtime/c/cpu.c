/* The `host` and `multicore` devices, and the parts of them that `sim` shares. */
#include "cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "activity.h"
#include "pool.h"

/* ---- Queued work ---- */

/* A copy of the plan follows it. */
typedef struct {
  task task;
  pragmacc_site site;
  schedule schedule;
  activity activity;
} launch_task;

static void run_recorded(const activity *activity, pragmacc_site site,
                         const pragmacc_launch_plan *plan, schedule schedule) {
  int64_t begin = activity->tally ? now() : 0;
  run_grid(site, plan, schedule);
  if (activity->tally) record(activity, begin, now());
}

static void run_launch(task *task) {
  launch_task *launch = (launch_task *)task;
  run_recorded(&launch->activity, launch->site, (const pragmacc_launch_plan *)(launch + 1),
               launch->schedule);
}

void cpu_launch(device *device, pragmacc_site site, const pragmacc_launch_plan *plan,
                schedule schedule, int64_t queue) {
  activity activity = {0};
  if (is_recording) activity = launch_activity(device, site, plan, queue);
  if (queue == PRAGMACC_ASYNC_SYNC) {
    run_recorded(&activity, site, plan, schedule);
    return;
  }
  size_t plan_bytes = sizeof *plan + (size_t)plan->argument_count * sizeof *plan->arguments;
  launch_task *launch = new_record(sizeof *launch + plan_bytes);
  *launch = (launch_task){{.run = run_launch, .is_launch = true}, site, schedule, activity};
  memcpy(launch + 1, plan, plan_bytes);
  queues_adopt(&device->queues, queue, &launch->task);
}

typedef struct {
  task task;
  char *to;
  const char *from;
  layout layout;
  activity activity;
} copy_task;

static void run_copy(task *task) {
  copy_task *copy = (copy_task *)task;
  int64_t begin = copy->activity.tally ? now() : 0;
  copy_runs(copy->to, copy->from, &copy->layout);
  if (copy->activity.tally) record(&copy->activity, begin, now());
}

void cpu_copy(device *device, pragmacc_site site, char *to, const char *from, const layout *layout,
              int64_t queue) {
  copy_task copy = {{.run = run_copy}, to, from, *layout, {0}};
  if (is_recording) copy.activity = copy_activity(device, site, to, from, layout, queue);
  queues_submit(&device->queues, queue, &copy.task, sizeof copy);
}

void cpu_wait(device *device, pragmacc_site site, int64_t queue) {
  queues_wait(&device->queues, site, queue);
}

void cpu_order(device *awaited, pragmacc_site site, int64_t queue, device *waiting,
               int64_t waiter) {
  (void)site;
  queues_order(&awaited->queues, queue, &waiting->queues, waiter);
}

bool cpu_test(device *device, pragmacc_site site, int64_t queue) {
  (void)site;
  return queues_test(&device->queues, queue);
}

void cpu_settle(device *device, int64_t call, bool cancel) {
  queues_settle(&device->queues, call, cancel);
}

bool cpu_is_busy(device *device) { return device->queues.unfinished; }

/* ---- Shared memory ---- */

enum { ALIGNMENT = 64 };

/* A reduction allocates on every launch, and malloc is several times as fast as aligned_alloc.
 * What it answered is kept just before the aligned block. */
static void *allocate(device *device, pragmacc_site site, int64_t bytes, int64_t queue) {
  (void)device, (void)site, (void)queue;
  char *start = malloc((size_t)bytes + ALIGNMENT);
  if (!start) return NULL;
  void **block = (void **)(start + ALIGNMENT - (uintptr_t)start % ALIGNMENT);
  block[-1] = start;
  return block;
}

typedef struct {
  task task;
  void *start;
} free_task;

static void run_free(task *task) { free(((free_task *)task)->start); }

static void release(device *device, pragmacc_site site, void *memory, int64_t queue) {
  (void)site;
  free_task freeing = {{.run = run_free}, ((void **)memory)[-1]};
  queues_submit(&device->queues, queue, &freeing.task, sizeof freeing);
}

static int64_t just_one(void) { return 1; }

/* ---- host ---- */

static void describe_host(char *text, size_t size) { snprintf(text, size, "one thread, in order"); }

static void launch_on_host(device *device, pragmacc_site site, const pragmacc_launch_plan *plan,
                           int64_t queue) {
  cpu_launch(device, site, plan, (schedule){.parallel = false}, queue);
}

const device_type host_type = {
    .name = "host",
    .count = just_one,
    .describe = describe_host,
    .allocate = allocate,
    .release = release,
    .launch = launch_on_host,
    CPU_FUNCTIONS,
};

/* ---- multicore ---- */

static void describe_multicore(char *text, size_t size) {
  snprintf(text, size, "%d thread%s, with SIMD", pool_size(), pool_size() == 1 ? "" : "s");
}

/* A bad ACC_NUM_CORES is reported now, not at the first large launch. */
static void open_multicore(device *device, pragmacc_site site) {
  (void)device, (void)site;
  pool_size();
}

static void launch_on_multicore(device *device, pragmacc_site site,
                                const pragmacc_launch_plan *plan, int64_t queue) {
  cpu_launch(device, site, plan, (schedule){.parallel = true}, queue);
}

const device_type multicore_type = {
    .name = "multicore",
    .count = just_one,
    .describe = describe_multicore,
    .open = open_multicore,
    .allocate = allocate,
    .release = release,
    .launch = launch_on_multicore,
    CPU_FUNCTIONS,
};
