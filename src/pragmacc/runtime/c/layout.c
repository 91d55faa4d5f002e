#include "layout.h"

#include <inttypes.h>
#include <string.h>

#include "unwind.h"

/* ---- The normal form ---- */

static int64_t insert_by_stride(dimension *dims, int64_t count, dimension added) {
  int64_t at = count;
  for (; at && dims[at - 1].stride > added.stride; at--) dims[at] = dims[at - 1];
  dims[at] = added;
  return count + 1;
}

/* Joins each dimension that only continues an inner one, with or without overlap, to that one. */
static int64_t merge(dimension *dims, int64_t count) {
  int64_t kept = 1;
  for (int64_t i = 1; i < count; i++) {
    dimension *inner = &dims[kept - 1];
    int64_t ratio = dims[i].stride / inner->stride;
    if (dims[i].stride % inner->stride == 0 && ratio <= inner->extent)
      inner->extent += (dims[i].extent - 1) * ratio;
    else dims[kept++] = dims[i];
  }
  return kept;
}

void layout_of(pragmacc_site site, const pragmacc_section *section, layout *result) {
  result->low = section->start;
  result->size = result->run = result->rank = 0;
  for (int64_t i = 0; i < section->rank; i++)
    if (section->dims[i].extent <= 0) return;
  if (section->element_size <= 0) return;

  dimension dims[MOST_DIMS + 1] = {{section->element_size, 1}};
  int64_t count = 1, size = section->element_size, below = 0;
  for (int64_t i = 0; i < section->rank; i++) {
    int64_t extent = section->dims[i].extent, stride = section->dims[i].stride, reach;
    if (extent == 1 || stride == 0) continue;
    if (__builtin_mul_overflow(extent - 1, stride, &reach) || reach == INT64_MIN ||
        __builtin_add_overflow(size, reach < 0 ? -reach : reach, &size) || size > INT64_MAX / 4)
      fail(site, PRAGMACC_DATA_ERROR, "the section of '%s' is larger than memory", site_text(site));
    if (reach < 0) below -= reach;
    if (count > MOST_DIMS)
      fail(site, PRAGMACC_DATA_ERROR, "the section of '%s' has more than %d strided dimensions",
           site_text(site), MOST_DIMS);
    count = insert_by_stride(dims, count, (dimension){extent, stride < 0 ? -stride : stride});
    count = merge(dims, count);
  }
  result->low = (char *)((uintptr_t)section->start - (uintptr_t)below);
  result->size = size;
  result->run = dims[0].extent;
  result->rank = count - 1;
  memcpy(result->dims, dims + 1, (size_t)result->rank * sizeof *dims);
}

int64_t layout_bytes(const layout *layout) {
  int64_t bytes = layout->run;
  for (int64_t i = 0; i < layout->rank; i++)
    if (__builtin_mul_overflow(bytes, layout->dims[i].extent, &bytes)) return layout->size;
  return bytes;
}

/* ---- Walking ---- */

bool next_offset(const layout *layout, int64_t first, layout_cursor *cursor) {
  for (int64_t i = first; i < layout->rank; i++) {
    const dimension *dim = &layout->dims[i];
    cursor->offset += dim->stride;
    if (++cursor->index[i] < dim->extent) return true;
    cursor->offset -= dim->extent * dim->stride;
    cursor->index[i] = 0;
  }
  return false;
}

void copy_runs(char *to, const char *from, const layout *layout) {
  layout_cursor at = {0};
  do memcpy(to + at.offset, from + at.offset, (size_t)layout->run);
  while (next_offset(layout, 0, &at));
}

/* ---- Overlap ---- */

static int64_t gcd(int64_t a, int64_t b) { return b ? gcd(b, a % b) : a; }

/* Whether some choice of an index in each dimension gives this offset. The first has stride 1. */
static bool reaches(const dimension *dims, int64_t count, int64_t offset) {
  if (count == 1) return offset < dims[0].extent;
  const dimension *outer = &dims[count - 1];
  int64_t inner_reach = dims[0].extent - 1, step = outer->stride;
  for (int64_t i = 1; i < count - 1; i++) {
    inner_reach += (dims[i].extent - 1) * dims[i].stride;
    step = gcd(step, dims[i].stride);
  }
  if (offset % step >= dims[0].extent) return false;
  int64_t index = offset / outer->stride;
  if (index >= outer->extent) index = outer->extent - 1;
  for (; index >= 0 && offset - index * outer->stride <= inner_reach; index--)
    if (reaches(dims, count - 1, offset - index * outer->stride)) return true;
  return false;
}

static int64_t distance(const char *from, const char *to) {
  return (int64_t)((uintptr_t)to - (uintptr_t)from);
}

/* Count up from the start of `a` and down from the last byte of `b`. They share a byte if the two
 * counts can add up to the distance between those. */
bool layouts_overlap(const layout *a, const layout *b) {
  int64_t offset = distance(a->low, b->low);
  if (offset >= a->size || offset <= -b->size) return false;
  dimension dims[2 * MOST_DIMS + 1];
  dims[0] = (dimension){a->run + b->run - 1, 1};
  int64_t count = 1;
  for (int64_t i = 0; i < a->rank; i++) count = insert_by_stride(dims, count, a->dims[i]);
  for (int64_t i = 0; i < b->rank; i++) count = insert_by_stride(dims, count, b->dims[i]);
  return reaches(dims, merge(dims, count), offset + b->size - 1);
}

/* ---- Containment ---- */

/* Writes `offset` as indices of `outer` and a rest, and adds each, `times` over, to `sums`. */
static void add_indices(const layout *outer, int64_t offset, int64_t times, int64_t *sums) {
  for (int64_t i = outer->rank - 1; i >= 0; i--) {
    sums[i + 1] += offset / outer->dims[i].stride * times;
    offset %= outer->dims[i].stride;
  }
  sums[0] += offset * times;
}

/* Whether `inner` is a slice of `outer` in which no index carries into the next dimension. */
static bool is_slice(const layout *outer, const layout *inner) {
  int64_t last[MOST_DIMS + 1] = {inner->run - 1};
  add_indices(outer, distance(outer->low, inner->low), 1, last);
  for (int64_t i = 0; i < inner->rank; i++)
    add_indices(outer, inner->dims[i].stride, inner->dims[i].extent - 1, last);
  for (int64_t i = 0; i < outer->rank; i++)
    if (last[i + 1] >= outer->dims[i].extent) return false;
  return last[0] < outer->run;
}

static bool contains_run(const layout *outer, const char *low, int64_t bytes) {
  layout part = contiguous(low, bytes);
  if (is_slice(outer, &part)) return true;
  if (!layouts_overlap(outer, &part)) return false;
  return bytes == 1 || (contains_run(outer, low, bytes / 2) &&
                        contains_run(outer, low + bytes / 2, bytes - bytes / 2));
}

bool layout_contains(const layout *outer, const layout *inner) {
  int64_t offset = distance(outer->low, inner->low);
  if (offset < 0 || offset > outer->size - inner->size) return false;
  if (!outer->rank || is_slice(outer, inner)) return true;
  layout_cursor at = {0};
  do
    if (!contains_run(outer, inner->low + at.offset, inner->run)) return false;
  while (next_offset(inner, 0, &at));
  return true;
}
