#include "interrupt.h"

#include "threads.h"
#include "unwind.h"

enum {
  POLL_NANOSECONDS = 100 * 1000 * 1000,
  SMALL_WORK = 1 << 20,
  SMALL_LAUNCHES_PER_POLL = 32,
};

/* Only the main thread can be interrupted, so only it touches these. */
static int64_t due;
static unsigned small_launches;

int64_t next_poll(void) { return current_frame()->interrupted ? due : NEVER; }

void poll_interrupt(pragmacc_site site) {
  bool (*interrupted)(void) = current_frame()->interrupted;
  if (!interrupted || now() < due) return;
  if (interrupted()) fail(site, PRAGMACC_INTERRUPTED, "interrupted");
  due = now() + POLL_NANOSECONDS;
}

void poll_before_launch(pragmacc_site site, int64_t work) {
  if (!current_frame()->interrupted) return;
  bool small = work >= 0 && work < SMALL_WORK;
  if (!small || ++small_launches % SMALL_LAUNCHES_PER_POLL == 0) poll_interrupt(site);
}

void pragmacc_poll(pragmacc_site site) { poll_interrupt(site); }
