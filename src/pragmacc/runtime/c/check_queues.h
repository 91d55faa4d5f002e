/* Which work a `wait` has put before which. All of it needs `check_lock`.
 *
 * Each queue has a vector clock: for every other queue, the time up to which it has waited for it.
 * Synchronous work comes after what the host has waited for, and after nothing else. */
#ifndef PRAGMACC_CHECK_QUEUES_H
#define PRAGMACC_CHECK_QUEUES_H

#include "check_findings.h"

/* The launch, copy or release that is under way. */
extern struct operation {
  stamp start;
  struct queue_clock *queue; /* NULL if it is synchronous */
} operation;

void begin_operation(const device *device, int64_t queue);
/* Prepares a shadow for the operation's accesses, if they are its first there. */
void enter_shadow(shadow *shadow);

/* Leaves the access in the footprint of the operation's queue, and reports another queue's that no
 * wait has put before it. `repeats` is for a write of the value that is there. */
void check_queues(shadow *shadow, const pragmacc_variable *variable, int64_t cell, int64_t site,
                  int trace, bool repeats);
/* Reports a queue that may still use the memory that the operation releases. */
void check_release(shadow *shadow, pragmacc_site site);

/* The same for the host's side of a copy or an access. `before_host` takes the subject's name from
 * the copy that is in the way. After a queued copy, `after_host` watches those bytes. */
void before_host(const layout *bytes, pragmacc_site site, bool writes);
void after_host(const layout *bytes, pragmacc_site site, bool writes, const subject *subject);
bool has_queued_copies(void);
/* Reports the copies to the host that nothing has waited for. */
void check_queued_copies(void);

/* `queue` may be EVERY_QUEUE. A NULL `waiter_device` is the host. A wait that only cleans up after
 * an error is not `checked`. */
void note_wait(const device *device, int64_t queue, const struct device *waiter_device,
               int64_t waiter, bool checked);

#endif
