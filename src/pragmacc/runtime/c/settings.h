/* Environment variables. An empty one counts as unset, and a bad one is a device error. */
#ifndef PRAGMACC_SETTINGS_H
#define PRAGMACC_SETTINGS_H

#include <stdint.h>

/* NULL if unset. */
const char *text_setting(const char *name);
int64_t number_setting(const char *name, int64_t least, int64_t most, int64_t otherwise);
/* A number of bytes, which may end in K, M or G. */
int64_t size_setting(const char *name, int64_t otherwise);

#endif
