/* The checks of copies and mappings. Each belongs to the current operation. */
#ifndef PRAGMACC_CHECK_DATA_H
#define PRAGMACC_CHECK_DATA_H

#include "check_queues.h"

/* Makes the copy, too. */
void checked_copy(device *device, pragmacc_site site, char *to, const char *from,
                  const layout *layout);
/* Before the runtime itself writes these bytes of the device's. */
void check_fill(pragmacc_site site, char *memory, int64_t bytes);

typedef enum { BY_UNMAPPING, BY_OVERWRITING, BY_ENDING } loss;

/* Reports results that nothing has used, and that are lost at this site. */
void check_loss(shadow *shadow, pragmacc_site site, loss how);

#endif
