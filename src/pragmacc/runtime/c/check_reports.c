/* What to say of a kernel's faults, and what to advise. */
#include "check_kernels.h"

static subject subject_of(const access *access) {
  return subject_at(access->shadow, access->variable, access->address, access->size);
}

static const char *verb(bool writes) { return writes ? "writes" : "reads"; }

static void report_gangs(const access *access, const known_site *other, bool other_writes) {
  subject subject = subject_of(access);
  const char *name = subject.quoted.text;
  bool in_loops = *site_text(access->site->site) || *site_text(other->site);
  report(
      access->shadow,
      &(finding){RACE,
                 &subject,
                 {access->site->site,
                  say("race on %s: this gang %s it, and gangs do not wait for each other",
                      subject.element.text, verb(access->site->how & PRAGMACC_WRITES))},
                 {other->site, say("another gang %s %s here", verb(other_writes), name)},
                 {NULL, in_loops ? say("give the two parts a compute construct each")
                                 : say("every gang runs the code outside a gang loop: move it "
                                       "to a 'serial' construct, or name %s in a 'private' clause",
                                       name)}});
}

void report_race(const access *access, stamp earlier, int trace, const level *loop) {
  const known_site *own = access->site, *other = site_of(earlier);
  bool writes = own->how & PRAGMACC_WRITES, other_writes = trace & WRITES;
  if (!loop) {
    report_gangs(access, other, other_writes);
    return;
  }
  subject subject = subject_of(access);
  const char *name = subject.quoted.text, *element = subject.element.text;
  phrase fault, fix;
  if ((own->how | other->how) & PRAGMACC_ATOMIC) {
    fault = say("race on %s: of two iterations that use it, only one is atomic", element);
    fix = say("make every access to %s in this loop 'atomic'", name);
  } else if (own->how & other->how & PRAGMACC_UPDATES) {
    fault = say("race on %s: two iterations of a parallel loop update it", element);
    fix = say("make the update 'atomic', or name %s in a 'reduction' clause of this loop; if "
              "their order matters, run it with 'seq'",
              name);
  } else if (writes && !other_writes && earlier & OWN) {
    fault = say("race on %s: two iterations of a parallel loop fill it and read it", element);
    fix = say("name %s in a 'private' clause of this loop", name);
  } else if (writes && other_writes) {
    fault = say("race on %s: two iterations of a parallel loop write different values", element);
    fix = say("run this loop with 'seq' if their order matters; otherwise name %s in a "
              "'reduction' or 'private' clause, or make the write 'atomic'",
              name);
  } else {
    fault = say("race on %s, a dependence between iterations: this one %s what another %s", element,
                verb(writes), verb(other_writes));
    fix = say("run this loop with 'seq', or keep the new values apart from %s", name);
  }
  report(access->shadow,
         &(finding){RACE,
                    &subject,
                    {own->site, fault},
                    {other->site, say("another iteration %s %s here", verb(other_writes), name)},
                    {loop->site, fix}});
}

void report_uninitialized(const access *access) {
  shadow *shadow = access->shadow;
  subject subject = subject_of(access);
  const char *name = subject.quoted.text;
  finding found = {UNINITIALIZED, &subject,
                   .fault = {access->site->site, say("uninitialized: this reads %s, which has "
                                                     "never been written on the device",
                                                     subject.element.text)}};
  if (shadow->host) {
    found.other = (remark){shadow->site, say("%s was mapped here without its values",
                                             clause_name(shadow->site, &subject).text)};
    found.fix.message = say("use 'copyin' or 'copy' there, or 'update device' for %s", name);
  } else if (shadow->storage) {
    found.other = (remark){shadow->site, say("this private copy of %s begins undefined", name)};
    found.fix.message = say("write it first, or name %s in a 'firstprivate' clause", name);
  } else {
    found.fix.message = say("write it first, or copy values to it");
  }
  report(shadow, &found);
}

void report_stale(const access *access, stamp written) {
  subject subject = subject_of(access);
  const char *name = subject.quoted.text;
  pragmacc_site source = site_of(written)->site;
  report(access->shadow,
         &(finding){STALE,
                    &subject,
                    {access->site->site, say("stale data: this reads %s on the device, but the "
                                             "host has changed its own copy",
                                             subject.element.text)},
                    {source, site_of(written)->how ? say("the device last wrote %s here", name)
                                                   : say("%s was last copied here",
                                                         clause_name(source, &subject).text)},
                    {NULL, say("use 'update device' for %s after the host changes it", name)}});
}

void report_unmapped(const access *access) {
  shadow *meant = access->shadow, *mirrored = meant ? NULL : shadow_of_host(access->address);
  subject subject = subject_of(access);
  const char *does = verb(access->site->how & PRAGMACC_WRITES), *name = subject.quoted.text;
  finding found = {UNMAPPED, &subject, .fault.site = access->site->site};
  if (meant) {
    char *last = meant->memory + meant->size - access->size;
    found.fault.message = say("out of bounds: this %s %s, outside %s", does, subject.element.text,
                              meant->host ? "the mapped section" : "its memory");
    found.other =
        (remark){meant->site,
                 say("the device has %s to %s",
                     subject_at(meant, access->variable, meant->memory, access->size).element.text,
                     subject_at(meant, access->variable, last, access->size).element.text)};
    found.fix.message = say("correct the subscript, or widen %s of %s",
                            meant->host ? "the section in the data clause" : "the storage", name);
  } else if (mirrored) {
    subject = subject_at(mirrored, NULL, mirrored->memory, 0);
    subject.element = subject.quoted;
    found.fault.message =
        say("not present: this %s %s through a pointer to the host's copy", does, name);
    found.other = (remark){mirrored->site, say("%s was mapped here", name)};
    found.fix.message = say("name the pointer in an 'attach' clause, or map what it points at "
                            "after the structure that holds it");
  } else {
    found.fault.message = say("not present: this %s %s, which is not in the device's memory", does,
                              subject.element.text);
    found.fix.message = say("name %s in a data clause, such as 'copy'", name);
  }
  report(meant, &found);
}
