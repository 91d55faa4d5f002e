/* The present table. On `nvidia` the stand-in driver's memory can be read by the host. */
#include <math.h>
#include <pthread.h>

#include "harness.h"

static double a[64];

static double *map_a(int first, int count, int64_t flags) {
  return pragmacc_map(SITE(10, "a"), ELEMENTS(a + first, count), flags, SYNC);
}

static void unmap_a(int first, int count, int64_t flags) {
  pragmacc_unmap(SITE(11, "a"), ELEMENTS(a + first, count), flags, SYNC);
}

static bool a_is_present(int first, int count) {
  return pragmacc_is_present(ELEMENTS(a + first, count));
}

TEST(shared_memory_maps_nothing, "host multicore") {
  EXPECT(map_a(3, 5, IN | PRAGMACC_ZERO) == a + 3 && map_a(0, 64, PRAGMACC_PRESENT) == a);
  EXPECT(a_is_present(0, 64) && !pragmacc_holds_host_memory());
}

TEST(copies_happen_when_a_mapping_begins_and_ends, "sim nvidia") {
  a[2] = 1;
  double *copy = map_a(0, 8, IN);
  EXPECT(copy != a && copy[2] == 1 && pragmacc_holds_host_memory());
  a[2] = 2;
  EXPECT(map_a(2, 3, IN) == copy + 2 && copy[2] == 1);
  copy[2] = 3;
  unmap_a(2, 3, OUT);
  EXPECT(a[2] == 2);
  unmap_a(0, 8, OUT);
  EXPECT(a[2] == 3 && !a_is_present(2, 1) && !pragmacc_holds_host_memory());
}

TEST(the_two_counters_are_apart, "sim nvidia") {
  double *copy = map_a(0, 8, IN | DYNAMIC);
  map_a(0, 8, DYNAMIC);
  map_a(0, 8, DYNAMIC);
  copy[0] = 5;
  unmap_a(0, 8, OUT);
  unmap_a(0, 8, OUT | DYNAMIC);
  map_a(0, 8, 0);
  unmap_a(0, 8, OUT | DYNAMIC | PRAGMACC_FINALIZE);
  unmap_a(0, 8, OUT | DYNAMIC);
  EXPECT(a_is_present(0, 8) && a[0] == 0);
  unmap_a(0, 8, OUT);
  EXPECT(!a_is_present(0, 8) && a[0] == 5);
  unmap_a(0, 8, OUT | DYNAMIC);
}

TEST(modifiers, "sim nvidia") {
  EXPECT(map_a(0, 8, PRAGMACC_IF_PRESENT) == a && !a_is_present(0, 1));
  EXPECT(isnan(*map_a(8, 8, 0)));
  double *copy = map_a(0, 8, PRAGMACC_ZERO);
  EXPECT(copy[0] == 0 && copy[7] == 0);
  a[1] = a[2] = 4;
  map_a(1, 1, IN | PRAGMACC_ALWAYS | PRAGMACC_ZERO);
  EXPECT(copy[1] == 4 && copy[2] == 0);
  copy[1] = 6;
  unmap_a(1, 1, OUT | PRAGMACC_ALWAYS);
  EXPECT(a[1] == 6 && a[2] == 4 && a_is_present(0, 8));
}

TEST(update_copies_its_section, "sim nvidia") {
  double *copy = map_a(0, 8, IN);
  copy[2] = copy[3] = 1;
  a[4] = a[5] = 2;
  pragmacc_update(NULL, ELEMENTS(a + 3, 1), OUT, SYNC);
  pragmacc_update(NULL, ELEMENTS(a + 4, 1), IN, SYNC);
  pragmacc_update(NULL, ELEMENTS(a + 40, 1), IN | PRAGMACC_IF_PRESENT, SYNC);
  EXPECT(a[2] == 0 && a[3] == 1 && copy[4] == 2 && copy[5] == 0);
}

TEST(an_empty_section_is_only_looked_up, "sim nvidia") {
  EXPECT(map_a(0, 0, IN) == a && map_a(0, 0, PRAGMACC_PRESENT) == a && !a_is_present(0, 0));
  double *copy = map_a(0, 8, 0);
  EXPECT(map_a(3, 0, IN) == copy + 3);
  unmap_a(3, 0, OUT);
  EXPECT(a_is_present(0, 8));
}

TEST(device_memory_answers_as_itself, "sim nvidia") {
  double *copy = map_a(0, 8, 0);
  EXPECT(pragmacc_lookup(NULL, ELEMENTS(copy + 1, 2), PRAGMACC_PRESENT) == copy + 1);
  EXPECT(pragmacc_map(NULL, ELEMENTS(copy, 8), IN, SYNC) == copy);
  pragmacc_update(NULL, ELEMENTS(copy, 8), OUT, SYNC);
  pragmacc_unmap(NULL, ELEMENTS(copy, 8), OUT, SYNC);
  EXPECT(a_is_present(0, 8) && a[0] == 0);
}

ENTRY(map_all_implicitly) { map_a(0, 64, IN | PRAGMACC_IMPLICIT); }

TEST(an_implicit_clause_accepts_one_part, "sim nvidia") {
  double *copy = map_a(16, 8, PRAGMACC_ZERO | DYNAMIC);
  EXPECT((uintptr_t)map_a(0, 64, IN | PRAGMACC_IMPLICIT) == (uintptr_t)copy - 16 * 8);
  unmap_a(16, 8, DYNAMIC);
  copy[0] = 9;
  unmap_a(0, 64, OUT | PRAGMACC_IMPLICIT);
  EXPECT(a[16] == 9 && a[15] == 0 && !a_is_present(16, 1));
  map_a(0, 1, 0);
  map_a(9, 1, 0);
  EXPECT_ERROR(map_all_implicitly, DATA_ERROR, "partly present");
}

/* ---- Strides ---- */

TEST(columns_do_not_overlap, "sim nvidia") {
  double m[3][4] = {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}};
  double *first = pragmacc_map(NULL, VIEW(&m[0][0], 3, 32), IN, SYNC);
  double *third = pragmacc_map(NULL, VIEW(&m[0][2], 3, 32), IN, SYNC);
  EXPECT(first[8] == 8 && third[4] == 6 && !pragmacc_is_present(ELEMENTS(&m[1][1], 1)));
  EXPECT(pragmacc_lookup(NULL, VIEW(&m[2][2], 2, -32), PRAGMACC_PRESENT) == third + 8);
}

TEST(a_copy_back_touches_only_the_view, "sim nvidia") {
  int m[3][3][4] = {0}, *all = &m[0][0][0];
  const pragmacc_section *reversed = VIEW(&m[2][1][1], 2, -96, 2, -16, 2, -4);
  int *copy = pragmacc_map(NULL, reversed, 0, SYNC);
  for (int i = 0; i <= 29; i++) copy[-i] = 1;
  pragmacc_unmap(NULL, reversed, OUT, SYNC);
  for (int i = 0; i < 36; i++) EXPECT(all[i] == (i / 12 != 1 && i / 4 % 3 < 2 && i % 4 < 2));
}

enum { BYTES = 400 };
static char bytes[BYTES];
static const pragmacc_section *wanted;

/* Any strides at all, and the bytes that they cover, worked out one by one. */
static const pragmacc_section *random_view(bool *covers) {
  int64_t size = 1 + rand() % 3, dims[6], rank = rand() % 4, total = 1;
  static const int strides[] = {0, 1, 2, 3, 4, 6, 7, 8, 12, 16};
  for (int i = 0; i < rank; i++) {
    total *= dims[2 * i] = 1 + rand() % 4;
    dims[2 * i + 1] = strides[rand() % 10] * (rand() % 4 ? 1 : -1);
  }
  int64_t start = BYTES / 2 + rand() % 16;
  memset(covers, 0, BYTES);
  for (int64_t n = 0; n < total; n++) {
    int64_t at = start, rest = n;
    for (int i = 0; i < rank; rest /= dims[2 * i++]) at += rest % dims[2 * i] * dims[2 * i + 1];
    memset(covers + at, true, (size_t)size);
  }
  return strided(bytes + start, size, (int)rank, dims);
}

ENTRY(look_up_wanted) { *slots = (intptr_t)pragmacc_lookup(NULL, wanted, PRAGMACC_IF_PRESENT); }

TEST(random_views_agree_with_sets_of_bytes, "sim nvidia") {
  int outcomes[3] = {0};
  for (int round = 0; round < 3000; round++) {
    bool mapped[BYTES], asked[BYTES];
    const pragmacc_section *view = random_view(mapped);
    memset(bytes, 1, BYTES);
    pragmacc_map(NULL, view, IN, SYNC);
    for (int question = 0; question < 10; question++) {
      wanted = random_view(asked);
      bool some = false, all = true;
      for (int i = 0; i < BYTES; i++) {
        some |= asked[i] && mapped[i];
        all &= !asked[i] || mapped[i];
      }
      int64_t answer;
      pragmacc_error error;
      bool failed = pragmacc_call(look_up_wanted, &answer, &error);
      EXPECT(failed == (some && !all) && pragmacc_is_present(wanted) == all);
      EXPECT(failed || (answer != (intptr_t)wanted->start) == all);
      outcomes[some + all]++;
    }
    memset(bytes, 0, BYTES);
    pragmacc_unmap(NULL, view, OUT, SYNC);
    EXPECT(!memcmp(bytes, mapped, BYTES));
  }
  EXPECT(outcomes[0] > 1000 && outcomes[1] > 1000 && outcomes[2] > 1000);
}

TEST(a_hundred_thousand_mappings, "sim") {
  enum { COUNT = 100000 };
  static int values[COUNT][2];
  for (int i = 0; i < COUNT; i++) {
    values[i][0] = i;
    pragmacc_map(NULL, ELEMENTS(values[i], 1), IN | DYNAMIC, SYNC);
  }
  for (int64_t n = 0; n < COUNT; n++) {
    int i = (int)(n * 7919 % COUNT);
    EXPECT(*(int *)pragmacc_lookup(NULL, ELEMENTS(values[i], 1), PRAGMACC_PRESENT) == i);
    EXPECT(!pragmacc_is_present(ELEMENTS(values[i] + 1, 1)));
    pragmacc_unmap(NULL, ELEMENTS(values[i], 1), DYNAMIC, SYNC);
  }
  EXPECT(!pragmacc_holds_host_memory());
}

KERNEL(add_first_to_second) { *(double *)ARGUMENT(1) += *(double *)ARGUMENT(0); }

static void *sum_on_device(void *queue_argument) {
  int64_t queue = (intptr_t)queue_argument;
  double sum = 0;
  for (int i = 0; i < 300; i++) {
    void *shared = map_a(0, 1, IN), *own = pragmacc_map(NULL, ELEMENTS(&sum, 1), IN, queue);
    LAUNCH(queue, add_first_to_second, .arguments = {shared, own});
    pragmacc_unmap(NULL, ELEMENTS(&sum, 1), OUT, queue);
    wait_for(queue);
    unmap_a(0, 1, 0);
  }
  EXPECT(sum == 600);
  return NULL;
}

TEST(threads_share_the_table, "sim nvidia") {
  a[0] = 2;
  pthread_t threads[8];
  for (intptr_t i = 0; i < 8; i++)
    pthread_create(&threads[i], NULL, sum_on_device, (void *)(i % 2 ? SYNC : i));
  for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
  EXPECT(!pragmacc_holds_host_memory());
}

/* ---- Errors ---- */

ENTRY(require_w) { pragmacc_map(SITE(20, "w"), ELEMENTS(a + 40, 4), PRAGMACC_PRESENT, SYNC); }
ENTRY(update_w) { pragmacc_update(SITE(21, "w"), ELEMENTS(a + 40, 4), OUT, SYNC); }
ENTRY(map_more) { pragmacc_map(SITE(22, "b"), ELEMENTS(a, 48), IN, SYNC); }

TEST(errors_name_the_variable_and_the_lines, "sim nvidia") {
  EXPECT_ERROR(require_w, DATA_ERROR,
               "a.c:20:1: 'w' is not present on the device\nnote: nothing is mapped");
  map_a(0, 32, 0);
  EXPECT_ERROR(
      update_w, DATA_ERROR,
      "a.c:21:1: 'w' is not present on the device\n"
      "a.c:10:1: note: the nearest mapping is of 'a': 256 bytes that end 64 bytes before it");
  EXPECT_ERROR(map_more, DATA_ERROR,
               "a.c:22:1: 'b' is partly present on the device: no one mapping holds all 48 of its "
               "elements\na.c:10:1: note: a mapping of 32 elements of 'a' began here");
  map_a(45, 1, 0);
  EXPECT_ERROR(require_w, DATA_ERROR, "8 bytes that start 8 bytes after it");
}

static char large[2][768 << 10];

ENTRY(map_second_large) { pragmacc_map(SITE(23, "big"), ELEMENTS(large + 1, 1), 0, SYNC); }

TEST(out_of_memory, "sim nvidia") {
  setenv("PRAGMACC_SIM_MEMORY", "1M", 1);
  pragmacc_map(NULL, ELEMENTS(large, 1), 0, SYNC);
  EXPECT_ERROR(map_second_large, DATA_ERROR,
               "a.c:23:1: out of memory on the device: 'big' needs 786432 bytes\n"
               "note: 262144 of its 1048576 bytes are free");
  pragmacc_unmap(NULL, ELEMENTS(large, 1), 0, 1);
  map_second_large(NULL);
}

/* ---- Queues ---- */

TEST(queued_copies_happen_at_the_wait, "sim nvidia") {
  double *copy = pragmacc_map(NULL, ELEMENTS(a, 2), IN, 1);
  LAUNCH(1, add_first_to_second, .arguments = {copy, copy + 1});
  pragmacc_unmap(NULL, ELEMENTS(a, 2), OUT, 1);
  a[0] = 3;
  EXPECT(a[1] == 0 && !a_is_present(0, 2) && pragmacc_holds_host_memory());
  wait_for(1);
  EXPECT(a[1] == 3);
}

TEST(a_missing_wait_reads_poison, "sim") {
  double sum = 0;
  LAUNCH(1, add_first_to_second, .arguments = {map_a(0, 1, IN), &sum});
  unmap_a(0, 1, 0);
  map_a(0, 1, IN);
  wait_for(1);
  EXPECT(isnan(sum));
}

TEST(a_snapshot_keeps_the_values_of_its_moment, "host multicore sim nvidia") {
  a[1] = 5;
  const pragmacc_section *view = VIEW(a + 5, 3, -16);
  double *snapshot = pragmacc_snapshot(NULL, view, 1), *sum = pragmacc_scratch(NULL, 8, 1), result;
  a[1] = 6;
  *sum = 1;
  LAUNCH(1, add_first_to_second, .arguments = {snapshot - 4, sum});
  pragmacc_drop_snapshot(view, snapshot, 1);
  pragmacc_fetch(NULL, &result, sum, sizeof result, 1);
  pragmacc_drop_scratch(sum, SYNC);
  EXPECT(result == 6);
}

/* ---- Pointers and devices ---- */

TEST(attached_pointers_are_counted_and_survive_copies, "sim nvidia") {
  struct {
    int64_t before;
    void *pointer;
    int64_t after;
  } host = {1, a + 2, 2}, *copy = pragmacc_map(NULL, ELEMENTS(&host, 1), IN, SYNC);
  pragmacc_attach(NULL, &host.pointer, SYNC);
  EXPECT(copy->pointer == a + 2);
  double *target = map_a(0, 8, 0) + 2;
  for (int i = 0; i < 3; i++) pragmacc_attach(NULL, &host.pointer, 1);
  wait_for(1);
  host.before = 3;
  pragmacc_update(NULL, ELEMENTS(&host, 1), IN, SYNC);
  copy->after = 4;
  pragmacc_update(NULL, ELEMENTS(&host, 1), OUT, SYNC);
  EXPECT(copy->before == 3 && host.after == 4 && host.pointer == a + 2);
  pragmacc_detach(NULL, &host.pointer, 0, SYNC);
  EXPECT(copy->pointer == target);
  pragmacc_detach(NULL, &host.pointer, PRAGMACC_FINALIZE, SYNC);
  EXPECT(copy->pointer == a + 2);
}

ENTRY(choose_third_device) { pragmacc_set_device(SITE(24, ""), "nvidia", 2); }

TEST(each_device_has_its_own_table_and_queues, "sim nvidia") {
  setenv("PRAGMACC_SIM_DEVICES", "2", 1);
  const char *type = pragmacc_device_type();
  *map_a(0, 1, 0) = 7;
  pragmacc_update(NULL, ELEMENTS(a, 1), OUT, 1);
  pragmacc_set_device(NULL, "host", -1);
  pragmacc_set_device(NULL, "NVIDIA", 1);
  EXPECT(is_on(type) && pragmacc_device_number(type) == 1 && !a_is_present(0, 1));
  pragmacc_wait(NULL, 1, 0, 1);
  double *copy = pragmacc_map(NULL, ELEMENTS(a, 1), IN, 1);
  wait_for(1);
  EXPECT(*copy == 7);
  EXPECT_ERROR(choose_third_device, DEVICE_ERROR, "device 2: the last is number 1");
  pragmacc_shutdown(NULL, NULL, 0);
  EXPECT(a_is_present(0, 1));
  pragmacc_shutdown(NULL, NULL, -1);
  EXPECT(!pragmacc_holds_host_memory());
}
