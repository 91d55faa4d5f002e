/* A job is cut into one share a thread, the same on every run, so that data stays in that core's
 * cache. The caller has share 0. A thread takes small bites from the front of its own share, and
 * then from the back of the others'. The job ends when its items are done, not when every thread
 * has been by, so a worker that is asleep or has lost its core holds up nothing.
 *
 * Each caller borrows a table of shares. Tables are never freed, so a worker may look at one at
 * any time; it reads the job only after a bite, which keeps that job alive. */
#include "pool.h"

#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "settings.h"
#include "threads.h"
#include "unwind.h"

enum {
  LINE = 128, /* processors fetch cache lines in pairs */
  MOST_THREADS = 4096,
  MOST_TABLES = 16,
  MOST_UNITS = 1 << 30,
  BITES = 8,         /* a bite is this fraction of what a share has left */
  PATIENT_TURNS = 16 /* before stealing: shares that end nearly together are left alone */
};
#define CALLER_ASLEEP (UINT32_C(1) << 31)

typedef struct {
  pool_body *body;
  void *context;
  int64_t count, unit; /* shares count in units of this many items, to fit 32 bits */
  float_mode mode;
} job;

/* Each has its own copy of the job, so that one cache miss tells a worker everything. */
typedef struct {
  alignas(LINE) _Atomic uint64_t left; /* the first unit in the low half, the end in the high */
  job job;
} share;

typedef struct {
  alignas(LINE) atomic_bool borrowed;
  alignas(LINE) _Atomic uint32_t unfinished; /* units, and perhaps CALLER_ASLEEP */
  atomic_int threads;
  share shares[];
} table;

static struct {
  alignas(LINE) atomic_int size; /* 0 until it is needed */
  atomic_int started;            /* workers, whose numbers start at 1 */
  table *_Atomic tables[MOST_TABLES];
  alignas(LINE) atomic_int sleepers; /* MOST_THREADS less the lowest number asleep, or 0 */
  _Atomic uint32_t alarm;
  atomic_bool starting;
} pool;

int pool_size(void) {
  int size = atomic_load_explicit(&pool.size, memory_order_relaxed);
  if (size) return size;
  int cores = own_cores();
  int wanted = (int)number_setting("ACC_NUM_CORES", 1, MOST_THREADS,
                                   cores < MOST_THREADS ? cores : MOST_THREADS);
  return atomic_compare_exchange_strong(&pool.size, &size, wanted) ? wanted : size;
}

/* ---- Doing a job ---- */

static uint64_t pack(uint64_t begin, uint64_t end) { return end << 32 | begin; }

static bool is_empty(uint64_t left) { return (uint32_t)left == left >> 32; }

/* One thread's visit to one share. */
typedef struct source {
  share *share;
  bool own;
  uint32_t taken;
} source;

bool pool_take_more(portion *portion) {
  source *source = portion->source;
  if (!source) return false;
  share *share = source->share;
  uint64_t left = atomic_load_explicit(&share->left, memory_order_relaxed);
  while (!is_empty(left)) {
    uint32_t begin = (uint32_t)left, end = (uint32_t)(left >> 32);
    uint32_t size = (end - begin + BITES - 1) / BITES;
    uint32_t first = source->own ? begin : end - size;
    uint64_t rest = source->own ? pack(begin + size, end) : pack(begin, first);
    if (!atomic_compare_exchange_weak(&share->left, &left, rest)) continue;
    const job *job = &share->job;
    portion->begin = first * job->unit;
    portion->end = (first + size) * job->unit;
    if (portion->end > job->count) portion->end = job->count;
    source->taken += size;
    return true;
  }
  return false;
}

/* Works on a share until it is empty; false if it already was. */
static bool consume(table *table, int number, bool own) {
  source source = {&table->shares[number], own, 0};
  const job *job = &source.share->job;
  for (portion portion = {.source = &source}; pool_take_more(&portion);) {
    set_float_mode(job->mode);
    job->body(job->context, &portion);
  }
  uint32_t done = source.taken;
  if (done && atomic_fetch_sub(&table->unfinished, done) == (done | CALLER_ASLEEP))
    futex_wake_all(&table->unfinished);
  return done;
}

static bool is_finished(table *table) { return !(table->unfinished & ~CALLER_ASLEEP); }

static bool steal(table *table, int thief) {
  bool stole = false;
  int threads = atomic_load_explicit(&table->threads, memory_order_relaxed);
  for (int i = 1; thief < threads && i < threads && !is_finished(table); i++)
    stole |= consume(table, (thief + i) % threads, false);
  return stole;
}

/* ---- Workers ---- */

static table *table_at(int index) { return index < MOST_TABLES ? pool.tables[index] : NULL; }

static void sleep_until_needed(int worker) {
  uint32_t alarm = pool.alarm;
  int seen = pool.sleepers, mine = MOST_THREADS - worker;
  while (!atomic_compare_exchange_weak(&pool.sleepers, &seen, seen > mine ? seen : mine)) continue;
  table *table;
  for (int i = 0; (table = table_at(i)); i++)
    if (!is_empty(table->shares[worker].left)) return;
  futex_wait(&pool.alarm, alarm);
}

static void wake_workers(int threads) {
  /* Both sides write this word, so a worker on its way to sleep sees its share or is seen. */
  if (MOST_THREADS - atomic_fetch_add(&pool.sleepers, 0) >= threads) return;
  pool.sleepers = 0;
  pool.alarm++;
  futex_wake_all(&pool.alarm);
}

static void *work(void *argument) {
  int worker = (int)(intptr_t)argument;
  for (spinner idle = {0};;) {
    bool worked = false;
    table *table;
    for (int i = 0; (table = table_at(i)); i++) {
      worked |= consume(table, worker, true);
      if (idle.turns == PATIENT_TURNS) worked |= steal(table, worker);
    }
    if (!worked && spin(&idle)) continue;
    if (!worked) sleep_until_needed(worker);
    idle = (spinner){0};
  }
  return NULL;
}

/* The share of a worker that has not started, or cannot, is stolen like any other. */
static void start_workers(int threads) {
  if (pool.started >= threads - 1 || atomic_exchange(&pool.starting, true)) return;
  while (pool.started < threads - 1) {
    intptr_t worker = ++pool.started;
    start_thread("pragmacc-worker", work, (void *)worker);
  }
  pool.starting = false;
}

/* ---- Callers ---- */

static table *add_table(int index) {
  size_t bytes = sizeof(table) + (size_t)pool.size * sizeof(share);
  table *added = aligned_alloc(LINE, bytes), *other = NULL;
  if (!added) return NULL;
  memset(added, 0, bytes);
  if (atomic_compare_exchange_strong(&pool.tables[index], &other, added)) return added;
  free(added);
  return other;
}

static table *borrow_table(void) {
  for (int i = 0; i < MOST_TABLES; i++) {
    table *table = pool.tables[i];
    if (!table && !(table = add_table(i))) break;
    if (!atomic_exchange(&table->borrowed, true)) return table;
  }
  return NULL;
}

static void deal(table *table, job job, int threads) {
  uint32_t units = (uint32_t)(job.unit == 1 ? job.count : (job.count - 1) / job.unit + 1);
  atomic_store_explicit(&table->threads, threads, memory_order_relaxed);
  atomic_store_explicit(&table->unfinished, units, memory_order_relaxed);
  uint32_t each = units / (uint32_t)threads, extra = units % (uint32_t)threads, end = units;
  for (int i = threads - 1; i >= 0; i--) {
    uint32_t begin = end - each - ((uint32_t)i < extra);
    table->shares[i].job = job;
    atomic_store_explicit(&table->shares[i].left, pack(begin, end), memory_order_release);
    end = begin;
  }
}

static void finish(table *table) {
  for (spinner waiting = {0}; !is_finished(table);) {
    if (waiting.turns == PATIENT_TURNS) steal(table, 0);
    if (spin(&waiting)) continue;
    while (!is_finished(table)) {
      uint32_t seen = atomic_fetch_or(&table->unfinished, CALLER_ASLEEP);
      if (seen & ~CALLER_ASLEEP) futex_wait(&table->unfinished, seen | CALLER_ASLEEP);
    }
  }
}

void pool_run(pool_body *body, void *context, int64_t count, int64_t threads) {
  if (threads > count) threads = count;
  if (threads > 1 && threads > pool_size()) threads = pool_size();
  table *table = threads > 1 ? borrow_table() : NULL;
  if (!table) {
    body(context, &(portion){0, count, NULL});
    return;
  }
  start_workers((int)threads);
  deal(table, (job){body, context, count, (count - 1) / MOST_UNITS + 1, get_float_mode()},
       (int)threads);
  wake_workers((int)threads);
  consume(table, 0, true);
  finish(table);
  atomic_store_explicit(&table->borrowed, false, memory_order_release);
}

void pool_after_fork(void) {
  for (int i = 0; i < MOST_TABLES; i++) free(pool.tables[i]);
  memset(&pool, 0, sizeof pool);
}
