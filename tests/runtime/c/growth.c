/* What a long run leaves behind. A sanitizer has its own heap, and looks for leaks itself. */
#include <malloc.h>

#include "harness.h"

KERNEL(rest) {}

static void expect_flat(void (*step)(int), int count) {
  enum { SLACK = 32 << 10 }; /* of what threads keep for reuse; a leak takes 32 bytes a step */
  size_t used[2];
  for (int half = 0; half < 2; half++) {
    for (int i = 0; i < count / 2; i++) step(i);
    wait_for_all();
    struct mallinfo2 heap = mallinfo2();
    used[half] = heap.uordblks + heap.hblkhd;
  }
  EXPECT(used[1] <= used[0] + SLACK && !pragmacc_holds_host_memory());
}

static void launch_somehow(int i) {
  int64_t queue = i % 16 ? SYNC : i % 3;
  void *scratch = i % 8 ? NULL : pragmacc_scratch(NULL, 64, queue);
  LAUNCH(queue, rest, .grid = {i % 128 == 1 ? 4 : 1});
  if (scratch) pragmacc_drop_scratch(scratch, queue);
  if (i % 1024 == 0) wait_for_all();
}

TEST(a_million_launches_leave_memory_flat, "multicore sim") {
  expect_flat(launch_somehow, 1000000);
}

static void map_and_unmap(int i) {
  static double values[1000];
  int64_t queue = i % 2 ? SYNC : 1, counter = i % 3 ? 0 : DYNAMIC;
  const pragmacc_section *section = ELEMENTS(values + i % 100 * 10, 1 + i % 10);
  pragmacc_map(NULL, section, IN | counter, queue);
  pragmacc_unmap(NULL, section, OUT | counter, queue);
  if (i % 50 == 0) wait_for(1);
}

TEST(a_hundred_thousand_maps_leave_memory_flat, "sim nvidia") {
  expect_flat(map_and_unmap, 100000);
}
