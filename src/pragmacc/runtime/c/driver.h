/* The CUDA driver, opened at run time. Only what the runtime calls is declared. */
#ifndef PRAGMACC_DRIVER_H
#define PRAGMACC_DRIVER_H

#include <stdbool.h>
#include <stddef.h>

#include "abi.h"

/* A test defines these with NVIDIA's types, to compare each signature with cuda.h's. */
#ifndef DRIVER_TYPES_ARE_NVIDIAS
typedef unsigned CUresult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct pitched_copy CUDA_MEMCPY2D;
#endif

struct pitched_copy {
  struct pitched_side {
    size_t x, y;
    unsigned memory_type;
    const void *host;
    CUdeviceptr address;
    void *array;
    size_t pitch;
  } from, to;
  size_t width, height;
};

/* Our name, NVIDIA's, and the value. */
#define DRIVER_CONSTANTS(X)                                                                        \
  X(DRIVER_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY, 2)                                             \
  X(DRIVER_NO_DEVICE, CUDA_ERROR_NO_DEVICE, 100)                                                   \
  X(DRIVER_NOT_READY, CUDA_ERROR_NOT_READY, 600)                                                   \
  X(DEVICE_LARGEST_PITCH, CU_DEVICE_ATTRIBUTE_MAX_PITCH, 11)                                       \
  X(DEVICE_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                \
  X(DEVICE_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                \
  X(FUNCTION_SHARED_LIMIT, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                     \
  X(POINTER_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                                      \
  X(MEMORY_ON_DEVICE, CU_MEMORYTYPE_DEVICE, 2)                                                     \
  X(MEMORY_UNIFIED, CU_MEMORYTYPE_UNIFIED, 4)                                                      \
  X(HOST_MEMORY_PORTABLE, CU_MEMHOSTALLOC_PORTABLE, 1)                                             \
  X(HOST_MEMORY_MAPPED, CU_MEMHOSTALLOC_DEVICEMAP, 2)                                              \
  X(STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING, 1)                                                \
  X(EVENT_TIMED, CU_EVENT_DEFAULT, 0)                                                              \
  X(EVENT_UNTIMED, CU_EVENT_DISABLE_TIMING, 2)                                                     \
  X(OPTION_ERROR_LOG, CU_JIT_ERROR_LOG_BUFFER, 5)                                                  \
  X(OPTION_ERROR_LOG_SIZE, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)

#define DEFINE_CONSTANT(name, nvidias, value) name = value,
enum { DRIVER_CONSTANTS(DEFINE_CONSTANT) };

/* The name, what the library's symbol adds to it, and the parameters. Without its suffix, a symbol
 * is an older function that takes 32-bit sizes and addresses. */
#define DRIVER_FUNCTIONS(X)                                                                        \
  X(cuInit, , (unsigned))                                                                          \
  X(cuGetErrorName, , (CUresult, const char **))                                                   \
  X(cuGetErrorString, , (CUresult, const char **))                                                 \
  X(cuDeviceGetCount, , (int *))                                                                   \
  X(cuDeviceGet, , (CUdevice *, int))                                                              \
  X(cuDeviceGetName, , (char *, int, CUdevice))                                                    \
  X(cuDeviceGetAttribute, , (int *, unsigned, CUdevice))                                           \
  X(cuDeviceTotalMem, _v2, (size_t *, CUdevice))                                                   \
  X(cuDevicePrimaryCtxRetain, , (CUcontext *, CUdevice))                                           \
  X(cuCtxPushCurrent, _v2, (CUcontext))                                                            \
  X(cuCtxPopCurrent, _v2, (CUcontext *))                                                           \
  X(cuMemGetInfo, _v2, (size_t *, size_t *))                                                       \
  X(cuMemAlloc, _v2, (CUdeviceptr *, size_t))                                                      \
  X(cuMemFree, _v2, (CUdeviceptr))                                                                 \
  X(cuMemHostAlloc, , (void **, size_t, unsigned))                                                 \
  X(cuMemHostGetDevicePointer, _v2, (CUdeviceptr *, void *, unsigned))                             \
  X(cuPointerGetAttributes, , (unsigned, unsigned *, void **, CUdeviceptr))                        \
  X(cuMemcpyAsync, , (CUdeviceptr, CUdeviceptr, size_t, CUstream))                                 \
  X(cuMemcpy2DAsync, _v2, (const CUDA_MEMCPY2D *, CUstream))                                       \
  X(cuMemsetD8Async, , (CUdeviceptr, unsigned char, size_t, CUstream))                             \
  X(cuMemsetD32Async, , (CUdeviceptr, unsigned, size_t, CUstream))                                 \
  X(cuStreamCreate, , (CUstream *, unsigned))                                                      \
  X(cuStreamQuery, , (CUstream))                                                                   \
  X(cuStreamSynchronize, , (CUstream))                                                             \
  X(cuStreamWaitEvent, , (CUstream, CUevent, unsigned))                                            \
  X(cuEventCreate, , (CUevent *, unsigned))                                                        \
  X(cuEventRecord, , (CUevent, CUstream))                                                          \
  X(cuEventQuery, , (CUevent))                                                                     \
  X(cuEventSynchronize, , (CUevent))                                                               \
  X(cuEventElapsedTime, , (float *, CUevent, CUevent))                                             \
  X(cuEventDestroy, _v2, (CUevent))                                                                \
  X(cuModuleLoadDataEx, , (CUmodule *, const void *, unsigned, unsigned *, void **))               \
  X(cuModuleGetFunction, , (CUfunction *, CUmodule, const char *))                                 \
  X(cuFuncSetAttribute, , (CUfunction, unsigned, int))                                             \
  X(cuLaunchKernel, ,                                                                              \
    (CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream,   \
     void **, void **))

#define DECLARE_FUNCTION(name, suffix, parameters) CUresult(*name) parameters;
extern struct driver {
  DRIVER_FUNCTIONS(DECLARE_FUNCTION)
} driver;

/* Opens the driver on the first call. NULL if it has a GPU to offer, or else the reason. */
const char *open_driver(void);
int gpu_count(void);
/* The driver does not work in the child of a process that had started it. */
bool driver_was_forked(void);

/* `details` is empty, or lines of notes that each start with a newline. */
_Noreturn void fail_in_driver(pragmacc_site site, const char *function, CUresult result,
                              const char *details);

/* Fails unless the result is success or `allowed`. */
static inline CUresult check_driver(pragmacc_site site, const char *function, CUresult result,
                                    CUresult allowed) {
  if (result && result != allowed) fail_in_driver(site, function, result, "");
  return result;
}

/* Calls the driver. The second is true if it succeeded, and false if it answered `allowed`. */
#define CALL(site, function, ...) check_driver(site, #function, driver.function(__VA_ARGS__), 0)
#define CALL_UNLESS(allowed, site, function, ...)                                                  \
  (!check_driver(site, #function, driver.function(__VA_ARGS__), allowed))

#endif
