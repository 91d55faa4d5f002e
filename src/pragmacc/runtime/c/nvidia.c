/* The `nvidia` device: its GPUs, their contexts, and copies. */
#include <stdio.h>
#include <string.h>

#include "api.h"
#include "gpu.h"

/* ---- GPUs ---- */

static int64_t count(void) { return gpu_count() < MOST_DEVICES ? gpu_count() : MOST_DEVICES; }

static CUdevice gpu_numbered(pragmacc_site site, int64_t number) {
  CUdevice handle;
  CALL(site, cuDeviceGet, &handle, (int)number);
  return handle;
}

static int attribute(pragmacc_site site, CUdevice handle, unsigned which) {
  int value;
  CALL(site, cuDeviceGetAttribute, &value, which, handle);
  return value;
}

static int64_t total_bytes(pragmacc_site site, CUdevice handle) {
  size_t bytes;
  CALL(site, cuDeviceTotalMem, &bytes, handle);
  return (int64_t)bytes;
}

static int capability(CUdevice handle) {
  return 10 * attribute(NULL, handle, DEVICE_MAJOR) + attribute(NULL, handle, DEVICE_MINOR);
}

static void describe(char *text, size_t size) {
  if (open_driver()) {
    snprintf(text, size, "an NVIDIA GPU");
    return;
  }
  int64_t number = chosen_number(&nvidia_type);
  CUdevice handle = gpu_numbered(NULL, number);
  char name[256];
  CALL(NULL, cuDeviceGetName, name, sizeof name, handle);
  snprintf(text, size, "%s, sm_%d, %d MiB (GPU %d of %d)", name, capability(handle),
           (int)(total_bytes(NULL, handle) >> 20), (int)number, gpu_count());
}

/* The primary context is the one that the CUDA runtime uses, and so CuPy and PyTorch. */
static void open_gpu(device *device, pragmacc_site site) {
  CUdevice handle = gpu_numbered(site, device->number);
  gpu opened = {.largest_pitch = attribute(site, handle, DEVICE_LARGEST_PITCH),
                .total_bytes = total_bytes(site, handle),
                .lock = PTHREAD_MUTEX_INITIALIZER};
  CALL(site, cuDeviceGetName, device->name, sizeof device->name, handle);
  CALL(site, cuDevicePrimaryCtxRetain, &opened.context, handle);
  device->state = memcpy(new_record(sizeof opened), &opened, sizeof opened);
}

static void pop_context(const holding *held) {
  (void)held;
  CUcontext popped;
  CALL(NULL, cuCtxPopCurrent, &popped);
}

gpu *enter_gpu(device *device, pragmacc_site site) {
  gpu *gpu = device->state;
  if (driver_was_forked()) require_available(site, &nvidia_type);
  CALL(site, cuCtxPushCurrent, gpu->context);
  hold((holding){.release = pop_context});
  return gpu;
}

void leave_gpu(pragmacc_site site) {
  let_go((holding){.release = pop_context});
  CUcontext popped;
  CALL(site, cuCtxPopCurrent, &popped);
}

/* ---- Copies. With unified addresses, the driver knows which side each is on. ---- */

static void copy_rows(pragmacc_site site, CUdeviceptr to, CUdeviceptr from, const layout *layout,
                      CUstream stream) {
  size_t pitch = (size_t)layout->dims[0].stride;
  CUDA_MEMCPY2D rows = {.from = {.memory_type = MEMORY_UNIFIED, .address = from, .pitch = pitch},
                        .to = {.memory_type = MEMORY_UNIFIED, .address = to, .pitch = pitch},
                        .width = (size_t)layout->run,
                        .height = (size_t)layout->dims[0].extent};
  CALL(site, cuMemcpy2DAsync, &rows, stream);
}

static void copy(device *device, pragmacc_site site, char *to, const char *from,
                 const layout *layout, int64_t queue) {
  gpu *gpu = enter_gpu(device, site);
  stream *stream = stream_for(gpu, site, queue);
  bool by_rows = layout->rank && layout->dims[0].stride <= gpu->largest_pitch;
  timing *timing = NULL;
  if (is_recording)
    timing = begin_timing(copy_activity(device, site, to, from, layout, queue), stream);
  layout_cursor at = {0};
  do {
    CUdeviceptr target = (uintptr_t)(to + at.offset), source = (uintptr_t)(from + at.offset);
    if (by_rows) copy_rows(site, target, source, layout, handle_of(stream));
    else CALL(site, cuMemcpyAsync, target, source, (size_t)layout->run, handle_of(stream));
  } while (next_offset(layout, by_rows ? 1 : 0, &at));
  if (timing) end_timing(gpu, timing, stream);
  end_step(gpu, site, stream);
  leave_gpu(site);
}

static void clear(device *device, pragmacc_site site, char *memory, int64_t bytes, int64_t queue) {
  gpu *gpu = enter_gpu(device, site);
  stream *stream = stream_for(gpu, site, queue);
  CALL(site, cuMemsetD8Async, (uintptr_t)memory, 0, (size_t)bytes, handle_of(stream));
  end_step(gpu, site, stream);
  leave_gpu(site);
}

/* A fill takes its value with it; a copy would need host memory that lasts until it runs. */
static void store_pointer(device *device, pragmacc_site site, char *memory, void *value,
                          int64_t queue) {
  gpu *gpu = enter_gpu(device, site);
  stream *stream = stream_for(gpu, site, queue);
  uintptr_t address = (uintptr_t)memory, bits = (uintptr_t)value;
  unsigned step = address % 4 ? 1 : 4;
  for (unsigned at = 0; at < sizeof value; at += step, bits >>= 8 * step) {
    if (step == 1) CALL(site, cuMemsetD8Async, address + at, (uint8_t)bits, 1, handle_of(stream));
    else CALL(site, cuMemsetD32Async, address + at, (uint32_t)bits, 1, handle_of(stream));
  }
  end_step(gpu, site, stream);
  leave_gpu(site);
}

const device_type nvidia_type = {
    .name = "nvidia",
    .separate_memory = true,
    .why_unavailable = open_driver,
    .count = count,
    .describe = describe,
    .open = open_gpu,
    .allocate = gpu_allocate,
    .release = gpu_release,
    .copy = copy,
    .clear = clear,
    .store_pointer = store_pointer,
    .owns = gpu_owns,
    .measure = gpu_measure,
    .trim = gpu_trim,
    .launch = gpu_launch,
    .wait = gpu_wait,
    .order = gpu_order,
    .test = gpu_test,
    .settle = gpu_settle,
    .is_busy = gpu_is_busy,
};
