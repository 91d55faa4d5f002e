/* The present table: which host memory has a copy on a device. All but `end_all_mappings` need the
 * device's `table_lock`. */
#ifndef PRAGMACC_PRESENT_H
#define PRAGMACC_PRESENT_H

#include "device.h"

typedef struct {
  int64_t count;
  char *pointer; /* its host address */
  void *target;  /* the device address that its copy holds */
} attachment;

typedef struct mapping {
  span span;
  int64_t serial; /* tells it from a later mapping of the same memory */
  int64_t structured, dynamic;
  char *memory;            /* the device's copy of `layout.low` */
  bool borrowed;           /* `memory` is the program's, which frees it */
  bool is_implicit;        /* no clause of the program's has chosen its extent */
  attachment *attachments; /* NULL, or one for each eight bytes */
  pragmacc_site site;      /* where it began */
  int64_t element_size;
  layout layout;
} mapping;

static inline char *device_address(const mapping *mapping, const void *host) {
  return (char *)((uintptr_t)mapping->memory + ((uintptr_t)host - mapping->span.low));
}

/* Steps through the mappings that share a byte with `wanted`, starting from NULL. */
mapping *next_overlapping(device *device, const layout *wanted, mapping *previous);
/* NULL unless one mapping holds all of it. */
mapping *mapping_containing(device *device, const layout *wanted);
mapping *mapping_at(device *device, const void *host);

/* Device memory, or a failure that says how much there is. */
void *allocate_or_fail(device *device, pragmacc_site site, int64_t bytes, int64_t queue);

/* Both counters start at zero. The second allocates the device's copy. */
mapping *add_mapping(device *device, pragmacc_site site, const layout *layout, int64_t element_size,
                     char *memory);
mapping *begin_mapping(device *device, pragmacc_site site, const layout *layout,
                       int64_t element_size, int64_t queue);
void end_mapping(device *device, pragmacc_site site, mapping *mapping, int64_t queue);
void end_all_mappings(device *device, pragmacc_site site);

_Noreturn void fail_not_present(device *device, pragmacc_site site, const layout *wanted);
_Noreturn void fail_partly_present(pragmacc_site site, const layout *wanted, int64_t element_size,
                                   const mapping *conflict);

#endif
