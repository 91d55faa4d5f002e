/* Runs the threads of a block one at a time, switching at barriers and shuffles. It shares no code
 * with `sim`, and follows the PTX manual: a thread that has exited holds up nobody. */
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { WARP = 32, MOST_THREADS = 1024, STACK_BYTES = 128 << 10, HEAP_BYTES = 8 << 20 };
enum { POISON = 0xfb };

typedef struct {
  enum { READY, AT_BARRIER, AT_SHUFFLE, DONE } state;
  uint32_t mask, value, received;
  unsigned source;
  int line;
  bool is_made;
  char *stack;
  void *resume[5];
} thread;

ptx_registers machine_registers;
_Alignas(16) char machine_dynamic_shared[160 << 10];

static thread threads[MOST_THREADS], *running;
static unsigned thread_count;
static void *scheduler[5];
static ptx_launch *launch;
static void **parameters;
static bool (*is_device_memory)(uint64_t, size_t);

void machine_trap(const char *problem, int line) {
  fprintf(stderr, "line %d of the PTX: %s, in thread %td of block %u\n", line, problem,
          running - threads, machine_registers.ctaid[0]);
  abort();
}

/* ---- Memory ---- */

static _Alignas(16) char heap[HEAP_BYTES];
static struct {
  size_t start, end;
} blocks[1 << 16]; /* in the order of their addresses */
static size_t block_count;

static bool lies_in(const char *start, size_t size, uint64_t address, size_t bytes) {
  return address - (uintptr_t)start < size && address - (uintptr_t)start + bytes <= size;
}

static int space_of(uint64_t address, size_t bytes) {
  ptx_range shared = launch->kernel->shared, globals = launch->kernel->globals;
  if (lies_in(running->stack, STACK_BYTES, address, bytes)) return LOCAL;
  if (lies_in(machine_dynamic_shared, launch->shared_bytes, address, bytes) ||
      lies_in(shared.start, (size_t)(shared.end - shared.start), address, bytes))
    return SHARED;
  if (lies_in(globals.start, (size_t)(globals.end - globals.start), address, bytes) ||
      lies_in(heap, HEAP_BYTES, address, bytes) || is_device_memory(address, bytes))
    return GLOBAL;
  return 0;
}

void *machine_access(int spaces, uint64_t address, size_t bytes, int line) {
  if (address % bytes) machine_trap("a misaligned address", line);
  if (!(space_of(address, bytes) & spaces)) machine_trap("an illegal address", line);
  return (void *)address;
}

void machine_malloc(void *result, void **given) {
  size_t bytes = (*(size_t *)given[0] + 15) & ~(size_t)15, start = 0, i = 0;
  while (i < block_count && blocks[i].start - start < bytes) start = blocks[i++].end;
  *(void **)result = NULL;
  if (bytes > HEAP_BYTES - start || block_count == sizeof blocks / sizeof *blocks) return;
  memmove(&blocks[i + 1], &blocks[i], (block_count++ - i) * sizeof *blocks);
  blocks[i].start = start, blocks[i].end = start + bytes;
  *(void **)result = memset(heap + start, POISON, bytes);
}

void machine_free(void *result, void **given) {
  (void)result;
  size_t i = 0;
  while (i < block_count && heap + blocks[i].start != *(char **)given[0]) i++;
  if (i == block_count) machine_trap("freeing what is not a block of the heap", 0);
  memmove(&blocks[i], &blocks[i + 1], (--block_count - i) * sizeof *blocks);
}

/* The arguments lie side by side, each aligned to its size. */
void machine_vprintf(void *result, void **given) {
  const char *format = machine_access(GLOBAL, *(uint64_t *)given[0], 1, 0);
  uint64_t next = *(uint64_t *)given[1];
  for (*(int *)result = 0; *format;) {
    if (*format != '%' || *++format == '%') {
      putchar(*format++);
      continue;
    }
    char conversion[32] = "%";
    size_t length = strcspn(format, "cdiouxXeEfgGaAps") + 1;
    memcpy(conversion + 1, format, length < 30 ? length : 30);
    format += length;
    size_t bytes = strpbrk(conversion, "leEfgGaAps") ? 8 : 4;
    next = (next + bytes - 1) / bytes * bytes;
    void *argument = machine_access(GENERIC, next, bytes, 0);
    next += bytes;
    if (format[-1] == 's') machine_access(GLOBAL, *(uint64_t *)argument, 1, 0);
    if (strchr("eEfgGaA", format[-1])) printf(conversion, *(double *)argument);
    else if (bytes == 8) printf(conversion, *(uint64_t *)argument);
    else printf(conversion, *(int *)argument);
    ++*(int *)result;
  }
  fflush(stdout);
}

/* ---- Threads ---- */

/* Unlike swapcontext, these make no system call. */
__attribute__((noinline, noreturn)) static void jump(void **to) { __builtin_longjmp(to, 1); }

__attribute__((noinline)) static void switch_stacks(void **from, void **to) {
  if (!__builtin_setjmp(from)) jump(to);
}

static void stop(int state, int line) {
  running->state = state, running->line = line;
  switch_stacks(running->resume, scheduler);
}

static void begin(void) {
  for (;;) {
    stop(DONE, 0);
    launch->kernel->entry(NULL, parameters);
  }
}

void machine_exit(void) {
  /* Its frames are given up, so the thread is made anew for the next block. */
  running->is_made = false;
  stop(DONE, 0);
  abort();
}

void machine_barrier(int line) { stop(AT_BARRIER, line); }

uint32_t machine_shuffle(uint32_t mask, uint32_t value, unsigned lane, int line) {
  if (!(mask >> (running - threads) % WARP & 1)) machine_trap("a mask without this lane", line);
  running->mask = mask, running->value = value, running->source = lane % WARP;
  stop(AT_SHUFFLE, line);
  return running->received;
}

__attribute__((noinline)) static void make_running_thread(void) {
  ucontext_t context;
  getcontext(&context);
  running->stack = running->stack ? running->stack : malloc(STACK_BYTES);
  context.uc_stack = (stack_t){.ss_sp = running->stack, .ss_size = STACK_BYTES};
  makecontext(&context, begin, 0);
  if (!__builtin_setjmp(scheduler)) setcontext(&context);
  running->is_made = true;
}

/* Completes the shuffle at which a thread waits, if all of its mask have come. */
static bool complete_shuffle(unsigned number) {
  thread *warp = &threads[number / WARP * WARP];
  uint32_t mask = threads[number].mask, present = 0;
  for (unsigned lane = 0; lane < WARP && warp + lane < threads + thread_count; lane++) {
    if (!(mask >> lane & 1) || warp[lane].state == DONE) continue;
    if (warp[lane].state != AT_SHUFFLE || warp[lane].mask != mask) return false;
    present |= 1u << lane;
  }
  for (thread *each = warp; each < warp + WARP; each++)
    if (present >> (each - warp) & 1) {
      each->received = present >> each->source & 1 ? warp[each->source].value : POISON * 0x1010101u;
      each->state = READY;
    }
  return true;
}

/* Lets threads go on that have all they wait for. False once every thread is done. */
static bool release(void) {
  bool any = false;
  for (unsigned i = 0; i < thread_count; i++)
    any |= threads[i].state == AT_SHUFFLE && complete_shuffle(i);
  if (any) return true;
  for (running = threads; running < threads + thread_count; running++) {
    if (running->state == AT_SHUFFLE) machine_trap("a shuffle that never ends", running->line);
    if (running->state == AT_BARRIER) running->state = READY, any = true;
  }
  return any;
}

static void run_block(bool backwards) {
  ptx_range shared = launch->kernel->shared;
  if (shared.start) memset(shared.start, POISON, (size_t)(shared.end - shared.start));
  memset(machine_dynamic_shared, POISON, launch->shared_bytes);
  for (running = threads; running < threads + thread_count; running++) {
    if (!running->is_made) make_running_thread();
    running->state = READY;
  }
  const unsigned *size = launch->block;
  do
    for (unsigned turn = 0; turn < thread_count; turn++) {
      unsigned i = backwards ? thread_count - 1 - turn : turn, *id = machine_registers.tid;
      id[0] = i % size[0], id[1] = i / size[0] % size[1], id[2] = i / size[0] / size[1];
      running = &threads[i];
      if (running->state == READY) switch_stacks(scheduler, running->resume);
    }
  while (release());
}

void machine_run(ptx_launch *given, bool (*holds)(uint64_t, size_t)) {
  void *addresses[given->kernel->parameter_count];
  for (unsigned i = 0; i < given->kernel->parameter_count; i++) addresses[i] = &given->arguments[i];
  launch = given, parameters = addresses, is_device_memory = holds;
  thread_count = given->block[0] * given->block[1] * given->block[2];
  memcpy(machine_registers.ntid, given->block, sizeof given->block);
  memcpy(machine_registers.nctaid, given->grid, sizeof given->grid);
  machine_registers.gridid++;
  unsigned *id = machine_registers.ctaid;
  for (id[2] = 0; id[2] < given->grid[2]; id[2]++)
    for (id[1] = 0; id[1] < given->grid[1]; id[1]++)
      for (id[0] = 0; id[0] < given->grid[0]; id[0]++) run_block(id[0] % 2);
}
