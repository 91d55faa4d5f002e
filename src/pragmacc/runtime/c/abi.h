/* What compiled code calls. `passes/runtime_calls.py` is the compiler's copy of this interface.
 *
 * Every integer is 64 bits wide, so that each structure is an array of 8-byte slots.
 *
 * A call that fails does not return. Under `pragmacc_call` it unwinds: structured mappings and
 * temporaries that the failed code still holds are released, and the error goes to the caller.
 * Elsewhere it prints the error and ends the process. */
#ifndef PRAGMACC_ABI_H
#define PRAGMACC_ABI_H

#include <stdint.h>

#define PRAGMACC_EXPORT __attribute__((visibility("default")))

/* Two strings back to back, each ending in NUL: "file:line:column", then a variable's name or a
 * message. Sites live as long as the process. */
typedef const char *pragmacc_site;

/* ---- Errors ---- */

enum pragmacc_error_kind {
  PRAGMACC_OK,
  PRAGMACC_DEVICE_ERROR,
  PRAGMACC_DATA_ERROR,
  PRAGMACC_CHECK_ERROR,
  PRAGMACC_ASSERTION_ERROR,
  PRAGMACC_INDEX_ERROR,
  PRAGMACC_ZERO_DIVISION_ERROR,
  PRAGMACC_VALUE_ERROR,
  PRAGMACC_MEMORY_ERROR,
  PRAGMACC_INTERRUPTED,
  PRAGMACC_UNBOUND_LOCAL_ERROR,
  PRAGMACC_RUNTIME_ERROR,
  PRAGMACC_TYPE_ERROR,
  PRAGMACC_OVERFLOW_ERROR,
  PRAGMACC_NOT_IMPLEMENTED_ERROR,
};

/* Each launch has one. The first error wins. */
typedef struct {
  int64_t kind;
  char where[1024];   /* "file:line:column", or empty */
  char message[3072]; /* may go on with lines of the form "file:line:column: note: ..." */
} pragmacc_error;

/* Fails with the site's message. In a kernel it ends the calling thread of the launch, whose
 * barriers still complete; the launch then fails, or the next wait on its queue does. */
PRAGMACC_EXPORT _Noreturn void pragmacc_fault(pragmacc_site site, int64_t kind);

/* Fails if the caller has been interrupted. Long loops of host code call it now and then. */
PRAGMACC_EXPORT void pragmacc_poll(pragmacc_site site);

/* Runs `entry(slots)` and returns PRAGMACC_OK, or the kind of the error that it wrote. */
PRAGMACC_EXPORT int64_t pragmacc_call(void (*entry)(int64_t *), int64_t *slots,
                                      pragmacc_error *error);

/* ---- Queues ---- */

/* A queue is a user's number from 0, or one of these. */
enum { PRAGMACC_ASYNC_NOVAL = -1, PRAGMACC_ASYNC_SYNC = -2 };

/* `waiter` (the host, if PRAGMACC_ASYNC_SYNC) waits for what `queue` holds now. `device_number`
 * says whose queue it is; -1 means the current device's. */
PRAGMACC_EXPORT void pragmacc_wait(pragmacc_site site, int64_t queue, int64_t device_number,
                                   int64_t waiter);
PRAGMACC_EXPORT void pragmacc_wait_all(pragmacc_site site, int64_t device_number, int64_t waiter);

/* ---- Data ---- */

/* Host elements: `start` is the first, and each dimension has a count and a step in bytes, which
 * may be negative or zero. A device copy keeps these steps, so one kernel serves both. A section
 * with no elements maps nothing; it is only looked up. */
typedef struct {
  char *start;
  int64_t element_size;
  int64_t rank;
  struct {
    int64_t extent, stride;
  } dims[];
} pragmacc_section;

enum pragmacc_data_flag {
  PRAGMACC_TO_DEVICE = 1 << 0,
  PRAGMACC_TO_HOST = 1 << 1,
  PRAGMACC_ZERO = 1 << 2,       /* new device memory starts as zeros */
  PRAGMACC_ALWAYS = 1 << 3,     /* copy even if the mapping neither begins nor ends */
  PRAGMACC_PRESENT = 1 << 4,    /* an error unless already present */
  PRAGMACC_IF_PRESENT = 1 << 5, /* if absent: do nothing, and answer with the host address */
  PRAGMACC_DYNAMIC = 1 << 6,    /* the dynamic reference counter, not the structured one */
  PRAGMACC_FINALIZE = 1 << 7,   /* the dynamic counter drops to zero */
  PRAGMACC_IMPLICIT = 1 << 8,   /* no clause names it: one mapping of a part of it will do */
  PRAGMACC_LASTING = 1 << 9,    /* structured, but outlives the call: `declare` of a global */
  PRAGMACC_ABANDON = 1 << 10,   /* the region ends because of an error */
};

/* These three answer with the device address of `section->start`. With shared memory that is the
 * host address, and nothing is counted or copied. */
PRAGMACC_EXPORT void *pragmacc_map(pragmacc_site site, const pragmacc_section *section,
                                   int64_t flags, int64_t queue);
/* Touches no counter. Flags: PRESENT or IF_PRESENT. Device memory answers as itself. */
PRAGMACC_EXPORT void *pragmacc_lookup(pragmacc_site site, const pragmacc_section *section,
                                      int64_t flags);
/* A copy of the elements as they are now, on every device, outside the present table. */
PRAGMACC_EXPORT void *pragmacc_snapshot(pragmacc_site site, const pragmacc_section *section,
                                        int64_t queue);
PRAGMACC_EXPORT void pragmacc_drop_snapshot(const pragmacc_section *section, void *device_start,
                                            int64_t queue);

/* Does nothing if the section is absent, or if the counter that `flags` names is zero. */
PRAGMACC_EXPORT void pragmacc_unmap(pragmacc_site site, const pragmacc_section *section,
                                    int64_t flags, int64_t queue);
/* Flags: TO_DEVICE or TO_HOST, and perhaps IF_PRESENT. */
PRAGMACC_EXPORT void pragmacc_update(pragmacc_site site, const pragmacc_section *section,
                                     int64_t flags, int64_t queue);

/* `pointer` is the host address of a pointer inside mapped data. Flags: FINALIZE. */
PRAGMACC_EXPORT void pragmacc_attach(pragmacc_site site, void **pointer, int64_t queue);
/* For a target that is mapped from `start` on, and perhaps not where the pointer points. */
PRAGMACC_EXPORT void pragmacc_attach_section(pragmacc_site site, void **pointer, void *start,
                                             int64_t queue);
PRAGMACC_EXPORT void pragmacc_detach(pragmacc_site site, void **pointer, int64_t flags,
                                     int64_t queue);

/* Device memory for one launch. It is freed once the queue has come that far. */
PRAGMACC_EXPORT void *pragmacc_scratch(pragmacc_site site, int64_t bytes, int64_t queue);
PRAGMACC_EXPORT void pragmacc_drop_scratch(void *scratch, int64_t queue);
/* Waits for the queue, then copies device memory to the host. */
PRAGMACC_EXPORT void pragmacc_fetch(pragmacc_site site, void *host, const void *device,
                                    int64_t bytes, int64_t queue);

/* ---- Heap, for host code and CPU kernels. Blocks are aligned to 64 bytes; `free` takes them. */

PRAGMACC_EXPORT void *pragmacc_alloc(pragmacc_site site, int64_t bytes);
/* For an alignment beyond that, which is a power of two. */
PRAGMACC_EXPORT void *pragmacc_aligned_alloc(pragmacc_site site, int64_t bytes, int64_t alignment);
PRAGMACC_EXPORT void pragmacc_free(void *block);
/* A block that is also released if the calling thread unwinds past it. */
PRAGMACC_EXPORT void *pragmacc_temporary(pragmacc_site site, int64_t bytes);
PRAGMACC_EXPORT void pragmacc_drop_temporary(void *block);
/* A block that lives until a sweep finds it unused, or the calling thread unwinds past it. One
 * that is left when `pragmacc_call` returns is the caller's to free. */
PRAGMACC_EXPORT void *pragmacc_collected(pragmacc_site site, int64_t bytes);
PRAGMACC_EXPORT int64_t pragmacc_mark(void);
/* Frees those made since `mark` that are not among the `count` in `kept`, after waiting for any
 * work that this call has queued. */
PRAGMACC_EXPORT void pragmacc_sweep(pragmacc_site site, int64_t mark, int64_t count,
                                    void *const *kept);

/* ---- Kernels ---- */

/* What a kernel on the CPU knows of the thread that it runs as. */
typedef struct {
  int64_t block_id[3], grid_dim[3], thread_id[3], block_dim[3];
  char *shared; /* the block's `shared_bytes`, aligned to 64 */
} pragmacc_thread;

typedef void pragmacc_kernel(const int64_t *arguments, const pragmacc_thread *thread);

/* The runtime copies what it needs, so this may live on the caller's stack. */
typedef struct {
  const char *name;
  const void *code; /* a pragmacc_kernel; on `nvidia`, the PTX text that defines `name` */
  int64_t grid[3], block[3];
  int64_t shared_bytes;
  int64_t argument_count;
  int64_t arguments[]; /* each in the low bytes of its slot */
} pragmacc_launch_plan;

/* How many threads `multicore` has. */
PRAGMACC_EXPORT int64_t pragmacc_cores(void);

/* Runs every block of the grid on the current device. On the CPU, blocks of one thread are plain
 * calls, and the threads of a larger block take turns between barriers. */
PRAGMACC_EXPORT void pragmacc_launch(pragmacc_site site, const pragmacc_launch_plan *plan,
                                     int64_t queue);

/* The CPU's stand-ins for a GPU's intrinsics. A warp is 32 threads in linear order, x fastest, and
 * `mask` names the lanes of the caller's warp that take part. */
PRAGMACC_EXPORT void pragmacc_barrier(pragmacc_site site);
PRAGMACC_EXPORT void pragmacc_warp_barrier(pragmacc_site site, int64_t mask);
/* The `value` that `lane` passed; poison if that lane takes no part. */
PRAGMACC_EXPORT int64_t pragmacc_shuffle(pragmacc_site site, int64_t mask, int64_t value,
                                         int64_t lane);

/* One lock for updates that no atomic instruction can do. A fault releases it. */
PRAGMACC_EXPORT void pragmacc_lock(void);
PRAGMACC_EXPORT void pragmacc_unlock(void);

/* ---- What code for the `check` device adds ---- */

enum pragmacc_access {
  PRAGMACC_READS = 1 << 0,
  PRAGMACC_WRITES = 1 << 1,
  PRAGMACC_ATOMIC = 1 << 2,
  PRAGMACC_UPDATES = 1 << 3,     /* it is either half of `x = f(x)` */
  PRAGMACC_ACCUMULATES = 1 << 4, /* and nothing else uses the value that it reads */
  PRAGMACC_MOVES = 1 << 5,       /* it copies a part of a structure, which may be undefined */
};

enum pragmacc_storage {
  PRAGMACC_PRIVATE = 1, /* a gang's or an iteration's */
  PRAGMACC_BOUNDED,     /* threads may share it in any way, so only its bounds are checked */
  PRAGMACC_HEAP,        /* the same, and it outlasts the launch */
};

enum pragmacc_notation { PRAGMACC_IN_PYTHON, PRAGMACC_IN_C, PRAGMACC_IN_FORTRAN };

typedef struct {
  int64_t first, extent, stride; /* the source's first index; a stride in bytes */
} pragmacc_axis;

/* The variable that an access goes through. */
typedef struct {
  const char *name;
  int64_t notation;
  uintptr_t origin;     /* of its first element */
  int64_t shift;        /* the device's address less the host's, or 0 if that is unknown */
  int64_t element_size; /* 0 if it is unknown */
  int64_t rank;         /* at most 16 */
  pragmacc_axis axes[];
} pragmacc_variable;

/* Numbers `count` sites that lie back to back, and answers with the number of the first. The text
 * of each is the position of the gang loop around it. */
PRAGMACC_EXPORT int64_t pragmacc_check_sites(pragmacc_site first, int64_t count);
/* Before each access of a kernel. It fails if the device has no such memory. `value` is NULL, or
 * points at what will be stored. */
PRAGMACC_EXPORT void pragmacc_check_access(int64_t site, int64_t how, char *address, int64_t bytes,
                                           const pragmacc_variable *variable, const char *value);
/* Before an access of host code. */
PRAGMACC_EXPORT void pragmacc_check_host(pragmacc_site site, int64_t how, char *address,
                                         int64_t bytes, const pragmacc_variable *variable);
/* The kernel has new storage at this address; or, with no bytes, no longer has. */
PRAGMACC_EXPORT void pragmacc_check_storage(pragmacc_site site, char *memory, int64_t bytes,
                                            int64_t storage);
/* Before an independent loop, as each iteration begins, and after the loop. */
PRAGMACC_EXPORT void pragmacc_check_enter(pragmacc_site site, int64_t has_lanes);
PRAGMACC_EXPORT void pragmacc_check_next(void);
PRAGMACC_EXPORT void pragmacc_check_leave(void);

/* ---- The `init`, `shutdown` and `set` directives ---- */

/* `device_type` is a name as in a device_type clause, or NULL; a number of -1 is absent. */
PRAGMACC_EXPORT void pragmacc_init(pragmacc_site site, const char *device_type, int64_t number);
PRAGMACC_EXPORT void pragmacc_shutdown(pragmacc_site site, const char *device_type, int64_t number);
PRAGMACC_EXPORT void pragmacc_set_device(pragmacc_site site, const char *device_type,
                                         int64_t number);
PRAGMACC_EXPORT void pragmacc_set_default_queue(pragmacc_site site, int64_t queue);

/* ---- Printing to standard output, in mlir-runner's formats. None of these adds a newline. ---- */

PRAGMACC_EXPORT void pragmacc_print_text(const char *text);
PRAGMACC_EXPORT void pragmacc_print_signed(int64_t value);
PRAGMACC_EXPORT void pragmacc_print_unsigned(uint64_t value);
PRAGMACC_EXPORT void pragmacc_print_float(double value);

/* What printMemrefF32 and its relatives print, heading and last newline too. `descriptor` holds
 * the base address, the offset, `rank` sizes and `rank` strides, all counted in elements. `kind`
 * is 'i', 'u', 'f', 'b', 'c' or 't', for signed, unsigned, floating-point, bfloat16 and complex
 * elements and for text, plus any of these flags. */
enum { PRAGMACC_PRINT_RANKED = 256, PRAGMACC_PRINT_SHAPE_ONLY = 512 };
PRAGMACC_EXPORT void pragmacc_print_memref(int64_t kind, int64_t element_size, int64_t rank,
                                           const int64_t *descriptor);

#endif
