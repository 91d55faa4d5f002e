/* What is particular to `nvidia`, against the stand-in driver. */
#include <dlfcn.h>
#include <stdio.h>

#include "../libcuda/stand_in.h"
#include "harness.h"

static stand_in *driver(void) { return dlsym(dlopen("libcuda.so.1", RTLD_NOW), "stand_in_state"); }

static int calls_of(const char *function) {
  for (int i = 0; driver()->calls[i].function; i++)
    if (!strcmp(driver()->calls[i].function, function)) return driver()->calls[i].count;
  return 0;
}

KERNEL(do_nothing) {}
KERNEL(do_nothing_else) { EXPECT(thread->grid_dim[1] == 3 && thread->block_dim[2] == 4); }

TEST(modules_load_once, "nvidia") {
  for (int i = 0; i < 10; i++) {
    LAUNCH(SYNC, do_nothing, .shared_bytes = 100 << 10);
    LAUNCH(1, do_nothing_else, .grid = {2, 3}, .block = {1, 1, 4});
  }
  EXPECT(calls_of("cuModuleLoadDataEx") == 2 && calls_of("cuModuleGetFunction") == 2);
  EXPECT(calls_of("cuStreamCreate") == 1 && calls_of("cuMemHostAlloc") == 2);
  EXPECT(driver()->pushed_contexts == 0);
}

TEST(memory_is_reused_only_when_that_is_safe, "nvidia") {
  for (int i = 0; i < 100; i++) pragmacc_drop_scratch(pragmacc_scratch(NULL, 1000, SYNC), SYNC);
  void *first = pragmacc_scratch(NULL, 1000, 1);
  LAUNCH(1, do_nothing);
  pragmacc_drop_scratch(first, 1);
  EXPECT(pragmacc_scratch(NULL, 1000, 1) == first && calls_of("cuMemAlloc") == 1);
  pragmacc_drop_scratch(first, 1);
  void *second = pragmacc_scratch(NULL, 1000, 2);
  EXPECT(second != first);
  wait_for(1);
  EXPECT(pragmacc_scratch(NULL, 1000, 2) == first);
  pragmacc_drop_scratch(first, 2);
  pragmacc_drop_scratch(second, SYNC);
  pragmacc_shutdown(NULL, NULL, -1);
  EXPECT(calls_of("cuMemFree") == 2 && calls_of("cuEventCreate") == calls_of("cuEventDestroy"));
}

TEST(a_column_is_one_copy_unless_its_pitch_is_too_large, "nvidia") {
  static char rows[3 * (STAND_IN_PITCH + 1)] = {[STAND_IN_PITCH] = 1, [STAND_IN_PITCH + 2] = 2};
  char *narrow = pragmacc_map(NULL, VIEW(rows, 3, STAND_IN_PITCH), IN, SYNC);
  EXPECT(narrow[STAND_IN_PITCH] == 1 && calls_of("cuMemcpy2DAsync") == 1);
  char *wide = pragmacc_map(NULL, VIEW(rows + 1, 3, STAND_IN_PITCH + 1), IN, SYNC);
  EXPECT(wide[STAND_IN_PITCH + 1] == 2 && calls_of("cuMemcpyAsync") == 3);
}

ENTRY(launch_bad_ptx) {
  pragmacc_launch_plan plan = {"kernel", "nonsense", {1, 1, 1}, {1, 1, 1}, 0, 0};
  pragmacc_launch(SITE(3, ""), &plan, SYNC);
}

TEST(bad_ptx_shows_the_drivers_log, "nvidia") {
  EXPECT_ERROR(launch_bad_ptx, DEVICE_ERROR,
               "a.c:3:1: the NVIDIA driver failed in cuModuleLoadDataEx: it went wrong "
               "(CUDA_ERROR_INVALID_PTX)\nnote: line 1: syntax error");
}

ENTRY(wait_for_first_queue) { wait_for(1); }

TEST(a_crash_on_a_queue_names_its_last_kernel, "nvidia") {
  LAUNCH(1, do_nothing);
  driver()->calls_until_failure = 2;
  EXPECT_ERROR(
      wait_for_first_queue, DEVICE_ERROR,
      "a.c:99:1: the NVIDIA driver failed in cuStreamSynchronize: it went wrong "
      "(CUDA_ERROR_ILLEGAL_ADDRESS)\na.c:50:1: note: this is the last kernel on that queue");
  EXPECT(!pragmacc_holds_host_memory() && driver()->pushed_contexts == 0);
}

static double matrix[4][4];
static void *pointer = matrix;

ENTRY(use_everything) {
  pragmacc_site site = SITE(4, "m");
  pragmacc_init(site, NULL, -1);
  pragmacc_map(site, VIEW(matrix[0], 4, 32), IN, 1);
  pragmacc_map(site, ELEMENTS(&pointer, 1), PRAGMACC_ZERO, SYNC);
  pragmacc_attach(site, &pointer, 1);
  pragmacc_wait(site, 1, -1, 2);
  LAUNCH(2, do_nothing, .shared_bytes = 64);
  pragmacc_unmap(site, VIEW(matrix[0], 4, 32), OUT, 2);
  LAUNCH(SYNC, do_nothing);
  pragmacc_map(site, ELEMENTS(&matrix[0][1], 1), IN, SYNC);
  while (!pragmacc_async_test(site, 2)) continue;
  pragmacc_shutdown(site, NULL, -1);
}

static int failing_call;

static void expect_failure_or_end(void) {
  pragmacc_error error;
  pragmacc_device_count("nvidia");
  driver()->calls_until_failure = failing_call;
  int64_t kind = pragmacc_call(use_everything, NULL, &error);
  if (driver()->calls_until_failure > 0) exit(kind ? 1 : 4);
  EXPECT(kind == PRAGMACC_DEVICE_ERROR && strstr(error.message, driver()->failed_function));
  EXPECT(!strncmp(error.where, "a.c:", 4) && driver()->pushed_contexts == 0);
  /* No lock is left held, and the device goes on working. */
  pragmacc_shutdown(NULL, NULL, -1);
  EXPECT(pragmacc_call(use_everything, NULL, &error) == PRAGMACC_OK);
}

TEST(forks_to_fail_each_call_in_turn, "nvidia") {
  int status = 0;
  for (failing_call = 1; !status; failing_call++) status = status_of_child(expect_failure_or_end);
  EXPECT(status == 4 && failing_call > 100);
}

ENTRY(launch_nothing) { LAUNCH(SYNC, do_nothing); }

static void expect_refusal(void) {
  EXPECT_ERROR(launch_nothing, DEVICE_ERROR, "does not survive fork()");
  pragmacc_choose_device("multicore", -1);
  launch_nothing(NULL);
}

TEST(forks_and_is_told_that_the_driver_cannot, "nvidia") {
  LAUNCH(1, do_nothing);
  EXPECT(status_of_child(expect_refusal) == 0);
}
