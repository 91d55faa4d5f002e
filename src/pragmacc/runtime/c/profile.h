/* The table that PRAGMACC_PROFILE prints. */
#ifndef PRAGMACC_PROFILE_H
#define PRAGMACC_PROFILE_H

#include "spans.h"

/* To standard error, in one write. It prints nothing if no tally has counted anything. */
void print_profile(const span_set *tallies);

/* How much of "file:line:column" names the line. */
int line_length(const char *position);

#endif
