/* The `nvidia` device. */
#include <stdio.h>

#include "api.h"
#include "device.h"

static const char *why_unavailable(void) { return "this version of pragmacc does not have it"; }

static void describe(int64_t number, char *text, size_t size) {
  (void)number;
  snprintf(text, size, "an NVIDIA GPU");
}

int64_t pragmacc_compute_capability(void) {
  require_available(NULL, &nvidia_type);
  return 0;
}

const device_type nvidia_type = {
    .name = "nvidia", .why_unavailable = why_unavailable, .describe = describe};
