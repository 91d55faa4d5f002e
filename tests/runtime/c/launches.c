/* Grids and the thread pool. The pool has four threads unless a test says otherwise. */
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "harness.h"

static int64_t linear_block(const pragmacc_thread *thread) {
  const int64_t *id = thread->block_id, *size = thread->grid_dim;
  return id[0] + size[0] * (id[1] + size[1] * id[2]);
}

KERNEL(count_visit) { ((int *)ARGUMENT(0))[linear_block(thread)]++; }

static void visit_grid(int64_t queue, int64_t x, int64_t y, int64_t z) {
  int *visits = calloc((size_t)(x * y * z) + 1, sizeof *visits);
  LAUNCH(queue, count_visit, .grid = {x, y, z}, .arguments = {visits});
  wait_for(queue);
  for (int64_t i = 0; i <= x * y * z; i++) EXPECT(visits[i] == (i < x * y * z));
  free(visits);
}

TEST(each_block_runs_once, "host multicore sim") {
  const char *orders[] = {"forward", "reverse", "random:5"};
  for (int order = 0; order < 3; order++) {
    pragmacc_set_sim_order(orders[order]);
    for (int x = 1; x < 70; x++) visit_grid(SYNC, x, 1, 1);
    visit_grid(SYNC, 7, 5, 3);
    visit_grid(SYNC, 1, 1, 9);
    visit_grid(SYNC, 100003, 1, 1);
  }
}

TEST(a_grid_without_blocks_runs_nothing, "host multicore sim nvidia") {
  pragmacc_launch_plan plan = {.grid = {4, 0, 1}, .block = {1, 1, 1}};
  pragmacc_launch(NULL, &plan, 1);
  EXPECT(!pragmacc_holds_host_memory());
}

ENTRY(launch_negative_grid) { LAUNCH(SYNC, count_visit, .grid = {-1, -1}); }
ENTRY(launch_huge_block) { LAUNCH(SYNC, count_visit, .block = {64, 32}); }

TEST(impossible_shapes_are_refused, "host multicore sim nvidia") {
  EXPECT_ERROR(launch_negative_grid, DEVICE_ERROR, "a.c:50:1: cannot launch -1 x -1 x 1 blocks");
  EXPECT_ERROR(launch_huge_block, DEVICE_ERROR, "at most 1024 threads");
}

static pthread_t caller;
static int64_t next_block;

KERNEL(expect_in_order_on_caller) {
  EXPECT(pthread_equal(pthread_self(), caller) && linear_block(thread) == next_block++);
}

TEST(host_runs_blocks_in_order, "host") {
  caller = pthread_self();
  LAUNCH(SYNC, expect_in_order_on_caller, .grid = {10, 10, 10});
  EXPECT(next_block == 1000);
}

TEST(one_block_stays_on_the_caller, "multicore") {
  caller = pthread_self();
  LAUNCH(SYNC, expect_in_order_on_caller);
  EXPECT(next_block == 1 && count_threads("pragmacc-worker", 0) == 0);
}

/* It ends only if all of its blocks run at once. */
KERNEL(meet) {
  atomic_int *arrived = ARGUMENT(0);
  ++*arrived;
  await(arrived, (int)thread->grid_dim[0]);
  void (*then)(const pragmacc_thread *) = (void (*)(const pragmacc_thread *))(intptr_t)arguments[1];
  if (then) then(thread);
}

static void on_each_thread(int64_t queue, int threads, void (*then)(const pragmacc_thread *)) {
  atomic_int arrived = 0;
  LAUNCH(queue, meet, .grid = {threads}, .arguments = {&arrived, (void *)(uintptr_t)then});
  wait_for(queue);
  EXPECT(arrived == threads);
}

static void use_all_threads(void) { on_each_thread(SYNC, 4, NULL); }

static void await_sleeping_workers(void) {
  while (count_threads("pragmacc-worker", 'S') < 3) usleep(1000);
}

TEST(workers_sleep_and_wake, "multicore") {
  for (int i = 0; i < 10; i++) {
    on_each_thread(SYNC, 2 + i % 3, NULL);
    use_all_threads();
    await_sleeping_workers();
  }
  EXPECT(count_threads("pragmacc-worker", 0) == 3);
}

static atomic_int finished;

/* Whoever has block 0 is held up until the others have done the rest of that share. */
KERNEL(first_is_slow) {
  if (thread->block_id[0] == 0) await(&finished, 31);
  else finished++;
}

TEST(idle_threads_steal, "multicore") {
  LAUNCH(SYNC, first_is_slow, .grid = {32});
  EXPECT(finished == 31);
}

static pthread_t threads[4];
static atomic_int frozen;

static void note_thread(const pragmacc_thread *thread) {
  threads[thread->block_id[0]] = pthread_self();
}

static void expect_same_thread(const pragmacc_thread *thread) {
  EXPECT(pthread_equal(threads[thread->block_id[0]], pthread_self()));
}

TEST(a_block_goes_to_the_same_thread_each_time, "multicore") {
  use_all_threads();
  for (int i = 0; i < 10; i++) {
    await_sleeping_workers();
    on_each_thread(SYNC, 4, i ? expect_same_thread : note_thread);
  }
}

static void freeze(int signal) {
  (void)signal;
  frozen++;
  for (;;) pause();
}

TEST(a_stopped_worker_holds_up_nothing, "multicore") {
  on_each_thread(SYNC, 4, note_thread);
  await_sleeping_workers();
  signal(SIGPROF, freeze);
  for (int i = 0; i < 4; i++)
    if (!pthread_equal(threads[i], pthread_self())) pthread_kill(threads[i], SIGPROF);
  await(&frozen, 3);
  visit_grid(SYNC, 1000, 1, 1);
}

static void *launch_many(void *queue) {
  for (int i = 0; i < 200; i++) visit_grid((intptr_t)queue, 1 + i, 1, 1);
  return NULL;
}

TEST(many_threads_and_queues_launch_at_once, "host multicore sim") {
  pthread_t callers[24];
  for (intptr_t i = 0; i < 24; i++)
    pthread_create(&callers[i], NULL, launch_many, (void *)(i < 18 ? SYNC : i % 3));
  for (int i = 0; i < 24; i++) pthread_join(callers[i], NULL);
}

static void launch_in_child(void) {
  if (is_on("multicore")) use_all_threads();
  visit_grid(SYNC, 100, 1, 1);
  visit_grid(1, 100, 1, 1);
}

TEST(forks_after_launches, "multicore sim") {
  launch_in_child();
  EXPECT(status_of_child(launch_in_child) == 0);
  launch_in_child();
}

TEST(forks_during_launches, "multicore sim") {
  pthread_t callers[2];
  pthread_create(&callers[0], NULL, launch_many, (void *)SYNC);
  pthread_create(&callers[1], NULL, launch_many, (void *)1);
  for (int i = 0; i < 10; i++) EXPECT(status_of_child(launch_in_child) == 0);
  for (int i = 0; i < 2; i++) pthread_join(callers[i], NULL);
}

static int rounding;

static void expect_rounding(const pragmacc_thread *thread) {
  (void)thread;
  volatile double tiny = 1e-30;
  EXPECT(fegetround() == rounding && (1 + tiny > 1) == (rounding == FE_UPWARD));
}

TEST(kernels_round_as_their_caller_does, "multicore") {
  for (int i = 0; i < 4; i++) {
    fesetround(rounding = i % 2 ? FE_UPWARD : FE_TONEAREST);
    on_each_thread(i < 2 ? SYNC : 1, 4, expect_rounding);
  }
}

static void use_large_stack(const pragmacc_thread *thread) {
  (void)thread;
  volatile char array[6 << 20];
  for (size_t i = sizeof array; i; i -= 4096) array[i - 1] = 1;
}

TEST(kernels_have_a_main_threads_stack, "multicore") {
  on_each_thread(SYNC, 4, use_large_stack);
  on_each_thread(1, 4, use_large_stack);
}

TEST(the_pool_fits_the_allowed_cores, "multicore") {
  unsetenv("ACC_NUM_CORES");
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  EXPECT(!sched_setaffinity(0, sizeof one, &one));
  caller = pthread_self();
  LAUNCH(SYNC, expect_in_order_on_caller, .grid = {1000});
  EXPECT(count_threads("pragmacc-worker", 0) == 0);
}
