#include "check_queues.h"

#include <inttypes.h>
#include <stdlib.h>

/* ---- Clocks ---- */

typedef struct {
  struct queue_clock *queue;
  stamp time;
} milestone;

typedef struct queue_clock {
  span key;
  int64_t number;
  stamp waited;     /* the host has waited for what it held at this time */
  milestone *after; /* and it has waited for these, which the host had not */
  int64_t count;
} queue_clock;

struct operation operation;

static span_set clocks[MOST_DEVICES];

static queue_clock *clock_of(const device *device, int64_t number) {
  if (number == PRAGMACC_ASYNC_SYNC) return NULL;
  queue_clock *found = next_queue(&clocks[device->number], number, NULL);
  if (found) return found;
  found = new_record(sizeof *found);
  found->number = number;
  add_queue(&clocks[device->number], number, &found->key);
  return found;
}

/* The time before which the work of `queue` is sure to precede the operation. */
static stamp horizon(const queue_clock *queue) {
  const queue_clock *own = operation.queue;
  if (queue == own) return UINT64_MAX;
  for (int64_t i = 0; own && i < own->count; i++)
    if (own->after[i].queue == queue && own->after[i].time > queue->waited)
      return own->after[i].time;
  return queue->waited;
}

static void learn(queue_clock *waiter, milestone reached) {
  if (reached.time <= reached.queue->waited || reached.queue == waiter) return;
  if (!waiter) {
    reached.queue->waited = reached.time;
    return;
  }
  int64_t kept = 0;
  for (int64_t i = 0; i < waiter->count; i++) {
    milestone each = waiter->after[i];
    if (each.queue == reached.queue && each.time > reached.time) reached = each;
    if (each.queue != reached.queue && each.time > each.queue->waited) waiter->after[kept++] = each;
  }
  milestone *after = new_record((size_t)(kept + 1) * sizeof *after);
  if (kept) memcpy(after, waiter->after, (size_t)kept * sizeof *after);
  after[kept] = reached;
  free(waiter->after);
  waiter->after = after;
  waiter->count = kept + 1;
}

void begin_operation(const device *device, int64_t queue) {
  operation = (struct operation){tick(), device ? clock_of(device, queue) : NULL};
}

/* ---- Words ---- */

static phrase queue_name(const queue_clock *queue) {
  if (queue->number == PRAGMACC_ASYNC_NOVAL) return say("the default queue");
  return say("queue %" PRId64, queue->number);
}

static phrase own_queue(void) {
  return operation.queue ? say(" on %s", queue_name(operation.queue).text) : say("%s", "");
}

static remark wait_for(const queue_clock *queue) {
  phrase wait =
      queue->number == PRAGMACC_ASYNC_NOVAL ? say("wait") : say("wait(%" PRId64 ")", queue->number);
  if (!operation.queue) return (remark){NULL, say("put '%s' between the two", wait.text)};
  return (remark){
      NULL, say("give the later directive a '%s' clause, or put both on one queue", wait.text)};
}

static void report_conflict(shadow *shadow, const subject *subject, pragmacc_site site,
                            const char *verb, const queue_clock *queue, pragmacc_site other,
                            bool other_writes) {
  phrase name = queue_name(queue);
  report(shadow, &(finding){MISSING_WAIT,
                            subject,
                            {site, say("missing wait: this %s %s%s, while %s may still be %s it",
                                       verb, subject->element.text, own_queue().text, name.text,
                                       other_writes ? "writing" : "reading")},
                            {other, say("%s %s %s here", name.text,
                                        other_writes ? "writes" : "reads", subject->quoted.text)},
                            wait_for(queue)});
}

/* ---- Device memory ---- */

/* A record whose queue the host has waited for is as good as a new one. */
static footprint *own_footprint(shadow *shadow) {
  footprint *found = NULL;
  for (footprint *each = shadow->footprints; each; each = each->next) {
    if (each->queue == operation.queue) return each;
    if (each->latest < each->queue->waited) found = each;
  }
  if (!found) {
    found = new_record(sizeof *found);
    found->next = shadow->footprints;
    shadow->footprints = found;
  }
  found->queue = operation.queue;
  found->since = operation.start;
  return found;
}

void enter_shadow(shadow *shadow) {
  if (shadow->entered == operation.start) return;
  shadow->entered = operation.start;
  shadow->earliest_rival = operation.start + TICK;
  shadow->readable = shadow->host && is_readable(shadow->host, shadow->size) ? shadow->host : NULL;
  shadow->own = operation.queue ? own_footprint(shadow) : NULL;
  if (shadow->own) shadow->own->latest = operation.start;
  shadow->rivals = NULL;
  for (footprint *each = shadow->footprints; each; each = each->next) {
    if (each->latest < horizon(each->queue)) continue;
    each->next_rival = shadow->rivals;
    shadow->rivals = each;
  }
  shadow->is_contested = shadow->own || shadow->rivals;
}

static stamp unordered(const footprint *rival, int trace, int64_t cell) {
  stamp found = rival->traces[trace] ? rival->traces[trace][cell] : 0;
  return found >= rival->since && found >= horizon(rival->queue) ? found : 0;
}

void check_queues(shadow *shadow, const pragmacc_variable *variable, int64_t cell, int64_t site,
                  int trace, bool repeats) {
  known_site *own = &known_sites[site];
  for (footprint *rival = shadow->rivals; rival; rival = rival->next_rival) {
    for (int other = 0; other < TRACES && !(own->reported & 1 << MISSING_WAIT); other++) {
      stamp found = conflict(trace, other) ? unordered(rival, other, cell) : 0;
      if (!found || (repeats && other == WRITES)) continue;
      own->reported |= 1 << MISSING_WAIT;
      int64_t size = variable ? 1 << shadow->shift : 0;
      subject subject =
          subject_at(shadow, variable, shadow->memory + (cell << shadow->shift), size);
      const char *verb = trace & WRITES ? "writes" : variable ? "reads" : "copies";
      report_conflict(shadow, &subject, own->site, verb, rival->queue, site_of(found)->site,
                      other & WRITES);
    }
  }
  if (!shadow->own) return;
  stamp **stamps = &shadow->own->traces[trace];
  if (!*stamps) *stamps = new_trace(shadow);
  (*stamps)[cell] = stamp_now(site);
}

void check_release(shadow *shadow, pragmacc_site site) {
  enter_shadow(shadow);
  for (footprint *rival = shadow->rivals; rival; rival = rival->next_rival)
    for (int64_t cell = 0; cell < cell_count(shadow); cell++)
      for (int trace = TRACES - 1; trace >= 0; trace--) {
        stamp found = unordered(rival, trace, cell);
        if (!found) continue;
        subject subject = subject_at(shadow, NULL, shadow->memory + (cell << shadow->shift), 0);
        report_conflict(shadow, &subject, site, shadow->host ? "unmaps" : "frees", rival->queue,
                        site_of(found)->site, trace & WRITES);
        return;
      }
}

/* ---- Host memory ---- */

/* A copy to or from the host that the host has not waited for. */
typedef struct {
  span span;
  layout layout;
  queue_clock *queue;
  stamp time;
  pragmacc_site site;
  bool writes;
  char *name;
  uint64_t digest; /* of the host's bytes, which only such copies may change until the wait */
} queued_copy;

static span_set queued_copies;

bool has_queued_copies(void) { return __atomic_load_n(&queued_copies.root, __ATOMIC_RELAXED); }

static uint64_t digest_of(const layout *bytes) {
  uint64_t digest = 0;
  layout_cursor at = {0};
  do
    for (int64_t done = 0; done < bytes->run; done += 8) {
      uint64_t word = 0;
      copy_bytes((char *)&word, bytes->low + at.offset + done,
                 bytes->run - done < 8 ? bytes->run - done : 8);
      digest = scramble(digest + word);
    }
  while (next_offset(bytes, 0, &at));
  return digest;
}

static queued_copy *next_copy(const layout *bytes, queued_copy *each) {
  uintptr_t low = (uintptr_t)bytes->low;
  do each = spans_next(&queued_copies, low, low + (uintptr_t)bytes->size, each);
  while (each && !layouts_overlap(&each->layout, bytes));
  return each;
}

static void forget_copy(queued_copy *copy) {
  spans_remove(&queued_copies, &copy->span);
  free(copy->name);
  free(copy);
}

static subject subject_of(const queued_copy *copy) {
  phrase quoted = *copy->name ? say("'%s'", copy->name) : say("this data");
  return (subject){say("%s", copy->name), quoted, quoted};
}

/* Nothing sees the host's own stores in C and Fortran, but their effect shows. */
static void check_unchanged(queued_copy *copy) {
  const layout *bytes = &copy->layout;
  if (is_readable(bytes->low, bytes->size) && digest_of(bytes) == copy->digest) return;
  subject subject = subject_of(copy);
  remark fix = {NULL, say("put a 'wait' before the host changes or frees %s", subject.quoted.text)};
  report(NULL, &(finding){MISSING_WAIT,
                          &subject,
                          {copy->site, say("missing wait: the host changes %s while %s may still "
                                           "be copying it",
                                           subject.quoted.text, queue_name(copy->queue).text)},
                          .fix = fix});
}

void before_host(const layout *bytes, pragmacc_site site, bool writes) {
  for (queued_copy *each = next_copy(bytes, NULL), *next; each; each = next) {
    next = next_copy(bytes, each);
    if (!writes && !each->writes) continue;
    if (each->time < horizon(each->queue)) {
      if (writes) check_unchanged(each);
      continue;
    }
    subject subject = subject_of(each);
    subject.element = say("the host's %s", subject.quoted.text);
    report_conflict(NULL, &subject, site, writes ? "writes" : "reads", each->queue, each->site,
                    each->writes);
    forget_copy(each);
  }
}

void after_host(const layout *bytes, pragmacc_site site, bool writes, const subject *subject) {
  for (queued_copy *each = next_copy(bytes, NULL), *next; each; each = next) {
    next = next_copy(bytes, each);
    bool is_repeated = each->queue == operation.queue && each->writes == writes &&
                       layout_contains(bytes, &each->layout);
    if (is_repeated && !writes) check_unchanged(each);
    if (is_repeated) forget_copy(each);
    else if (writes) each->digest = digest_of(&each->layout);
  }
  if (!operation.queue) return;
  queued_copy *added = new_record(sizeof *added);
  *added = (queued_copy){.layout = *bytes,
                         operation.queue,
                         operation.start,
                         site,
                         writes,
                         strcpy(new_record(strlen(subject->name.text) + 1), subject->name.text),
                         digest_of(bytes)};
  uintptr_t low = (uintptr_t)bytes->low;
  spans_add(&queued_copies, &added->span, low, low + (uintptr_t)bytes->size);
}

void check_queued_copies(void) {
  begin_operation(NULL, PRAGMACC_ASYNC_SYNC);
  for (queued_copy *each; (each = (queued_copy *)queued_copies.root); forget_copy(each)) {
    if (!each->writes) continue;
    subject subject = subject_of(each);
    phrase queue = queue_name(each->queue);
    report(NULL, &(finding){MISSING_WAIT,
                            &subject,
                            {each->site, say("missing wait: %s copies %s to the host here, and "
                                             "nothing ever waits for it",
                                             queue.text, subject.quoted.text)},
                            .fix = {NULL, say("put a 'wait' before the host uses %s",
                                              subject.quoted.text)}});
  }
}

/* ---- Waiting ---- */

void note_wait(const device *device, int64_t queue, const struct device *waiter_device,
               int64_t waiter, bool checked) {
  begin_operation(waiter_device, waiter);
  for (queue_clock *each = NULL; (each = next_queue(&clocks[device->number], queue, each));) {
    for (int64_t i = 0; each != operation.queue && i < each->count; i++)
      learn(operation.queue, each->after[i]);
    learn(operation.queue, (milestone){each, operation.start});
  }
  if (operation.queue) return;
  for (queued_copy *each = spans_after(&queued_copies, NULL), *next; each; each = next) {
    next = spans_after(&queued_copies, each);
    if (each->time >= each->queue->waited) continue;
    if (checked) check_unchanged(each);
    forget_copy(each);
  }
}
