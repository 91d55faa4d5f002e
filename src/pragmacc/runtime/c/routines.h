/* openacc.h for the files that define its routines. */
#ifndef PRAGMACC_ROUTINES_H
#define PRAGMACC_ROUTINES_H

#pragma GCC visibility push(default)
#include "../include/openacc.h"
#pragma GCC visibility pop

#include "api.h"
#include "device.h"

/* Sites without a position, so that errors say which routine was given the data. */
#define SITE(routine) "\0" routine "()"

/* The bytes that `acc_malloc` has given out on a device and that are not yet freed. */
int64_t bytes_given_out(const device *device);

#endif
