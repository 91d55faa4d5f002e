/* What the devices that run on the CPU have in common. The functions fit `device_type`. */
#ifndef PRAGMACC_CPU_H
#define PRAGMACC_CPU_H

#include "device.h"
#include "grid.h"

void cpu_launch(device *, pragmacc_site, const pragmacc_launch_plan *, schedule, int64_t queue);
void cpu_copy(device *, pragmacc_site, char *to, const char *from, const layout *, int64_t queue);
void cpu_wait(device *, pragmacc_site, int64_t queue);
void cpu_order(device *, pragmacc_site, int64_t queue, device *waiter_device, int64_t waiter);
bool cpu_test(device *, pragmacc_site, int64_t queue);
void cpu_settle(device *, int64_t call, bool cancel);
bool cpu_is_busy(device *);

#define CPU_FUNCTIONS                                                                              \
  .copy = cpu_copy, .wait = cpu_wait, .order = cpu_order, .test = cpu_test, .settle = cpu_settle,  \
  .is_busy = cpu_is_busy

#endif
