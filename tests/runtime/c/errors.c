#include "harness.h"

KERNEL(fault_from_block) {
  if (thread->block_id[0] >= arguments[0])
    fault(arguments, SITE(7, "out of range"), PRAGMACC_INDEX_ERROR);
}

KERNEL(fault_otherwise) { fault(arguments, SITE(8, "second"), PRAGMACC_VALUE_ERROR); }

KERNEL(set_flag) { *(int *)ARGUMENT(0) = 1; }

static void expect_working_device(int64_t queue) {
  int flag = 0;
  LAUNCH(queue, set_flag, .arguments = {&flag});
  wait_for_all();
  EXPECT(flag);
}

ENTRY(launch_faulting) {
  LAUNCH(SYNC, fault_from_block, .grid = {100}, .arguments = {(void *)60});
  EXPECT(!"to be unwound");
}

TEST(a_fault_fails_its_launch, "host multicore sim nvidia") {
  for (int i = 0; i < 50; i++) {
    EXPECT_ERROR(launch_faulting, INDEX_ERROR, "a.c:7:1: out of range");
    expect_working_device(SYNC);
  }
}

ENTRY(wait_for_first) { wait_for(1); }
ENTRY(wait_for_second) { wait_for(2); }

TEST(the_first_fault_on_a_queue_surfaces_at_its_wait, "host multicore sim nvidia") {
  LAUNCH(1, fault_from_block);
  LAUNCH(1, fault_otherwise);
  int flag = 0;
  LAUNCH(2, set_flag, .arguments = {&flag});
  wait_for(2);
  EXPECT_ERROR(wait_for_first, INDEX_ERROR, "a.c:7:1: out of range");
  expect_working_device(1);
}

TEST(a_fault_reaches_the_queue_that_waited, "host multicore sim nvidia") {
  LAUNCH(1, fault_from_block);
  pragmacc_wait(NULL, 1, -1, 2);
  EXPECT_ERROR(wait_for_second, INDEX_ERROR, "out of range");
  expect_working_device(1);
}

ENTRY(poll_first) {
  while (!pragmacc_async_test(NULL, 1)) continue;
}

TEST(a_fault_surfaces_when_a_test_says_finished, "multicore sim nvidia") {
  LAUNCH(1, fault_from_block);
  EXPECT_ERROR(poll_first, INDEX_ERROR, "out of range");
}

static int64_t array[20][4];

ENTRY(fail_holding_much) {
  for (int i = 0; i < 20; i++) {
    pragmacc_map(SITE(1, "a"), ELEMENTS(array[i], 4), i == 3 ? PRAGMACC_LASTING : 0, SYNC);
    pragmacc_temporary(NULL, 100);
  }
  pragmacc_map(SITE(2, "a"), ELEMENTS(array[5], 4), DYNAMIC, SYNC);
  pragmacc_scratch(NULL, 600 << 10, SYNC);
  pragmacc_snapshot(NULL, ELEMENTS(array[0], 4), SYNC);
  pragmacc_fault(SITE(3, "stop"), PRAGMACC_ASSERTION_ERROR);
}

TEST(unwinding_releases_what_the_call_holds, "sim nvidia") {
  setenv("PRAGMACC_SIM_MEMORY", "1M", 1);
  for (int round = 0; round < 3; round++) EXPECT_ERROR(fail_holding_much, ASSERTION_ERROR, "stop");
  for (int i = 0; i < 20; i++)
    EXPECT(pragmacc_is_present(ELEMENTS(array[i], 4)) == (i == 3 || i == 5));
}

static int queued_flag;

ENTRY(fail_with_work_queued) {
  LAUNCH(1, set_flag, .arguments = {&queued_flag});
  LAUNCH(2, fault_otherwise);
  pragmacc_fault(SITE(3, "stop"), PRAGMACC_ASSERTION_ERROR);
}

TEST(unwinding_finishes_queued_work_and_leaves_no_error, "host multicore sim nvidia") {
  EXPECT_ERROR(fail_with_work_queued, ASSERTION_ERROR, "stop");
  EXPECT(queued_flag && !pragmacc_holds_host_memory());
  expect_working_device(2);
}

KERNEL(fault_with_lock) {
  pragmacc_temporary(NULL, 8);
  pragmacc_lock();
  pragmacc_fault(SITE(4, "locked"), PRAGMACC_ZERO_DIVISION_ERROR);
}

ENTRY(launch_with_lock) { LAUNCH(SYNC, fault_with_lock, .grid = {8}); }
ENTRY(launch_fibers_with_lock) { LAUNCH(SYNC, fault_with_lock, .grid = {8}, .block = {8}); }

TEST(a_fault_releases_the_lock, "host multicore sim") {
  for (int i = 0; i < 2; i++) {
    EXPECT_ERROR(launch_with_lock, ZERO_DIVISION_ERROR, "locked");
    EXPECT_ERROR(launch_fibers_with_lock, ZERO_DIVISION_ERROR, "locked");
  }
}

ENTRY(fail_inside_then_outside) {
  EXPECT_ERROR(launch_faulting, INDEX_ERROR, "out of range");
  pragmacc_fault(SITE(5, "outer"), PRAGMACC_VALUE_ERROR);
}

TEST(calls_nest, "multicore") { EXPECT_ERROR(fail_inside_then_outside, VALUE_ERROR, "outer"); }

ENTRY(allocate_negative) { pragmacc_alloc(SITE(6, ""), -8); }
ENTRY(scratch_too_much) { pragmacc_scratch(SITE(6, "sum"), INT64_MAX, SYNC); }

TEST(the_heap_aligns_and_reports, "multicore") {
  for (int64_t bytes = 0; bytes < 200; bytes += 13) {
    void *block = pragmacc_alloc(NULL, bytes), *scratch = pragmacc_scratch(NULL, bytes, 1);
    EXPECT(block && scratch && ((uintptr_t)block | (uintptr_t)scratch) % 64 == 0);
    free(block);
    pragmacc_drop_scratch(scratch, 1);
  }
  EXPECT_ERROR(allocate_negative, MEMORY_ERROR, "a.c:6:1: cannot allocate -8 bytes");
  EXPECT_ERROR(scratch_too_much, MEMORY_ERROR, "a.c:6:1: out of memory: 'sum' needs");
}

/* These name no device: test_programs.py runs them and reads what they print. */

TEST(fault_outside_a_call, "") { launch_faulting(NULL); }

TEST(fault_that_nobody_waits_for, "") { LAUNCH(1, fault_from_block); }
