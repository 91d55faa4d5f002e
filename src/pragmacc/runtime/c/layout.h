/* The bytes that a section covers, in one form for every view of the same elements. */
#ifndef PRAGMACC_LAYOUT_H
#define PRAGMACC_LAYOUT_H

#include <stdbool.h>

#include "abi.h"

enum { MOST_DIMS = 16 };

typedef struct {
  int64_t extent, stride;
} dimension;

/* Runs of `run` adjacent bytes. The first is at `low`, and the dimensions repeat it, with strides
 * that are positive, ascending and larger than a run, and with extents of at least 2. */
typedef struct {
  char *low;
  int64_t size; /* from `low` to the end of the last run; 0 if there are no elements */
  int64_t run;
  int64_t rank;
  dimension dims[MOST_DIMS];
} layout;

void layout_of(pragmacc_site site, const pragmacc_section *section, layout *result);

static inline layout contiguous(const void *low, int64_t bytes) {
  return (layout){.low = (char *)low, .size = bytes, .run = bytes};
}

/* The bytes in all its runs. */
int64_t layout_bytes(const layout *layout);
bool layouts_overlap(const layout *a, const layout *b);
bool layout_contains(const layout *outer, const layout *inner);

/* Steps through the offsets from `low` that dimensions `first` and up reach. It starts as zeros,
 * which is the first offset; `next_offset` is false after the last. */
typedef struct {
  int64_t offset, index[MOST_DIMS];
} layout_cursor;

bool next_offset(const layout *layout, int64_t first, layout_cursor *cursor);

/* Copies the runs between two places that stand for `low`. */
void copy_runs(char *to, const char *from, const layout *layout);

#endif
