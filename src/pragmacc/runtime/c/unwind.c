#include "unwind.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static _Thread_local frame *innermost;
static _Thread_local frame outermost;

frame *current_frame(void) { return innermost ? innermost : &outermost; }

void resume_frame(frame *frame) { innermost = frame; }

/* ---- Holdings ---- */

static void forget_holdings(frame *frame) {
  if (frame->held && frame->held != frame->first_held) free(frame->held);
  frame->held = NULL;
  frame->held_count = frame->held_capacity = 0;
}

static void make_room(frame *frame) {
  if (!frame->held) {
    frame->held = frame->first_held;
    frame->held_capacity = sizeof frame->first_held / sizeof(holding);
    return;
  }
  holding *larger = new_record(2 * (size_t)frame->held_capacity * sizeof(holding));
  memcpy(larger, frame->held, (size_t)frame->held_count * sizeof(holding));
  if (frame->held != frame->first_held) free(frame->held);
  frame->held = larger;
  frame->held_capacity *= 2;
}

void hold(holding holding) {
  frame *frame = current_frame();
  if (!frame->held) make_room(frame);
  frame->held[frame->held_count++] = holding;
  /* Growing may fail, so it comes once the new holding is safe. */
  if (frame->held_count == frame->held_capacity) make_room(frame);
}

void let_go(holding wanted) {
  frame *frame = current_frame();
  for (int i = frame->held_count - 1; i >= 0; i--) {
    holding *each = &frame->held[i];
    if (each->object != wanted.object || each->tag != wanted.tag ||
        each->release != wanted.release || each->owner != wanted.owner)
      continue;
    for (frame->held_count--; i < frame->held_count; i++) frame->held[i] = frame->held[i + 1];
    if (!frame->held_count) forget_holdings(frame);
    return;
  }
}

static void release_lock(const holding *held) { pthread_mutex_unlock(held->object); }

void lock(pthread_mutex_t *mutex) {
  pthread_mutex_lock(mutex);
  hold((holding){.release = release_lock, .object = mutex});
}

void unlock(pthread_mutex_t *mutex) {
  let_go((holding){.release = release_lock, .object = mutex});
  pthread_mutex_unlock(mutex);
}

/* ---- Frames ---- */

/* Apart from `attempt`, so that no variable there lives across a setjmp. */
__attribute__((noinline)) static bool run_in(frame *frame, void (*body)(void *), void *argument) {
  if (setjmp(frame->exit)) return false;
  body(argument);
  return true;
}

bool attempt(void (*body)(void *), void *argument, pragmacc_error *error) {
  frame inner, *outer = innermost;
  memset(&inner, 0, offsetof(frame, first_held));
  inner.error = error;
  innermost = &inner;
  bool succeeded = run_in(&inner, body, argument);
  forget_holdings(&inner);
  innermost = outer;
  return succeeded;
}

/* Locks go first and queued work next, since that may use the rest. Each step is struck off before
 * it runs: if it fails too, that failure goes on from the next. */
static _Noreturn void unwind(frame *frame, bool interrupted) {
  for (int i = frame->held_count - 1; i >= 0; i--)
    if (frame->held[i].release == release_lock) unlock(frame->held[i].object);
  void (*settle)(int64_t, bool) = frame->settle;
  frame->settle = NULL;
  if (settle) settle(frame->call, interrupted);
  while (frame->held_count) {
    holding latest = frame->held[--frame->held_count];
    latest.release(&latest);
  }
  if (frame->error) longjmp(frame->exit, 1);
  exit(EXIT_FAILURE);
}

void print_error(const pragmacc_error *error) {
  fflush(stdout);
  fprintf(stderr, "%s: error: %s\n", *error->where ? error->where : "pragmacc", error->message);
}

void fail_again(const pragmacc_error *error) {
  frame *frame = current_frame();
  int64_t none = PRAGMACC_OK;
  if (!frame->error) {
    print_error(error);
  } else if (__atomic_compare_exchange_n(&frame->error->kind, &none, error->kind, false,
                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    strcpy(frame->error->where, error->where);
    strcpy(frame->error->message, error->message);
  }
  unwind(frame, error->kind == PRAGMACC_INTERRUPTED);
}

void fail(pragmacc_site site, int64_t kind, const char *format, ...) {
  pragmacc_error error;
  error.kind = kind;
  snprintf(error.where, sizeof error.where, "%s", site_position(site));
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  log_failure(site, &error);
  fail_again(&error);
}

const char *site_position(pragmacc_site site) { return site ? site : ""; }

const char *site_text(pragmacc_site site) { return site ? site + strlen(site) + 1 : ""; }

void *new_record(size_t bytes) {
  void *record = calloc(1, bytes);
  if (!record) fail(NULL, PRAGMACC_MEMORY_ERROR, "out of memory");
  return record;
}

/* ---- The interface ---- */

void pragmacc_fault(pragmacc_site site, int64_t kind) { fail(site, kind, "%s", site_text(site)); }

typedef struct {
  void (*entry)(int64_t *);
  int64_t *slots;
} entry_call;

static void enter(void *argument) {
  entry_call *call = argument;
  call->entry(call->slots);
}

int64_t pragmacc_call(void (*entry)(int64_t *), int64_t *slots, pragmacc_error *error) {
  error->kind = PRAGMACC_OK;
  attempt(enter, &(entry_call){entry, slots}, error);
  return error->kind;
}
