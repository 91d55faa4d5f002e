#include "activity.h"

#include <string.h>

#include "profile.h"
#include "settings.h"
#include "trace.h"

bool is_recording;
pthread_mutex_t activity_lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_profiling;
static span_set tallies; /* by a hash of the site's text */

void start_recording(void) {
  if (first_device()) return;
  is_profiling = number_setting("PRAGMACC_PROFILE", 0, 1, 0);
  const char *path = text_setting("PRAGMACC_TRACE");
  if (path) open_trace(path);
  is_recording = is_profiling || path;
}

void finish_recording(void) {
  pthread_mutex_lock(&activity_lock);
  if (is_profiling) print_profile(&tallies);
  is_profiling = false;
  close_trace();
  pthread_mutex_unlock(&activity_lock);
}

void activity_after_fork(void) {
  for (tally *each = NULL; (each = spans_after(&tallies, each));)
    *each = (tally){.key = each->key, .kind = each->kind, .device = each->device};
  trace_after_fork();
}

/* ---- Describing ---- */

static tally *tally_for(const device *device, pragmacc_site site, activity_kind kind) {
  if (!site) site = "\0";
  size_t bytes = strlen(site) + strlen(site_text(site)) + 2;
  uint64_t hash = 0;
  for (size_t i = 0; i < bytes; i++) hash = hash * 131 + (unsigned char)site[i];
  uintptr_t key = scramble(hash) >> 1;
  lock(&activity_lock);
  tally *found = NULL;
  while ((found = spans_next(&tallies, key, key + 1, found)))
    if (found->kind == kind && found->device == device && !strcmp(found->site, site) &&
        !strcmp(site_text(found->site), site_text(site)))
      break;
  if (!found) {
    found = new_record(sizeof *found + bytes);
    found->kind = kind;
    found->device = device;
    memcpy(found->site, site, bytes);
    spans_add(&tallies, &found->key, key, key + 1);
  }
  unlock(&activity_lock);
  return found;
}

activity launch_activity(device *device, pragmacc_site site, const pragmacc_launch_plan *plan,
                         int64_t queue) {
  const int64_t *grid = plan->grid, *block = plan->block;
  return (activity){tally_for(device, site, LAUNCHING), queue, grid[0] * grid[1] * grid[2],
                    block[0] * block[1] * block[2]};
}

static void count_if_repeated(tally *tally, const char *host, int64_t bytes) {
  pthread_mutex_lock(&activity_lock);
  int i = 0;
  while (i < REMEMBERED_COPIES - 1 && tally->recent[i].host != host) i++;
  tally->repeats += tally->recent[i].host == host && tally->recent[i].bytes == bytes;
  memmove(tally->recent + 1, tally->recent, (size_t)i * sizeof *tally->recent);
  tally->recent[0].host = host;
  tally->recent[0].bytes = bytes;
  pthread_mutex_unlock(&activity_lock);
}

activity copy_activity(device *device, pragmacc_site site, const char *to, const char *from,
                       const layout *layout, int64_t queue) {
  const device_type *type = device->type;
  if (!type->separate_memory) return (activity){0};
  activity_kind kind = !type->owns(device, site, from) ? COPYING_IN
                       : !type->owns(device, site, to) ? COPYING_OUT
                                                       : COPYING_WITHIN;
  activity copy = {tally_for(device, site, kind), queue, layout_bytes(layout), 0};
  if (kind != COPYING_WITHIN)
    count_if_repeated(copy.tally, kind == COPYING_IN ? from : to, copy.size);
  return copy;
}

activity wait_activity(device *device, pragmacc_site site) {
  return (activity){tally_for(device, site, WAITING), PRAGMACC_ASYNC_SYNC, 0, 0};
}

/* ---- Recording ---- */

void record(const activity *done, int64_t begin, int64_t end) {
  tally *tally = done->tally;
  pthread_mutex_lock(&activity_lock);
  tally->count++;
  tally->nanoseconds += end - begin;
  if (tally->kind != LAUNCHING) tally->bytes += done->size;
  trace(done, begin, end);
  pthread_mutex_unlock(&activity_lock);
}
