/* The device code that executables and shared libraries carry. `backends/unit.py` writes it. */
#ifndef PRAGMACC_UNITS_H
#define PRAGMACC_UNITS_H

#include "device.h"

enum { UNIT_FORMAT = 1 };

/* A source file's code for one type of device. */
typedef struct {
  const char *device;
  const char *absence; /* NULL, or why there is no code */
  void (*start)(void); /* NULL, or what maps the file's `declare` globals */
  void *const *entries;
} pragmacc_version;

typedef struct {
  int64_t format;
  const char *file;
  const char *identity;       /* a hash of its text */
  const char *const *sources; /* the file and identity of each unit whose routines it copied; NULL */
  const char *features; /* what it needs of the CPU: LLVM's names, with a space after each */
  int64_t version_count;
  pragmacc_version versions[];
} pragmacc_unit;

/* A constructor calls it, before the program's own. */
PRAGMACC_EXPORT void pragmacc_register(const pragmacc_unit *unit);
/* The unit's functions for the current device. `unit` is NULL if its code was left for the link
 * step to make, and another linker ran. */
PRAGMACC_EXPORT void *const *pragmacc_entries(const pragmacc_unit *unit, const char *file);

extern _Atomic int64_t unit_count;

/* Runs the `start` of each unit that the current device has not seen. */
void start_units(device *device);

/* The first of the features that this CPU lacks, or NULL. */
const char *missing_feature(const char *features);

#endif
