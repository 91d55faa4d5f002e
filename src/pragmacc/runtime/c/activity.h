/* What the devices did and when, for PRAGMACC_PROFILE and PRAGMACC_TRACE. */
#ifndef PRAGMACC_ACTIVITY_H
#define PRAGMACC_ACTIVITY_H

#include "device.h"

typedef enum { LAUNCHING, COPYING_IN, COPYING_OUT, COPYING_WITHIN, WAITING } activity_kind;

enum { REMEMBERED_COPIES = 4 }; /* a loop may rotate its buffers */

/* The sums for one kind of activity at one site on one device. It lives as long as the process. */
typedef struct {
  span key;
  activity_kind kind;
  const device *device;
  int64_t count, nanoseconds, bytes;
  int64_t repeats; /* copies of host memory that the site had lately copied */
  struct {
    const char *host;
    int64_t bytes;
  } recent[REMEMBERED_COPIES];
  char site[]; /* a copy: Python frees compiled code before the profile is printed */
} tally;

/* One launch, copy or wait. */
typedef struct {
  tally *tally; /* NULL if it is not to be recorded */
  int64_t queue;
  int64_t size;  /* bytes, or blocks */
  int64_t width; /* threads in a block */
} activity;

/* Set before the first device opens. Without it, nothing below may be called. */
extern bool is_recording;

/* Reads the settings, once. It needs `opening_lock`. */
void start_recording(void);
/* At exit, when the queues are empty. */
void finish_recording(void);

activity launch_activity(device *, pragmacc_site, const pragmacc_launch_plan *, int64_t queue);
activity copy_activity(device *, pragmacc_site, const char *to, const char *from, const layout *,
                       int64_t queue);
activity wait_activity(device *, pragmacc_site);
/* The times are those of `now`. It cannot fail. */
void record(const activity *, int64_t begin, int64_t end);

/* It is taken after any other lock. */
extern pthread_mutex_t activity_lock;
/* A child accounts only for what it does itself. */
void activity_after_fork(void);

#endif
