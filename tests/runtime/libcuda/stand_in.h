/* What tests can see and set in the stand-in driver, whose `stand_in_state` is one of these. */
#ifndef STAND_IN_H
#define STAND_IN_H

enum { STAND_IN_MEMORY = 1 << 20, STAND_IN_STEP = 250000, STAND_IN_PITCH = 4096 };

typedef struct {
  int calls_until_failure; /* if positive, that call answers CUDA_ERROR_ILLEGAL_ADDRESS */
  const char *failed_function;
  int pushed_contexts;
  struct {
    const char *function;
    int count;
  } calls[64];
} stand_in;

#endif
