/* What the rest of the runtime needs to know of the `check` device. */
#ifndef PRAGMACC_CHECK_H
#define PRAGMACC_CHECK_H

#include <stdatomic.h>

#include "present.h"

/* Guards all that the checks know, and is held while a kernel runs. It comes after a device's
 * `table_lock`, and before the locks of queues and of memory. */
extern pthread_mutex_t check_lock;

/* Whether findings are kept for `take_findings`, rather than printed. */
void keep_findings(bool keeps);
/* How many threads have some. */
extern _Atomic int threads_with_findings;
/* Makes the calling thread's findings its error, ahead of any other that it has. */
void take_findings(pragmacc_error *error);

/* Lets `pragmacc check` know of an error that it counts as a finding. */
void log_failure(pragmacc_site site, const pragmacc_error *error);

#endif
