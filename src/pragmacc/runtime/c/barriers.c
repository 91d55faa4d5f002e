#include "barriers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "threads.h"
#include "unwind.h"

/* ---- The block's barrier ---- */

static bool same_site(pragmacc_site a, pragmacc_site b) {
  return a == b || !strcmp(site_position(a), site_position(b));
}

static void open_barrier_if_full(block *block) {
  if (block->at_barrier + block->faulted < block->size) return;
  block->at_barrier = 0;
  wake(block->fibers, block->size, AT_BARRIER, 0);
}

void pragmacc_barrier(pragmacc_site site) {
  fiber *self = current_frame()->fiber;
  if (!self) return;
  block *block = self->block;
  self->state = AT_BARRIER;
  self->site = site;
  if (!block->at_barrier) block->barrier_site = site;
  /* A thread at another barrier is not counted, so neither opens. */
  if (same_site(site, block->barrier_site)) block->at_barrier++;
  open_barrier_if_full(block);
  suspend(self);
}

/* ---- Warps ---- */

static uint32_t lane_bit(const fiber *fiber) { return UINT32_C(1) << fiber->index % WARP_SIZE; }

static fiber *lanes_of(fiber *member) { return member - member->index % WARP_SIZE; }

static warp *warp_of(const fiber *member) {
  return &member->block->warps[member->index / WARP_SIZE];
}

static bool has_lane(uint32_t lanes, int64_t lane) {
  return lane >= 0 && lane < WARP_SIZE && lanes >> lane & 1;
}

/* Completes the operation that `member` waits in, if all of its lanes have come. */
static void complete_if_full(fiber *member) {
  warp *warp = warp_of(member);
  fiber *lanes = lanes_of(member);
  uint32_t needed = member->mask & ~warp->absent;
  if (needed & ~warp->waiting) return;
  int64_t values[WARP_SIZE];
  for (int i = 0; i < WARP_SIZE; i++) {
    if (!has_lane(needed, i)) continue;
    if (lanes[i].state != member->state || lanes[i].mask != member->mask) return;
    values[i] = lanes[i].value;
  }
  for (int i = 0; i < WARP_SIZE; i++)
    if (has_lane(needed, i))
      lanes[i].value = has_lane(needed, lanes[i].lane) ? values[lanes[i].lane] : POISON;
  warp->waiting &= ~needed;
  wake(lanes, WARP_SIZE - __builtin_clz(needed), member->state, member->mask);
}

static int64_t meet(pragmacc_site site, fiber_state state, uint32_t mask, int64_t value,
                    int64_t lane) {
  fiber *self = current_frame()->fiber;
  if (!(mask & (self ? lane_bit(self) : 1)))
    fail(site, PRAGMACC_CHECK_ERROR, "lane %d is not in its own mask 0x%08" PRIx32,
         self ? self->index % WARP_SIZE : 0, mask);
  if (!self) return lane == 0 ? value : POISON;
  self->state = state;
  self->site = site;
  self->mask = mask;
  self->value = value;
  self->lane = lane;
  warp_of(self)->waiting |= lane_bit(self);
  complete_if_full(self);
  suspend(self);
  return self->value;
}

void pragmacc_warp_barrier(pragmacc_site site, int64_t mask) {
  meet(site, AT_WARP_BARRIER, (uint32_t)mask, 0, 0);
}

int64_t pragmacc_shuffle(pragmacc_site site, int64_t mask, int64_t value, int64_t lane) {
  return meet(site, AT_SHUFFLE, (uint32_t)mask, value, lane);
}

void go_on_without(fiber *faulted) {
  warp *warp = warp_of(faulted);
  warp->absent |= lane_bit(faulted);
  for (int i = 0; i < WARP_SIZE; i++)
    if (has_lane(warp->waiting, i)) complete_if_full(&lanes_of(faulted)[i]);
  faulted->block->faulted++;
  open_barrier_if_full(faulted->block);
}

/* ---- The lock ---- */

/* A block stays on its thread until it ends, so waiting for another block is waiting for another
 * thread. Only a holder in the waiter's own block has to be given a turn. */
static pthread_mutex_t update_lock = PTHREAD_MUTEX_INITIALIZER;

static void give_up_lock(fiber *self) {
  pthread_mutex_unlock(&update_lock);
  if (!self) return;
  self->block->lock_holder = NULL;
  wake(self->block->fibers, self->block->size, AT_LOCK, 0);
}

static void release_after_fault(const holding *held) {
  fiber *self = held->object;
  if (!self || self->block->lock_holder == self) give_up_lock(self);
}

void pragmacc_lock(void) {
  fiber *self = current_frame()->fiber;
  while (self && self->block->lock_holder) {
    self->state = AT_LOCK;
    self->site = NULL;
    suspend(self);
  }
  for (spinner waiting = {0}; pthread_mutex_trylock(&update_lock);) {
    if (spin(&waiting)) continue;
    pthread_mutex_lock(&update_lock);
    break;
  }
  if (self) self->block->lock_holder = self;
  hold((holding){.release = release_after_fault, .object = self});
}

void pragmacc_unlock(void) {
  fiber *self = current_frame()->fiber;
  let_go((holding){.release = release_after_fault, .object = self});
  give_up_lock(self);
}

void barriers_after_fork(void) { update_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER; }

/* ---- Deadlock ---- */

static const char *const doings[] = {
    [AT_BARRIER] = "barrier", [AT_WARP_BARRIER] = "warp barrier", [AT_SHUFFLE] = "shuffle"};

/* A fiber that `waiter` needs and that is doing something else. */
static fiber *missed_by(fiber *waiter) {
  bool whole_block = waiter->state == AT_BARRIER;
  for (int i = 0; i < waiter->block->size; i++) {
    fiber *other = &waiter->block->fibers[i];
    bool needed =
        whole_block || (warp_of(other) == warp_of(waiter) && waiter->mask & lane_bit(other));
    bool is_with_it =
        other->state == waiter->state &&
        (whole_block ? same_site(other->site, waiter->site) : other->mask == waiter->mask);
    if (needed && !is_with_it && other->state != FAULTED) return other;
  }
  return waiter;
}

static void name_thread(const fiber *fiber, char *text, size_t size) {
  int width = (int)fiber->block->plan->block[0], height = (int)fiber->block->plan->block[1];
  snprintf(text, size, "thread (%d, %d, %d)", fiber->index % width, fiber->index / width % height,
           fiber->index / width / height);
}

static void say_where(const fiber *fiber, char *text, size_t size) {
  char name[64];
  name_thread(fiber, name, sizeof name);
  if (fiber->state == RETURNED) snprintf(text, size, "note: %s has left the kernel", name);
  else if (fiber->state == AT_LOCK)
    snprintf(text, size, "note: %s waits for an atomic update", name);
  else
    snprintf(text, size, "%s%snote: %s waits at this %s instead", site_position(fiber->site),
             *site_position(fiber->site) ? ": " : "", name, doings[fiber->state]);
}

void explain_deadlock(void *argument) {
  block *block = argument;
  const int64_t *id = block->position->block_id;
  /* A warp that is held up keeps the block's barrier waiting too, so it is the likelier cause. */
  fiber *waiter = NULL;
  for (fiber *each = block->fibers; each < block->fibers + block->size; each++)
    if (each->state < AT_LOCK && (!waiter || each->state > waiter->state)) waiter = each;
  if (!waiter) fail(NULL, PRAGMACC_CHECK_ERROR, "the lock of an atomic update is never released");
  char name[64], other[1200];
  name_thread(waiter, name, sizeof name);
  say_where(missed_by(waiter), other, sizeof other);
  fail(waiter->site, PRAGMACC_CHECK_ERROR,
       "not all threads reach this %s, where %s of block (%" PRId64 ", %" PRId64 ", %" PRId64
       ") waits\n%s",
       doings[waiter->state], name, id[0], id[1], id[2], other);
}
