/* The routines of the `openacc` module that take flang's descriptors or count from 1. The module
 * binds all others to the C routines. */
#include <string.h>

#include "present.h"
#include "routines.h"

enum { NOW = PRAGMACC_ASYNC_SYNC, IN = PRAGMACC_TO_DEVICE, OUT = PRAGMACC_TO_HOST };
enum { DYNAMIC = PRAGMACC_DYNAMIC, FINAL = PRAGMACC_FINALIZE, MOST_RANKS = 15 };

/* flang's CFI_cdesc_t. */
typedef struct {
  char *base;
  int64_t element_size;
  int32_t version;
  uint8_t rank, type, attribute, extra;
  struct {
    int64_t lower, extent, stride;
  } dims[];
} descriptor;

typedef union {
  pragmacc_section section;
  int64_t room[3 + 2 * MOST_RANKS];
} any_section;

static pragmacc_section *section_of(pragmacc_site site, const descriptor *data, any_section *into) {
  pragmacc_section *section = &into->section;
  section->start = data->base;
  section->element_size = data->base ? data->element_size : 0;
  section->rank = data->base ? data->rank : 0;
  for (int i = 0; i < section->rank; i++) {
    if (data->dims[i].extent < 0)
      fail(site, PRAGMACC_DATA_ERROR, "%s needs a section or a length for an assumed-size array",
           site + 1);
    section->dims[i].extent = data->dims[i].extent;
    section->dims[i].stride = data->dims[i].stride;
  }
  return section;
}

#define WITH_AND_WITHOUT_QUEUE(name, action, flags)                                                \
  PRAGMACC_EXPORT void pragmacc_fortran_##name##_async(const descriptor *data, int queue) {        \
    pragmacc_site site = SITE("acc_" #name);                                                       \
    action(site, section_of(site, data, &(any_section){0}), flags, queue);                         \
  }                                                                                                \
  PRAGMACC_EXPORT void pragmacc_fortran_##name(const descriptor *data) {                           \
    pragmacc_fortran_##name##_async(data, NOW);                                                    \
  }

WITH_AND_WITHOUT_QUEUE(copyin, pragmacc_map, DYNAMIC | IN)
WITH_AND_WITHOUT_QUEUE(create, pragmacc_map, DYNAMIC)
WITH_AND_WITHOUT_QUEUE(copyout, pragmacc_unmap, DYNAMIC | OUT)
WITH_AND_WITHOUT_QUEUE(copyout_finalize, pragmacc_unmap, DYNAMIC | OUT | FINAL)
WITH_AND_WITHOUT_QUEUE(delete, pragmacc_unmap, DYNAMIC)
WITH_AND_WITHOUT_QUEUE(delete_finalize, pragmacc_unmap, DYNAMIC | FINAL)
WITH_AND_WITHOUT_QUEUE(update_device, pragmacc_update, IN)
WITH_AND_WITHOUT_QUEUE(update_self, pragmacc_update, OUT)

PRAGMACC_EXPORT int pragmacc_fortran_is_present(const descriptor *data) {
  return data->base &&
         pragmacc_is_present(section_of(SITE("acc_is_present"), data, &(any_section){0}));
}

/* A local variable ceases to exist. Queues may still use what is left of it on a device. */
PRAGMACC_EXPORT void pragmacc_fortran_end_of_variable(char *data, int64_t bytes) {
  layout whole = contiguous(data, bytes);
  for (device *each = first_device(); each && bytes; each = each->next) {
    lock(&each->table_lock);
    bool is_left = next_overlapping(each, &whole, NULL);
    unlock(&each->table_lock);
    if (!is_left) continue;
    each->type->wait(each, NULL, EVERY_QUEUE);
    lock(&each->table_lock);
    for (mapping *left; (left = next_overlapping(each, &whole, NULL));)
      end_mapping(each, left->site, left, NOW);
    unlock(&each->table_lock);
  }
}

/* The device's copy of the pointer gets the host's bounds too. */
PRAGMACC_EXPORT void pragmacc_fortran_attach_async(descriptor *pointer, int queue) {
  char *bounds = (char *)&pointer->element_size, *end = (char *)&pointer->dims[pointer->rank];
  pragmacc_update(SITE("acc_attach"), &(pragmacc_section){bounds, end - bounds, 0},
                  IN | PRAGMACC_IF_PRESENT, queue);
  acc_attach_async((void **)&pointer->base, queue);
}

PRAGMACC_EXPORT void pragmacc_fortran_attach(descriptor *pointer) {
  pragmacc_fortran_attach_async(pointer, NOW);
}

PRAGMACC_EXPORT void pragmacc_fortran_get_property_string(int number, acc_device_t type,
                                                          acc_device_property_t property,
                                                          const descriptor *string) {
  const char *value = acc_get_property_string(number, type, property);
  size_t room = (size_t)string->element_size;
  memset(string->base, ' ', room);
  if (value) memcpy(string->base, value, strnlen(value, room));
}

static int from_one(int index) { return index < 0 ? index : index + 1; }

PRAGMACC_EXPORT int pragmacc_fortran_wait_any(int count, int queues[]) {
  return from_one(acc_wait_any(count, queues));
}

PRAGMACC_EXPORT int pragmacc_fortran_wait_any_device(int count, int queues[], int number) {
  return from_one(acc_wait_any_device(count, queues, number));
}
