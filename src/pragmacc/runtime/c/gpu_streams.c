/* The queues of a GPU: one stream each. No lock is held while one is waited for. */
#include <stdio.h>

#include "gpu.h"

static stream *next_named(gpu *gpu, int64_t queue, stream *previous) {
  lock(&gpu->lock);
  stream *next = next_queue(&gpu->streams, queue, previous);
  unlock(&gpu->lock);
  return next;
}

stream *stream_for(gpu *gpu, pragmacc_site site, int64_t queue) {
  if (queue == PRAGMACC_ASYNC_SYNC) return NULL;
  lock(&gpu->lock);
  stream *found = next_queue(&gpu->streams, queue, NULL);
  if (!found) {
    CUstream handle;
    CALL(site, cuStreamCreate, &handle, STREAM_NON_BLOCKING);
    fault_record *record = take_record(gpu, site);
    found = new_record(sizeof *found);
    found->handle = handle;
    found->record = record;
    add_queue(&gpu->streams, queue, &found->key);
  }
  unlock(&gpu->lock);
  return found;
}

void end_step(gpu *gpu, pragmacc_site site, stream *stream) {
  if (!stream) {
    CALL(site, cuStreamSynchronize, NULL);
    return;
  }
  lock(&gpu->lock);
  if (stream->submitted++ == stream->finished) gpu->busy_streams++;
  unlock(&gpu->lock);
}

CUevent mark(pragmacc_site site, const stream *stream) {
  CUevent event;
  CALL(site, cuEventCreate, &event, EVENT_UNTIMED);
  CALL(site, cuEventRecord, event, handle_of(stream));
  return event;
}

bool gpu_is_busy(device *device) {
  return ((gpu *)device->state)->busy_streams && !driver_was_forked();
}

/* ---- Waiting ---- */

/* Even a stream that fails has stopped using host memory. */
static CUresult finish(gpu *gpu, stream *stream) {
  lock(&gpu->lock);
  int64_t ticket = stream->submitted;
  unlock(&gpu->lock);
  CUresult result = driver.cuStreamSynchronize(stream->handle);
  lock(&gpu->lock);
  if (stream->finished < ticket && (stream->finished = ticket) == stream->submitted)
    gpu->busy_streams--;
  if (is_recording) collect_timings(gpu, stream);
  unlock(&gpu->lock);
  return result;
}

static _Noreturn void fail_on_stream(gpu *gpu, pragmacc_site site, const stream *stream,
                                     const char *function, CUresult result) {
  char note[1100] = "";
  lock(&gpu->lock);
  if (stream->last_launch)
    snprintf(note, sizeof note, "\n%s: note: this is the last kernel on that queue",
             site_position(stream->last_launch));
  unlock(&gpu->lock);
  fail_in_driver(site, function, result, note);
}

/* True if the stream followed others. */
static bool wait_for_stream(gpu *gpu, pragmacc_site site, stream *stream, pragmacc_error *first) {
  CUresult result = finish(gpu, stream);
  lock(&gpu->lock);
  if (!result) result = stream->unreported;
  stream->unreported = 0;
  bool followed = stream->follows_others;
  stream->follows_others = false;
  if (!result) collect_fault(stream->record, first);
  unlock(&gpu->lock);
  if (result) fail_on_stream(gpu, site, stream, "cuStreamSynchronize", result);
  return followed;
}

static void wait_for_failed_streams(pragmacc_site site, pragmacc_error *first) {
  for (device *device = first_device(); device; device = device->next) {
    if (device->type != &nvidia_type) continue;
    gpu *gpu = enter_gpu(device, site);
    for (stream *each = NULL; (each = next_named(gpu, EVERY_QUEUE, each));)
      if (has_failed(each->record->error)) wait_for_stream(gpu, site, each, first);
    leave_gpu(site);
  }
}

static bool needs_wait(gpu *gpu, const stream *stream) {
  lock(&gpu->lock);
  bool needs =
      stream->submitted != stream->finished || stream->follows_others || stream->unreported;
  unlock(&gpu->lock);
  return needs || has_failed(stream->record->error);
}

/* An idle GPU gets no call: at exit the driver may be gone, or its context may have failed. */
void gpu_wait(device *device, pragmacc_site site, int64_t queue) {
  if (driver_was_forked()) return;
  gpu *gpu = device->state;
  pragmacc_error first = {0};
  bool followed = false;
  for (stream *each = NULL; (each = next_named(gpu, queue, each));) {
    if (!needs_wait(gpu, each)) continue;
    enter_gpu(device, site);
    followed |= wait_for_stream(gpu, site, each, &first);
    leave_gpu(site);
  }
  if (followed) wait_for_failed_streams(site, &first);
  if (first.kind) fail_again(&first);
}

void gpu_order(device *awaited, pragmacc_site site, int64_t queue, device *waiting,
               int64_t waiter) {
  gpu *source = enter_gpu(awaited, site);
  for (stream *each = NULL; (each = next_named(source, queue, each));) {
    if (!needs_wait(source, each)) continue;
    CUevent event = mark(site, each);
    gpu *target = enter_gpu(waiting, site);
    stream *follower = stream_for(target, site, waiter);
    CALL(site, cuStreamWaitEvent, follower->handle, event, 0);
    lock(&target->lock);
    follower->follows_others = true;
    unlock(&target->lock);
    end_step(target, site, follower);
    leave_gpu(site);
    CALL(site, cuEventDestroy, event);
  }
  leave_gpu(site);
}

bool gpu_test(device *device, pragmacc_site site, int64_t queue) {
  gpu *gpu = enter_gpu(device, site);
  bool finished = true;
  for (stream *each = NULL; finished && (each = next_named(gpu, queue, each));) {
    CUresult result = driver.cuStreamQuery(each->handle);
    if (result && result != DRIVER_NOT_READY)
      fail_on_stream(gpu, site, each, "cuStreamQuery", result);
    finished = !result;
  }
  leave_gpu(site);
  return finished;
}

/* A GPU cannot take back what it has been given, so nothing is cancelled. */
void gpu_settle(device *device, int64_t call, bool cancel) {
  (void)cancel;
  gpu *gpu = device->state;
  if (driver_was_forked() || !next_named(gpu, EVERY_QUEUE, NULL)) return;
  enter_gpu(device, NULL);
  for (stream *each = NULL; (each = next_named(gpu, EVERY_QUEUE, each));) {
    bool was_busy = needs_wait(gpu, each);
    CUresult result = finish(gpu, each);
    lock(&gpu->lock);
    pragmacc_error dropped = {0};
    if (call && each->last_call == call) collect_fault(each->record, &dropped);
    else if (result && was_busy) each->unreported = result;
    unlock(&gpu->lock);
  }
  leave_gpu(NULL);
}
