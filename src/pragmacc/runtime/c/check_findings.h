/* Wording a finding, and getting it to the user once. All of it needs `check_lock`. */
#ifndef PRAGMACC_CHECK_FINDINGS_H
#define PRAGMACC_CHECK_FINDINGS_H

#include "check_shadow.h"

typedef enum { RACE, UNINITIALIZED, STALE, DISCARDED, UNMAPPED, MISSING_WAIT } finding_kind;

/* It is passed by value, so that text needs no freeing. */
typedef struct {
  char text[512];
} phrase;

phrase say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* What a finding is about. */
typedef struct {
  phrase name;    /* grid */
  phrase quoted;  /* 'grid', or what to call data without a name */
  phrase element; /* grid[3, 4]; as `quoted` for a scalar, or if nothing tells the subscripts */
} subject;

/* `address` is the device's. Either of `shadow` and `variable` may be NULL; without a variable,
 * it is the one that a kernel last saw there. `size` is that of the access, or 0. */
subject subject_at(const shadow *shadow, const pragmacc_variable *variable, const char *address,
                   int64_t size);
/* As `quoted`, in the words of a clause or a routine if it has any. */
phrase clause_name(pragmacc_site site, const subject *subject);

typedef struct {
  pragmacc_site site; /* may be NULL */
  phrase message;
} remark;

typedef struct {
  finding_kind kind;
  const subject *subject;
  remark fault, other, fix; /* `other` may be empty */
} finding;

/* Does nothing if this kind of fault in this variable has been reported at this line. */
void report(shadow *shadow, const finding *finding);

#endif
