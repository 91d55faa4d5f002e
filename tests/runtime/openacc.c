/* The routines of openacc.h, without a directive. With an argument it misuses one of them. */
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? 0 : (printf("line %d: %s\n", __LINE__, #condition), 1))

static int separate;

/* What the device's copy of an int holds. */
static int on_device(int *host) {
  int value;
  acc_memcpy_from_device(&value, acc_deviceptr(host), sizeof value);
  return value;
}

static void devices(void) {
  acc_device_t type = acc_get_device_type();
  CHECK(acc_get_num_devices(type) >= 1 && acc_get_device_num(type) == 0);
  CHECK(acc_get_num_devices(acc_device_radeon) == 0 && acc_get_num_devices(acc_device_none) == 0);
  CHECK(acc_get_device_num(acc_device_radeon) == -1);
  CHECK(acc_on_device(acc_device_host) && !acc_on_device(acc_device_not_host));
  acc_init(acc_device_host);
  CHECK(acc_get_device_type() == acc_device_host);
  acc_set_device_type(acc_device_default);
  CHECK(acc_get_device_type() == type);

  CHECK(acc_get_property(0, type, acc_property_shared_memory_support) == (size_t)!separate);
  CHECK(acc_get_property(0, type, acc_property_name) == 0);
  CHECK(acc_get_property(63, type, acc_property_memory) == 0);
  CHECK(*acc_get_property_string(0, type, acc_property_name));
  CHECK(!acc_get_property_string(0, type, acc_property_memory));
  size_t before = acc_get_property(0, type, acc_property_free_memory);
  CHECK(before && before <= acc_get_property(0, type, acc_property_memory));
  void *block = acc_malloc(4096);
  CHECK(acc_get_property(0, type, acc_property_free_memory) <= before - 4096);
  acc_free(block);
  CHECK(acc_get_property(0, type, acc_property_free_memory) == before);
  CHECK(!acc_malloc(0) && !acc_malloc((size_t)-1));
  acc_free(NULL);
}

static void counting(void) {
  int a[4] = {1, 2, 3, 4};
  CHECK(acc_is_present(a, sizeof a) == !separate && (acc_deviceptr(a) == NULL) == separate);
  int *copy = acc_copyin(a, sizeof a);
  CHECK((copy != a) == separate && acc_deviceptr(a + 2) == copy + 2);
  CHECK(acc_hostptr(copy + 3) == a + 3 && (acc_hostptr(copy + 4) == NULL) == separate);
  a[0] = 10;
  CHECK(acc_copyin(a, sizeof a) == copy && on_device(a) == (separate ? 1 : 10));
  acc_copyout(a, sizeof a);
  CHECK(a[0] == 10 && acc_is_present(a + 1, 0));
  acc_copyout(a, sizeof a);
  CHECK(a[0] == (separate ? 1 : 10) && acc_is_present(a, sizeof a) == !separate);

  acc_create(a, sizeof a), acc_pcreate(a, sizeof a);
  acc_update_device(a + 1, sizeof *a);
  a[1] = 20;
  acc_update_self(a + 1, sizeof *a);
  CHECK(a[1] == (separate ? 2 : 20));
  acc_delete_finalize(a, sizeof a);
  CHECK(acc_is_present(a, sizeof a) == !separate);
  acc_delete(a, sizeof a);
  CHECK(!acc_copyin(NULL, 8) && !acc_is_present(NULL, 0));

  acc_copyin(a, sizeof a);
  acc_shutdown(acc_get_device_type());
  CHECK(acc_is_present(a, sizeof a) == !separate);
}

static void own_memory(void) {
  int a[2] = {5, 6}, b[2] = {0, 0}, *block = acc_malloc(2 * sizeof a);
  acc_memcpy_to_device(block, a, sizeof a);
  acc_memcpy_device(block + 2, block, sizeof a);
  acc_map_data(b, block + 2, sizeof b);
  acc_copyin(b, sizeof b), acc_delete_finalize(b, sizeof b);
  acc_update_self(b, sizeof b);
  CHECK(b[1] == (separate ? 6 : 0));
  acc_unmap_data(b);
  CHECK(acc_is_present(b, sizeof b) == !separate);
  acc_memcpy_from_device(b, block + 2, sizeof b);
  CHECK(b[0] == 5);
  acc_free(block);
}

static void attaching(void) {
  int target = 7, *pointer = &target, *seen;
  acc_copyin(&target, sizeof target), acc_copyin(&pointer, sizeof pointer);
  acc_attach((void **)&pointer), acc_attach((void **)&pointer), acc_attach((void **)&pointer);
  acc_detach((void **)&pointer);
  acc_memcpy_from_device(&seen, acc_deviceptr(&pointer), sizeof seen);
  CHECK(seen == acc_deviceptr(&target));
  acc_detach_finalize((void **)&pointer);
  acc_memcpy_from_device(&seen, acc_deviceptr(&pointer), sizeof seen);
  CHECK(seen == &target);
  acc_delete(&target, sizeof target), acc_delete(&pointer, sizeof pointer);
}

static void queues(void) {
  int sent = 8, received = 0, *block = acc_malloc(sizeof sent);
  acc_memcpy_to_device_async(block, &sent, sizeof sent, 1);
  acc_wait_async(1, 2);
  acc_memcpy_from_device_async(&received, block, sizeof sent, 2);
  int list[] = {acc_async_sync, 2};
  CHECK(acc_wait_any(2, list) == 1 && received == 8 && acc_wait_any(1, list) == -1);
  CHECK(acc_async_test(2) && acc_async_test_device(2, 0));

  int initial = acc_get_default_async();
  received = 0;
  acc_memcpy_from_device_async(&received, block, sizeof sent, acc_async_noval);
  acc_set_default_async(4);
  CHECK(initial >= 0 && acc_get_default_async() == 4);
  acc_wait(initial);
  CHECK(received == 8);
  acc_set_default_async(acc_async_default);
  CHECK(acc_get_default_async() == initial);
  acc_wait_all_device(0);
  CHECK(acc_async_test_all() && acc_async_test_all_device(0));
  acc_free(block);
}

static void two_devices(void) {
  int from = 9, to = 0;
  acc_copyin(&from, sizeof from);
  acc_set_device_num(1, acc_device_nvidia);
  CHECK(acc_get_device_num(acc_device_nvidia) == 1 && !acc_is_present(&from, sizeof from));
  acc_create(&to, sizeof to);
  acc_memcpy_d2d_async(&to, &from, sizeof to, 1, 0, 3);
  acc_wait_device(3, 0);
  acc_copyout(&to, sizeof to);
  CHECK(to == 9);
  acc_set_device_num(-1, acc_device_none);
  CHECK(acc_get_device_num(acc_device_nvidia) == 0);
  acc_delete(&from, sizeof from);
}

static void misuse(const char *how) {
  int a[4], *block = acc_malloc(8);
  acc_copyin(a, 8);
  if (!strcmp(how, "update")) acc_update_self(a + 2, 8);
  if (!strcmp(how, "free")) acc_free(block), acc_free(block);
  if (!strcmp(how, "copy")) acc_memcpy_to_device(block, a, sizeof a);
  if (!strcmp(how, "map")) acc_map_data(a, block, 8);
  if (!strcmp(how, "unmap")) acc_unmap_data(a);
  if (!strcmp(how, "type")) acc_set_device_type(acc_device_radeon);
}

int main(int count, char **words) {
  if (count > 1) return misuse(words[1]), 0;
  separate = acc_get_device_type() == acc_device_nvidia;
  devices(), counting(), own_memory(), attaching(), queues();
  if (separate) two_devices();
  puts("done");
  return 0;
}
