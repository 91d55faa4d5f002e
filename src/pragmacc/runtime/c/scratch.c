/* Device memory outside the present table, which lasts for a launch. */
#include "present.h"

static void release_after_failure(const holding *held) {
  device *device = held->owner;
  device->type->release(device, NULL, held->object, PRAGMACC_ASYNC_SYNC);
}

void *pragmacc_scratch(pragmacc_site site, int64_t bytes, int64_t queue) {
  device *device = current_device(site);
  void *memory = allocate_or_fail(device, site, bytes, resolve_queue(site, queue));
  hold((holding){.release = release_after_failure, .owner = device, .object = memory});
  return memory;
}

void pragmacc_drop_scratch(void *memory, int64_t queue) {
  device *device = current_device(NULL);
  queue = resolve_queue(NULL, queue);
  let_go((holding){.release = release_after_failure, .owner = device, .object = memory});
  device->type->release(device, NULL, memory, queue);
}

/* The copy is made now, whatever the queue, since the host may go on to change the elements. */
void *pragmacc_snapshot(pragmacc_site site, const pragmacc_section *section, int64_t queue) {
  (void)queue;
  layout layout;
  layout_of(site, section, &layout);
  char *memory = pragmacc_scratch(site, layout.size, PRAGMACC_ASYNC_SYNC);
  device *device = current_device(site);
  if (layout.size)
    device->type->copy(device, site, memory, layout.low, &layout, PRAGMACC_ASYNC_SYNC);
  return memory + (section->start - layout.low);
}

void pragmacc_drop_snapshot(const pragmacc_section *section, void *device_start, int64_t queue) {
  layout layout;
  layout_of(NULL, section, &layout);
  pragmacc_drop_scratch((char *)device_start - (section->start - layout.low), queue);
}

void pragmacc_fetch(pragmacc_site site, void *host, const void *memory, int64_t bytes,
                    int64_t queue) {
  pragmacc_wait(site, queue, -1, PRAGMACC_ASYNC_SYNC);
  device *device = current_device(site);
  layout layout = contiguous(host, bytes);
  if (bytes > 0) device->type->copy(device, site, host, memory, &layout, PRAGMACC_ASYNC_SYNC);
}
