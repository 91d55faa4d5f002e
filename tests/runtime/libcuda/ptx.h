/* What the C from `ptx_to_c.py` begins with. A register is 64 bits, of which each instruction reads
 * as many as its type has. */
#include <fenv.h>
#include <math.h>

#include "machine.h"

typedef bool pred;
typedef uint8_t u8, b8;
typedef uint16_t u16, b16;
typedef uint32_t u32, b32;
typedef uint64_t u64, b64;
typedef unsigned __int128 u128;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef __int128 s128;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

#define FLOAT(type, x) ((union { u64 bits; type value; }){.bits = (u64)(x)}.value)
#define BITS(type, x) ((union { type value; u64 bits; }){.value = (x)}.bits)

#define LANE \
  ((machine_registers.tid[1] * machine_registers.ntid[0] + machine_registers.tid[0]) % 32)

#define GLOBAL_VARIABLE __attribute__((section("ptx_global"), used)) static
#define SHARED_VARIABLE __attribute__((section("ptx_shared"), used)) static
#define HIDDEN __attribute__((weak, visibility("hidden"))) extern
HIDDEN char __start_ptx_global[], __stop_ptx_global[], __start_ptx_shared[], __stop_ptx_shared[];
#define VARIABLES {__start_ptx_global, __stop_ptx_global}, {__start_ptx_shared, __stop_ptx_shared}

/* nvcc keeps only 32 bits of an address in shared memory. */
#define FROM_SHORT(x) ((u64)__start_ptx_shared + (s32)((x) - (u64)__start_ptx_shared))

static inline u64 low_bits(u64 x, unsigned count) {
  return count < 64 ? x & ((1ull << count) - 1) : x;
}

static inline u64 extract(s128 x, unsigned start, unsigned count, bool is_signed) {
  u64 field = low_bits(x >> start, count);
  return is_signed && count && field >> (count - 1) ? field | ~low_bits(~0ull, count) : field;
}

static inline u64 insert(u64 field, u64 into, unsigned start, unsigned count) {
  return (into & ~(low_bits(~0ull, count) << start)) | low_bits(field, count) << start;
}

static inline u32 permute(u32 low, u32 high, u32 choices) {
  u32 result = 0;
  for (int i = 0; i < 4; i++, choices >>= 4) {
    s8 byte = ((u64)high << 32 | low) >> (choices & 7) * 8;
    result |= (u32)(u8)(choices & 8 ? byte >> 7 : byte) << i * 8;
  }
  return result;
}

static inline s128 clamped(f64 x, s128 least, s128 most) {
  return x != x ? 0 : x <= (f64)least ? least : x >= (f64)most ? most : (s128)x;
}
