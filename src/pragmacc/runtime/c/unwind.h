/* Failing: the error record, the frames that catch a failure, and what they release on the way. */
#ifndef PRAGMACC_UNWIND_H
#define PRAGMACC_UNWIND_H

#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

#include "abi.h"

/* Something to release if the code that holds it fails. The other fields are for `release`. */
typedef struct holding {
  void (*release)(const struct holding *);
  void *owner, *object;
  int64_t tag;
} holding;

/* One `attempt`: a call from Python, a task of a queue, or a thread of a kernel. Outside them all
 * a thread has a frame without a record, where a failure ends the process. */
typedef struct frame {
  pragmacc_error *error;
  holding *held;
  int held_count, held_capacity;
  bool in_kernel;
  struct fiber *fiber;       /* set in a block of several threads */
  bool (*interrupted)(void); /* set where Ctrl-C can stop the call */
  /* Set once it has queued work, which may use its stack and so must end before it unwinds. */
  void (*settle)(int64_t call, bool cancel);
  int64_t call;
  holding first_held[6];
  jmp_buf exit;
} frame;

frame *current_frame(void);
/* For a switch of stacks, which takes the frames along. */
void resume_frame(frame *frame);

/* Runs `body` in a new frame; false if it failed. Several threads may share `error`, whose kind
 * must start as PRAGMACC_OK: the first to fail writes it. */
bool attempt(void (*body)(void *), void *argument, pragmacc_error *error);

static inline bool has_failed(const pragmacc_error *error) {
  return __atomic_load_n(&error->kind, __ATOMIC_RELAXED) != PRAGMACC_OK;
}

/* `site` may be NULL. */
_Noreturn void fail(pragmacc_site site, int64_t kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Fails with an error that was recorded elsewhere. */
_Noreturn void fail_again(const pragmacc_error *error);
void print_error(const pragmacc_error *error);

/* The two strings of a site; empty if it is NULL. */
const char *site_position(pragmacc_site site);
const char *site_text(pragmacc_site site);

void hold(holding holding);
/* Forgets the latest equal holding, if the frame has one, without releasing it. */
void let_go(holding holding);

/* A lock that a failure releases. */
void lock(pthread_mutex_t *mutex);
void unlock(pthread_mutex_t *mutex);

/* Zeroed memory for the runtime's own records; it fails if there is none. */
void *new_record(size_t bytes);

#endif
