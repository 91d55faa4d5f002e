/* The GPU behind the stand-in driver. `ptx_to_c.py` writes a module's PTX as C that calls this. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each parameter, and the result, is a buffer of bytes. */
typedef void ptx_function(void *result, void **parameters);

typedef struct {
  char *start, *end;
} ptx_range;

typedef struct {
  ptx_function *entry;
  unsigned parameter_count, most_threads;
  ptx_range globals, shared; /* the module's variables */
} ptx_kernel;

typedef struct {
  const ptx_kernel *kernel;
  unsigned grid[3], block[3], shared_bytes;
  uint64_t arguments[];
} ptx_launch;

/* Runs every block, and aborts on what would fault or hang a GPU. */
void machine_run(ptx_launch *launch, bool (*is_device_memory)(uint64_t address, size_t bytes));

typedef struct {
  unsigned tid[3], ntid[3], ctaid[3], nctaid[3];
  uint64_t gridid;
} ptx_registers;

extern ptx_registers machine_registers;
extern char machine_dynamic_shared[];

enum { GLOBAL = 1, SHARED = 2, LOCAL = 4, GENERIC = GLOBAL | SHARED | LOCAL };

/* The address, which must be aligned to `bytes` and lie in one of these spaces. */
void *machine_access(int spaces, uint64_t address, size_t bytes, int line);
void machine_barrier(int line);
uint32_t machine_shuffle(uint32_t mask, uint32_t value, unsigned lane, int line);
_Noreturn void machine_exit(void);
_Noreturn void machine_trap(const char *problem, int line);

ptx_function machine_malloc, machine_free, machine_vprintf;

#endif
