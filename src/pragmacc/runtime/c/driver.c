#include "driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "unwind.h"

struct driver driver;

#define DESCRIBE_FUNCTION(name, suffix, parameters) {#name #suffix, &driver.name},
static const struct {
  const char *symbol;
  void *pointer;
} functions[] = {DRIVER_FUNCTIONS(DESCRIBE_FUNCTION)};

static char reason[512];
static int gpus;
static bool forked;

static void explain(CUresult result, char *text, size_t size) {
  const char *name, *meaning;
  if (driver.cuGetErrorName(result, &name) || driver.cuGetErrorString(result, &meaning))
    snprintf(text, size, "error %u", result);
  else snprintf(text, size, "%s (%s)", meaning, name);
}

static void note_fork(void) { forked = true; }

static void load(void) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) {
    snprintf(reason, sizeof reason, "there is no NVIDIA driver (%s)", dlerror());
    return;
  }
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
    void *address = dlsym(library, functions[i].symbol);
    if (!address) {
      snprintf(reason, sizeof reason, "the NVIDIA driver is too old: it lacks %s",
               functions[i].symbol);
      return;
    }
    memcpy(functions[i].pointer, &address, sizeof address);
  }
  CUresult result = driver.cuInit(0);
  if (!result) result = driver.cuDeviceGetCount(&gpus);
  if (result && result != DRIVER_NO_DEVICE) {
    char text[400];
    explain(result, text, sizeof text);
    snprintf(reason, sizeof reason, "the NVIDIA driver cannot start: %s", text);
  } else if (!gpus) {
    snprintf(reason, sizeof reason, "the NVIDIA driver finds no GPU");
  } else {
    pthread_atfork(NULL, NULL, note_fork);
  }
}

const char *open_driver(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  if (forked) return "the NVIDIA driver does not survive fork(); start a new process instead";
  return *reason ? reason : NULL;
}

int gpu_count(void) { return gpus; }

bool driver_was_forked(void) { return forked; }

void fail_in_driver(pragmacc_site site, const char *function, CUresult result,
                    const char *details) {
  char text[400];
  explain(result, text, sizeof text);
  fail(site, PRAGMACC_DEVICE_ERROR, "the NVIDIA driver failed in %s: %s%s", function, text,
       details);
}
