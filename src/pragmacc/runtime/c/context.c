/* A switch saves only the registers that a call must keep. swapcontext also makes a system call,
 * and is twenty times as slow. */
#include "context.h"

#include <stdint.h>
#include <sys/mman.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define CHECKS_ADDRESSES
#include <sanitizer/asan_interface.h>
#endif
#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
#define CHECKS_RACES
#include <sanitizer/tsan_interface.h>
#endif

enum { GUARD = 64 << 10, STACK = 512 << 10, COLORS = 64, COLOR_STEP = 320 };

/* Pushes registers, leaves the stack pointer in `*from`, and pops from `to`. Its third argument
 * becomes the first of the function that it returns into, which matters on a new stack. */
void pragmacc_swap_stacks(void **from, void *to, context *resumed);

#define FUNCTION(body)                                                                             \
  __asm__(".pushsection .text\n"                                                                   \
          ".globl pragmacc_swap_stacks\n"                                                          \
          ".hidden pragmacc_swap_stacks\n"                                                         \
          ".type pragmacc_swap_stacks, %function\n"                                                \
          ".p2align 4\n"                                                                           \
          "pragmacc_swap_stacks:\n" body ".size pragmacc_swap_stacks, .-pragmacc_swap_stacks\n"    \
          ".popsection")

#if defined(__x86_64__)

/* Six registers, the address to return to, and a null return address above that. */
enum { SAVED_WORDS = 8, RETURN_WORD = 6 };
FUNCTION("push %rbp\n push %rbx\n push %r12\n push %r13\n push %r14\n push %r15\n"
         "mov %rsp, (%rdi)\n"
         "mov %rsi, %rsp\n"
         "pop %r15\n pop %r14\n pop %r13\n pop %r12\n pop %rbx\n pop %rbp\n"
         "mov %rdx, %rdi\n"
         "ret\n");

#else

enum { SAVED_WORDS = 20, RETURN_WORD = 11 };
FUNCTION("sub sp, sp, #160\n"
         "stp x19, x20, [sp, #0]\n stp x21, x22, [sp, #16]\n stp x23, x24, [sp, #32]\n"
         "stp x25, x26, [sp, #48]\n stp x27, x28, [sp, #64]\n stp x29, x30, [sp, #80]\n"
         "stp d8, d9, [sp, #96]\n stp d10, d11, [sp, #112]\n"
         "stp d12, d13, [sp, #128]\n stp d14, d15, [sp, #144]\n"
         "mov x9, sp\n str x9, [x0]\n"
         "mov sp, x1\n"
         "ldp x19, x20, [sp, #0]\n ldp x21, x22, [sp, #16]\n ldp x23, x24, [sp, #32]\n"
         "ldp x25, x26, [sp, #48]\n ldp x27, x28, [sp, #64]\n ldp x29, x9, [sp, #80]\n"
         "ldp d8, d9, [sp, #96]\n ldp d10, d11, [sp, #112]\n"
         "ldp d12, d13, [sp, #128]\n ldp d14, d15, [sp, #144]\n"
         "add sp, sp, #160\n"
         "mov x0, x2\n"
         "mov x30, xzr\n" /* ends a backtrace on a new stack; a caller does not need it kept */
         "ret x9\n");

#endif

static void arrive(context *resumed, void *fake_stack) {
#ifdef CHECKS_ADDRESSES
  context *from = resumed->resumed_by;
  __sanitizer_finish_switch_fiber(fake_stack, &from->bottom, &from->size);
#endif
  (void)resumed, (void)fake_stack;
}

static void begin(context *context) {
  arrive(context, NULL);
  context->start(context);
}

void switch_context(context *from, context *to) {
  void *fake_stack = NULL;
#ifdef CHECKS_ADDRESSES
  to->resumed_by = from;
  __sanitizer_start_switch_fiber(&fake_stack, to->bottom, to->size);
#endif
#ifdef CHECKS_RACES
  from->race_state = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(to->race_state, 0);
#endif
  pragmacc_swap_stacks(&from->stack_pointer, to->stack_pointer, to);
  arrive(from, fake_stack);
}

bool create_context(context *created, void (*start)(context *), unsigned color) {
  char *region = mmap(NULL, GUARD + STACK, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (region == MAP_FAILED) return false;
  if (mprotect(region, GUARD, PROT_NONE)) {
    munmap(region, GUARD + STACK);
    return false;
  }
  uintptr_t *saved = (uintptr_t *)(region + GUARD + STACK - color % COLORS * COLOR_STEP);
  saved -= SAVED_WORDS;
  saved[RETURN_WORD] = (uintptr_t)begin;
  *created = (context){saved, region, start, .bottom = region + GUARD, .size = STACK};
#ifdef CHECKS_RACES
  created->race_state = __tsan_create_fiber(0);
#endif
  return true;
}

void destroy_context(context *destroyed) {
#ifdef CHECKS_ADDRESSES
  ASAN_UNPOISON_MEMORY_REGION(destroyed->region, GUARD + STACK);
#endif
#ifdef CHECKS_RACES
  __tsan_destroy_fiber(destroyed->race_state);
#endif
  munmap(destroyed->region, GUARD + STACK);
}
