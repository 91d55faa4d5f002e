/* OpenACC's routines for device memory outside the present table, and for copying it. */
#include <stdlib.h>

#include "present.h"
#include "routines.h"

enum { NOW = PRAGMACC_ASYNC_SYNC };

typedef struct {
  span span;
  device *device;
} block;

static span_set blocks;
static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;

void *acc_malloc(size_t bytes) {
  device *device = current_device(NULL);
  if (!bytes || bytes >= INT64_MAX / 4) return NULL;
  void *memory = device->type->allocate(device, NULL, (int64_t)bytes, NOW);
  if (!memory) return NULL;
  block *given = new_record(sizeof *given);
  given->device = device;
  lock(&blocks_lock);
  spans_add(&blocks, &given->span, (uintptr_t)memory, (uintptr_t)memory + bytes);
  unlock(&blocks_lock);
  return memory;
}

void acc_free(void *memory) {
  if (!memory) return;
  lock(&blocks_lock);
  block *given = spans_at(&blocks, (uintptr_t)memory);
  if (!given || given->span.low != (uintptr_t)memory)
    fail(NULL, PRAGMACC_DATA_ERROR,
         "acc_free() needs an address from acc_malloc() that has not been freed");
  spans_remove(&blocks, &given->span);
  unlock(&blocks_lock);
  given->device->type->release(given->device, NULL, memory, NOW);
  free(given);
}

int64_t bytes_given_out(const device *device) {
  int64_t bytes = 0;
  lock(&blocks_lock);
  for (block *each = NULL; (each = spans_after(&blocks, each));)
    if (each->device == device) bytes += (int64_t)(each->span.high - each->span.low);
  unlock(&blocks_lock);
  return bytes;
}

/* ---- Copying ---- */

static void copy_on(device *device, void *to, void *from, size_t bytes, int queue) {
  layout layout = contiguous(from, (int64_t)bytes);
  if (bytes && to != from)
    device->type->copy(device, NULL, to, from, &layout, resolve_queue(NULL, queue));
}

enum { DESTINATION = 1, SOURCE = 2 };

/* `on_device` says which of the two addresses must be the device's. */
static void copy(const char *routine, int on_device, void *to, void *from, size_t bytes,
                 int queue) {
  device *device = current_device(NULL);
  for (int side = DESTINATION; bytes && side <= SOURCE; side++) {
    char *address = side == DESTINATION ? to : from;
    const char *role = side == DESTINATION ? "destination" : "source";
    if (!address) fail(NULL, PRAGMACC_DATA_ERROR, "the %s of %s() is null", role, routine);
    if (on_device & side && device->type->separate_memory &&
        !(device->type->owns(device, NULL, address) &&
          device->type->owns(device, NULL, address + bytes - 1)))
      fail(NULL, PRAGMACC_DATA_ERROR, "the %s of %s() is not %zu bytes of device memory", role,
           routine, bytes);
  }
  copy_on(device, to, from, bytes, queue);
}

#define WITH_AND_WITHOUT_QUEUE(name, on_device)                                                    \
  void name(void *to, void *from, size_t bytes) { copy(#name, on_device, to, from, bytes, NOW); }  \
  void name##_async(void *to, void *from, size_t bytes, int queue) {                               \
    copy(#name "_async", on_device, to, from, bytes, queue);                                       \
  }

WITH_AND_WITHOUT_QUEUE(acc_memcpy_to_device, DESTINATION)
WITH_AND_WITHOUT_QUEUE(acc_memcpy_from_device, SOURCE)
WITH_AND_WITHOUT_QUEUE(acc_memcpy_device, DESTINATION | SOURCE)

static void *copy_of(device *device, void *data, size_t bytes) {
  if (!device->type->separate_memory) return data;
  layout wanted = contiguous(data, (int64_t)bytes);
  lock(&device->table_lock);
  mapping *found = mapping_containing(device, &wanted);
  if (!found) fail_not_present(device, "\0acc_memcpy_d2d()", &wanted);
  void *address = device_address(found, data);
  unlock(&device->table_lock);
  return address;
}

void acc_memcpy_d2d(void *to, void *from, size_t bytes, int to_number, int from_number) {
  acc_memcpy_d2d_async(to, from, bytes, to_number, from_number, NOW);
}

/* The queue is the source's. */
void acc_memcpy_d2d_async(void *to, void *from, size_t bytes, int to_number, int from_number,
                          int queue) {
  device *target = numbered_device(NULL, to_number), *source = numbered_device(NULL, from_number);
  if (bytes) copy_on(source, copy_of(target, to, bytes), copy_of(source, from, bytes), bytes, queue);
}
