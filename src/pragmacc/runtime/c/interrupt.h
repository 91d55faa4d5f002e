/* Noticing Ctrl-C. The runtime installs no signal handler: it asks its caller now and then. */
#ifndef PRAGMACC_INTERRUPT_H
#define PRAGMACC_INTERRUPT_H

#include "abi.h"

#define NEVER INT64_MAX

/* When a wait should next stop for `poll_interrupt`; NEVER if this call cannot be interrupted. */
int64_t next_poll(void);
/* Fails if the caller wants to stop. It may run any code, so no lock may be held. */
void poll_interrupt(pragmacc_site site);

#endif
