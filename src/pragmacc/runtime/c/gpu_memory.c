/* A GPU's memory. The driver is slow to allocate and waits for the whole GPU to free, so released
 * blocks are kept for reuse. */
#include <stdlib.h>

#include "gpu.h"

enum {
  GRAIN = 512,
  SLACK = 8,      /* a block may be this fraction larger than was asked for */
  IDLE_SHARE = 4, /* of the GPU's memory that may lie idle, where other libraries cannot have it */
};

typedef struct gpu_block {
  span key;
  CUdeviceptr address;
  int64_t size;
  /* While it is queued: */
  int64_t queue;
  CUevent released;
  struct gpu_block *next;
} block;

/* ---- Blocks that are not in use ---- */

static void free_block(pragmacc_site site, block *freed) {
  CUdeviceptr address = freed->address;
  free(freed);
  CALL(site, cuMemFree, address);
}

static void make_idle(gpu *gpu, pragmacc_site site, block *idle) {
  if (gpu->idle_bytes + idle->size > gpu->total_bytes / IDLE_SHARE) {
    free_block(site, idle);
    return;
  }
  spans_add(&gpu->idle_blocks, &idle->key, (uintptr_t)idle->size, (uintptr_t)idle->size + 1);
  gpu->idle_bytes += idle->size;
}

static block *take_idle(gpu *gpu, int64_t least, int64_t most) {
  block *found = spans_next(&gpu->idle_blocks, (uintptr_t)least, (uintptr_t)most + 1, NULL);
  if (!found) return NULL;
  spans_remove(&gpu->idle_blocks, &found->key);
  gpu->idle_bytes -= found->size;
  return found;
}

static block *unqueue(pragmacc_site site, block **link) {
  block *taken = *link;
  CALL(site, cuEventDestroy, taken->released);
  *link = taken->next;
  return taken;
}

/* Later work on the queue that released a block may use it at once. */
static block *take_queued(gpu *gpu, pragmacc_site site, int64_t least, int64_t most,
                          int64_t queue) {
  for (block **link = &gpu->queued_blocks; *link;) {
    block *each = *link;
    if (each->queue == queue && each->size >= least && each->size <= most)
      return unqueue(site, link);
    if (CALL_UNLESS(DRIVER_NOT_READY, site, cuEventQuery, each->released))
      make_idle(gpu, site, unqueue(site, link));
    else link = &each->next;
  }
  return take_idle(gpu, least, most);
}

static void free_unused(gpu *gpu, pragmacc_site site) {
  while (gpu->queued_blocks) {
    CALL(site, cuEventSynchronize, gpu->queued_blocks->released);
    free_block(site, unqueue(site, &gpu->queued_blocks));
  }
  for (block *each; (each = take_idle(gpu, 0, INT64_MAX));) free_block(site, each);
}

static block *new_block(gpu *gpu, pragmacc_site site, int64_t size) {
  CUdeviceptr address;
  if (!CALL_UNLESS(DRIVER_OUT_OF_MEMORY, site, cuMemAlloc, &address, (size_t)size)) {
    free_unused(gpu, site);
    if (!CALL_UNLESS(DRIVER_OUT_OF_MEMORY, site, cuMemAlloc, &address, (size_t)size)) return NULL;
  }
  block *added = new_record(sizeof *added);
  added->address = address;
  added->size = size;
  return added;
}

/* ---- The interface ---- */

void *gpu_allocate(device *device, pragmacc_site site, int64_t bytes, int64_t queue) {
  int64_t least = (bytes + GRAIN - 1) / GRAIN * GRAIN, most = least + least / SLACK;
  gpu *gpu = enter_gpu(device, site);
  lock(&gpu->lock);
  block *found = take_idle(gpu, least, most);
  if (!found) found = take_queued(gpu, site, least, most, queue);
  if (!found) found = new_block(gpu, site, least);
  uintptr_t address = found ? found->address : 0;
  if (found) spans_add(&gpu->used_blocks, &found->key, address, address + 1);
  unlock(&gpu->lock);
  leave_gpu(site);
  return (void *)address;
}

void gpu_release(device *device, pragmacc_site site, void *memory, int64_t queue) {
  gpu *gpu = enter_gpu(device, site);
  stream *stream = stream_for(gpu, site, queue);
  CUevent event = stream ? mark(site, stream) : NULL;
  lock(&gpu->lock);
  block *released = spans_at(&gpu->used_blocks, (uintptr_t)memory);
  spans_remove(&gpu->used_blocks, &released->key);
  if (stream) {
    released->queue = queue;
    released->released = event;
    released->next = gpu->queued_blocks;
    gpu->queued_blocks = released;
  } else {
    make_idle(gpu, site, released);
  }
  unlock(&gpu->lock);
  leave_gpu(site);
}

void gpu_trim(device *device, pragmacc_site site) {
  gpu *gpu = enter_gpu(device, site);
  lock(&gpu->lock);
  free_unused(gpu, site);
  unlock(&gpu->lock);
  leave_gpu(site);
}

/* The driver is asked, since the memory may be another library's. */
bool gpu_owns(device *device, pragmacc_site site, const void *address) {
  unsigned attribute = POINTER_MEMORY_TYPE, type = 0;
  void *answer = &type;
  enter_gpu(device, site);
  CALL(site, cuPointerGetAttributes, 1, &attribute, &answer, (uintptr_t)address);
  leave_gpu(site);
  return type == MEMORY_ON_DEVICE;
}

void gpu_measure(device *device, pragmacc_site site, int64_t *free_bytes, int64_t *total_bytes) {
  size_t free_size, total_size;
  enter_gpu(device, site);
  CALL(site, cuMemGetInfo, &free_size, &total_size);
  leave_gpu(site);
  *free_bytes = (int64_t)free_size;
  *total_bytes = (int64_t)total_size;
}
