/* An ordered set of intervals, which may overlap. Each operation takes logarithmic time. */
#ifndef PRAGMACC_SPANS_H
#define PRAGMACC_SPANS_H

#include <stdint.h>

/* The first member of whatever the set holds. */
typedef struct span {
  uintptr_t low, high; /* `high` is past the end */
  uintptr_t highest;   /* in this subtree */
  struct span *left, *right;
} span;

/* It starts as zeros. */
typedef struct {
  span *root;
} span_set;

void spans_add(span_set *set, span *added, uintptr_t low, uintptr_t high);
void spans_remove(span_set *set, span *removed);

/* The first span that meets `low` to `high` and comes after `previous`, which may be NULL. */
void *spans_next(const span_set *set, uintptr_t low, uintptr_t high, const void *previous);
/* The last span that starts below `limit`. */
void *spans_before(const span_set *set, uintptr_t limit);

static inline void *spans_at(const span_set *set, uintptr_t point) {
  return spans_next(set, point, point + 1, 0);
}

/* Steps through the whole set. */
static inline void *spans_after(const span_set *set, const void *previous) {
  return spans_next(set, 0, UINTPTR_MAX, previous);
}

/* Scrambles the bits of a number, one to one. */
static inline uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

#endif
