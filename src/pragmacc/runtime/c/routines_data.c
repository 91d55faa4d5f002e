/* OpenACC's routines for mapped data. Most do what a clause of `enter data`, `exit data` or
 * `update` does. */
#include "present.h"
#include "routines.h"

enum { NOW = PRAGMACC_ASYNC_SYNC, IN = PRAGMACC_TO_DEVICE, OUT = PRAGMACC_TO_HOST };
enum { FINAL = PRAGMACC_FINALIZE };

/* A null pointer has no bytes, whatever the size. */
#define SECTION_OF(data, bytes) {data, data ? (int64_t)bytes : 0, 0}

static void *map(pragmacc_site site, void *data, size_t bytes, int64_t flags, int queue) {
  pragmacc_section section = SECTION_OF(data, bytes);
  if (!section.element_size) return acc_deviceptr(data);
  return pragmacc_map(site, &section, flags | PRAGMACC_DYNAMIC, queue);
}

static void unmap(pragmacc_site site, void *data, size_t bytes, int64_t flags, int queue) {
  pragmacc_section section = SECTION_OF(data, bytes);
  pragmacc_unmap(site, &section, flags | PRAGMACC_DYNAMIC, queue);
}

static void update(pragmacc_site site, void *data, size_t bytes, int64_t flags, int queue) {
  pragmacc_section section = SECTION_OF(data, bytes);
  pragmacc_update(site, &section, flags, queue);
}

#define WITH_AND_WITHOUT_QUEUE(name, action, flags)                                                \
  void name(void *data, size_t bytes) { action(SITE(#name), data, bytes, flags, NOW); }            \
  void name##_async(void *data, size_t bytes, int queue) {                                         \
    action(SITE(#name "_async"), data, bytes, flags, queue);                                       \
  }

WITH_AND_WITHOUT_QUEUE(acc_copyout, unmap, OUT)
WITH_AND_WITHOUT_QUEUE(acc_copyout_finalize, unmap, OUT | FINAL)
WITH_AND_WITHOUT_QUEUE(acc_delete, unmap, 0)
WITH_AND_WITHOUT_QUEUE(acc_delete_finalize, unmap, FINAL)
WITH_AND_WITHOUT_QUEUE(acc_update_device, update, IN)
WITH_AND_WITHOUT_QUEUE(acc_update_self, update, OUT)

#define MAPPING(name, flags)                                                                       \
  void *name(void *data, size_t bytes) { return map(SITE(#name), data, bytes, flags, NOW); }

MAPPING(acc_copyin, IN)
MAPPING(acc_pcopyin, IN)
MAPPING(acc_present_or_copyin, IN)
MAPPING(acc_create, 0)
MAPPING(acc_pcreate, 0)
MAPPING(acc_present_or_create, 0)

void acc_copyin_async(void *data, size_t bytes, int queue) {
  map(SITE("acc_copyin_async"), data, bytes, IN, queue);
}

void acc_create_async(void *data, size_t bytes, int queue) {
  map(SITE("acc_create_async"), data, bytes, 0, queue);
}

void acc_attach(void **pointer) { pragmacc_attach(NULL, pointer, NOW); }
void acc_attach_async(void **pointer, int queue) { pragmacc_attach(NULL, pointer, queue); }
void acc_detach(void **pointer) { pragmacc_detach(NULL, pointer, 0, NOW); }
void acc_detach_async(void **pointer, int queue) { pragmacc_detach(NULL, pointer, 0, queue); }
void acc_detach_finalize(void **pointer) { pragmacc_detach(NULL, pointer, FINAL, NOW); }

void acc_detach_finalize_async(void **pointer, int queue) {
  pragmacc_detach(NULL, pointer, FINAL, queue);
}

/* ---- Asking ---- */

int acc_is_present(void *data, size_t bytes) {
  pragmacc_section section = SECTION_OF(data, bytes);
  return data && pragmacc_is_present(&section);
}

void *acc_deviceptr(void *data) {
  device *device = current_device(NULL);
  if (!device->type->separate_memory) return data;
  lock(&device->table_lock);
  mapping *found = mapping_at(device, data);
  void *address = found ? device_address(found, data) : NULL;
  unlock(&device->table_lock);
  return address;
}

void *acc_hostptr(void *address) {
  device *device = current_device(NULL);
  if (!device->type->separate_memory) return address;
  char *host = NULL;
  lock(&device->table_lock);
  for (mapping *each = NULL; !host && (each = spans_after(&device->mappings, each));) {
    uintptr_t offset = (uintptr_t)address - (uintptr_t)each->memory;
    if (offset < (uintptr_t)each->layout.size) host = each->layout.low + offset;
  }
  unlock(&device->table_lock);
  return host;
}

/* ---- Mappings onto the program's own device memory ---- */

/* The mapping holds a structured reference, so no other routine or directive can end it. */
void acc_map_data(void *data, void *memory, size_t bytes) {
  device *device = current_device(NULL);
  if (!device->type->separate_memory) return;
  if (!data || !bytes || !device->type->owns(device, NULL, memory))
    fail(NULL, PRAGMACC_DATA_ERROR, "acc_map_data() needs host memory, device memory and a size");
  layout wanted = contiguous(data, (int64_t)bytes);
  lock(&device->table_lock);
  if (next_overlapping(device, &wanted, NULL))
    fail(NULL, PRAGMACC_DATA_ERROR, "acc_map_data() was given data that is already present");
  mapping *begun = add_mapping(device, SITE("acc_map_data"), &wanted, 1, memory);
  begun->borrowed = true;
  begun->structured = 1;
  unlock(&device->table_lock);
}

void acc_unmap_data(void *data) {
  device *device = current_device(NULL);
  if (!device->type->separate_memory) return;
  lock(&device->table_lock);
  mapping *found = mapping_at(device, data);
  if (!found || !found->borrowed || found->layout.low != data)
    fail(NULL, PRAGMACC_DATA_ERROR, "acc_unmap_data() needs an address that acc_map_data() mapped");
  if (found->structured > 1)
    fail(NULL, PRAGMACC_DATA_ERROR, "acc_unmap_data() was given data that a region still uses");
  end_mapping(device, NULL, found, NOW);
  unlock(&device->table_lock);
}
