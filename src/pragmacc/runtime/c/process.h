/* What happens to the devices when the process forks or ends. */
#ifndef PRAGMACC_PROCESS_H
#define PRAGMACC_PROCESS_H

/* Called as each device opens, so that it drains before the exit handlers of its driver run. */
void drain_at_exit(void);

#endif
