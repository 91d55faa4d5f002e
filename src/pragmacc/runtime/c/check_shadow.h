/* What the `check` device remembers of each piece of memory. Everything here needs `check_lock`.
 *
 * Work runs when it is submitted and iterations run in order, so one clock dates all of it. Memory
 * is divided into cells, as large as its accesses allow, and each cell has the stamp of a read and
 * of a write. Whether two accesses could have come in the other order follows from their times. */
#ifndef PRAGMACC_CHECK_SHADOW_H
#define PRAGMACC_CHECK_SHADOW_H

#include <string.h>

#include "check.h"

/* ---- Stamps ---- */

/* A time, a site's number and two flags, from the highest bits down. Zero is never. */
typedef uint64_t stamp;

enum { FLAG_BITS = 2, SITE_BITS = 18, TICK = 1 << (FLAG_BITS + SITE_BITS) };

enum {            /* of writes */
       DIRTY = 1, /* the host has not had this value */
       GAP = 2,   /* the whole stamp, for a cell between the elements of a strided section */
};
enum {               /* of reads */
       OWN = 1,      /* it read what this launch had written before it */
       REPEATED = 2, /* it is really a write, whose value another iteration has written again */
};

extern stamp check_time;

_Noreturn void fail_out_of_time(void);

static inline stamp tick(void) {
  if (__builtin_add_overflow(check_time, (stamp)TICK, &check_time)) fail_out_of_time();
  return check_time;
}

/* ---- Sites ---- */

typedef struct known_site {
  pragmacc_site site; /* for an access, its text is the position of the gang loop around it */
  int how;            /* the flags of an access */
  /* These hold for one launch. */
  int reported;          /* a bit for each kind of finding */
  struct shadow *shadow; /* what it touched last */
  struct known_site *next_used;
} known_site;

extern known_site known_sites[1 << SITE_BITS];

/* The number of the first of `count` sites that lie back to back. */
int64_t number_sites(pragmacc_site first, int64_t count);

static inline stamp stamp_now(int64_t site) { return check_time | (stamp)site << FLAG_BITS; }

static inline known_site *site_of(stamp stamp) { return &known_sites[stamp % TICK >> FLAG_BITS]; }

/* ---- Shadows ---- */

/* The stamps of one kind of access are an array, by cell, which is NULL until it is needed. */
enum { READS, WRITES, ATOMIC_READS, ATOMIC_WRITES, TRACES };

static inline int trace_for(int64_t how) {
  return (how & PRAGMACC_ATOMIC ? ATOMIC_READS : READS) + !!(how & PRAGMACC_WRITES);
}

static inline bool conflict(int trace, int other) {
  return (trace | other) & WRITES && !(trace & other & ATOMIC_READS);
}

/* What one queue has done to the memory. */
typedef struct footprint {
  struct queue_clock *queue;
  stamp since, latest; /* earlier stamps are those of a queue that had this record before */
  stamp *traces[TRACES];
  struct footprint *next, *next_rival;
} footprint;

/* A `pragmacc_variable` that outlives its launch. */
typedef struct {
  _Alignas(
      pragmacc_variable) char bytes[sizeof(pragmacc_variable) + MOST_DIMS * sizeof(pragmacc_axis)];
} kept_variable;

typedef struct shadow {
  span span;
  char *memory;
  int64_t size;
  int shift;  /* a cell has 1 << shift bytes */
  stamp born; /* earlier stamps are those of storage that was here before */
  stamp *traces[TRACES];
  int64_t storage; /* a pragmacc_storage, or 0 for the device's memory */

  /* Of the current operation. */
  stamp entered;
  stamp earliest_rival; /* no earlier access can race with its accesses */
  bool is_contested;    /* atomics or queues are involved */
  footprint *own, *rivals;
  footprint *footprints;

  /* Of a mapping. */
  char *host;
  char *known;    /* for each cell, what the host had when the device's value was set */
  char *readable; /* `host`, unless the program has given that memory back */
  span host_span;
  pragmacc_site site;
  int64_t element_size;
  bool is_temporary;          /* the compiler created it */
  bool was_sent;              /* the host's values have been copied to it */
  bool was_reported;          /* what else happens to it may follow from that */
  stamp last_written;         /* the start of the last launch that wrote it */
  stamp newest_used;          /* the newest write of a kernel that was read or copied back */
  pragmacc_site skipped_copy; /* an `exit data copyout` that found other references */
  pragmacc_site reader;       /* host code that needs its results, until some are copied back */
  bool is_read_in_part;       /* by that code */
  kept_variable *variable;    /* as a kernel saw it last */

  struct shadow *next_spare;
} shadow;

/* By their device addresses; and the mappings, by the host's. */
extern span_set device_shadows, host_shadows;

static inline shadow *of_host_span(span *span) {
  return span ? (shadow *)((char *)span - offsetof(shadow, host_span)) : NULL;
}

/* A record is never freed, so a site that remembers an old one finds that it is empty. */
shadow *add_shadow(span_set *set, char *memory, int64_t size);
void remove_shadow(span_set *set, shadow *removed);
void add_host(shadow *shadow, const mapping *mapping);
/* The mapping that has this byte of the host's, or NULL. */
shadow *shadow_of_host(const char *address);

stamp *new_trace(const shadow *shadow);
/* Makes cells small enough that every multiple of the lowest bit in `offsets` begins one. */
void refine(shadow *shadow, int64_t offsets);

static inline int64_t cell_count(const shadow *shadow) {
  return (shadow->size + 7) / 8 * 8 >> shadow->shift;
}

/* Whether the process still has these addresses. */
bool is_readable(const char *host, int64_t bytes);

static inline bool same_bytes(const char *a, const char *b, int64_t size) {
  if (size == 8) return !memcmp(a, b, 8);
  return size == 4 ? !memcmp(a, b, 4) : !memcmp(a, b, (size_t)size);
}

static inline void copy_bytes(char *to, const char *from, int64_t size) {
  if (size == 8) memcpy(to, from, 8);
  else if (size == 4) memcpy(to, from, 4);
  else memcpy(to, from, (size_t)size);
}

#endif
