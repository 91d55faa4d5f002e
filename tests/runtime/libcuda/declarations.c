/* Compiles only if the runtime's declarations of the driver agree with NVIDIA's cuda.h. */
#include <cuda.h>

#define DRIVER_TYPES_ARE_NVIDIAS
#include "driver.h"

#define HAS_TYPE(value, type) _Generic(value, type: 1, default: 0)

/* cuda.h turns a name into its current symbol, which must be the one that the runtime opens. */
#define CHECK_FUNCTION(name, suffix, parameters)                                                   \
  _Static_assert(HAS_TYPE(&name, CUresult(*) parameters), "the signature of " #name);              \
  _Static_assert(sizeof SPELLING(name) == sizeof(#name #suffix), "the symbol of " #name);
#define SPELLING(name) #name
DRIVER_FUNCTIONS(CHECK_FUNCTION)

#define CHECK_CONSTANT(name, nvidias, value) _Static_assert(nvidias == value, #nvidias);
DRIVER_CONSTANTS(CHECK_CONSTANT)

_Static_assert(HAS_TYPE((CUresult)0, unsigned), "CUresult");
_Static_assert(HAS_TYPE((CUdevice)0, int), "CUdevice");
_Static_assert(HAS_TYPE((CUdeviceptr)0, unsigned long long), "CUdeviceptr");

#define CHECK_MEMBER(ours, nvidias)                                                                \
  _Static_assert(offsetof(struct pitched_copy, ours) == offsetof(CUDA_MEMCPY2D, nvidias), #nvidias)
CHECK_MEMBER(from.memory_type, srcMemoryType);
CHECK_MEMBER(from.address, srcDevice);
CHECK_MEMBER(from.pitch, srcPitch);
CHECK_MEMBER(to.memory_type, dstMemoryType);
CHECK_MEMBER(to.address, dstDevice);
CHECK_MEMBER(to.pitch, dstPitch);
CHECK_MEMBER(width, WidthInBytes);
CHECK_MEMBER(height, Height);
_Static_assert(sizeof(struct pitched_copy) == sizeof(CUDA_MEMCPY2D), "CUDA_MEMCPY2D");
