/* Running a launch with its accesses checked. */
#ifndef PRAGMACC_CHECK_KERNELS_H
#define PRAGMACC_CHECK_KERNELS_H

#include "check_queues.h"

/* For the current operation. False if the kernel fails, with `error`. */
bool run_checked(device *device, pragmacc_site site, const pragmacc_launch_plan *plan,
                 pragmacc_error *error);

/* ---- What its two files share ---- */

/* The gangs of the launch, and then each independent loop that is running, outermost first. An
 * access races with those whose time lies from `start` up to `turn` of one of them. */
typedef struct {
  stamp start, turn; /* of the loop, and of its current iteration */
  pragmacc_site site;
  bool has_lanes; /* if not, the iterations of one gang take turns */
} level;

typedef struct {
  known_site *site;
  shadow *shadow;
  const pragmacc_variable *variable;
  char *address;
  int64_t size;
} access;

/* `loop` is NULL for the gangs. */
void report_race(const access *access, stamp other, int other_trace, const level *loop);
void report_uninitialized(const access *access);
void report_stale(const access *access, stamp written);
/* `access->shadow` is the memory that it was meant for, or NULL. */
void report_unmapped(const access *access);

#endif
