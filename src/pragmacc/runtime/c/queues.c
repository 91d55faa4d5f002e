/* A queue is a list of tasks that one thread at a time runs. Runner threads take up the queues
 * that have work. A thread that waits for a queue which nobody is running runs it itself; that
 * alone drives a deferred queue. A wait is only ever for tasks already submitted, so waits form no
 * cycle. One mutex guards all queues, and is released while a task runs. */
#include "queues.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "interrupt.h"
#include "unwind.h"

enum {
  MOST_RUNNERS = 64,
  /* A submitter that is this far ahead of a queue waits, since tasks may hold much memory. */
  MOST_TASKS = 1 << 11,
  MOST_DEFERRED_TASKS = 1 << 16,
};

/* It is shared with the queues that waited for the one that failed, and reported once. */
typedef struct {
  pragmacc_error error;
  int64_t call;
  int queues;
  bool reported;
} failure;

typedef struct queue {
  span key;
  queue_set *set;
  task *first, *last;
  int64_t submitted, finished; /* counts of tasks: a wait is for `finished` to reach a ticket */
  int64_t wanted;              /* the lowest ticket that a sleeping thread waits for, or 0 */
  bool running, ready;
  struct queue *next_ready;
  failure *failure;
} queue;

/* A task without `run`. */
typedef struct {
  task task;
  queue *awaited;
  int64_t ticket;
} wait_task;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER, work = PTHREAD_COND_INITIALIZER;
static struct {
  queue *first, *last;
  int ready, idle, count;
} runners;

/* ---- Failures ---- */

static failure *failure_of(queue *queue) {
  if (queue->failure && queue->failure->reported) {
    if (!--queue->failure->queues) free(queue->failure);
    queue->failure = NULL;
  }
  return queue->failure;
}

static void add_failure(queue *queue, failure *added) {
  if (!added || failure_of(queue)) return;
  queue->failure = added;
  added->queues++;
}

static void record_failure(queue *queue, const pragmacc_error *error, int64_t call) {
  if (failure_of(queue)) return;
  failure *added = malloc(sizeof *added);
  if (!added) {
    print_error(error);
    abort();
  }
  *added = (failure){.error = *error, .call = call};
  add_failure(queue, added);
}

/* ---- Running ---- */

static bool advance(queue *queue, int64_t ticket, int64_t deadline);

static void run_body(void *argument) {
  task *task = argument;
  current_frame()->in_kernel = true;
  task->run(task);
}

/* Not inlined: the record would otherwise be on the stack once for each link in a chain of waits.
 */
__attribute__((noinline)) static void run_task(queue *queue, task *task) {
  pragmacc_error error;
  error.kind = PRAGMACC_OK;
  pthread_mutex_unlock(&mutex);
  float_mode own_mode = get_float_mode();
  set_float_mode(task->mode);
  bool succeeded = attempt(run_body, task, &error);
  set_float_mode(own_mode);
  pthread_mutex_lock(&mutex);
  if (!succeeded) record_failure(queue, &error, task->call);
}

static void drop_first(queue *queue) {
  task *task = queue->first;
  queue->first = task->next;
  free(task);
  queue->finished++;
  queue->set->unfinished--;
}

static void wake_waiters(queue *queue) {
  queue->wanted = 0;
  pthread_cond_broadcast(&progress);
}

/* False if the deadline came first. */
static bool finish_first(queue *queue, int64_t deadline) {
  task *task = queue->first;
  if (!task->run) {
    wait_task *wait = (wait_task *)task;
    if (!advance(wait->awaited, wait->ticket, deadline)) return false;
    add_failure(queue, failure_of(wait->awaited));
  } else if (!task->is_launch || !(task->cancelled || failure_of(queue))) {
    run_task(queue, task);
  }
  drop_first(queue);
  if (queue->wanted && queue->finished >= queue->wanted) wake_waiters(queue);
  return true;
}

static bool is_past(int64_t deadline) { return deadline != NEVER && now() >= deadline; }

static void run_tasks(queue *queue, int64_t ticket, int64_t deadline) {
  queue->running = true;
  while (queue->first && queue->finished < ticket && !is_past(deadline) &&
         finish_first(queue, deadline))
    continue;
  queue->running = false;
  if (queue->wanted) wake_waiters(queue);
}

static void *run_ready_queues(void *unused) {
  pthread_mutex_lock(&mutex);
  for (;;) {
    while (!runners.first) pthread_cond_wait(&work, &mutex);
    queue *queue = runners.first;
    runners.first = queue->next_ready;
    runners.ready--;
    queue->ready = false;
    runners.idle--;
    if (!queue->running) run_tasks(queue, INT64_MAX, NEVER);
    runners.idle++;
  }
  return unused;
}

static void offer_to_runners(queue *queue) {
  if (!queue->first || queue->running || queue->ready || queue->set->deferred) return;
  queue->ready = true;
  queue->next_ready = NULL;
  *(runners.first ? &runners.last->next_ready : &runners.first) = queue;
  runners.last = queue;
  if (++runners.ready > runners.idle && runners.count < MOST_RUNNERS &&
      start_thread("pragmacc-queue", run_ready_queues, NULL)) {
    runners.count++;
    runners.idle++;
  }
  pthread_cond_signal(&work);
}

static void sleep_for_progress(queue *queue, int64_t ticket, int64_t deadline) {
  if (!queue->wanted || ticket < queue->wanted) queue->wanted = ticket;
  struct timespec until = {deadline / 1000000000, deadline % 1000000000};
  if (deadline == NEVER) pthread_cond_wait(&progress, &mutex);
  else pthread_cond_clockwait(&progress, &mutex, CLOCK_MONOTONIC, &until);
}

/* Returns when the queue has reached the ticket, or with false at the deadline. */
static bool advance(queue *queue, int64_t ticket, int64_t deadline) {
  while (queue->finished < ticket) {
    if (is_past(deadline)) return false;
    if (queue->running) sleep_for_progress(queue, ticket, deadline);
    else run_tasks(queue, ticket, deadline);
    offer_to_runners(queue);
  }
  return true;
}

/* ---- Submitting ---- */

static queue *find_or_add(queue_set *set, int64_t number) {
  queue *found = next_queue(&set->queues, number, NULL);
  if (found) return found;
  found = new_record(sizeof *found);
  found->set = set;
  add_queue(&set->queues, number, &found->key);
  return found;
}

static void append(queue *queue, task *task) {
  task->call = current_frame()->call;
  task->mode = get_float_mode();
  *(queue->first ? &queue->last->next : &queue->first) = task;
  queue->last = task;
  queue->submitted++;
  queue->set->unfinished++;
  offer_to_runners(queue);
}

/* A caller that can be interrupted waits only until its next poll is due. */
static void hold_back(queue *queue) {
  int64_t most = queue->set->deferred ? MOST_DEFERRED_TASKS : MOST_TASKS;
  if (queue->submitted - queue->finished > most)
    advance(queue, queue->submitted - most / 2, next_poll());
}

void queues_adopt(queue_set *set, int64_t number, task *task) {
  lock(&mutex);
  queue *queue = find_or_add(set, number);
  append(queue, task);
  hold_back(queue);
  unlock(&mutex);
}

void queues_submit(queue_set *set, int64_t number, task *task, size_t bytes) {
  if (number == PRAGMACC_ASYNC_SYNC) task->run(task);
  else queues_adopt(set, number, memcpy(new_record(bytes), task, bytes));
}

void queues_order(queue_set *set, int64_t number, queue_set *waiter_set, int64_t waiter) {
  lock(&mutex);
  queue *waiting = find_or_add(waiter_set, waiter);
  for (queue *each = NULL; (each = next_queue(&set->queues, number, each));) {
    if (each == waiting || (!each->first && !failure_of(each))) continue;
    wait_task *wait = new_record(sizeof *wait);
    wait->awaited = each;
    wait->ticket = each->submitted;
    append(waiting, &wait->task);
  }
  hold_back(waiting);
  unlock(&mutex);
}

/* ---- Waiting ---- */

void queues_wait(queue_set *set, pragmacc_site site, int64_t number) {
  pragmacc_error error;
  error.kind = PRAGMACC_OK;
  pthread_mutex_lock(&mutex);
  for (queue *each = NULL; (each = next_queue(&set->queues, number, each));) {
    for (int64_t ticket = each->submitted; !advance(each, ticket, next_poll());) {
      pthread_mutex_unlock(&mutex);
      poll_interrupt(site);
      pthread_mutex_lock(&mutex);
    }
  }
  for (queue *each = NULL; (each = next_queue(&set->queues, number, each));) {
    failure *failure = failure_of(each);
    if (!failure) continue;
    if (!error.kind) error = failure->error;
    failure->reported = true;
  }
  pthread_mutex_unlock(&mutex);
  if (error.kind) fail_again(&error);
}

bool queues_test(queue_set *set, int64_t number) {
  bool finished = true;
  pthread_mutex_lock(&mutex);
  for (queue *each = NULL; (each = next_queue(&set->queues, number, each));) {
    finished &= !each->first;
    if (set->deferred || !runners.count) advance(each, each->submitted, NEVER);
  }
  pthread_mutex_unlock(&mutex);
  return finished;
}

void queues_settle(queue_set *set, int64_t call, bool cancel) {
  pthread_mutex_lock(&mutex);
  for (queue *each = NULL; cancel && (each = spans_after(&set->queues, each));)
    for (task *task = each->first; task; task = task->next) task->cancelled |= task->call == call;
  for (queue *each = NULL; (each = spans_after(&set->queues, each));)
    advance(each, each->submitted, NEVER);
  for (queue *each = NULL; call && (each = spans_after(&set->queues, each));)
    if (failure_of(each) && each->failure->call == call) each->failure->reported = true;
  pthread_mutex_unlock(&mutex);
}

/* ---- Forking ---- */

void queues_before_fork(void) { pthread_mutex_lock(&mutex); }

void queues_after_fork(bool in_child) {
  if (in_child) {
    memset(&runners, 0, sizeof runners);
    progress = work = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  }
  pthread_mutex_unlock(&mutex);
}

void queues_abandon(queue_set *set) {
  for (queue *each = NULL; (each = spans_after(&set->queues, each));) {
    while (each->first) drop_first(each);
    each->running = each->ready = false;
    each->wanted = 0;
    /* The parent reports its own errors. */
    if (each->failure) each->failure->reported = true;
  }
}
