/* Asynchronous queues for the devices that run on the CPU. */
#ifndef PRAGMACC_QUEUES_H
#define PRAGMACC_QUEUES_H

#include <stddef.h>

#include "abi.h"
#include "spans.h"
#include "threads.h"

/* Stands for all of a device's queues. */
#define EVERY_QUEUE INT64_MIN

/* Every device keeps its queues in a span_set. They count from -1. */
static inline void add_queue(span_set *queues, int64_t number, span *key) {
  spans_add(queues, key, (uintptr_t)number + 1, (uintptr_t)number + 2);
}

/* Steps through those that `number` names, starting from NULL. */
static inline void *next_queue(const span_set *queues, int64_t number, const void *previous) {
  if (number == EVERY_QUEUE) return spans_after(queues, previous);
  return previous ? NULL : spans_at(queues, (uintptr_t)number + 1);
}

/* The first member of a record that holds what `run` needs. */
typedef struct task {
  void (*run)(struct task *); /* it may fail */
  bool is_launch;             /* launches are skipped after an error or an interrupt */
  /* The rest is the queue's. */
  bool cancelled;
  int64_t call;
  float_mode mode;
  struct task *next;
} task;

/* One device's queues. It starts as zeros. */
typedef struct {
  bool deferred; /* tasks run only once something waits for them */
  span_set queues;
  _Atomic int64_t unfinished;
} queue_set;

/* Runs the task now if the queue is PRAGMACC_ASYNC_SYNC, and otherwise queues a copy. */
void queues_submit(queue_set *set, int64_t number, task *task, size_t bytes);
/* The same for a task that came from `new_record`, which the queue will free. */
void queues_adopt(queue_set *set, int64_t number, task *task);

/* In these three, `number` may be EVERY_QUEUE. */
void queues_wait(queue_set *set, pragmacc_site site, int64_t number);
void queues_order(queue_set *set, int64_t number, queue_set *waiter_set, int64_t waiter);
/* A deferred queue answers no, and then finishes, so that a loop which polls it ends. */
bool queues_test(queue_set *set, int64_t number);

/* Finishes every queue without reporting its error, and drops the errors of `call`, unless that
 * is 0. With `cancel`, the launches of `call` that have not begun never do. */
void queues_settle(queue_set *set, int64_t call, bool cancel);

void queues_before_fork(void);
void queues_after_fork(bool in_child);
/* In a child: forgets work that the parent's other threads had queued. */
void queues_abandon(queue_set *set);

#endif
