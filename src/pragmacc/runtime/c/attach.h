/* Pointers inside mapped data whose copies point to device memory (OpenACC 3.3, section 2.6.8). */
#ifndef PRAGMACC_ATTACH_H
#define PRAGMACC_ATTACH_H

#include "present.h"

/* Copies a part of a mapping, but for its attached pointers: each side keeps its own addresses. */
void copy_unattached(device *device, pragmacc_site site, const mapping *mapping, const layout *part,
                     bool to_device, int64_t queue);

#endif
