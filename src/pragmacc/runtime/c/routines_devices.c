/* OpenACC's routines that choose a device and ask about it. */
#include <unistd.h>

#include "routines.h"
#include "settings.h"

/* As a device_type clause has it. NULL for a type of which there are no devices. */
static const char *name_of(acc_device_t type) {
  switch (type) {
  case acc_device_current: return "*";
  case acc_device_default: return "default";
  case acc_device_host: return "host";
  case acc_device_multicore: return "multicore";
  case acc_device_not_host:
  case acc_device_nvidia: return "nvidia";
  default: return NULL;
  }
}

static const char *required_name(acc_device_t type) {
  if (!name_of(type))
    fail(NULL, PRAGMACC_DEVICE_ERROR, "there is no device whose acc_device_t is %d", type);
  return name_of(type);
}

/* NULL unless it can run. */
static const device_type *usable(acc_device_t type) {
  const device_type *found = name_of(type) ? type_in_clause(NULL, name_of(type)) : NULL;
  return found && !why_unavailable(found) ? found : NULL;
}

int acc_get_num_devices(acc_device_t type) { return usable(type) ? (int)usable(type)->count() : 0; }

int acc_get_device_num(acc_device_t type) {
  return usable(type) ? (int)chosen_number(usable(type)) : -1;
}

acc_device_t acc_get_device_type(void) {
  const device_type *type = type_in_clause(NULL, NULL);
  require_available(NULL, type);
  if (type->separate_memory) return acc_device_nvidia;
  return type == &host_type ? acc_device_host : acc_device_multicore;
}

void acc_set_device_type(acc_device_t type) { pragmacc_set_device(NULL, required_name(type), -1); }

/* A negative number stands for the one that the program began with. */
void acc_set_device_num(int number, acc_device_t type) {
  const char *name = type == acc_device_none ? NULL : required_name(type);
  if (number < 0 && type_in_clause(NULL, name)->separate_memory)
    number = (int)number_setting("ACC_DEVICE_NUM", 0, MOST_DEVICES - 1, 0);
  pragmacc_set_device(NULL, name, number);
}

void acc_init(acc_device_t type) { acc_set_device_type(type); }
void acc_init_device(int number, acc_device_t type) { acc_set_device_num(number, type); }
void acc_shutdown(acc_device_t type) { acc_shutdown_device(-1, type); }

void acc_shutdown_device(int number, acc_device_t type) {
  pragmacc_shutdown(NULL, required_name(type), number);
}

/* In device code the compiler gives the answer. */
int acc_on_device(acc_device_t type) { return type == acc_device_host; }

/* ---- Properties ---- */

static device *device_asked_about(int number, acc_device_t type) {
  bool exists = number >= 0 && number < acc_get_num_devices(type);
  return exists ? open_device(NULL, usable(type), number) : NULL;
}

size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property) {
  device *device = device_asked_about(number, type);
  if (!device) return 0;
  if (property == acc_property_shared_memory_support) return !device->type->separate_memory;
  int64_t total = sysconf(_SC_PHYS_PAGES) * getpagesize(), unused = total - bytes_given_out(device);
  if (device->type->separate_memory) {
    device->type->trim(device, NULL);
    device->type->measure(device, NULL, &unused, &total);
  }
  if (property == acc_property_memory) return (size_t)total;
  return property == acc_property_free_memory && unused > 0 ? (size_t)unused : 0;
}

const char *acc_get_property_string(int number, acc_device_t type, acc_device_property_t property) {
  device *device = device_asked_about(number, type);
  if (!device) return NULL;
  bool is_gpu = device->type == &nvidia_type;
  switch (property) {
  case acc_property_name: return *device->name ? device->name : device->type->name;
  case acc_property_vendor: return is_gpu ? "NVIDIA" : "pragmacc";
  case acc_property_driver: return is_gpu ? "CUDA" : "pragmacc";
  default: return NULL;
  }
}
