/* The file that PRAGMACC_TRACE names. All but `open_trace` need `activity_lock`, and do nothing
 * unless it is open. */
#ifndef PRAGMACC_TRACE_H
#define PRAGMACC_TRACE_H

#include "activity.h"

void open_trace(const char *path);
void trace(const activity *, int64_t begin, int64_t end);
void close_trace(void);
void trace_after_fork(void);

#endif
