/* What the runtime needs from the processor and the kernel to run threads. */
#ifndef PRAGMACC_THREADS_H
#define PRAGMACC_THREADS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The control bits of the floating-point environment: rounding, flushing to zero and traps. */
typedef uint64_t float_mode;

#if defined(__x86_64__)

static inline void relax(void) { __asm__ volatile("pause"); }

static inline float_mode get_float_mode(void) {
  enum { SSE_STATUS_BITS = 0x3f };
  uint32_t sse;
  uint16_t x87;
  __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(sse), "=m"(x87));
  return (uint64_t)x87 << 32 | (sse & ~(uint32_t)SSE_STATUS_BITS);
}

static inline void load_float_mode(float_mode mode) {
  uint32_t sse = (uint32_t)mode;
  uint16_t x87 = (uint16_t)(mode >> 32);
  __asm__ volatile("ldmxcsr %0; fldcw %1" : : "m"(sse), "m"(x87));
}

#elif defined(__aarch64__)

static inline void relax(void) { __asm__ volatile("isb"); }

static inline float_mode get_float_mode(void) {
  float_mode mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

static inline void load_float_mode(float_mode mode) {
  __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}

#else
#error "pragmacc runs on x86-64 and AArch64"
#endif

static inline void set_float_mode(float_mode mode) {
  if (mode != get_float_mode()) load_float_mode(mode);
}

/* Nanoseconds on the monotonic clock. */
int64_t now(void);

void futex_wait(_Atomic uint32_t *word, uint32_t expected);
void futex_wake_all(_Atomic uint32_t *word);

/* The state of one busy wait. It starts as zeros. */
typedef struct {
  int turns;
  int64_t deadline;
} spinner;

/* Passes a moment, now and then offering the core to others. False once it is time to sleep. */
bool spin(spinner *spinner);

/* How many of the processors that the process may run on it has to itself. */
int own_cores(void);
bool on_main_thread(void);
/* In a child, the thread that forked is the main one. */
void threads_after_fork(void);

/* Starts a detached thread with a main thread's stack and cores, which takes no signals. */
bool start_thread(const char *name, void *(*run)(void *), void *argument);

#endif
