#include "settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "unwind.h"

const char *text_setting(const char *name) {
  const char *text = getenv(name);
  return text && *text ? text : NULL;
}

/* What follows the number, or NULL if there is no number. */
static const char *read_number(const char *text, int64_t *number) {
  char *rest;
  errno = 0;
  *number = strtoll(text, &rest, 10);
  if (errno || rest == text) return NULL;
  return rest + strspn(rest, " \t");
}

int64_t number_setting(const char *name, int64_t least, int64_t most, int64_t otherwise) {
  const char *text = text_setting(name);
  if (!text) return otherwise;
  int64_t number;
  const char *rest = read_number(text, &number);
  if (!rest || *rest || number < least || number > most)
    fail(NULL, PRAGMACC_DEVICE_ERROR,
         "%s is '%s', but must be a whole number from %" PRId64 " to %" PRId64, name, text, least,
         most);
  return number;
}

int64_t size_setting(const char *name, int64_t otherwise) {
  static const char units[] = "KMG";
  const char *text = text_setting(name);
  if (!text) return otherwise;
  int64_t number;
  const char *rest = read_number(text, &number);
  const char *unit = rest && *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
  int shift = unit ? 10 * (int)(unit - units + 1) : 0;
  if (!rest || rest[unit ? 1 : 0] || number < 0 || number > INT64_MAX >> shift)
    fail(NULL, PRAGMACC_DEVICE_ERROR, "%s is '%s', but must be a size such as 65536, 512M or 8G",
         name, text);
  return number << shift;
}
