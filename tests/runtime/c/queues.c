#include <sched.h>
#include <stdio.h>

#include "harness.h"

static atomic_int stage;

/* Waits for the stage that its argument names, and begins the next. */
KERNEL(take_turn) {
  await(&stage, (int)arguments[0]);
  stage++;
}

TEST(queues_overlap_the_host_and_each_other, "host multicore") {
  for (intptr_t queue = 8; queue >= 1; queue--)
    LAUNCH(queue << 32, take_turn, .arguments = {(void *)queue});
  EXPECT(!pragmacc_async_test(NULL, INT64_C(1) << 32) && pragmacc_holds_host_memory());
  stage = 1;
  await(&stage, 9);
  wait_for_all();
  EXPECT(pragmacc_async_test_all(NULL) && !pragmacc_holds_host_memory());
}

static int64_t digits;

KERNEL(append_digit) { digits = 10 * digits + arguments[0]; }

static void append(int64_t queue, intptr_t digit) {
  LAUNCH(queue, append_digit, .arguments = {(void *)digit});
}

TEST(a_queue_waits_for_another_and_the_host_does_not, "host multicore") {
  LAUNCH(1, take_turn, .arguments = {(void *)1});
  append(1, 1);
  pragmacc_wait(NULL, 1, -1, 2);
  append(2, 2);
  append(3, 3);
  wait_for(3);
  stage = 1;
  wait_for(2);
  EXPECT(digits == 312);
}

TEST(work_is_deferred_as_long_as_it_may_be, "sim nvidia") {
  append(1, 1);
  pragmacc_wait(NULL, 1, -1, 2);
  append(1, 2);
  append(2, 3);
  append(3, 4);
  append(SYNC, 5);
  EXPECT(digits == 5);
  wait_for(2);
  EXPECT(digits == 513 && pragmacc_holds_host_memory());
  wait_for(1);
  wait_for(3);
  EXPECT(digits == 51324 && !pragmacc_holds_host_memory());
}

TEST(a_queue_waits_for_all, "host multicore sim nvidia") {
  append(INT64_MAX, 1);
  pragmacc_wait_all(NULL, -1, PRAGMACC_ASYNC_NOVAL);
  append(PRAGMACC_ASYNC_NOVAL, 2);
  pragmacc_wait_all(NULL, -1, 0);
  append(0, 3);
  wait_for(0);
  EXPECT(digits == 123);
}

KERNEL(expect_turn) { EXPECT(digits++ == arguments[0]); }

TEST(a_long_chain_of_queues_keeps_its_order, "multicore sim") {
  for (intptr_t i = 0; i < 2000; i++) {
    if (i) pragmacc_wait(NULL, i - 1, -1, i);
    LAUNCH(i, expect_turn, .arguments = {(void *)i});
  }
  wait_for(1999);
  EXPECT(digits == 2000);
}

TEST(a_long_queue_keeps_its_order, "multicore sim") {
  for (intptr_t i = 0; i < 70000; i++) LAUNCH(1, expect_turn, .arguments = {(void *)i});
  wait_for(1);
  EXPECT(digits == 70000);
}

TEST(polling_ends, "host multicore sim nvidia") {
  append(4, 7);
  while (!pragmacc_async_test(NULL, 4)) sched_yield();
  EXPECT(digits == 7);
}

TEST(the_default_queue_can_be_set, "sim nvidia") {
  pragmacc_set_default_queue(NULL, 6);
  append(PRAGMACC_ASYNC_NOVAL, 1);
  wait_for(6);
  EXPECT(digits == 1);
  pragmacc_set_default_queue(NULL, SYNC);
  append(PRAGMACC_ASYNC_NOVAL, 2);
  EXPECT(digits == 12);
}

ENTRY(use_negative_queue) { append(-7, 1); }

TEST(a_negative_queue_is_refused, "multicore") {
  EXPECT_ERROR(use_negative_queue, VALUE_ERROR, "a.c:50:1: there is no queue -7");
}

static void expect_work_done(void) { EXPECT(digits == 12); }

TEST(forks_with_work_queued, "multicore sim") {
  append(1, 1);
  append(1, 2);
  EXPECT(status_of_child(expect_work_done) == 0);
}

TEST(queues_drain_at_exit, "host multicore sim nvidia") {
  atexit(expect_work_done);
  append(1, 1);
  append(1, 2);
}
