/* What the rest of the runtime needs to know of the simulated GPU. */
#ifndef PRAGMACC_SIM_H
#define PRAGMACC_SIM_H

#include <pthread.h>

#include "abi.h"

/* Guards the memory of all simulated devices. No other lock is taken while it is held. */
extern pthread_mutex_t sim_memory_lock;

void require_gpu_limits(pragmacc_site site, const pragmacc_launch_plan *plan);

#endif
