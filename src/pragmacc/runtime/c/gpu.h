/* The parts of the `nvidia` device. Those that take a `device` fit `device_type`. */
#ifndef PRAGMACC_GPU_H
#define PRAGMACC_GPU_H

#include "activity.h"
#include "driver.h"

/* An error record in host memory that kernels can write. */
typedef struct fault_record {
  pragmacc_error *error;
  CUdeviceptr address;
  struct fault_record *next_spare;
} fault_record;

typedef struct timing timing;

typedef struct {
  span key;
  CUstream handle;
  fault_record *record;
  int64_t submitted, finished; /* counts of steps: it is busy while they differ */
  bool follows_others;         /* it has waited for another, whose errors it must pass on */
  CUresult unreported;         /* what the driver said when the stream was settled */
  pragmacc_site last_launch;
  int64_t last_call;
  timing *first_timing, *last_timing; /* of steps that are yet to be recorded */
  int64_t timings;
} stream;

typedef struct {
  CUcontext context;
  int64_t largest_pitch, total_bytes;
  _Atomic int64_t busy_streams;

  pthread_mutex_t lock; /* guards the rest */
  span_set streams, modules;
  fault_record *spare_records;
  span_set used_blocks, idle_blocks; /* by address, and by size */
  struct gpu_block *queued_blocks;   /* released on a stream that may not have come that far */
  int64_t idle_bytes;
  CUstream clock; /* holds nothing but events that tell the time */
} gpu;

/* ---- nvidia.c ---- */

/* Makes the GPU's context current until `leave_gpu` or a failure. The context that another library
 * had set comes back then. */
gpu *enter_gpu(device *, pragmacc_site);
void leave_gpu(pragmacc_site);

/* ---- gpu_streams.c ---- */

/* NULL for PRAGMACC_ASYNC_SYNC, whose work goes to the default stream. That orders it after what
 * other libraries have put there. */
stream *stream_for(gpu *, pragmacc_site, int64_t queue);
static inline CUstream handle_of(const stream *stream) { return stream ? stream->handle : NULL; }
/* Follows the calls that put one step on a stream. A synchronous step is waited for. */
void end_step(gpu *, pragmacc_site, stream *);
CUevent mark(pragmacc_site, const stream *);

void gpu_wait(device *, pragmacc_site, int64_t queue);
void gpu_order(device *, pragmacc_site, int64_t queue, device *waiter_device, int64_t waiter);
bool gpu_test(device *, pragmacc_site, int64_t queue);
void gpu_settle(device *, int64_t call, bool cancel);
bool gpu_is_busy(device *);

/* ---- gpu_kernels.c ---- */

/* It needs the lock. */
fault_record *take_record(gpu *, pragmacc_site);
/* Moves the error to `first`, unless that has one, and makes the record ready for use again. */
void collect_fault(fault_record *, pragmacc_error *first);

void gpu_launch(device *, pragmacc_site, const pragmacc_launch_plan *, int64_t queue);

/* ---- gpu_timing.c ---- */

/* These two go around the calls that put one step on a stream. */
timing *begin_timing(activity, const stream *);
void end_timing(gpu *, timing *, stream *);
/* Records the steps that have ended. It needs the lock. */
void collect_timings(gpu *, stream *);

/* ---- gpu_memory.c ---- */

void *gpu_allocate(device *, pragmacc_site, int64_t bytes, int64_t queue);
void gpu_release(device *, pragmacc_site, void *memory, int64_t queue);
void gpu_trim(device *, pragmacc_site);
bool gpu_owns(device *, pragmacc_site, const void *address);
void gpu_measure(device *, pragmacc_site, int64_t *free_bytes, int64_t *total_bytes);

#endif
