/* The thread pool. */
#ifndef PRAGMACC_POOL_H
#define PRAGMACC_POOL_H

#include <stdint.h>

/* It must not fail. */
typedef void pool_body(void *context, int64_t begin, int64_t end);

/* The most threads that a job can have, the caller's included. */
int pool_size(void);

/* Calls `body` on ranges that cover 0 to `count` once, on at most `threads` threads, and returns
 * when all have ended. Any thread may call it, at any time. */
void pool_run(pool_body *body, void *context, int64_t count, int64_t threads);

void pool_after_fork(void);

#endif
