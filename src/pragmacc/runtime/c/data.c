/* The actions of data clauses (OpenACC 3.3, section 2.7.2). With shared memory they do nothing. */
#include "api.h"
#include "attach.h"

/* ---- Finding what a clause names ---- */

typedef struct {
  device *device;
  pragmacc_site site;
  const pragmacc_section *section;
  int64_t flags, queue;
  layout layout;
} clause;

/* Takes the table's lock, unless there is nothing to do because memory is shared. */
static bool enter(clause *clause, pragmacc_site site, const pragmacc_section *section,
                  int64_t flags, int64_t queue) {
  clause->device = current_device(site);
  if (!clause->device->type->separate_memory) return false;
  clause->site = site;
  clause->section = section;
  clause->flags = flags;
  clause->queue = resolve_queue(site, queue);
  layout_of(site, section, &clause->layout);
  lock(&clause->device->table_lock);
  return true;
}

/* Answers with the device address of the section, or the host's if there is no mapping. */
static void *leave(const clause *clause, const mapping *mapping) {
  char *start = clause->section->start;
  if (mapping) start = device_address(mapping, start);
  unlock(&clause->device->table_lock);
  return start;
}

/* NULL if it is absent. Where a part will do, the clause shrinks to what is mapped. */
static mapping *find(clause *clause) {
  device *device = clause->device;
  if (!clause->layout.size) return mapping_at(device, clause->section->start);
  mapping *found = next_overlapping(device, &clause->layout, NULL);
  if (!found || layout_contains(&found->layout, &clause->layout)) return found;
  bool is_by_chance = found->is_implicit && clause->flags & PRAGMACC_TO_DEVICE;
  if (!(clause->flags & PRAGMACC_IMPLICIT) || is_by_chance ||
      next_overlapping(device, &clause->layout, found))
    fail_partly_present(clause->site, &clause->layout, clause->section->element_size, found);
  clause->layout = found->layout;
  return found;
}

/* Whether a section that has no mapping needs one. */
static bool is_missing(const clause *clause) {
  return clause->layout.size && !(clause->flags & PRAGMACC_IF_PRESENT) &&
         !clause->device->type->owns(clause->device, clause->site, clause->layout.low);
}

static mapping *find_or_fail(clause *clause) {
  mapping *found = find(clause);
  if (!found && is_missing(clause)) fail_not_present(clause->device, clause->site, &clause->layout);
  return found;
}

static void transfer(const clause *clause, const mapping *mapping, int64_t direction) {
  if (clause->flags & direction)
    copy_unattached(clause->device, clause->site, mapping, &clause->layout,
                    direction == PRAGMACC_TO_DEVICE, clause->queue);
}

static void tell_device(const clause *clause, const mapping *mapping, mapping_event event) {
  if (clause->device->type->observe) clause->device->type->observe(mapping, clause->site, event);
}

/* ---- Counting ---- */

/* A region that ends in an error copies nothing back. Its mapping may already have ended, through
 * `shutdown`, so it is looked up afresh. */
static void release_after_failure(const holding *held) {
  device *device = held->owner;
  lock(&device->table_lock);
  mapping *mapping = mapping_at(device, held->object);
  if (mapping && mapping->serial == held->tag && mapping->structured && !--mapping->structured &&
      !mapping->dynamic)
    end_mapping(device, NULL, mapping, PRAGMACC_ASYNC_SYNC);
  unlock(&device->table_lock);
}

static holding holding_of(const clause *clause, const mapping *mapping) {
  return (holding){release_after_failure, clause->device, mapping->layout.low, mapping->serial};
}

static int64_t *counter(const clause *clause, mapping *mapping) {
  return clause->flags & PRAGMACC_DYNAMIC ? &mapping->dynamic : &mapping->structured;
}

static bool ends_with_call(const clause *clause) {
  return !(clause->flags & (PRAGMACC_DYNAMIC | PRAGMACC_LASTING));
}

/* ---- The interface ---- */

void *pragmacc_map(pragmacc_site site, const pragmacc_section *section, int64_t flags,
                   int64_t queue) {
  clause clause;
  if (!enter(&clause, site, section, flags, queue)) return section->start;
  device *device = clause.device;
  mapping *mapping = flags & PRAGMACC_PRESENT ? find_or_fail(&clause) : find(&clause);
  bool begins = !mapping && is_missing(&clause);
  if (begins)
    mapping = begin_mapping(device, site, &clause.layout, section->element_size, clause.queue);
  if (!mapping || !clause.layout.size) return leave(&clause, mapping);

  if (begins) mapping->is_implicit = flags & PRAGMACC_IMPLICIT;
  ++*counter(&clause, mapping);
  if (ends_with_call(&clause)) hold(holding_of(&clause, mapping));
  bool is_temporary = flags & PRAGMACC_IMPLICIT && !(flags & PRAGMACC_TO_DEVICE);
  if (begins) tell_device(&clause, mapping, is_temporary ? TEMPORARY_BEGUN : MAPPING_BEGUN);
  if (begins && flags & PRAGMACC_ZERO && !(flags & PRAGMACC_TO_DEVICE))
    device->type->clear(device, site, mapping->memory, clause.layout.size, clause.queue);
  if (begins || flags & PRAGMACC_ALWAYS) transfer(&clause, mapping, PRAGMACC_TO_DEVICE);
  return leave(&clause, mapping);
}

void pragmacc_unmap(pragmacc_site site, const pragmacc_section *section, int64_t flags,
                    int64_t queue) {
  /* A region's exit follows its entry, which has accepted whatever part was mapped. */
  if (!(flags & PRAGMACC_DYNAMIC)) flags |= PRAGMACC_IMPLICIT;
  clause clause;
  if (!enter(&clause, site, section, flags, queue)) return;
  mapping *mapping = clause.layout.size ? find(&clause) : NULL;
  if (mapping && *counter(&clause, mapping)) {
    int64_t references = mapping->structured + mapping->dynamic;
    bool finalizes = flags & PRAGMACC_DYNAMIC && flags & PRAGMACC_FINALIZE;
    int64_t dropped = finalizes ? mapping->dynamic : 1;
    /* The copy comes first: if it fails, the reference is still there to be released. */
    if (dropped == references || flags & PRAGMACC_ALWAYS)
      transfer(&clause, mapping, PRAGMACC_TO_HOST);
    else if (flags & PRAGMACC_TO_HOST && flags & PRAGMACC_DYNAMIC)
      tell_device(&clause, mapping, COPY_SKIPPED);
    *counter(&clause, mapping) -= dropped;
    if (ends_with_call(&clause)) let_go(holding_of(&clause, mapping));
    if (dropped == references)
      end_mapping(clause.device, flags & PRAGMACC_ABANDON ? NULL : site, mapping, clause.queue);
  }
  leave(&clause, NULL);
}

void *pragmacc_lookup(pragmacc_site site, const pragmacc_section *section, int64_t flags) {
  clause clause;
  if (!enter(&clause, site, section, flags, PRAGMACC_ASYNC_SYNC)) return section->start;
  return leave(&clause, find_or_fail(&clause));
}

void pragmacc_update(pragmacc_site site, const pragmacc_section *section, int64_t flags,
                     int64_t queue) {
  clause clause;
  if (!enter(&clause, site, section, flags, queue)) return;
  mapping *mapping = clause.layout.size ? find_or_fail(&clause) : NULL;
  if (mapping) {
    transfer(&clause, mapping, PRAGMACC_TO_DEVICE);
    transfer(&clause, mapping, PRAGMACC_TO_HOST);
  }
  leave(&clause, NULL);
}

int64_t pragmacc_is_present(const pragmacc_section *section) {
  clause clause;
  if (!enter(&clause, NULL, section, 0, PRAGMACC_ASYNC_SYNC)) return true;
  bool present = clause.layout.size ? mapping_containing(clause.device, &clause.layout)
                                    : mapping_at(clause.device, section->start);
  leave(&clause, NULL);
  return present;
}

int64_t pragmacc_may_use(const pragmacc_section *section) {
  layout wanted;
  layout_of(NULL, section, &wanted);
  bool uses = false;
  for (device *each = first_device(); each && !uses; each = each->next) {
    lock(&each->table_lock);
    uses = wanted.size && next_overlapping(each, &wanted, NULL);
    unlock(&each->table_lock);
    uses = uses || each->type->is_busy(each);
  }
  return uses;
}
