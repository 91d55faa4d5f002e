/* Timing a GPU's steps with a pair of events. Events only tell the time between them, so steps that
 * have ended are dated back from one more, which is waited for on a stream of its own. A step that
 * the driver cannot time goes unrecorded: whatever uses the GPU next reports the failure. */
#include <stdlib.h>

#include "gpu.h"

/* A stream that nobody waits for gives up its finished steps this often. */
enum { TIMINGS_PER_COLLECTION = 1024 };

struct timing {
  activity activity;
  CUevent begin, end;
  timing *next;
};

static CUevent stamp(CUstream handle) {
  CUevent event;
  if (driver.cuEventCreate(&event, EVENT_TIMED)) return NULL;
  if (!driver.cuEventRecord(event, handle)) return event;
  driver.cuEventDestroy(event);
  return NULL;
}

static void discard(timing *timing) {
  if (timing->begin) driver.cuEventDestroy(timing->begin);
  if (timing->end) driver.cuEventDestroy(timing->end);
  free(timing);
}

static bool nanoseconds_between(CUevent first, CUevent second, int64_t *nanoseconds) {
  float milliseconds;
  if (!first || !second || driver.cuEventElapsedTime(&milliseconds, first, second)) return false;
  *nanoseconds = (int64_t)(1e6 * milliseconds);
  return true;
}

/* Records and frees a list of steps that have ended. It needs the lock. */
static void record_all(gpu *gpu, timing *first) {
  if (!gpu->clock && driver.cuStreamCreate(&gpu->clock, STREAM_NON_BLOCKING)) gpu->clock = NULL;
  CUevent present = stamp(gpu->clock);
  if (present) driver.cuEventSynchronize(present);
  int64_t moment = now(), length, since;
  for (timing *each; (each = first); discard(each)) {
    first = each->next;
    if (nanoseconds_between(each->begin, each->end, &length) &&
        nanoseconds_between(each->end, present, &since))
      record(&each->activity, moment - since - length, moment - since);
  }
  if (present) driver.cuEventDestroy(present);
}

void collect_timings(gpu *gpu, stream *stream) {
  timing *first = stream->first_timing, **link = &first;
  while (*link && (!(*link)->end || driver.cuEventQuery((*link)->end) != DRIVER_NOT_READY))
    link = &(*link)->next;
  stream->first_timing = *link;
  *link = NULL;
  if (first) record_all(gpu, first);
}

static void discard_after_failure(const holding *held) { discard(held->object); }

timing *begin_timing(activity activity, const stream *stream) {
  timing *begun = new_record(sizeof *begun);
  begun->activity = activity;
  hold((holding){.release = discard_after_failure, .object = begun});
  begun->begin = stamp(handle_of(stream));
  return begun;
}

void end_timing(gpu *gpu, timing *ended, stream *stream) {
  let_go((holding){.release = discard_after_failure, .object = ended});
  ended->end = stamp(handle_of(stream));
  if (!stream && ended->end) driver.cuEventSynchronize(ended->end);
  lock(&gpu->lock);
  if (stream) {
    *(stream->first_timing ? &stream->last_timing->next : &stream->first_timing) = ended;
    stream->last_timing = ended;
    if (++stream->timings % TIMINGS_PER_COLLECTION == 0) collect_timings(gpu, stream);
  } else {
    record_all(gpu, ended);
  }
  unlock(&gpu->lock);
}
