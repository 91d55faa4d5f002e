/* A finding goes one of three ways: to the log of `pragmacc check`, into the error of a call from
 * Python, or to standard error. In an executable the program goes on, and ends with status 1. */
#include "check_findings.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "settings.h"

static const char *const kinds[] = {[RACE] = "race",         [UNINITIALIZED] = "uninitialized",
                                    [STALE] = "stale",       [DISCARDED] = "discarded",
                                    [UNMAPPED] = "unmapped", [MISSING_WAIT] = "missing-wait"};

/* ---- Once a site ---- */

static span_set reported;

/* Notes the line, and tells whether it is new. */
static bool is_first(const finding *finding, pragmacc_site site) {
  const char *position = site_position(site), *column = strrchr(position, ':');
  uint64_t key = finding->kind;
  for (const char *each = position; column && each < column; each++)
    key = scramble(key + (unsigned char)*each);
  for (const char *each = finding->subject->name.text; *each; each++)
    key = scramble(key + (unsigned char)*each);
  key /= 2;
  if (spans_at(&reported, key)) return false;
  spans_add(&reported, new_record(sizeof(span)), key, key + 1);
  return true;
}

static void forget_reported(void) {
  for (span *each; (each = reported.root); free(each)) spans_remove(&reported, each);
}

/* ---- The log ---- */

enum { FIELDS = 9 };

/* Each field ends in NUL, as `cli/check.py` expects. One write keeps processes apart. */
static bool write_log(const char *const fields[FIELDS]) {
  const char *path = text_setting("PRAGMACC_CHECK_LOG");
  FILE *log = path ? fopen(path, "a") : NULL;
  if (!log) return false;
  char buffer[4 * sizeof(pragmacc_error)];
  setvbuf(log, buffer, _IOFBF, sizeof buffer);
  for (int i = 0; i < FIELDS; i++) fwrite(fields[i], strlen(fields[i]) + 1, 1, log);
  return !fclose(log);
}

void log_failure(pragmacc_site site, const pragmacc_error *error) {
  if (error->kind != PRAGMACC_DATA_ERROR && error->kind != PRAGMACC_CHECK_ERROR) return;
  bool is_data = error->kind == PRAGMACC_DATA_ERROR;
  write_log((const char *[]){is_data ? "data" : "barrier", is_data ? site_text(site) : "", "",
                             error->where, error->message, "", "", "", ""});
}

/* ---- Calls from Python ---- */

_Atomic int threads_with_findings;
static bool is_keeping;
static _Thread_local pragmacc_error *kept;
static _Thread_local int left_out;

enum { ROOM_FOR_COUNT = 64 };

void keep_findings(bool keeps) { is_keeping = keeps; }

static void keep(const pragmacc_error *error) {
  if (!kept) {
    kept = memcpy(new_record(sizeof *kept), error, sizeof *kept);
    threads_with_findings++;
    return;
  }
  size_t used = strlen(kept->message);
  size_t room = sizeof kept->message - ROOM_FOR_COUNT;
  room = used < room ? room - used : 0;
  if ((size_t)snprintf(kept->message + used, room, "\n%s%serror: %s", error->where,
                       *error->where ? ": " : "", error->message) < room)
    return;
  kept->message[used] = 0;
  left_out++;
}

void take_findings(pragmacc_error *error) {
  if (!kept) return;
  if (error->kind != PRAGMACC_INTERRUPTED) {
    if (error->kind && error->kind != PRAGMACC_CHECK_ERROR) keep(error);
    size_t used = strlen(kept->message);
    if (left_out)
      snprintf(kept->message + used, sizeof kept->message - used,
               "\nnote: 'pragmacc check' shows %d more", left_out);
    *error = *kept;
  }
  free(kept);
  kept = NULL;
  left_out = 0;
  threads_with_findings--;
  pthread_mutex_lock(&check_lock);
  forget_reported();
  pthread_mutex_unlock(&check_lock);
}

/* ---- Executables ---- */

static pid_t faulty_process;

/* It runs after the program's own exit handlers. */
__attribute__((destructor)) static void set_status(void) {
  if (kept) print_error(kept);
  if (!kept && faulty_process != getpid()) return;
  fflush(NULL);
  _exit(EXIT_FAILURE);
}

/* ---- Reporting ---- */

static void add_note(pragmacc_error *error, const remark *remark) {
  const char *position = site_position(remark->site);
  size_t used = strlen(error->message);
  if (*remark->message.text)
    snprintf(error->message + used, sizeof error->message - used, "\n%s%snote: %s", position,
             *position ? ": " : "", remark->message.text);
}

void report(shadow *shadow, const finding *finding) {
  const remark *fault = &finding->fault, *other = &finding->other, *fix = &finding->fix;
  if (shadow) shadow->was_reported = true;
  if (!is_first(finding, *site_position(fault->site) ? fault->site : other->site)) return;
  if (finding->kind == RACE) is_first(finding, other->site);

  const subject *subject = finding->subject;
  bool has_element = strcmp(subject->element.text, subject->quoted.text);
  if (write_log((const char *[]){
          kinds[finding->kind], subject->name.text, has_element ? subject->element.text : "",
          site_position(fault->site), fault->message.text, site_position(other->site),
          other->message.text, site_position(fix->site), fix->message.text}))
    return;
  pragmacc_error error = {.kind = PRAGMACC_CHECK_ERROR};
  snprintf(error.where, sizeof error.where, "%s", site_position(fault->site));
  strcpy(error.message, fault->message.text);
  add_note(&error, other);
  add_note(&error, fix);
  if (is_keeping) {
    keep(&error);
  } else {
    print_error(&error);
    faulty_process = getpid();
  }
}
