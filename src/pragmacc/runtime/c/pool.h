/* The thread pool. */
#ifndef PRAGMACC_POOL_H
#define PRAGMACC_POOL_H

#include <stdbool.h>
#include <stdint.h>

/* The items that one thread is to do next. */
typedef struct {
  int64_t begin, end;
  struct source *source; /* of more; NULL if there are no more */
} portion;

/* Does the portion, and takes more for as long as it can. It must not fail. */
typedef void pool_body(void *context, portion *portion);
bool pool_take_more(portion *portion);

/* The most threads that a job can have, the caller's included. */
int pool_size(void);

/* Gives `body` portions that cover 0 to `count` once, on at most `threads` threads, and returns
 * when all are done. Any thread may call it, at any time. */
void pool_run(pool_body *body, void *context, int64_t count, int64_t threads);

void pool_after_fork(void);

#endif
