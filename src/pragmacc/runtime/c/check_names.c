/* Names for addresses, as the program's own language writes them. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "check_findings.h"

phrase say(const char *format, ...) {
  phrase said;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(said.text, sizeof said.text, format, arguments);
  va_end(arguments);
  return said;
}

/* A routine's site has no position, and its own name for a text. */
static const char *variable_in(pragmacc_site site) {
  return *site_position(site) || strncmp(site_text(site), "acc_", 4) ? site_text(site) : "";
}

phrase clause_name(pragmacc_site site, const subject *subject) {
  phrase name = *variable_in(site) ? say("'%s'", site_text(site)) : subject->quoted;
  return site_text(site) == variable_in(site) ? name
                                              : say("%s, in %s,", name.text, site_text(site));
}

static int64_t divide_down(int64_t a, int64_t b) { return a / b - (a % b < 0); }

/* The longest stride takes what is outside the array. Answers with the bytes that are left. */
static int64_t find_indices(const pragmacc_axis *axes, int64_t rank, int64_t offset,
                            int64_t *indices) {
  bool done[MOST_DIMS + 1] = {0};
  for (int64_t i = 0; i < rank; i++) {
    if (axes[i].stride < 0) offset -= (axes[i].extent - 1) * axes[i].stride;
    done[i] = !axes[i].stride;
    indices[i] = axes[i].first;
  }
  for (;;) {
    int64_t next = -1;
    for (int64_t i = 0; i < rank; i++) {
      int64_t longer = next < 0 ? 1 : llabs(axes[i].stride) - llabs(axes[next].stride);
      if (!done[i] && (longer > 0 || (!longer && axes[next].extent == 1))) next = i;
    }
    if (next < 0) return offset;
    const pragmacc_axis *axis = &axes[next];
    int64_t steps = divide_down(offset, llabs(axis->stride));
    offset -= steps * llabs(axis->stride);
    indices[next] += axis->stride < 0 ? axis->extent - 1 - steps : steps;
    done[next] = true;
  }
}

static phrase subscripted(const char *name, int64_t notation, const int64_t *indices,
                          int64_t rank) {
  static const char *const marks[][3] = {
      [PRAGMACC_IN_PYTHON] = {"[", ", ", "]"},
      [PRAGMACC_IN_C] = {"[", "][", "]"},
      [PRAGMACC_IN_FORTRAN] = {"(", ", ", ")"},
  };
  phrase text = say("%s", name);
  for (int64_t i = 0; i < rank; i++)
    text = say("%s%s%" PRId64, text.text, marks[notation][i > 0],
               indices[notation == PRAGMACC_IN_FORTRAN ? rank - 1 - i : i]);
  return say("%s%s", text.text, marks[notation][2]);
}

subject subject_at(const shadow *shadow, const pragmacc_variable *variable, const char *address,
                   int64_t size) {
  if (!variable && shadow) variable = (const pragmacc_variable *)shadow->variable;
  bool is_named = variable && *variable->name;
  subject found = {say("%s", is_named ? variable->name
                             : shadow ? variable_in(shadow->site)
                                      : ""),
                   say("an array without a name"),
                   {""}};
  if (*found.name.text) found.quoted = say("'%s'", found.name.text);
  found.element = found.quoted;
  if (!variable || !*found.name.text) return found;

  int64_t rank = variable->rank, offset = (int64_t)((uintptr_t)address - variable->origin);
  int64_t indices[MOST_DIMS];
  if (rank && variable->element_size >= size) {
    find_indices(variable->axes, rank, offset, indices);
  } else {
    /* A pointer, which tells nothing of its elements; or else one object. */
    int64_t step = variable->element_size;
    if (!rank && step >= size && offset >= 0 && offset < step) return found;
    bool has_elements = shadow && shadow->host && shadow->element_size < shadow->size;
    if (step < size || !step) step = has_elements ? shadow->element_size : size;
    if (!step || (!offset && shadow && shadow->size == step)) return found;
    rank = 1;
    indices[0] = divide_down(offset, step) + (variable->notation == PRAGMACC_IN_FORTRAN);
  }
  found.element = subscripted(found.name.text, variable->notation, indices, rank);
  return found;
}
