#include "check_data.h"

#include "api.h"
#include "cpu.h"

/* ---- Results that are lost ---- */

/* A kernel's result that differs from what the host has, or -1. */
static int64_t first_result(const shadow *shadow) {
  for (int64_t at = 0; at < shadow->size; at += 1 << shadow->shift) {
    stamp written = shadow->traces[WRITES][at >> shadow->shift];
    if (written & DIRTY && !same_bytes(shadow->memory + at, shadow->known + at, 1 << shadow->shift))
      return at;
  }
  return -1;
}

static stamp last_delivery; /* when a kernel's results in an array were last copied to the host */

static bool is_array(const shadow *shadow) {
  return shadow->size > shadow->element_size || shadow->size > (int64_t)sizeof(double[2]);
}

static bool has_unread_results(const shadow *shadow) {
  return shadow->host && shadow->newest_used < shadow->last_written;
}

/* An iteration ends with a step that nothing reads, as the last direction of conjugate gradients
 * is. An array whose earlier values were read is taken for such working storage if it was only
 * created, or if another array has the answer. */
static bool is_working_storage(const shadow *array) {
  if (!array->newest_used) return false;
  if (!array->was_sent || last_delivery > array->newest_used) return true;
  for (shadow *each = NULL; (each = spans_after(&device_shadows, each));)
    if (each != array && is_array(each) && has_unread_results(each)) return true;
  return false;
}

void pragmacc_check_foresee(pragmacc_site site, char *address, pragmacc_site reader,
                            int64_t is_partial) {
  lock(&check_lock);
  shadow *shadow = shadow_of_host(address);
  if (shadow && shadow->site == site) {
    shadow->reader = reader;
    shadow->is_read_in_part = is_partial;
  }
  unlock(&check_lock);
}

/* Some part of an array is surely a result only if all of it is. */
static bool is_read_by_host(const shadow *shadow) {
  if (!shadow->reader) return false;
  for (int64_t cell = 0; shadow->is_read_in_part && cell < shadow->size >> shadow->shift; cell++)
    if (!(shadow->traces[WRITES][cell] & DIRTY)) return false;
  return true;
}

/* A `copyout` that did not copy shows that the results were wanted, read or not. */
void check_loss(shadow *shadow, pragmacc_site site, loss how) {
  if (!shadow->host || !shadow->last_written || shadow->is_temporary || shadow->was_reported)
    return;
  pragmacc_site skipped = how == BY_OVERWRITING ? NULL : shadow->skipped_copy;
  bool is_read = how == BY_UNMAPPING && is_read_by_host(shadow);
  bool is_lost = skipped || is_read || (has_unread_results(shadow) && !is_working_storage(shadow));
  int64_t at = is_lost ? first_result(shadow) : -1;
  shadow->last_written = 0;
  if (at < 0) return;

  subject subject = subject_at(shadow, NULL, shadow->memory + at, 0);
  static const char *const events[] = {[BY_UNMAPPING] = "leaves the device here",
                                       [BY_OVERWRITING] = "is overwritten on the device here",
                                       [BY_ENDING] = "stays on the device until the program ends"};
  phrase name = clause_name(site, &subject);
  remark fix = {NULL, say("name %s in a 'copy' or 'copyout' clause, or use 'update self' first",
                          subject.quoted.text)};
  if (how == BY_OVERWRITING)
    fix.message = say("use 'update self' for %s first", subject.quoted.text);
  if (is_read)
    fix = (remark){shadow->reader, say("the host reads it here: %s", fix.message.text)};
  if (skipped)
    fix = (remark){skipped, say("this 'copyout' copied nothing, since %s had been mapped more than "
                                "once: add 'finalize', or use 'update self'",
                                subject.quoted.text)};
  report(shadow, &(finding){DISCARDED,
                            &subject,
                            {site, say("results discarded: %s %s, and the host never gets %s",
                                       name.text, events[how], subject.element.text)},
                            {site_of(shadow->traces[WRITES][at >> shadow->shift])->site,
                             say("the device writes %s here", subject.quoted.text)},
                            fix});
}

/* ---- Copies ---- */

/* The device's side of a copy. */
typedef struct {
  shadow *shadow;
  int64_t start, site;
  const layout *layout;
  bool is_mirrored; /* the other side is the host's own copy of these elements */
} side;

static side side_of(pragmacc_site site, const char *memory, const char *other,
                    const layout *layout) {
  shadow *shadow = spans_at(&device_shadows, (uintptr_t)memory);
  if (!shadow || layout->size > shadow->memory + shadow->size - memory) return (side){0};
  side side = {shadow, memory - shadow->memory, number_sites(site, 1), layout, false};
  side.is_mirrored = shadow->host && shadow->host + side.start == other;
  known_sites[side.site].reported = 0;
  enter_shadow(shadow);
  refine(shadow, side.start | layout->run);
  for (int64_t i = 0; i < layout->rank; i++) refine(shadow, layout->dims[i].stride);
  return side;
}

/* Steps through the cells of a side. It starts as zeros. */
typedef struct {
  layout_cursor run;
  int64_t done, cell;
} walk;

static inline bool next_cell(const side *side, walk *walk) {
  if (walk->done == side->layout->run) {
    if (!next_offset(side->layout, 0, &walk->run)) return false;
    walk->done = 0;
  }
  walk->cell = (side->start + walk->run.offset + walk->done) >> side->shadow->shift;
  walk->done += 1 << side->shadow->shift;
  return true;
}

/* The first element of which no byte was written, or -1. Padding is thus no fault. Neither is the
 * unfilled end of a buffer. */
static int64_t first_unwritten(const side *side) {
  const shadow *shadow = side->shadow;
  const pragmacc_variable *variable = (pragmacc_variable *)shadow->variable;
  int64_t size = shadow->element_size, found = -1, element = -1;
  if (size == shadow->size && variable && variable->rank && variable->element_size > 1)
    size = variable->element_size;
  bool any_written = false, is_written = true;
  for (walk at = {0}; next_cell(side, &at);) {
    int64_t offset = at.cell << shadow->shift;
    if (offset >= element + size || element < 0) {
      if (!is_written && found < 0) found = element;
      element = offset;
      is_written = false;
    }
    if (shadow->traces[WRITES][at.cell] < shadow->born) continue;
    if (found >= 0) return found;
    any_written = is_written = true;
  }
  return any_written ? -1 : side->start;
}

static void check_written(const side *side, pragmacc_site site) {
  shadow *shadow = side->shadow;
  if (!shadow->host || shadow->was_reported) return;
  int64_t at = first_unwritten(side);
  if (at < 0) return;
  subject subject = subject_at(shadow, NULL, shadow->memory + at, 0);
  report(shadow, &(finding){UNINITIALIZED,
                            &subject,
                            {site, say("uninitialized: this copies %s over the host's, but it has "
                                       "never been written on the device",
                                       subject.element.text)},
                            {shadow->site, say("%s was mapped here without its values",
                                               clause_name(shadow->site, &subject).text)},
                            {NULL, say("use 'copy' or 'copyin' there, or copy back only the part "
                                       "of %s that is written",
                                       subject.quoted.text)}});
}

static void read_side(const side *side) {
  shadow *shadow = side->shadow;
  for (walk at = {0}; next_cell(side, &at);) {
    stamp *written = &shadow->traces[WRITES][at.cell];
    if (shadow->is_contested) check_queues(shadow, NULL, at.cell, side->site, READS, false);
    if (*written & DIRTY && *written > shadow->newest_used) shadow->newest_used = *written;
    if (*written & DIRTY && is_array(shadow)) last_delivery = operation.start;
    if (side->is_mirrored && *written >= shadow->born) *written = stamp_now(side->site);
  }
}

static void write_side(const side *side) {
  shadow *shadow = side->shadow;
  for (walk at = {0}; next_cell(side, &at);) {
    if (shadow->is_contested) check_queues(shadow, NULL, at.cell, side->site, WRITES, false);
    shadow->traces[WRITES][at.cell] = stamp_now(side->site);
  }
}

static void remember_host(const side *side) {
  shadow *shadow = side->shadow;
  if (shadow->readable)
    copy_runs(shadow->known + side->start, shadow->readable + side->start, side->layout);
}

void checked_copy(device *device, pragmacc_site site, char *to, const char *from,
                  const layout *elements) {
  side target = side_of(site, to, from, elements), source = side_of(site, from, to, elements);
  layout on_host = *elements;
  on_host.low = target.shadow ? (char *)from : to;
  const side *on_device = target.shadow ? &target : &source;
  bool has_host = !target.shadow != !source.shadow;
  if (has_host) before_host(&on_host, site, !target.shadow);
  if (source.is_mirrored) check_written(&source, site);
  if (source.shadow) read_side(&source);
  if (target.is_mirrored && elements->size == target.shadow->size)
    check_loss(target.shadow, site, BY_OVERWRITING);
  if (target.is_mirrored) target.shadow->was_sent = true;
  if (source.is_mirrored) source.shadow->skipped_copy = source.shadow->reader = NULL;
  if (target.shadow) write_side(&target);

  cpu_copy(device, site, to, from, elements, PRAGMACC_ASYNC_SYNC);

  if (target.shadow) remember_host(&target);
  if (source.is_mirrored) remember_host(&source);
  if (!has_host || (!operation.queue && !has_queued_copies())) return;
  subject subject = subject_at(on_device->shadow, NULL, on_device->shadow->memory, 0);
  if (*site_position(site) && *site_text(site)) subject.name = say("%s", site_text(site));
  after_host(&on_host, site, !target.shadow, &subject);
}

void check_fill(pragmacc_site site, char *memory, int64_t bytes) {
  layout elements = contiguous(memory, bytes);
  side target = side_of(site, memory, NULL, &elements);
  if (!target.shadow) return;
  write_side(&target);
  remember_host(&target);
}

/* ---- Compiled code on the host ---- */

static void read_on_host(shadow *shadow, pragmacc_site site, int64_t start, int64_t bytes,
                         const pragmacc_variable *variable) {
  stamp written = shadow->traces[WRITES][start >> shadow->shift];
  const char *host = shadow->host + start;
  if (!(written & DIRTY) || !same_bytes(host, shadow->known + start, bytes) ||
      same_bytes(host, shadow->memory + start, bytes))
    return;
  subject subject = subject_at(shadow, variable, host, bytes);
  const char *name = subject.quoted.text;
  report(shadow,
         &(finding){STALE,
                    &subject,
                    {site, say("stale data: this reads %s on the host, but the device has "
                               "changed its own copy",
                               subject.element.text)},
                    {site_of(written)->site, say("the device writes %s here", name)},
                    {NULL, say("use 'update self' for %s before the host reads it", name)}});
}

/* Even a store of the value that the host has leaves the device's different one behind. */
static void write_on_host(shadow *shadow, int64_t start, int64_t bytes) {
  refine(shadow, start | bytes);
  for (int64_t cell = start >> shadow->shift; cell < (start + bytes) >> shadow->shift; cell++)
    shadow->traces[WRITES][cell] &= ~(stamp)DIRTY;
  copy_bytes(shadow->known + start, shadow->memory + start, bytes);
}

void pragmacc_check_host(pragmacc_site site, int64_t how, char *address, int64_t bytes,
                         const pragmacc_variable *variable) {
  if (bytes <= 0 || !(__atomic_load_n(&host_shadows.root, __ATOMIC_RELAXED) || has_queued_copies()))
    return;
  if (current_frame()->in_kernel) return; /* the host has passed it a pointer to its own function */
  lock(&check_lock);
  if (has_queued_copies()) {
    begin_operation(NULL, PRAGMACC_ASYNC_SYNC);
    layout touched = contiguous(address, bytes);
    before_host(&touched, site, how & PRAGMACC_WRITES);
  }
  shadow *shadow = shadow_of_host(address);
  if (shadow && bytes <= shadow->host + shadow->size - address) {
    int64_t start = address - shadow->host;
    if (how & PRAGMACC_READS) read_on_host(shadow, site, start, bytes, variable);
    if (how & PRAGMACC_WRITES) write_on_host(shadow, start, bytes);
  }
  unlock(&check_lock);
}
