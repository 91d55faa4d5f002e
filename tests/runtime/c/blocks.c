/* Blocks of many threads. */
#include <math.h>

#include "harness.h"

#define ALL_LANES 0xffffffff

static const char *const orders[] = {"forward", "reverse", "random:1", "random:2"};

#define IN_EACH_ORDER                                                                              \
  for (int order = 0; order < 4 && (pragmacc_set_sim_order(orders[order]), 1); order++)

static int64_t linear_thread(const pragmacc_thread *thread) {
  const int64_t *id = thread->thread_id, *size = thread->block_dim;
  return id[0] + size[0] * (id[1] + size[1] * id[2]);
}

KERNEL(sum_in_shared_memory) {
  int64_t *sums = (int64_t *)thread->shared, own = linear_thread(thread);
  int64_t size = thread->block_dim[0] * thread->block_dim[1] * thread->block_dim[2];
  EXPECT((uintptr_t)sums % 64 == 0);
  sums[own] = own + thread->block_id[0];
  for (int64_t step = 1; step < size; step *= 2) {
    pragmacc_barrier(SITE(1, ""));
    if (own % (2 * step) == 0 && own + step < size) sums[own] += sums[own + step];
  }
  pragmacc_barrier(SITE(2, ""));
  if (own == size - 1) ((int64_t *)ARGUMENT(0))[thread->block_id[0]] = sums[0];
}

TEST(barriers_hold_threads_back, "host multicore sim") {
  static const int64_t shapes[][3] = {{1, 1, 1}, {2, 1, 1}, {33, 1, 1}, {5, 7, 3}, {32, 32, 1}};
  IN_EACH_ORDER for (int i = 0; i < 5; i++) {
    const int64_t *shape = shapes[i], size = shape[0] * shape[1] * shape[2];
    int64_t sums[5];
    LAUNCH(SYNC, sum_in_shared_memory, .grid = {5}, .block = {shape[0], shape[1], shape[2]},
           .shared_bytes = 8 * size, .arguments = {sums});
    for (int block = 0; block < 5; block++)
      EXPECT(sums[block] == size * (size - 1) / 2 + block * size);
  }
}

static int64_t turns;

KERNEL(note_turn) { turns = 10 * turns + 1 + thread->thread_id[0] + thread->block_id[0]; }

static int64_t turns_in(const char *order, int64_t blocks, int64_t threads) {
  turns = 0;
  pragmacc_set_sim_order(order);
  LAUNCH(SYNC, note_turn, .grid = {blocks}, .block = {threads});
  return turns;
}

TEST(orders_differ_and_repeat, "sim") {
  setenv("ACC_NUM_CORES", "1", 1);
  for (int64_t blocks = 1, threads = 9; blocks <= 9; blocks += 8, threads = 1) {
    EXPECT(turns_in("forward", blocks, threads) == 123456789);
    EXPECT(turns_in("reverse", blocks, threads) == 987654321);
    int64_t shuffled = turns_in("random:3", blocks, threads);
    EXPECT(shuffled != 123456789 && shuffled == turns_in("random:3", blocks, threads));
    EXPECT(shuffled != turns_in("random:4", blocks, threads));
  }
}

KERNEL(expect_poison) {
  float *narrow = (float *)thread->shared;
  double *wide = (double *)thread->shared + 1;
  EXPECT(isnan(narrow[0]) && isnan(narrow[1]) && isnan(*wide));
  pragmacc_barrier(NULL);
  *wide = narrow[0] = narrow[1] = 0;
}

TEST(shared_memory_starts_as_poison, "sim") {
  LAUNCH(SYNC, expect_poison, .grid = {100}, .block = {2}, .shared_bytes = 16);
  LAUNCH(SYNC, expect_poison, .grid = {100}, .shared_bytes = 16);
}

KERNEL(sum_by_shuffles) {
  int64_t own = linear_thread(thread), lane = own % 32, sum = own;
  for (int distance = 16; distance; distance /= 2)
    sum += pragmacc_shuffle(SITE(3, ""), ALL_LANES, sum, lane ^ distance);
  EXPECT(sum == 32 * (own - lane) + 496);

  /* Odd and even lanes meet apart. */
  int64_t mask = lane % 2 ? 0xaaaaaaaa : 0x55555555;
  EXPECT(pragmacc_shuffle(SITE(4, ""), mask, own, lane ^ 2) == (own ^ 2));
  double absent;
  memcpy(&absent, &(int64_t){pragmacc_shuffle(SITE(5, ""), mask, own, lane ^ 1)}, 8);
  EXPECT(isnan(absent));

  int64_t *shared = (int64_t *)thread->shared;
  shared[own] = own;
  pragmacc_warp_barrier(SITE(6, ""), ALL_LANES);
  EXPECT(shared[own ^ 31] == (own ^ 31));
}

KERNEL(shuffle_in_short_warp) {
  int64_t own = linear_thread(thread);
  EXPECT(pragmacc_shuffle(NULL, ALL_LANES, own, 0) == own / 32 * 32);
}

TEST(warps_shuffle_and_meet, "multicore sim") {
  IN_EACH_ORDER {
    LAUNCH(SYNC, sum_by_shuffles, .grid = {3}, .block = {8, 12}, .shared_bytes = 96 * 8);
    LAUNCH(SYNC, shuffle_in_short_warp, .block = {37});
    LAUNCH(SYNC, shuffle_in_short_warp, .block = {1});
  }
}

KERNEL(diverge) {
  bool odd_one = thread->thread_id[0] == 5;
  if (arguments[0] == 0 && !odd_one) pragmacc_barrier(SITE(7, ""));
  if (arguments[0] == 1) pragmacc_barrier(odd_one ? SITE(8, "") : SITE(7, ""));
  if (arguments[0] == 2 && !odd_one) pragmacc_shuffle(SITE(9, ""), ALL_LANES, 0, 0);
  if (arguments[0] == 2) pragmacc_barrier(SITE(7, ""));
  if (arguments[0] == 3) pragmacc_warp_barrier(SITE(9, ""), ALL_LANES - (1 << 5));
}

static intptr_t way;

ENTRY(launch_diverging) { LAUNCH(SYNC, diverge, .block = {64}, .arguments = {(void *)way}); }

TEST(a_barrier_that_not_all_reach_is_an_error, "host multicore sim") {
  static const char *const texts[] = {
      "a.c:7:1: not all threads reach this barrier, where thread (0, 0, 0) of block (0, 0, 0) "
      "waits\nnote: thread (5, 0, 0) has left the kernel",
      "a.c:8:1: note: thread (5, 0, 0) waits at this barrier instead",
      "a.c:9:1: not all threads reach this shuffle, where thread (0, 0, 0) of block (0, 0, 0) "
      "waits\na.c:7:1: note: thread (5, 0, 0) waits at this barrier instead",
      "a.c:9:1: lane 5 is not in its own mask 0xffffffdf"};
  IN_EACH_ORDER for (way = 0; way < 4; way++)
      EXPECT_ERROR(launch_diverging, CHECK_ERROR, texts[way]);
}

static int survivors;

KERNEL(fault_before_barriers) {
  if (thread->thread_id[0] % 20 == 3) pragmacc_fault(SITE(10, "bad"), PRAGMACC_INDEX_ERROR);
  pragmacc_shuffle(NULL, ALL_LANES, 0, 0);
  if (thread->thread_id[0] == 40) pragmacc_fault(SITE(10, "bad"), PRAGMACC_INDEX_ERROR);
  pragmacc_barrier(NULL);
  pragmacc_barrier(NULL);
  survivors++;
}

ENTRY(launch_faulting_block) { LAUNCH(SYNC, fault_before_barriers, .block = {64}); }

TEST(barriers_complete_after_a_fault, "multicore sim") {
  IN_EACH_ORDER {
    survivors = 0;
    EXPECT_ERROR(launch_faulting_block, INDEX_ERROR, "a.c:10:1: bad");
    EXPECT(survivors == 64 - 5);
  }
}

static int64_t guarded;

KERNEL(lock_across_barriers) {
  int64_t own = thread->thread_id[0];
  if (own == 0) pragmacc_lock();
  pragmacc_barrier(NULL);
  guarded++;
  pragmacc_barrier(NULL);
  if (own == 0) pragmacc_unlock();

  /* Warps of one block compete too. */
  if (own % 32 == 0) pragmacc_lock();
  pragmacc_warp_barrier(NULL, ALL_LANES);
  guarded++;
  pragmacc_warp_barrier(NULL, ALL_LANES);
  if (own % 32 == 0) pragmacc_unlock();
}

TEST(the_lock_may_be_held_across_barriers, "host multicore sim") {
  IN_EACH_ORDER LAUNCH(SYNC, lock_across_barriers, .grid = {50}, .block = {96});
  EXPECT(guarded == 4 * 50 * 96 * 2);
}

KERNEL(keep_state_on_stack) {
  volatile char array[200 << 10];
  double kept = sqrt((double)thread->thread_id[0]);
  for (size_t i = 0; i < sizeof array; i += 4096) array[i] = (char)thread->thread_id[0];
  pragmacc_barrier(NULL);
  for (size_t i = 0; i < sizeof array; i += 4096) EXPECT(array[i] == thread->thread_id[0]);
  EXPECT(kept == sqrt((double)thread->thread_id[0]));
}

TEST(each_thread_has_its_own_large_stack, "sim") {
  LAUNCH(SYNC, keep_state_on_stack, .block = {40});
}

ENTRY(launch_tall_grid) { LAUNCH(SYNC, note_turn, .grid = {1, 65536}); }
ENTRY(launch_much_shared) { LAUNCH(SYNC, note_turn, .shared_bytes = 1 << 20); }

TEST(a_gpus_limits_hold, "sim") {
  EXPECT_ERROR(launch_tall_grid, DEVICE_ERROR, "65536 blocks in y: a GPU allows 65535");
  EXPECT_ERROR(launch_much_shared, DEVICE_ERROR, "1048576 bytes of shared memory");
}
