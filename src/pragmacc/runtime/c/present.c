#include "present.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Finding ---- */

mapping *next_overlapping(device *device, const layout *wanted, mapping *each) {
  uintptr_t low = (uintptr_t)wanted->low;
  do each = spans_next(&device->mappings, low, low + (uintptr_t)wanted->size, each);
  while (each && !layouts_overlap(&each->layout, wanted));
  return each;
}

/* Mappings share no byte, so one that contains it is the only one that overlaps it. */
mapping *mapping_containing(device *device, const layout *wanted) {
  mapping *found = next_overlapping(device, wanted, NULL);
  return found && layout_contains(&found->layout, wanted) ? found : NULL;
}

mapping *mapping_at(device *device, const void *host) {
  layout byte = contiguous(host, 1);
  return next_overlapping(device, &byte, NULL);
}

/* ---- Beginning and ending ---- */

static const char *name_or(pragmacc_site site, const char *otherwise, char (*text)[256]) {
  if (!*site_text(site)) return otherwise;
  bool is_routine = !strncmp(site_text(site), "acc_", 4) && !*site_position(site);
  snprintf(*text, sizeof *text, is_routine ? "the data of %.200s" : "'%.250s'", site_text(site));
  return *text;
}

void *allocate_or_fail(device *device, pragmacc_site site, int64_t bytes, int64_t queue) {
  bool plausible = bytes >= 0 && bytes < INT64_MAX / 4;
  void *memory = plausible ? device->type->allocate(device, site, bytes ? bytes : 1, queue) : NULL;
  if (memory) return memory;
  char text[256];
  const char *name = name_or(site, "this", &text);
  if (!device->type->separate_memory)
    fail(site, PRAGMACC_MEMORY_ERROR, "out of memory: %s needs %" PRId64 " bytes", name, bytes);
  int64_t free_bytes, total_bytes;
  device->type->measure(device, site, &free_bytes, &total_bytes);
  fail(site, PRAGMACC_DATA_ERROR,
       "out of memory on the device: %s needs %" PRId64 " bytes\nnote: %" PRId64 " of its %" PRId64
       " bytes are free",
       name, bytes, free_bytes, total_bytes);
}

mapping *begin_mapping(device *device, pragmacc_site site, const layout *layout,
                       int64_t element_size, int64_t queue) {
  char *memory = allocate_or_fail(device, site, layout->size, queue);
  return add_mapping(device, site, layout, element_size, memory);
}

mapping *add_mapping(device *device, pragmacc_site site, const layout *layout, int64_t element_size,
                     char *memory) {
  static _Atomic int64_t serials;
  mapping *begun = new_record(sizeof *begun);
  begun->serial = ++serials;
  begun->memory = memory;
  begun->site = site;
  begun->element_size = element_size;
  begun->layout = *layout;
  uintptr_t low = (uintptr_t)layout->low;
  spans_add(&device->mappings, &begun->span, low, low + (uintptr_t)layout->size);
  device->mapping_count++;
  return begun;
}

void end_mapping(device *device, pragmacc_site site, mapping *mapping, int64_t queue) {
  char *memory = mapping->borrowed ? NULL : mapping->memory;
  spans_remove(&device->mappings, &mapping->span);
  free(mapping->attachments);
  free(mapping);
  device->mapping_count--;
  if (memory) device->type->release(device, site, memory, queue);
}

void end_all_mappings(device *device, pragmacc_site site) {
  lock(&device->table_lock);
  while (device->mappings.root)
    end_mapping(device, site, (mapping *)device->mappings.root, PRAGMACC_ASYNC_SYNC);
  unlock(&device->table_lock);
}

/* ---- Errors ---- */

/* The start of a note that points at where a mapping began. */
static const char *note_at(const mapping *mapping, char (*text)[1100]) {
  const char *position = site_position(mapping->site);
  snprintf(*text, sizeof *text, "%.1023s%snote:", position, *position ? ": " : "");
  return *text;
}

void fail_not_present(device *device, pragmacc_site site, const layout *wanted) {
  char name_text[256], other_text[256], note[1100], place[96];
  const char *name = name_or(site, "this data", &name_text);
  uintptr_t low = (uintptr_t)wanted->low, high = low + (uintptr_t)wanted->size;
  mapping *nearest = spans_next(&device->mappings, low, high, NULL);
  if (nearest) {
    snprintf(place, sizeof place, "lie between its elements");
  } else {
    mapping *before = spans_before(&device->mappings, low);
    mapping *after = spans_next(&device->mappings, high, UINTPTR_MAX, NULL);
    if (!before && !after)
      fail(site, PRAGMACC_DATA_ERROR, "%s is not present on the device\nnote: nothing is mapped",
           name);
    uintptr_t gap_before = before ? low - before->span.high : UINTPTR_MAX;
    uintptr_t gap_after = after ? after->span.low - high : UINTPTR_MAX;
    nearest = gap_before <= gap_after ? before : after;
    if (nearest == before)
      snprintf(place, sizeof place, "end %" PRIuPTR " bytes before it", gap_before);
    else snprintf(place, sizeof place, "start %" PRIuPTR " bytes after it", gap_after);
  }
  fail(site, PRAGMACC_DATA_ERROR,
       "%s is not present on the device\n%s the nearest mapping is of %s: %" PRId64
       " bytes that %s",
       name, note_at(nearest, &note), name_or(nearest->site, "other data", &other_text),
       layout_bytes(&nearest->layout), place);
}

void fail_partly_present(pragmacc_site site, const layout *wanted, int64_t element_size,
                         const mapping *conflict) {
  char name_text[256], other_text[256], note[1100];
  int64_t mapped = layout_bytes(&conflict->layout) / conflict->element_size;
  fail(site, PRAGMACC_DATA_ERROR,
       "%s is partly present on the device: no one mapping holds all %" PRId64 " of its elements\n"
       "%s a mapping of %" PRId64 " element%s of %s began here",
       name_or(site, "this data", &name_text), layout_bytes(wanted) / element_size,
       note_at(conflict, &note), mapped, mapped == 1 ? "" : "s",
       name_or(conflict->site, "other data", &other_text));
}
