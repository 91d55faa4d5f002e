#include "units.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"

typedef struct listed {
  const pragmacc_unit *unit;
  struct listed *next;
} listed;

static listed *first_unit, **list_end = &first_unit;
static pthread_mutex_t units_lock = PTHREAD_MUTEX_INITIALIZER;
_Atomic int64_t unit_count;

/* Mappings, queues and a GPU's modules keep addresses inside a library, so dlclose must leave it. */
static void keep_loaded(const void *address) {
  Dl_info library;
  if (dladdr(address, &library)) dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  dlerror();
}

void pragmacc_register(const pragmacc_unit *unit) {
  if (unit->format != UNIT_FORMAT)
    fail(NULL, PRAGMACC_DEVICE_ERROR, "%s was compiled by another version of pragmacc", unit->file);
  const char *lacked = missing_feature(unit->features);
  if (lacked)
    fail(NULL, PRAGMACC_DEVICE_ERROR,
         "%s was compiled for a CPU with %s, which this one lacks\n"
         "note: compile it with an -march that fits this machine",
         unit->file, lacked);
  keep_loaded(unit);
  for (const pragmacc_version *each = unit->versions; each < unit->versions + unit->version_count;
       each++)
    if (each->absence) pragmacc_rule_out(each->device, each->absence);
  listed *added = new_record(sizeof *added);
  added->unit = unit;
  lock(&units_lock);
  *list_end = added;
  list_end = &added->next;
  unit_count++;
  unlock(&units_lock);
}

/* A library that is opened late may lack the device that the program is already using. */
static const pragmacc_version *version_for(const pragmacc_unit *unit, const device_type *type) {
  for (int64_t i = 0; i < unit->version_count; i++)
    if (!unit->versions[i].absence && !strcmp(unit->versions[i].device, type->name))
      return &unit->versions[i];
  require_available(NULL, type);
  fail(NULL, PRAGMACC_DEVICE_ERROR, "%s has no code for device '%s'", unit->file, type->name);
}

void *const *pragmacc_entries(const pragmacc_unit *unit, const char *file) {
  if (!unit)
    fail(NULL, PRAGMACC_DEVICE_ERROR,
         "%s calls routines of other files, so pragmacc has to link the program", file);
  return version_for(unit, current_device(NULL)->type)->entries;
}

/* A shared library that was rebuilt may have other routines than the copies in this unit. */
static void check_sources(const pragmacc_unit *unit) {
  for (const char *const *source = unit->sources; *source; source += 2) {
    listed *each = first_unit;
    while (each && strcmp(each->unit->identity, source[1])) each = each->next;
    if (!each)
      fail(NULL, PRAGMACC_DEVICE_ERROR,
           "%s has changed since its routines were linked into %s\nnote: link that again",
           source[0], unit->file);
  }
}

void start_units(device *device) {
  static _Thread_local bool starting; /* a `start` asks for the current device too */
  if (starting) return;
  lock(&units_lock);
  starting = true;
  int64_t seen = 0;
  for (listed *each = first_unit; each; each = each->next) {
    if (seen++ < device->started_units) continue;
    check_sources(each->unit);
    void (*start)(void) = version_for(each->unit, device->type)->start;
    if (start) start();
  }
  device->started_units = seen;
  starting = false;
  unlock(&units_lock);
}
