/* Calls from Python. The library is not linked to it: the binding hands over three functions. */
#include <stdio.h>

#include "api.h"
#include "check.h"
#include "threads.h"
#include "unwind.h"

static struct {
  void *(*release)(void);
  void (*acquire)(void *);
  int (*check_signals)(void);
  void *main_state;
} python;

void pragmacc_bind_python(void *(*release)(void), void (*acquire)(void *),
                          int (*check_signals)(void)) {
  python.release = release;
  python.acquire = acquire;
  python.check_signals = check_signals;
  keep_findings(true);
}

static bool signal_handler_raises(void) {
  void *state = python.main_state;
  python.acquire(state);
  bool raised = python.check_signals() != 0;
  python.release();
  python.main_state = state;
  return raised;
}

typedef struct {
  void (*entry)(int64_t *);
  int64_t *slots;
  void *state;
} python_call;

static void enter(void *argument) {
  python_call *call = argument;
  if (on_main_thread()) {
    python.main_state = call->state;
    current_frame()->interrupted = signal_handler_raises;
  }
  call->entry(call->slots);
}

int64_t pragmacc_python_call(void (*entry)(int64_t *), int64_t *slots, pragmacc_error *error) {
  python_call call = {entry, slots, python.release()};
  error->kind = PRAGMACC_OK;
  attempt(enter, &call, error);
  if (threads_with_findings) take_findings(error);
  fflush(stdout);
  python.acquire(call.state);
  return error->kind;
}

/* Integers and pointers travel in the same registers, and a function ignores those it lacks. */
void pragmacc_apply(int64_t *slots) {
  typedef int64_t function(int64_t, int64_t, int64_t, int64_t, int64_t);
  slots[0] = ((function *)(intptr_t)slots[0])(slots[1], slots[2], slots[3], slots[4], slots[5]);
}
