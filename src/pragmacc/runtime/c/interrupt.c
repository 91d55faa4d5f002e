#include "interrupt.h"

#include "threads.h"
#include "unwind.h"

enum { POLL_NANOSECONDS = 100 * 1000 * 1000 };

/* Only the main thread can be interrupted, so only it touches this. */
static int64_t due;

int64_t next_poll(void) { return current_frame()->interrupted ? due : NEVER; }

void poll_interrupt(pragmacc_site site) {
  bool (*interrupted)(void) = current_frame()->interrupted;
  if (!interrupted || now() < due) return;
  if (interrupted()) fail(site, PRAGMACC_INTERRUPTED, "interrupted");
  due = now() + POLL_NANOSECONDS;
}

void pragmacc_poll(pragmacc_site site) { poll_interrupt(site); }
