#include "check_shadow.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

pthread_mutex_t check_lock = PTHREAD_MUTEX_INITIALIZER;
stamp check_time = TICK;

void fail_out_of_time(void) {
  fail(NULL, PRAGMACC_DEVICE_ERROR, "'check' cannot tell more than 2^44 iterations apart");
}

/* ---- Sites ---- */

known_site known_sites[1 << SITE_BITS];

typedef struct {
  span key;
  int64_t first;
} site_table;

int64_t number_sites(pragmacc_site site, int64_t count) {
  static span_set tables;
  static int64_t used = 1; /* the first stands for none */
  if (!site) return 0;
  site_table *table = spans_at(&tables, (uintptr_t)site);
  if (table) return table->first;
  if (used + count > 1 << SITE_BITS)
    fail(site, PRAGMACC_DEVICE_ERROR, "'check' cannot tell more than %d accesses apart",
         1 << SITE_BITS);
  table = new_record(sizeof *table);
  table->first = used;
  spans_add(&tables, &table->key, (uintptr_t)site, (uintptr_t)site + 1);
  for (; count--; site = strchr(site_text(site), 0) + 1) known_sites[used++].site = site;
  return table->first;
}

/* ---- Traces ---- */

/* A queue often touches one slice of an array, and fresh pages cost nothing until then. */
enum { FEWEST_MAPPED_BYTES = 256 << 10 };

static size_t trace_bytes(const shadow *shadow) {
  return (size_t)cell_count(shadow) * sizeof(stamp);
}

stamp *new_trace(const shadow *shadow) {
  size_t bytes = trace_bytes(shadow);
  if (bytes < FEWEST_MAPPED_BYTES) return new_record(bytes);
  void *pages =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) fail(NULL, PRAGMACC_MEMORY_ERROR, "out of memory for the checks");
  return pages;
}

static void free_trace(const shadow *shadow, stamp *trace) {
  if (trace && trace_bytes(shadow) >= FEWEST_MAPPED_BYTES) munmap(trace, trace_bytes(shadow));
  else free(trace);
}

static void split_cells(const shadow *before, const shadow *after, stamp **traces) {
  for (stamp **each = traces; each < traces + TRACES; each++) {
    if (!*each) continue;
    stamp *finer = new_trace(after);
    for (int64_t cell = 0; cell < cell_count(after); cell++) {
      stamp whole = (*each)[cell >> (before->shift - after->shift)];
      if (whole) finer[cell] = whole;
    }
    free_trace(before, *each);
    *each = finer;
  }
}

void refine(shadow *refined, int64_t offsets) {
  if (!(offsets & ((1 << refined->shift) - 1))) return;
  shadow before = *refined;
  refined->shift = __builtin_ctzll((uint64_t)offsets);
  split_cells(&before, refined, refined->traces);
  for (footprint *each = refined->footprints; each; each = each->next)
    split_cells(&before, refined, each->traces);
}

/* ---- Shadows ---- */

span_set device_shadows, host_shadows;
static shadow *spare;

shadow *add_shadow(span_set *set, char *memory, int64_t size) {
  shadow *added = spare ? spare : new_record(sizeof *added);
  spare = added->next_spare;
  *added = (shadow){.memory = memory, .size = size, .born = tick()};
  added->shift = __builtin_ctzll((uint64_t)size | 8);
  added->traces[READS] = new_trace(added);
  added->traces[WRITES] = new_trace(added);
  spans_add(set, &added->span, (uintptr_t)memory, (uintptr_t)(memory + size));
  return added;
}

void remove_shadow(span_set *set, shadow *removed) {
  spans_remove(set, &removed->span);
  if (removed->host) spans_remove(&host_shadows, &removed->host_span);
  for (int i = 0; i < TRACES; i++) free_trace(removed, removed->traces[i]);
  for (footprint *each; (each = removed->footprints); free(each)) {
    removed->footprints = each->next;
    for (int i = 0; i < TRACES; i++) free_trace(removed, each->traces[i]);
  }
  free(removed->known);
  free(removed->variable);
  *removed = (shadow){.next_spare = spare};
  spare = removed;
}

static void mark_gaps(shadow *shadow, const layout *elements) {
  refine(shadow, elements->run);
  for (int64_t i = 0; i < elements->rank; i++) refine(shadow, elements->dims[i].stride);
  stamp *writes = shadow->traces[WRITES];
  for (int64_t cell = 0; cell < cell_count(shadow); cell++) writes[cell] = GAP;
  layout_cursor at = {0};
  do
    memset(writes + (at.offset >> shadow->shift), 0,
           (size_t)(elements->run >> shadow->shift) * sizeof *writes);
  while (next_offset(elements, 0, &at));
}

void add_host(shadow *shadow, const mapping *mapping) {
  shadow->known = new_record((size_t)shadow->size);
  shadow->host = mapping->layout.low;
  shadow->site = mapping->site;
  shadow->element_size = mapping->element_size;
  spans_add(&host_shadows, &shadow->host_span, mapping->span.low, mapping->span.high);
  if (mapping->layout.rank) mark_gaps(shadow, &mapping->layout);
}

shadow *shadow_of_host(const char *address) {
  uintptr_t point = (uintptr_t)address;
  for (span *each = NULL; (each = spans_next(&host_shadows, point, point + 1, each));) {
    shadow *found = of_host_span(each);
    if (found->traces[WRITES][(address - found->host) >> found->shift] != GAP) return found;
  }
  return NULL;
}

bool is_readable(const char *host, int64_t bytes) {
  uintptr_t slack = (uintptr_t)host % (uintptr_t)getpagesize();
  return !msync((char *)host - slack, (size_t)bytes + slack, MS_ASYNC) || errno != ENOMEM;
}
