/* The Trace Event Format as a JSON array, whose closing bracket is optional. Each event is appended
 * in one write, so a process that is killed loses nothing, and processes can share the file: the
 * first to come empties it and the last to leave closes the array. Times are the machine's
 * monotonic clock, which they share too. */
#include "trace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile.h"

/* Two bytes of the file serve as locks. Every writer shares MEMBERS, and comes and goes by GATE. */
enum { GATE, MEMBERS };
enum { FIRST_QUEUE_TRACK = 1 << 22 }; /* beyond any thread's number */

static int file = -1;
static bool has_joined;

/* ---- The file ---- */

static bool lock_byte(int byte, short type, int command) {
  struct flock range = {.l_type = type, .l_start = byte, .l_len = 1};
  int result;
  while ((result = fcntl(file, command, &range)) && errno == EINTR) continue;
  return !result;
}

static bool is_alone(void) { return lock_byte(MEMBERS, F_WRLCK, F_SETLK); }

static void give_up(void) {
  fprintf(stderr, "pragmacc: warning: the trace is incomplete: %s\n", strerror(errno));
  close(file);
  file = -1;
}

static void append(const char *text, size_t length) {
  for (ssize_t written; length && file >= 0; text += written, length -= (size_t)written)
    if ((written = write(file, text, length)) < 0) {
      give_up();
      return;
    }
}

/* ---- Events ---- */

typedef struct {
  FILE *out;
  char *text;
  size_t length;
} event;

static void print_text(FILE *out, const char *text, int length) {
  for (const char *end = text + length; text < end; text++)
    if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\') fprintf(out, "\\u%04x", *text);
    else fputc(*text, out);
}

/* It leaves the event's name open. */
static bool begin_event(event *event, const char *separator, char phase, int64_t track) {
  if (!(event->out = open_memstream(&event->text, &event->length))) return false;
  fprintf(event->out, "%s\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%" PRId64 ",\"name\":\"", separator,
          phase, (int)getpid(), track);
  return true;
}

static void end_event(event *event) {
  if (!fclose(event->out)) append(event->text, event->length);
  free(event->text);
}

static void write_name(const char *separator, const char *of, int64_t track, const char *name) {
  event event;
  if (!begin_event(&event, separator, 'M', track)) return;
  fprintf(event.out, "%s_name\",\"args\":{\"name\":\"", of);
  print_text(event.out, name, (int)strlen(name));
  fputs("\"}}", event.out);
  end_event(&event);
}

/* ---- Coming and going ---- */

/* A child that outlives its parent goes on with the parent's array. */
static void join(bool may_empty) {
  lock_byte(GATE, F_WRLCK, F_SETLKW);
  off_t length = lseek(file, 0, SEEK_END), kept = may_empty && is_alone() ? 0 : length;
  char last;
  if (kept > 0 && pread(file, &last, 1, kept - 1) == 1 && last == ']') kept--;
  if (kept != length && ftruncate(file, kept)) give_up();
  lock_byte(MEMBERS, F_RDLCK, F_SETLKW);
  write_name(kept ? "," : "[", "process", getpid(), program_invocation_short_name);
  lock_byte(GATE, F_UNLCK, F_SETLK);
  has_joined = true;
}

void open_trace(const char *path) {
  if (has_joined) return;
  int opened = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  struct stat status;
  const char *problem = opened < 0 || fstat(opened, &status) ? strerror(errno)
                        : !S_ISREG(status.st_mode)           ? "it is not a regular file"
                                                             : NULL;
  if (problem) {
    if (opened >= 0) close(opened);
    fail(NULL, PRAGMACC_DEVICE_ERROR, "PRAGMACC_TRACE is '%s', which cannot be written: %s", path,
         problem);
  }
  file = opened;
  join(true);
}

void close_trace(void) {
  if (file < 0) return;
  if (has_joined) {
    lock_byte(GATE, F_WRLCK, F_SETLKW);
    if (is_alone()) append("]", 1);
  }
  close(file);
  file = -1;
}

/* ---- Tracks ---- */

/* A thread of the program, or a queue. */
typedef struct {
  span key;
  const device *device;
  int64_t number, free_from;
} track;

static span_set tracks;

void trace_after_fork(void) {
  has_joined = false;
  for (span *each; (each = tracks.root); free(each)) spans_remove(&tracks, each);
}

static void name_track(const track *track, int64_t queue) {
  char name[64] = "host";
  if (track->device) {
    int used = snprintf(name, sizeof name, "%s %" PRId64 ", ", track->device->type->name,
                        track->device->number);
    snprintf(name + used, sizeof name - (size_t)used,
             queue == PRAGMACC_ASYNC_NOVAL ? "default queue" : "queue %" PRId64, queue);
  }
  write_name(",", "thread", track->number, name);
}

/* What has no queue goes with the thread that waits for it. */
static track *track_for(const activity *done) {
  static int64_t queue_tracks;
  const device *device = done->queue == PRAGMACC_ASYNC_SYNC ? NULL : done->tally->device;
  uintptr_t key = device ? (uintptr_t)done->queue + 1 : (uintptr_t)gettid();
  track *found = NULL;
  while ((found = spans_next(&tracks, key, key + 1, found)))
    if (found->device == device) return found;
  if (!(found = malloc(sizeof *found))) return NULL;
  *found = (track){.device = device,
                   .number = device ? FIRST_QUEUE_TRACK + queue_tracks++ : (int64_t)key};
  spans_add(&tracks, &found->key, key, key + 1);
  name_track(found, done->queue);
  return found;
}

static void print_microseconds(FILE *out, const char *key, int64_t nanoseconds) {
  fprintf(out, ",\"%s\":%" PRId64 ".%03d", key, nanoseconds / 1000, (int)(nanoseconds % 1000));
}

void trace(const activity *done, int64_t begin, int64_t end) {
  static const struct {
    const char *category, *title;
  } words[] = {[LAUNCHING] = {"launch", "launch"},
               [COPYING_IN] = {"copy", "to device"},
               [COPYING_OUT] = {"copy", "to host"},
               [COPYING_WITHIN] = {"copy", "device to device"},
               [WAITING] = {"wait", "wait"}};
  if (file < 0) return;
  if (!has_joined) join(false);
  const tally *tally = done->tally;
  track *track = track_for(done);
  event event;
  if (!track || !begin_event(&event, ",", 'X', track->number)) return;
  /* Events on a track must not overlap, and a GPU's clock is only close to ours. */
  if (begin < track->free_from) begin = track->free_from;
  track->free_from = end = end < begin ? begin : end;

  FILE *out = event.out;
  const char *variable = site_text(tally->site), *line = tally->site;
  print_text(out, variable, (int)strlen(variable));
  fprintf(out, "%s%s%s", *variable ? " " : "", words[tally->kind].title, *line ? " at " : "");
  const char *folder_end = strrchr(line, '/'), *short_line = folder_end ? folder_end + 1 : line;
  print_text(out, short_line, line_length(short_line));
  fprintf(out, "\",\"cat\":\"%s\"", words[tally->kind].category);
  print_microseconds(out, "ts", begin);
  print_microseconds(out, "dur", end - begin);
  fprintf(out, ",\"args\":{\"device\":\"%s\",\"source\":\"", tally->device->type->name);
  print_text(out, line, (int)strlen(line));
  fputc('"', out);
  if (tally->kind == LAUNCHING)
    fprintf(out, ",\"gangs\":%" PRId64 ",\"threads per gang\":%" PRId64, done->size, done->width);
  else if (tally->kind != WAITING) fprintf(out, ",\"bytes\":%" PRId64, done->size);
  fputs("}}", out);
  end_event(&event);
}
