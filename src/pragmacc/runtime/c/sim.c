/* The `sim` device: a GPU's separate memory, limits and laziness, on the CPU. */
#include "sim.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "api.h"
#include "cpu.h"
#include "settings.h"

enum {
  ALIGNMENT = 64,
  MARGIN = 128, /* of poison on each side, so that a near miss damages nothing */
  MOST_RETIRED_BYTES = 256 << 20,
  /* The limits of sm_80. */
  MOST_BLOCKS_X = INT32_MAX,
  MOST_BLOCKS_YZ = 65535,
  MOST_THREADS_Z = 64,
  MOST_SHARED_BYTES = 163 << 10,
};

/* ---- Memory ---- */

/* The margins and the memory follow it. */
typedef struct allocation {
  _Alignas(ALIGNMENT) span span;
  struct allocation *next_retired;
} allocation;

/* Released memory is retired until the queues are idle: a program that lacks a wait must read
 * poison there, not damage the heap. */
typedef struct {
  span_set allocations;
  int64_t used, limit;
  allocation *retired;
  int64_t retired_bytes;
} memory;

pthread_mutex_t sim_memory_lock = PTHREAD_MUTEX_INITIALIZER;

static size_t footprint(int64_t bytes) {
  return sizeof(allocation) + 2 * MARGIN + (size_t)(bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void free_retired_if_idle(device *device) {
  memory *memory = device->state;
  if (cpu_is_busy(device)) return;
  for (allocation *each; (each = memory->retired); free(each)) memory->retired = each->next_retired;
  memory->retired_bytes = 0;
}

static void *allocate(device *device, pragmacc_site site, int64_t bytes, int64_t queue) {
  (void)site, (void)queue;
  memory *memory = device->state;
  pthread_mutex_lock(&sim_memory_lock);
  bool fits = bytes <= memory->limit - memory->used;
  allocation *added = fits ? aligned_alloc(ALIGNMENT, footprint(bytes)) : NULL;
  char *start = added ? (char *)(added + 1) + MARGIN : NULL;
  if (added) {
    spans_add(&memory->allocations, &added->span, (uintptr_t)start, (uintptr_t)(start + bytes));
    memory->used += bytes;
  }
  pthread_mutex_unlock(&sim_memory_lock);
  if (added) poison(added + 1, footprint(bytes) - sizeof *added);
  return start;
}

typedef struct {
  task task;
  char *memory;
  int64_t bytes;
  void *pointer;
} write_task;

static void run_poison(task *task) {
  write_task *write = (write_task *)task;
  poison(write->memory, (size_t)write->bytes);
}

static void release(device *device, pragmacc_site site, void *start, int64_t queue) {
  (void)site;
  memory *memory = device->state;
  allocation *released = (allocation *)((char *)start - MARGIN) - 1;
  int64_t bytes = (int64_t)(released->span.high - released->span.low);
  if (cpu_is_busy(device)) {
    write_task spoil = {{.run = run_poison}, start, bytes, NULL};
    queues_submit(&device->queues, queue, &spoil.task, sizeof spoil);
  }
  pthread_mutex_lock(&sim_memory_lock);
  spans_remove(&memory->allocations, &released->span);
  memory->used -= bytes;
  released->next_retired = memory->retired;
  memory->retired = released;
  memory->retired_bytes += (int64_t)footprint(bytes);
  if (memory->retired_bytes > MOST_RETIRED_BYTES) {
    pthread_mutex_unlock(&sim_memory_lock);
    cpu_settle(device, 0, false);
    pthread_mutex_lock(&sim_memory_lock);
  }
  free_retired_if_idle(device);
  pthread_mutex_unlock(&sim_memory_lock);
}

static void trim(device *device, pragmacc_site site) {
  (void)site;
  pthread_mutex_lock(&sim_memory_lock);
  free_retired_if_idle(device);
  pthread_mutex_unlock(&sim_memory_lock);
}

static void run_clear(task *task) {
  write_task *write = (write_task *)task;
  memset(write->memory, 0, (size_t)write->bytes);
}

static void clear(device *device, pragmacc_site site, char *memory, int64_t bytes, int64_t queue) {
  (void)site;
  write_task write = {{.run = run_clear}, memory, bytes, NULL};
  queues_submit(&device->queues, queue, &write.task, sizeof write);
}

static void run_store(task *task) {
  write_task *write = (write_task *)task;
  memcpy(write->memory, &write->pointer, sizeof write->pointer);
}

static void store_pointer(device *device, pragmacc_site site, char *memory, void *value,
                          int64_t queue) {
  (void)site;
  write_task write = {{.run = run_store}, memory, 0, value};
  queues_submit(&device->queues, queue, &write.task, sizeof write);
}

static bool owns(device *device, pragmacc_site site, const void *address) {
  (void)site;
  memory *memory = device->state;
  pthread_mutex_lock(&sim_memory_lock);
  bool found = spans_at(&memory->allocations, (uintptr_t)address);
  pthread_mutex_unlock(&sim_memory_lock);
  return found;
}

static void measure(device *device, pragmacc_site site, int64_t *free_bytes, int64_t *total_bytes) {
  (void)site;
  memory *memory = device->state;
  pthread_mutex_lock(&sim_memory_lock);
  *free_bytes = memory->limit - memory->used;
  *total_bytes = memory->limit;
  pthread_mutex_unlock(&sim_memory_lock);
}

/* ---- Thread orders ---- */

static const char *const order_names[] = {
    [FORWARD] = "forward", [REVERSE] = "reverse", [RANDOM] = "random"};

/* One more than the order in the high half, and the seed in the low; 0 until it is set. */
static _Atomic uint64_t chosen_order;

static uint64_t parse_order(const char *text, const char *origin) {
  for (order each = FORWARD; each <= RANDOM; each++) {
    size_t length = strlen(order_names[each]);
    if (strncasecmp(text, order_names[each], length)) continue;
    char *rest = (char *)text + length;
    uint64_t seed = 0;
    if (each == RANDOM && *rest == ':' && isdigit((unsigned char)rest[1]))
      seed = strtoull(rest + 1, &rest, 10);
    if (!*rest) return (uint64_t)(each + 1) << 32 | (uint32_t)(seed ^ seed >> 32);
  }
  fail(NULL, PRAGMACC_DEVICE_ERROR,
       "%s is '%s', but must be forward, reverse, random or random:SEED", origin, text);
}

void pragmacc_set_sim_order(const char *order) { chosen_order = parse_order(order, "the order"); }

static schedule current_schedule(void) {
  uint64_t packed = chosen_order;
  if (!packed) {
    const char *text = text_setting("PRAGMACC_SIM_ORDER");
    chosen_order = packed = parse_order(text ? text : "forward", "PRAGMACC_SIM_ORDER");
  }
  return (schedule){(uint32_t)packed, (order)((packed >> 32) - 1), .parallel = true,
                    .poisoned = true};
}

/* ---- The device ---- */

static int64_t count(void) { return number_setting("PRAGMACC_SIM_DEVICES", 1, MOST_DEVICES, 1); }

static void describe(char *text, size_t size) {
  snprintf(text, size, "a simulated GPU with separate memory, threads in %s order",
           order_names[current_schedule().order]);
}

static void open_sim(device *device, pragmacc_site site) {
  (void)site;
  current_schedule();
  int64_t limit = size_setting("PRAGMACC_SIM_MEMORY", sysconf(_SC_PHYS_PAGES) * getpagesize());
  memory *memory = device->state = new_record(sizeof *memory);
  memory->limit = limit;
  device->queues.deferred = true;
}

static void check_limit(pragmacc_site site, int64_t value, int64_t limit, const char *what) {
  if (value > limit)
    fail(site, PRAGMACC_DEVICE_ERROR, "cannot launch %" PRId64 " %s: a GPU allows %" PRId64, value,
         what, limit);
}

void require_gpu_limits(pragmacc_site site, const pragmacc_launch_plan *plan) {
  check_limit(site, plan->grid[0], MOST_BLOCKS_X, "blocks in x");
  check_limit(site, plan->grid[1], MOST_BLOCKS_YZ, "blocks in y");
  check_limit(site, plan->grid[2], MOST_BLOCKS_YZ, "blocks in z");
  check_limit(site, plan->block[2], MOST_THREADS_Z, "threads in z");
  check_limit(site, plan->shared_bytes, MOST_SHARED_BYTES, "bytes of shared memory");
}

static void launch(device *device, pragmacc_site site, const pragmacc_launch_plan *plan,
                   int64_t queue) {
  require_gpu_limits(site, plan);
  cpu_launch(device, site, plan, current_schedule(), queue);
}

const device_type sim_type = {
    .name = "sim",
    .separate_memory = true,
    .count = count,
    .describe = describe,
    .open = open_sim,
    .allocate = allocate,
    .release = release,
    .clear = clear,
    .store_pointer = store_pointer,
    .owns = owns,
    .measure = measure,
    .trim = trim,
    .launch = launch,
    CPU_FUNCTIONS,
};
