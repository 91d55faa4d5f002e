/* A launch runs on one thread, depth first, so its loops form a stack. One read and one write a
 * cell then suffice to find a race wherever there is one, provided that a read makes way only for
 * one that comes after it in every order (Feng and Leiserson, SPAA 1997). */
#include "check_kernels.h"

#include <stdlib.h>

#include "cpu.h"

enum { MOST_LEVELS = 64 };

static level levels[MOST_LEVELS], *innermost;
static int64_t levels_beyond; /* loops that are nested too deeply to be checked */
static known_site *used_sites;
static span_set private_shadows;

/* ---- Loops ---- */

void pragmacc_check_enter(pragmacc_site site, int64_t has_lanes) {
  if (innermost == &levels[MOST_LEVELS - 1]) levels_beyond++;
  else *++innermost = (level){tick(), check_time, site, has_lanes};
}

void pragmacc_check_next(void) {
  if (!levels_beyond) innermost->turn = tick();
}

void pragmacc_check_leave(void) {
  if (levels_beyond) levels_beyond--;
  else innermost--;
}

/* The level at which an earlier access may run beside the current one, or NULL. */
static inline const level *racing(const shadow *shadow, stamp earlier) {
  if (earlier < shadow->earliest_rival) return NULL;
  const level *each = innermost;
  while (earlier < each->start) each--;
  return earlier < each->turn && (each->has_lanes || !shadow->storage) ? each : NULL;
}

/* ---- Storage of the kernel's own ---- */

void pragmacc_check_storage(pragmacc_site site, char *memory, int64_t bytes, int64_t storage) {
  if (!memory) return;
  uintptr_t low = (uintptr_t)memory, high = low + (uintptr_t)(bytes > 0 ? bytes : 1);
  shadow *found;
  while ((found = spans_next(&private_shadows, low, high, NULL)) &&
         (found->memory != memory || found->size != bytes))
    remove_shadow(&private_shadows, found);
  if (bytes <= 0) return;
  if (!found) found = add_shadow(&private_shadows, memory, bytes);
  found->site = site;
  found->storage = storage;
  found->born = tick();
  found->earliest_rival = tick();
}

/* ---- Finding the memory ---- */

static _Noreturn void stop(access *access, shadow *meant) {
  access->shadow = meant;
  report_unmapped(access);
  pragmacc_error error = {.kind = PRAGMACC_CHECK_ERROR};
  strncat(error.where, site_position(access->site->site), sizeof error.where - 1);
  strcpy(error.message, "the kernel cannot go on from this access");
  fail_again(&error);
}

static int64_t shift_of(const shadow *shadow) {
  return (int64_t)((uintptr_t)shadow->memory - (uintptr_t)shadow->host);
}

static shadow *shadow_at(uintptr_t address) {
  shadow *found = spans_at(&device_shadows, address);
  return found ? found : spans_at(&private_shadows, address);
}

static shadow *home_of(const pragmacc_variable *variable) {
  for (shadow *each = NULL; variable->shift && (each = spans_after(&device_shadows, each));)
    if (each->host && shift_of(each) == variable->shift) return each;
  return shadow_at(variable->origin);
}

static void remember_variable(shadow *shadow, const pragmacc_variable *variable) {
  const pragmacc_variable *old = (pragmacc_variable *)shadow->variable;
  if (old && (!variable->rank || !*variable->name)) return;
  if (!old) shadow->variable = new_record(sizeof *shadow->variable);
  memcpy(shadow->variable, variable,
         sizeof *variable + (size_t)variable->rank * sizeof *variable->axes);
}

/* An access that strays far may land in another variable's memory, which is no better. */
__attribute__((noinline)) static shadow *find_shadow(access access, int64_t how) {
  known_site *site = access.site;
  const pragmacc_variable *variable = access.variable;
  if (!site->shadow) {
    site->next_used = used_sites;
    used_sites = site;
  }
  static shadow nothing;
  site->shadow = &nothing;
  shadow *found = shadow_at((uintptr_t)access.address);
  if (!found || access.size > found->memory + found->size - access.address ||
      (variable->shift && (found->storage || (found->host && shift_of(found) != variable->shift))))
    stop(&access, home_of(variable));
  if (!found->storage && found->entered != operation.start) {
    enter_shadow(found);
    remember_variable(found, variable);
  }
  if (how & PRAGMACC_ATOMIC && !found->traces[trace_for(how)])
    found->traces[trace_for(how)] = new_trace(found);
  found->is_contested |= how & PRAGMACC_ATOMIC;
  return site->shadow = found;
}

/* ---- Accesses ---- */

static bool is_news(const access *access, finding_kind kind) {
  int before = access->site->reported;
  access->site->reported |= 1 << kind;
  return before != access->site->reported;
}

/* Two gangs that are in one loop are two of its iterations. */
static const level *loop_between(const access *access, stamp other, const level *at) {
  if (at > levels) return at;
  const char *loop = site_text(access->site->site);
  return innermost > levels && *loop && !strcmp(loop, site_text(site_of(other)->site)) ? &levels[1]
                                                                                       : NULL;
}

__attribute__((cold)) static void race(access access, stamp other, int trace, const level *at) {
  if (is_news(&access, RACE)) report_race(&access, other, trace, loop_between(&access, other, at));
}

__attribute__((cold)) static void read_unwritten(access access, stamp written) {
  if (written == GAP) stop(&access, access.shadow);
  /* A structure may be copied with its padding, but not out of an array that has no values. */
  const shadow *shadow = access.shadow;
  int how = access.site->how;
  bool is_empty = shadow->host && !shadow->was_sent && !shadow->last_written;
  bool is_excused = how & PRAGMACC_MOVES && (how & PRAGMACC_UPDATES || !is_empty);
  if (!is_excused && is_news(&access, UNINITIALIZED)) report_uninitialized(&access);
}

/* It does no harm if the host has come by the device's value. */
__attribute__((cold)) static void read_changed(access access, int64_t offset) {
  shadow *shadow = access.shadow;
  for (int64_t at = offset; at < offset + access.size; at++) {
    stamp written = shadow->traces[WRITES][at >> shadow->shift];
    char now = shadow->readable[at];
    if (written >= shadow->born && now != shadow->known[at] && now != shadow->memory[at] &&
        is_news(&access, STALE))
      report_stale(&access, written);
  }
}

/* Gangs that all run the same code may each write one value and then read it. */
static bool may_repeat(const access *access, stamp read, const level *at) {
  return read & REPEATED || (read & OWN && !loop_between(access, read, at));
}

static inline void leave_stamp(const shadow *shadow, stamp *slot, stamp now) {
  if (!racing(shadow, *slot)) *slot = now;
}

__attribute__((noinline)) static void check_contested(access access, int64_t cell, bool repeats) {
  shadow *shadow = access.shadow;
  int trace = trace_for(access.site->how);
  for (int other = ATOMIC_READS; other < TRACES; other++) {
    stamp earlier =
        shadow->traces[other] && conflict(trace, other) ? shadow->traces[other][cell] : 0;
    const level *at = racing(shadow, earlier);
    if (at) race(access, earlier, other, at);
  }
  if (shadow->own || shadow->rivals)
    check_queues(shadow, access.variable, cell, access.site - known_sites, trace, repeats);
}

/* A call would copy the access to the stack, which takes longer than the check. */
#define INLINED static inline __attribute__((always_inline))

INLINED void read_cell(access access, int64_t cell, int64_t how, stamp now) {
  shadow *shadow = access.shadow;
  stamp written = shadow->traces[WRITES][cell];
  const level *at = racing(shadow, written);
  if (written < shadow->born) read_unwritten(access, written);
  else if (at) race(access, written, WRITES, at);
  if (written & DIRTY && !(how & PRAGMACC_ACCUMULATES) && written > shadow->newest_used)
    shadow->newest_used = written;
  if (how & PRAGMACC_WRITES) return;
  if (!at && written >= shadow->earliest_rival) now |= OWN;
  leave_stamp(shadow, &shadow->traces[trace_for(how)][cell], now);
}

INLINED void write_cell(access access, int64_t cell, int64_t how, stamp now, bool repeats) {
  shadow *shadow = access.shadow;
  stamp *written = &shadow->traces[WRITES][cell], *read = &shadow->traces[READS][cell];
  if (*written == GAP) stop(&access, shadow);
  const level *reader = racing(shadow, *read), *writer = racing(shadow, *written);
  if (reader && !(repeats && may_repeat(&access, *read, reader)))
    race(access, *read, *read & REPEATED ? WRITES : READS, reader);
  else if (writer && !repeats) race(access, *written, WRITES, writer);
  else if (writer && !reader) *read = (*written & ~(stamp)DIRTY) | REPEATED;
  if (!(how & PRAGMACC_ATOMIC)) {
    *written = now | DIRTY;
    return;
  }
  /* The stamp of a plain write stays, since a later atomic may race with it. Otherwise the cell
   * counts as written just before anything that it could race with. */
  leave_stamp(shadow, &shadow->traces[ATOMIC_WRITES][cell], now);
  if (*written < shadow->earliest_rival)
    *written = (shadow->earliest_rival - TICK) | now % TICK | DIRTY;
}

INLINED void check(access access, int64_t how, const char *value) {
  shadow *shadow = access.shadow = access.site->shadow;
  uintptr_t offset = shadow ? (uintptr_t)access.address - (uintptr_t)shadow->memory : 0;
  if (!shadow || offset >= (uintptr_t)shadow->size ||
      access.size > shadow->size - (int64_t)offset) {
    if (access.size <= 0) return;
    shadow = access.shadow = find_shadow(access, how);
    offset = (uintptr_t)(access.address - shadow->memory);
  }
  if (shadow->storage > PRAGMACC_PRIVATE) return;
  int64_t size = access.size, start = (int64_t)offset;
  if ((start | size) & ((1 << shadow->shift) - 1)) refine(shadow, start | size);

  bool repeats = value && same_bytes(value, access.address, size);
  stamp now = stamp_now(access.site - known_sites);
  for (int64_t cell = start >> shadow->shift; cell < (start + size) >> shadow->shift; cell++) {
    if (shadow->is_contested) check_contested(access, cell, repeats);
    if (how & PRAGMACC_READS) read_cell(access, cell, how, now);
    if (how & PRAGMACC_WRITES) write_cell(access, cell, how, now, repeats);
  }
  if (how & PRAGMACC_WRITES) shadow->last_written = operation.start;
  if (!shadow->readable) return;
  if (how & PRAGMACC_READS && !same_bytes(shadow->readable + start, shadow->known + start, size))
    read_changed(access, start);
  if (how & PRAGMACC_WRITES) copy_bytes(shadow->known + start, shadow->readable + start, size);
}

int64_t pragmacc_check_sites(pragmacc_site first, int64_t count) {
  return number_sites(first, count);
}

void pragmacc_check_access(int64_t site, int64_t how, char *address, int64_t bytes,
                           const pragmacc_variable *variable, const char *value) {
  access access = {&known_sites[site], NULL, variable, address, bytes};
  access.site->how = (int)how;
  /* The compiler makes a version for each of the two usual cases. */
  int64_t kind = how & (PRAGMACC_READS | PRAGMACC_WRITES | PRAGMACC_ATOMIC);
  if (kind == PRAGMACC_READS) check(access, PRAGMACC_READS | (how & PRAGMACC_ACCUMULATES), NULL);
  else if (kind == PRAGMACC_WRITES) check(access, PRAGMACC_WRITES, value);
  else check(access, how, value);
}

/* ---- Launches ---- */

static pragmacc_kernel *kernel;
static int64_t running_block[3];

static void run_thread(const int64_t *arguments, const pragmacc_thread *thread) {
  if (memcmp(running_block, thread->block_id, sizeof running_block)) {
    memcpy(running_block, thread->block_id, sizeof running_block);
    levels->turn = tick();
  }
  kernel(arguments, thread);
}

typedef struct {
  device *device;
  pragmacc_site site;
  pragmacc_launch_plan *plan;
} launch;

static void run_launch(void *argument) {
  launch *launch = argument;
  current_frame()->in_kernel = true;
  cpu_launch(launch->device, launch->site, launch->plan, (schedule){.poisoned = true},
             PRAGMACC_ASYNC_SYNC);
}

bool run_checked(device *device, pragmacc_site site, const pragmacc_launch_plan *plan,
                 pragmacc_error *error) {
  size_t bytes = sizeof *plan + (size_t)plan->argument_count * sizeof *plan->arguments;
  launch own = {device, site, memcpy(new_record(bytes), plan, bytes)};
  kernel = (pragmacc_kernel *)(uintptr_t)plan->code;
  own.plan->code = (const void *)(uintptr_t)run_thread;
  memset(running_block, 0, sizeof running_block);
  *(innermost = levels) = (level){tick(), check_time, site, false};
  levels_beyond = 0;

  error->kind = PRAGMACC_OK;
  bool succeeded = attempt(run_launch, &own, error);
  free(own.plan);
  for (; used_sites; used_sites = used_sites->next_used) {
    used_sites->shadow = NULL;
    used_sites->reported = 0;
  }
  for (shadow *each = spans_after(&private_shadows, NULL), *next; each; each = next) {
    next = spans_after(&private_shadows, each);
    if (each->storage != PRAGMACC_HEAP) remove_shadow(&private_shadows, each);
  }
  return succeeded;
}
