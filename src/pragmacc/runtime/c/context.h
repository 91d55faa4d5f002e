/* Switching between stacks on one thread. */
#ifndef PRAGMACC_CONTEXT_H
#define PRAGMACC_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>

/* A stack that is not running. The thread's own starts as zeros. */
typedef struct context {
  void *stack_pointer;
  char *region;
  void (*start)(struct context *);
  /* For the sanitizers. */
  const void *bottom;
  size_t size;
  struct context *resumed_by;
  void *race_state;
} context;

/* Makes a stack on which the first switch calls `start`, which must never return. Stacks that
 * differ in `color` start in different cache sets. False if there is no memory. */
bool create_context(context *created, void (*start)(context *), unsigned color);
void destroy_context(context *destroyed);

/* Returns when something switches back to `from`. */
void switch_context(context *from, context *to);

#endif
