/* A treap ordered by start, in which each node knows the highest end beneath it. */
#include "spans.h"

#include <stdbool.h>
#include <stddef.h>

static uint64_t priority(const span *node) { return scramble((uintptr_t)node); }

static bool precedes(const span *a, const span *b) {
  return a->low != b->low ? a->low < b->low : (uintptr_t)a < (uintptr_t)b;
}

static span *refresh(span *node) {
  node->highest = node->high;
  if (node->left && node->left->highest > node->highest) node->highest = node->left->highest;
  if (node->right && node->right->highest > node->highest) node->highest = node->right->highest;
  return node;
}

static void split(span *tree, const span *pivot, span **before, span **after) {
  if (!tree) {
    *before = *after = NULL;
  } else if (precedes(tree, pivot)) {
    split(tree->right, pivot, &tree->right, after);
    *before = refresh(tree);
  } else {
    split(tree->left, pivot, before, &tree->left);
    *after = refresh(tree);
  }
}

static span *join(span *before, span *after) {
  if (!before || !after) return before ? before : after;
  if (priority(before) > priority(after)) {
    before->right = join(before->right, after);
    return refresh(before);
  }
  after->left = join(before, after->left);
  return refresh(after);
}

static span *with(span *tree, span *added) {
  if (!tree || priority(added) > priority(tree)) {
    split(tree, added, &added->left, &added->right);
    return refresh(added);
  }
  span **side = precedes(added, tree) ? &tree->left : &tree->right;
  *side = with(*side, added);
  return refresh(tree);
}

static span *without(span *tree, const span *removed) {
  if (tree == removed) return join(tree->left, tree->right);
  span **side = precedes(removed, tree) ? &tree->left : &tree->right;
  *side = without(*side, removed);
  return refresh(tree);
}

void spans_add(span_set *set, span *added, uintptr_t low, uintptr_t high) {
  added->low = low;
  added->high = high;
  set->root = with(set->root, added);
}

void spans_remove(span_set *set, span *removed) { set->root = without(set->root, removed); }

static span *search(span *tree, uintptr_t low, uintptr_t high, const span *previous) {
  for (; tree && tree->highest > low; tree = tree->right) {
    if (previous && !precedes(previous, tree)) continue;
    span *found = search(tree->left, low, high, previous);
    if (found || tree->low >= high) return found;
    if (tree->high > low) return tree;
  }
  return NULL;
}

void *spans_next(const span_set *set, uintptr_t low, uintptr_t high, const void *previous) {
  return search(set->root, low, high, previous);
}

void *spans_before(const span_set *set, uintptr_t limit) {
  span *found = NULL;
  for (span *tree = set->root; tree; tree = tree->low < limit ? tree->right : tree->left)
    if (tree->low < limit) found = tree;
  return found;
}
