#include "profile.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "activity.h"

enum {
  FEWEST_REPEATS = 2,
  LARGEST_SCALAR = 16, /* a loop has to fetch what decides whether it ends */
};

/* ---- Words ---- */

int line_length(const char *position) {
  const char *column = strrchr(position, ':');
  return column ? (int)(column - position) : 0;
}

typedef struct {
  char text[32];
} cell;

/* Three digits in the unit that fits. The point is ours, whatever the program's locale. */
static cell scaled(int64_t amount, const char *const *units) {
  cell result = {"-"};
  if (!amount) return result;
  int64_t unit = 1;
  for (; units[1] && amount >= 1000 * unit - unit / 2; units++) unit *= 1000;
  int decimals = unit == 1 ? 0 : (amount < 10 * unit - unit / 200) + (amount < 100 * unit - unit / 20);
  int64_t parts = decimals == 2 ? 100 : decimals ? 10 : 1;
  int64_t rounded = (amount + unit / parts / 2) / (unit / parts);
  snprintf(result.text, sizeof result.text, "%" PRId64 "%s%.*d %s", rounded / parts,
           decimals ? "." : "", decimals, (int)(rounded % parts), *units);
  return result;
}

static cell duration(int64_t nanoseconds) {
  return scaled(nanoseconds, (const char *const[]){"ns", "us", "ms", "s", NULL});
}

static cell size(int64_t bytes) {
  return scaled(bytes, (const char *const[]){"B", "kB", "MB", "GB", "TB", NULL});
}

static cell number(int64_t count) {
  cell result = {"-"};
  if (count) snprintf(result.text, sizeof result.text, "%" PRId64, count);
  return result;
}

/* ---- The table ---- */

typedef struct {
  int64_t count, nanoseconds, bytes;
} sums[WAITING + 1];

static void add(sums sums, const tally *tally) {
  sums[tally->kind].count += tally->count;
  sums[tally->kind].nanoseconds += tally->nanoseconds;
  sums[tally->kind].bytes += tally->bytes;
}

/* The columns for copies are left out with shared memory. */
static void print_cells(FILE *out, const device *device, const char *const *cells, const char *line,
                        int length) {
  enum { CELLS = 7, FIRST_COPY = 2, LAST_COPY = 5 };
  for (int i = 0; i < CELLS; i++)
    if (device->type->separate_memory || i < FIRST_COPY || i > LAST_COPY)
      fprintf(out, "%9s  ", cells[i]);
  fprintf(out, "%.*s\n", length ? length : INT32_MAX, line);
}

static void print_row(FILE *out, const device *device, sums sums, const char *line, int length) {
  int64_t copies = 0, copying = 0;
  for (activity_kind kind = COPYING_IN; kind <= COPYING_WITHIN; kind++)
    copies += sums[kind].count, copying += sums[kind].nanoseconds;
  print_cells(out, device,
              (const char *const[]){
                  number(sums[LAUNCHING].count).text, duration(sums[LAUNCHING].nanoseconds).text,
                  number(copies).text, duration(copying).text, size(sums[COPYING_IN].bytes).text,
                  size(sums[COPYING_OUT].bytes).text, duration(sums[WAITING].nanoseconds).text},
              line, length);
}

static bool share_a_line(const tally *a, const tally *b) {
  int length = line_length(a->site);
  return length == line_length(b->site) && !memcmp(a->site, b->site, (size_t)length);
}

static void print_table(FILE *out, const tally **first, const tally **end) {
  const device *device = (*first)->device;
  fprintf(out, "pragmacc: profile of %s (process %d) on %s", program_invocation_short_name,
          (int)getpid(), device->type->name);
  fprintf(out, device->type->separate_memory ? " %" PRId64 "\n" : "\n", device->number);
  print_cells(out, device,
              (const char *const[]){"launches", "running", "copies", "copying", "to device",
                                    "to host", "waiting"},
              "line", 0);
  sums total = {{0}};
  for (const tally **each = first; each < end;) {
    const tally *leader = *each;
    sums line = {{0}};
    for (; each < end && share_a_line(leader, *each); each++) add(line, *each), add(total, *each);
    int length = line_length(leader->site);
    print_row(out, device, line, length ? leader->site : "runtime routines", length);
  }
  print_row(out, device, total, "total", 0);
}

static void print_repeats(FILE *out, const tally **first, const tally **end) {
  bool any = false;
  for (; first < end; first++) {
    const tally *each = *first;
    if (each->repeats < FEWEST_REPEATS || each->bytes <= LARGEST_SCALAR * each->count) continue;
    const char *name = site_text(each->site), *quote = *name ? "'" : "";
    fprintf(out, "%s: note: %s%s%s was copied to the %s %" PRId64 " times, %s in all\n",
            *each->site ? each->site : "pragmacc", quote, *name ? name : "the same data", quote,
            each->kind == COPYING_IN ? "device" : "host", each->count, size(each->bytes).text);
    any = true;
  }
  if (any)
    fputs("note: these copies repeat in a loop: put a 'data' region around it, and 'update' only "
          "what the other side needs\n",
          out);
}

/* By device, and then in the order of the source. */
static int compare(const void *left, const void *right) {
  const tally *a = *(const tally *const *)left, *b = *(const tally *const *)right;
  int order = strcmp(a->device->type->name, b->device->type->name);
  if (!order) order = (int)(a->device->number - b->device->number);
  if (!order) order = strverscmp(a->site, b->site);
  if (!order) order = strcmp(site_text(a->site), site_text(b->site));
  return order ? order : (int)a->kind - (int)b->kind;
}

void print_profile(const span_set *tallies) {
  size_t count = 0, length;
  for (const tally *each = NULL; (each = spans_after(tallies, each));) count += each->count > 0;
  const tally **sorted = count ? malloc(count * sizeof *sorted) : NULL, **end = sorted;
  char *text;
  FILE *out = sorted ? open_memstream(&text, &length) : NULL;
  if (out) {
    for (const tally *each = NULL; (each = spans_after(tallies, each));)
      if (each->count) *end++ = each;
    qsort(sorted, count, sizeof *sorted, compare);
    for (const tally **first = sorted, **next = first; first < end; first = next) {
      while (next < end && (*next)->device == (*first)->device) next++;
      print_table(out, first, next);
      print_repeats(out, first, next);
    }
    fclose(out);
    fflush(stdout);
    fwrite(text, 1, length, stderr);
    free(text);
  }
  free(sorted);
}
