/* Loading and launching kernels on a GPU, and the records in which they report faults. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "gpu.h"

typedef struct {
  span key; /* the address of its PTX */
  CUmodule handle;
  span_set kernels;
} module;

typedef struct {
  span key; /* the address of its name */
  CUfunction handle;
  int64_t shared_limit;
} kernel;

/* ---- Fault records ---- */

fault_record *take_record(gpu *gpu, pragmacc_site site) {
  fault_record *record = gpu->spare_records;
  if (record) {
    gpu->spare_records = record->next_spare;
    return record;
  }
  void *memory;
  CUdeviceptr address;
  CALL(site, cuMemHostAlloc, &memory, sizeof(pragmacc_error),
       HOST_MEMORY_PORTABLE | HOST_MEMORY_MAPPED);
  CALL(site, cuMemHostGetDevicePointer, &address, memory, 0);
  record = new_record(sizeof *record);
  record->error = memset(memory, 0, sizeof(pragmacc_error));
  record->address = address;
  return record;
}

void collect_fault(fault_record *record, pragmacc_error *first) {
  if (!has_failed(record->error)) return;
  if (!first->kind) {
    *first = *record->error;
    first->where[sizeof first->where - 1] = first->message[sizeof first->message - 1] = 0;
  }
  memset(record->error, 0, sizeof *record->error);
}

/* ---- Loading ---- */

static module *module_for(gpu *gpu, pragmacc_site site, const void *ptx) {
  module *found = spans_at(&gpu->modules, (uintptr_t)ptx);
  if (found) return found;
  char log[2048] = "", note[sizeof log + 16];
  unsigned options[] = {OPTION_ERROR_LOG, OPTION_ERROR_LOG_SIZE};
  void *values[] = {log, (void *)(sizeof log - 1)};
  CUmodule handle;
  CUresult result = driver.cuModuleLoadDataEx(&handle, ptx, 2, options, values);
  if (result) {
    snprintf(note, sizeof note, "%s%s", *log ? "\nnote: " : "", log);
    fail_in_driver(site, "cuModuleLoadDataEx", result, note);
  }
  found = new_record(sizeof *found);
  found->handle = handle;
  spans_add(&gpu->modules, &found->key, (uintptr_t)ptx, (uintptr_t)ptx + 1);
  return found;
}

static CUfunction function_for(gpu *gpu, pragmacc_site site, const pragmacc_launch_plan *plan) {
  module *module = module_for(gpu, site, plan->code);
  uintptr_t name = (uintptr_t)plan->name;
  kernel *found = spans_at(&module->kernels, name);
  if (!found) {
    CUfunction handle;
    CALL(site, cuModuleGetFunction, &handle, module->handle, plan->name);
    found = new_record(sizeof *found);
    found->handle = handle;
    spans_add(&module->kernels, &found->key, name, name + 1);
  }
  /* A kernel has to ask for more than 48 KiB. */
  if (plan->shared_bytes > found->shared_limit) {
    CALL(site, cuFuncSetAttribute, found->handle, FUNCTION_SHARED_LIMIT, (int)plan->shared_bytes);
    found->shared_limit = plan->shared_bytes;
  }
  return found->handle;
}

/* ---- Launching ---- */

static void start(pragmacc_site site, CUfunction function, const pragmacc_launch_plan *plan,
                  fault_record *record, CUstream stream) {
  void *parameters[plan->argument_count + 1];
  for (int64_t i = 0; i < plan->argument_count; i++) parameters[i] = (void *)&plan->arguments[i];
  parameters[plan->argument_count] = &record->address;
  const int64_t *grid = plan->grid, *block = plan->block;
  CALL(site, cuLaunchKernel, function, (unsigned)grid[0], (unsigned)grid[1], (unsigned)grid[2],
       (unsigned)block[0], (unsigned)block[1], (unsigned)block[2], (unsigned)plan->shared_bytes,
       stream, parameters, NULL);
}

static void return_record(const holding *held) {
  gpu *gpu = held->owner;
  fault_record *record = held->object;
  lock(&gpu->lock);
  record->error->kind = PRAGMACC_OK;
  record->next_spare = gpu->spare_records;
  gpu->spare_records = record;
  unlock(&gpu->lock);
}

void gpu_launch(device *device, pragmacc_site site, const pragmacc_launch_plan *plan,
                int64_t queue) {
  if ((plan->grid[0] | plan->grid[1] | plan->grid[2] | plan->shared_bytes) > INT32_MAX)
    fail(site, PRAGMACC_DEVICE_ERROR,
         "cannot launch %" PRId64 " x %" PRId64 " x %" PRId64 " blocks with %" PRId64
         " bytes of shared memory on a GPU",
         plan->grid[0], plan->grid[1], plan->grid[2], plan->shared_bytes);
  gpu *gpu = enter_gpu(device, site);
  stream *stream = stream_for(gpu, site, queue);
  lock(&gpu->lock);
  CUfunction function = function_for(gpu, site, plan);
  fault_record *record = stream ? stream->record : take_record(gpu, site);
  if (stream) {
    stream->last_launch = site;
    stream->last_call = current_frame()->call;
  }
  unlock(&gpu->lock);

  holding borrowed = {.release = return_record, .owner = gpu, .object = record};
  if (!stream) hold(borrowed);
  timing *timing =
      is_recording ? begin_timing(launch_activity(device, site, plan, queue), stream) : NULL;
  start(site, function, plan, record, handle_of(stream));
  if (timing) end_timing(gpu, timing, stream);
  end_step(gpu, site, stream);
  if (!stream && has_failed(record->error)) {
    pragmacc_error error = {0};
    collect_fault(record, &error);
    fail_again(&error);
  }
  if (!stream) {
    let_go(borrowed);
    return_record(&borrowed);
  }
  leave_gpu(site);
}
