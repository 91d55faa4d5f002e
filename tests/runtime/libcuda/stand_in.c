/* A stand-in for libcuda.so.1, with two GPUs of 1 MiB. It is compiled against NVIDIA's cuda.h, so
 * it has the symbols and signatures of the real one. Streams run as late as they may, misuse
 * aborts, and a module's text is the address of a `pragmacc_kernel` that takes two arguments and
 * the error record. A step takes STAND_IN_STEP nanoseconds by the clock that events read.
 * STAND_IN_INIT sets what cuInit answers, and STAND_IN_BYTES the GPUs' memory.
 *
 * It runs PTX too, if STAND_IN_COMPILER is a command that starts `ptx_to_c.py`. */
#include "stand_in.h"

#include <cuda.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi.h"
#include "machine.h"

#define REQUIRE(condition)                                                                         \
  if (!(condition)) fprintf(stderr, "%s: requires %s\n", __func__, #condition), abort()

typedef struct step {
  enum { COPY, FILL, KERNEL, PTX, WAIT, STAMP } kind;
  CUDA_MEMCPY2D copy; /* a fill uses the destination and the width */
  unsigned value;
  pragmacc_kernel *kernel;
  pragmacc_thread thread;
  int64_t arguments[3];
  ptx_launch *launch;
  CUevent event;
  CUstream awaited;
  int64_t ticket;
  struct step *next;
} step;

struct CUstream_st {
  CUcontext context;
  step *first, *last;
  int64_t submitted, finished;
};

struct CUevent_st {
  CUcontext context;
  CUstream stream;
  int64_t ticket;
  bool is_timed;
  int64_t time;
};

struct CUfunc_st {
  CUcontext context;
  pragmacc_kernel *kernel;
  unsigned shared_limit;
  void *library; /* of a module of PTX */
  const ptx_kernel *ptx;
};

typedef struct allocation {
  char *start;
  size_t size;
  struct allocation *next;
} allocation;

static struct CUctx_st {
  struct CUstream_st default_stream;
  allocation *allocations;
  size_t used;
} contexts[2];

stand_in stand_in_state;
static bool initialized;
static size_t memory_bytes = STAND_IN_MEMORY;
static struct CUctx_st mapped_host_memory;
static _Thread_local CUcontext stack[8];
static _Thread_local int depth;

/* ---- What every call does ---- */

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void unlock(bool *unused) {
  (void)unused;
  pthread_mutex_unlock(&mutex);
}

static bool lock_and_count(const char *function) {
  pthread_mutex_lock(&mutex);
  REQUIRE(initialized);
  stand_in *state = &stand_in_state;
  int i = 0;
  while (state->calls[i].function && strcmp(state->calls[i].function, function)) i++;
  state->calls[i].function = function;
  state->calls[i].count++;
  if (state->calls_until_failure <= 0 || --state->calls_until_failure) return false;
  state->failed_function = function;
  return true;
}

#define LOCK(name) __attribute__((cleanup(unlock))) bool fails = lock_and_count(name)
#define ENTER(name)                                                                                \
  LOCK(name);                                                                                      \
  if (fails) return CUDA_ERROR_ILLEGAL_ADDRESS
#define ENTER_CONTEXT(name)                                                                        \
  ENTER(name);                                                                                     \
  REQUIRE(depth > 0)
#define CURRENT stack[depth - 1]

/* ---- Devices and contexts ---- */

CUresult cuInit(unsigned flags) {
  const char *result = getenv("STAND_IN_INIT"), *bytes = getenv("STAND_IN_BYTES");
  if (bytes) memory_bytes = (size_t)atoll(bytes);
  initialized = !flags && !result;
  return result ? (CUresult)atoi(result) : CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  *name = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
          : error == CUDA_ERROR_INVALID_PTX   ? "CUDA_ERROR_INVALID_PTX"
                                              : NULL;
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
  (void)error;
  *text = "it went wrong";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  ENTER("cuDeviceGetCount");
  *count = 2;
  return CUDA_SUCCESS;
}

/* A handle is not an ordinal. */
enum { FIRST_HANDLE = 40 };

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  ENTER("cuDeviceGet");
  REQUIRE(ordinal == 0 || ordinal == 1);
  *device = FIRST_HANDLE + ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  ENTER("cuDeviceGetName");
  snprintf(name, (size_t)size, "Stand-in %d", device - FIRST_HANDLE);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  ENTER("cuDeviceGetAttribute");
  bool second = device - FIRST_HANDLE;
  if (attribute == CU_DEVICE_ATTRIBUTE_MAX_PITCH) *value = STAND_IN_PITCH;
  else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) *value = second ? 12 : 8;
  else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) *value = second ? 0 : 6;
  else return CUDA_ERROR_INVALID_VALUE;
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  ENTER("cuDeviceTotalMem");
  REQUIRE(device >= FIRST_HANDLE);
  *bytes = memory_bytes;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  ENTER("cuDevicePrimaryCtxRetain");
  *context = &contexts[device - FIRST_HANDLE];
  (*context)->default_stream.context = *context;
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  ENTER("cuCtxPushCurrent");
  REQUIRE(depth < 8 && context);
  stack[depth++] = context;
  stand_in_state.pushed_contexts++;
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  LOCK("cuCtxPopCurrent");
  REQUIRE(depth > 0);
  *context = stack[--depth];
  stand_in_state.pushed_contexts--;
  return fails ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

/* ---- Streams and events ---- */

static allocation **allocation_at(CUcontext context, CUdeviceptr address, size_t bytes) {
  for (allocation **each = &context->allocations; *each; each = &(*each)->next)
    if (address - (uintptr_t)(*each)->start < (*each)->size &&
        address - (uintptr_t)(*each)->start + bytes <= (*each)->size)
      return each;
  return NULL;
}

static CUcontext launching;

static bool is_device_memory(uint64_t address, size_t bytes) {
  return allocation_at(launching, address, bytes) ||
         allocation_at(&mapped_host_memory, address, bytes);
}

static void run_kernel(step *step) {
  int64_t *id = step->thread.block_id, *size = step->thread.grid_dim;
  for (id[2] = 0; id[2] < size[2]; id[2]++)
    for (id[1] = 0; id[1] < size[1]; id[1]++)
      for (id[0] = 0; id[0] < size[0]; id[0]++) step->kernel(step->arguments, &step->thread);
}

static int64_t gpu_time;

static void run_until(CUstream stream, int64_t ticket) {
  for (; stream->finished < ticket; stream->finished++) {
    step *step = stream->first;
    const CUDA_MEMCPY2D *copy = &step->copy;
    char *to = (char *)copy->dstDevice, *from = (char *)copy->srcDevice;
    if (step->kind == WAIT) run_until(step->awaited, step->ticket);
    else if (step->kind == STAMP) step->event->time = gpu_time;
    else gpu_time += STAND_IN_STEP;
    if (step->kind == KERNEL) run_kernel(step);
    if (step->kind == PTX) {
      launching = stream->context;
      machine_run(step->launch, is_device_memory);
      free(step->launch);
    }
    if (step->kind == FILL) {
      REQUIRE(allocation_at(stream->context, copy->dstDevice, copy->WidthInBytes));
      for (size_t i = 0; i < copy->WidthInBytes; i++) to[i] = (char)(step->value >> i % 4 * 8);
    }
    if (step->kind == COPY) {
      size_t bytes = (copy->Height - 1) * copy->dstPitch + copy->WidthInBytes;
      REQUIRE(allocation_at(stream->context, copy->dstDevice, bytes) ||
              allocation_at(stream->context, copy->srcDevice, bytes));
      for (size_t row = 0; row < copy->Height; row++)
        memcpy(to + row * copy->dstPitch, from + row * copy->srcPitch, copy->WidthInBytes);
    }
    stream->first = step->next;
    free(step);
  }
}

static CUstream resolve(CUstream stream) {
  REQUIRE(!stream || stream->context == CURRENT);
  return stream ? stream : &CURRENT->default_stream;
}

static CUresult submit(CUstream stream, step added) {
  stream = resolve(stream);
  step *copy = memcpy(malloc(sizeof added), &added, sizeof added);
  *(stream->first ? &stream->last->next : &stream->first) = copy;
  stream->last = copy;
  stream->submitted++;
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  ENTER_CONTEXT("cuStreamCreate");
  REQUIRE(flags == CU_STREAM_NON_BLOCKING);
  *stream = calloc(1, sizeof **stream);
  (*stream)->context = CURRENT;
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream) {
  ENTER_CONTEXT("cuStreamQuery");
  stream = resolve(stream);
  if (!stream->first) return CUDA_SUCCESS;
  run_until(stream, stream->finished + 1);
  return CUDA_ERROR_NOT_READY;
}

/* Even when it fails, the stream has stopped. */
CUresult cuStreamSynchronize(CUstream stream) {
  LOCK("cuStreamSynchronize");
  REQUIRE(depth > 0);
  run_until(resolve(stream), resolve(stream)->submitted);
  return fails ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  ENTER_CONTEXT("cuStreamWaitEvent");
  REQUIRE(!flags && event->stream);
  return submit(stream, (step){WAIT, .awaited = event->stream, .ticket = event->ticket});
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  ENTER_CONTEXT("cuEventCreate");
  REQUIRE(flags == CU_EVENT_DISABLE_TIMING || flags == CU_EVENT_DEFAULT);
  *event = calloc(1, sizeof **event);
  (*event)->context = CURRENT;
  (*event)->is_timed = flags == CU_EVENT_DEFAULT;
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  ENTER_CONTEXT("cuEventRecord");
  REQUIRE(event->context == CURRENT);
  event->stream = resolve(stream);
  if (event->is_timed) submit(stream, (step){STAMP, .event = event});
  event->ticket = event->stream->submitted;
  return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
  ENTER_CONTEXT("cuEventQuery");
  return event->stream->finished >= event->ticket ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent event) {
  ENTER_CONTEXT("cuEventSynchronize");
  run_until(event->stream, event->ticket);
  return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent first, CUevent second) {
  ENTER_CONTEXT("cuEventElapsedTime");
  REQUIRE(first->is_timed && first->stream && first->context == CURRENT);
  REQUIRE(second->is_timed && second->stream && second->context == CURRENT);
  if (first->stream->finished < first->ticket || second->stream->finished < second->ticket)
    return CUDA_ERROR_NOT_READY;
  *milliseconds = (float)(second->time - first->time) / 1e6f;
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  ENTER_CONTEXT("cuEventDestroy");
  if (event->is_timed && event->stream) run_until(event->stream, event->ticket);
  free(event);
  return CUDA_SUCCESS;
}

/* ---- Memory ---- */

CUresult cuMemGetInfo(size_t *free_bytes, size_t *total) {
  ENTER_CONTEXT("cuMemGetInfo");
  *free_bytes = memory_bytes - CURRENT->used;
  *total = memory_bytes;
  return CUDA_SUCCESS;
}

static char *allocate(CUcontext context, size_t bytes) {
  char *start = aligned_alloc(256, (bytes + 255) / 256 * 256);
  allocation *added = malloc(sizeof *added);
  *added = (allocation){memset(start, 0xff, bytes), bytes, context->allocations};
  context->allocations = added;
  context->used += bytes;
  return start;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  ENTER_CONTEXT("cuMemAlloc");
  REQUIRE(bytes > 0);
  if (bytes > memory_bytes - CURRENT->used) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = (uintptr_t)allocate(CURRENT, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  ENTER_CONTEXT("cuMemFree");
  allocation **link = allocation_at(CURRENT, address, 1);
  REQUIRE(link && (uintptr_t)(*link)->start == address);
  allocation *freed = *link;
  *link = freed->next;
  CURRENT->used -= freed->size;
  free(freed->start);
  free(freed);
  return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
  ENTER_CONTEXT("cuMemHostAlloc");
  REQUIRE(flags & CU_MEMHOSTALLOC_DEVICEMAP);
  *memory = allocate(&mapped_host_memory, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *memory, unsigned flags) {
  ENTER_CONTEXT("cuMemHostGetDevicePointer");
  REQUIRE(!flags);
  *address = (uintptr_t)memory;
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **answers,
                                CUdeviceptr address) {
  ENTER_CONTEXT("cuPointerGetAttributes");
  REQUIRE(count == 1 && *attributes == CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
  *(unsigned *)*answers = allocation_at(CURRENT, address, 1) ? CU_MEMORYTYPE_DEVICE : 0;
  return CUDA_SUCCESS;
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  ENTER_CONTEXT("cuMemcpyAsync");
  CUDA_MEMCPY2D copy = {.srcDevice = from, .dstDevice = to, .WidthInBytes = bytes, .Height = 1};
  return submit(stream, (step){COPY, .copy = copy});
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream) {
  ENTER_CONTEXT("cuMemcpy2DAsync");
  REQUIRE(copy->srcMemoryType == CU_MEMORYTYPE_UNIFIED && !copy->srcXInBytes && !copy->srcY);
  REQUIRE(copy->dstMemoryType == CU_MEMORYTYPE_UNIFIED && !copy->dstXInBytes && !copy->dstY);
  REQUIRE(copy->srcPitch >= copy->WidthInBytes && copy->srcPitch <= STAND_IN_PITCH);
  REQUIRE(copy->dstPitch >= copy->WidthInBytes && copy->dstPitch <= STAND_IN_PITCH);
  return submit(stream, (step){COPY, .copy = *copy});
}

static CUresult fill(CUdeviceptr to, unsigned value, size_t bytes, CUstream stream) {
  return submit(stream, (step){FILL, {.dstDevice = to, .WidthInBytes = bytes}, .value = value});
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  ENTER_CONTEXT("cuMemsetD8Async");
  return fill(to, value * 0x01010101u, count, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  ENTER_CONTEXT("cuMemsetD32Async");
  REQUIRE(to % 4 == 0);
  return fill(to, value, 4 * count, stream);
}

/* ---- Kernels. A module that is not PTX is its one function. ---- */

static void *compile(const char *compiler, const char *ptx) {
  char path[] = "/tmp/stand-in-XXXXXX", *command;
  REQUIRE(close(mkstemp(path)) == 0 && asprintf(&command, "%s %s", compiler, path) > 0);
  FILE *input = popen(command, "w");
  REQUIRE(input && fputs(ptx, input) >= 0);
  void *library = pclose(input) ? NULL : dlopen(path, RTLD_NOW);
  unlink(path);
  free(command);
  return library;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *text, unsigned count,
                            CUjit_option *options, void **values) {
  ENTER_CONTEXT("cuModuleLoadDataEx");
  REQUIRE(count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER &&
          options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  const char *compiler = getenv("STAND_IN_COMPILER");
  void *address = NULL, *library = compiler ? compile(compiler, text) : NULL;
  if (!library && sscanf(text, "%p", &address) != 1) {
    snprintf(values[0], (size_t)values[1], "line 1: syntax error");
    return CUDA_ERROR_INVALID_PTX;
  }
  CUfunction function = malloc(sizeof *function);
  *function =
      (struct CUfunc_st){CURRENT, (pragmacc_kernel *)(uintptr_t)address, 48 << 10, library, NULL};
  *module = (CUmodule)function;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  ENTER_CONTEXT("cuModuleGetFunction");
  *function = (CUfunction)module;
  if (!(*function)->library) return strcmp(name, "kernel") ? CUDA_ERROR_NOT_FOUND : CUDA_SUCCESS;
  char symbol[strlen(name) + sizeof "kernel_"];
  sprintf(symbol, "kernel_%s", name);
  *function = memcpy(malloc(sizeof **function), module, sizeof **function);
  (*function)->ptx = dlsym((*function)->library, symbol);
  return (*function)->ptx ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  ENTER_CONTEXT("cuFuncSetAttribute");
  REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  function->shared_limit = (unsigned)value;
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
  ENTER_CONTEXT("cuLaunchKernel");
  REQUIRE(function->context == CURRENT && !extra && shared_bytes <= function->shared_limit);
  REQUIRE(grid_x && grid_y && grid_z && block_x && block_y && block_z);
  if (function->ptx) {
    unsigned count = function->ptx->parameter_count;
    if (grid_y > 65535 || grid_z > 65535 || block_z > 64 || shared_bytes > (160 << 10) ||
        block_x * block_y * block_z > function->ptx->most_threads)
      return CUDA_ERROR_INVALID_VALUE;
    ptx_launch *plan = malloc(sizeof *plan + count * sizeof(uint64_t));
    *plan = (ptx_launch){
        function->ptx, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};
    for (unsigned i = 0; i < count; i++) plan->arguments[i] = *(uint64_t *)parameters[i];
    return submit(stream, (step){PTX, .launch = plan});
  }
  step launch = {
      KERNEL, .kernel = function->kernel,
      .thread = {.grid_dim = {grid_x, grid_y, grid_z}, .block_dim = {block_x, block_y, block_z}}};
  for (int i = 0; i < 3; i++) memcpy(&launch.arguments[i], parameters[i], sizeof(int64_t));
  return submit(stream, launch);
}
