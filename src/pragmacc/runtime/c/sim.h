/* What the rest of the runtime needs to know of the simulated GPU. */
#ifndef PRAGMACC_SIM_H
#define PRAGMACC_SIM_H

#include <pthread.h>

/* Guards the memory of all simulated devices. No other lock is taken while it is held. */
extern pthread_mutex_t sim_memory_lock;

#endif
