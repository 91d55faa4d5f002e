/* What the threads of a block wait for: barriers, shuffles and the lock. */
#ifndef PRAGMACC_BARRIERS_H
#define PRAGMACC_BARRIERS_H

#include "fibers.h"

/* Completes whatever was waiting only for a fiber that has now faulted. */
void go_on_without(fiber *faulted);
/* Fails with the reason why none of a block's fibers can run. */
void explain_deadlock(void *block);

void barriers_after_fork(void);

#endif
