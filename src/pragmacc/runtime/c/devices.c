/* Which device a thread uses. A thread that has chosen none follows the main thread. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "activity.h"
#include "api.h"
#include "device.h"
#include "present.h"
#include "process.h"
#include "settings.h"
#include "units.h"

static const device_type *const types[] = {&host_type, &multicore_type, &nvidia_type, &sim_type,
                                           &check_type};
enum { TYPE_COUNT = sizeof types / sizeof *types };

typedef struct {
  device *_Atomic current;
  device *_Atomic of_type[TYPE_COUNT]; /* the last of each type that was current */
  /* The type last asked for by its own name, not by a directive. */
  const device_type *_Atomic named;
} choice;

static choice main_choice;
static _Thread_local choice own_choice;

static const char *_Atomic ruled_out[TYPE_COUNT];
static device *_Atomic open_devices;
pthread_mutex_t opening_lock = PTHREAD_MUTEX_INITIALIZER;

/* ---- Types ---- */

static int index_of(const device_type *type) {
  int index = 0;
  while (types[index] != type) index++;
  return index;
}

/* `origin` says where the name came from. */
static const device_type *type_named(pragmacc_site site, const char *name, const char *origin) {
  for (int i = 0; i < TYPE_COUNT; i++)
    if (!strcasecmp(name, types[i]->name)) return types[i];
  fail(site, PRAGMACC_DEVICE_ERROR,
       "unknown device type '%s'%s\nnote: the types are host, multicore, nvidia, sim and check",
       name, origin);
}

static bool is_ruled_out(const device_type *type) { return ruled_out[index_of(type)]; }

const char *why_unavailable(const device_type *type) {
  const char *reason = type->why_unavailable ? type->why_unavailable() : NULL;
  return reason ? reason : ruled_out[index_of(type)];
}

void require_available(pragmacc_site site, const device_type *type) {
  const char *reason = why_unavailable(type);
  if (reason) fail(site, PRAGMACC_DEVICE_ERROR, "device '%s' cannot run: %s", type->name, reason);
}

static const device_type *default_type(pragmacc_site site) {
  const char *name = text_setting("ACC_DEVICE_TYPE");
  if (name) return type_named(site, name, " in ACC_DEVICE_TYPE");
  static const device_type *const best[] = {&nvidia_type, &multicore_type, &sim_type, &check_type};
  /* Starting the driver is slow, so it is left alone if the answer is known without it. */
  for (size_t i = 0; i < sizeof best / sizeof *best; i++)
    if (!is_ruled_out(best[i]) && !why_unavailable(best[i])) return best[i];
  return &host_type;
}

/* A program that has code for a GPU but not for the cores is much slower without one. */
static void warn_of_slow_default(const device_type *type) {
  if (type != &nvidia_type && type != &multicore_type && !is_ruled_out(&nvidia_type) &&
      !text_setting("ACC_DEVICE_TYPE"))
    fprintf(stderr, "pragmacc: warning: running on '%s', since 'nvidia' cannot run: %s\n",
            type->name, why_unavailable(&nvidia_type));
}

/* ---- Devices ---- */

device *first_device(void) { return open_devices; }

int64_t chosen_number(const device_type *type) {
  device *last = own_choice.of_type[index_of(type)];
  if (!last) last = main_choice.of_type[index_of(type)];
  if (last) return last->number;
  int64_t number = number_setting("ACC_DEVICE_NUM", 0, MOST_DEVICES - 1, 0);
  /* A program that was given a GPU's number may still turn to the CPU. */
  if (number && !type->separate_memory && type != default_type(NULL)) return 0;
  if (number >= type->count())
    fail(NULL, PRAGMACC_DEVICE_ERROR,
         "ACC_DEVICE_NUM is %" PRId64 ", but the last '%s' device is number %" PRId64, number,
         type->name, type->count() - 1);
  return number;
}

static device *find_open(const device_type *type, int64_t number) {
  device *each = open_devices;
  while (each && (each->type != type || each->number != number)) each = each->next;
  return each;
}

device *open_device(pragmacc_site site, const device_type *type, int64_t number) {
  require_available(site, type);
  if (number < 0) number = chosen_number(type);
  device *found = find_open(type, number);
  if (found) return found;
  if (number >= type->count())
    fail(site, PRAGMACC_DEVICE_ERROR,
         "there is no '%s' device %" PRId64 ": the last is number %" PRId64, type->name, number,
         type->count() - 1);

  lock(&opening_lock);
  if (!(found = find_open(type, number))) {
    start_recording();
    device opened = {type, number, open_devices, .table_lock = PTHREAD_MUTEX_INITIALIZER};
    if (type->open) type->open(&opened, site);
    found = new_record(sizeof *found);
    *found = opened;
    open_devices = found;
    drain_at_exit();
  }
  unlock(&opening_lock);
  return found;
}

static choice *choice_to_change(void) { return on_main_thread() ? &main_choice : &own_choice; }

static void make_current(choice *choice, device *device) {
  choice->of_type[index_of(device->type)] = device;
  choice->current = device;
}

static device *chosen_device(void) {
  device *own = atomic_load_explicit(&own_choice.current, memory_order_relaxed);
  return own ? own : main_choice.current;
}

static device *choose_default(pragmacc_site site) {
  device *initial = open_device(site, default_type(site), -1);
  lock(&opening_lock);
  if (!main_choice.current) {
    warn_of_slow_default(initial->type);
    main_choice.named = initial->type;
    make_current(&main_choice, initial);
  }
  unlock(&opening_lock);
  return main_choice.current;
}

device *current_device(pragmacc_site site) {
  device *current = chosen_device();
  if (!current) current = choose_default(site);
  if (current->started_units != unit_count) start_units(current);
  return current;
}

device *numbered_device(pragmacc_site site, int64_t number) {
  device *current = current_device(site);
  if (number < 0 || number == current->number) return current;
  return open_device(site, current->type, number);
}

/* ---- Directives ---- */

/* It opens no device, so a process that goes on to choose its own GPU leaves the first alone. */
const device_type *type_in_clause(pragmacc_site site, const char *name) {
  const device_type *named = own_choice.named ? own_choice.named : main_choice.named;
  if (!named) named = default_type(site);
  if (!name || !strcasecmp(name, "*")) return chosen_device() ? chosen_device()->type : named;
  if (!strcasecmp(name, "default")) return named;
  const device_type *type = type_named(site, name, "");
  if (type != &nvidia_type) return type;
  if (named->separate_memory) return named;
  if (!unit_count || !is_ruled_out(&nvidia_type)) return type;
  return !is_ruled_out(&sim_type) ? &sim_type : !is_ruled_out(&check_type) ? &check_type : type;
}

void pragmacc_init(pragmacc_site site, const char *type, int64_t number) {
  open_device(site, type_in_clause(site, type), number);
}

void pragmacc_shutdown(pragmacc_site site, const char *name, int64_t number) {
  const device_type *type = type_in_clause(site, name);
  if (number >= 0) open_device(site, type, number);
  for (device *each = open_devices; each; each = each->next) {
    if (each->type != type || (number >= 0 && each->number != number)) continue;
    type->wait(each, site, EVERY_QUEUE);
    if (!type->separate_memory) continue;
    end_all_mappings(each, site);
    each->started_units = 0;
    type->trim(each, site);
  }
}

void pragmacc_set_device(pragmacc_site site, const char *type, int64_t number) {
  make_current(choice_to_change(), open_device(site, type_in_clause(site, type), number));
}

/* ---- The binding's calls ---- */

const char *pragmacc_device_type(void) { return current_device(NULL)->type->name; }

const char *pragmacc_chosen_device_type(void) {
  device *chosen = chosen_device();
  return chosen ? chosen->type->name : NULL;
}

int64_t pragmacc_device_number(const char *name) {
  const device_type *type = type_named(NULL, name, "");
  require_available(NULL, type);
  return chosen_number(type);
}

int64_t pragmacc_device_count(const char *name) {
  const device_type *type = type_named(NULL, name, "");
  return why_unavailable(type) ? 0 : type->count();
}

void pragmacc_choose_device(const char *name, int64_t number) {
  device *device = open_device(NULL, type_named(NULL, name, ""), number);
  choice_to_change()->named = device->type;
  make_current(choice_to_change(), device);
}

const char *pragmacc_why_unavailable(const char *name) {
  return why_unavailable(type_named(NULL, name, ""));
}

void pragmacc_describe(const char *name, char *text, int64_t size) {
  type_named(NULL, name, "")->describe(text, (size_t)size);
}

void pragmacc_rule_out(const char *name, const char *reason) {
  ruled_out[index_of(type_named(NULL, name, ""))] = reason;
}
