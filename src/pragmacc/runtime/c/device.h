/* The interface that each type of device implements, and the choice among them. */
#ifndef PRAGMACC_DEVICE_H
#define PRAGMACC_DEVICE_H

#include "layout.h"
#include "queues.h"
#include "unwind.h"

enum { MOST_DEVICES = 64 }; /* of one type */

typedef struct device device;
struct mapping;

typedef enum {
  MAPPING_BEGUN,
  TEMPORARY_BEGUN, /* one that the compiler creates for itself */
  COPY_SKIPPED,    /* an `exit data` has not copied out, since other references remain */
} mapping_event;

/* Any of these may fail. A `queue` is PRAGMACC_ASYNC_SYNC, which means now, or else names a queue:
 * PRAGMACC_ASYNC_NOVAL is then the initial default queue. */
typedef struct {
  const char *name;
  bool separate_memory;

  /* NULL, or the reason. If it is absent, the type can always run. */
  const char *(*why_unavailable)(void);
  int64_t (*count)(void);
  void (*describe)(char *text, size_t size);
  /* Prepares a device before its first use. It may be absent. */
  void (*open)(device *, pragmacc_site);

  /* NULL if there is no room. The memory may be used on `queue` at once. */
  void *(*allocate)(device *, pragmacc_site, int64_t bytes, int64_t queue);
  void (*release)(device *, pragmacc_site, void *memory, int64_t queue);
  /* `to` and `from`, on the host or the device, stand for the layout's `low`. */
  void (*copy)(device *, pragmacc_site, char *to, const char *from, const layout *, int64_t queue);

  /* Only with separate memory. */
  void (*clear)(device *, pragmacc_site, char *memory, int64_t bytes, int64_t queue);
  void (*store_pointer)(device *, pragmacc_site, char *memory, void *value, int64_t queue);
  bool (*owns)(device *, pragmacc_site, const void *address);
  void (*measure)(device *, pragmacc_site, int64_t *free_bytes, int64_t *total_bytes);
  /* Gives memory that is kept for reuse back to the system. */
  void (*trim)(device *, pragmacc_site);
  /* It may be absent. */
  void (*observe)(const struct mapping *, pragmacc_site, mapping_event);

  /* The plan has at least one block. */
  void (*launch)(device *, pragmacc_site, const pragmacc_launch_plan *, int64_t queue);

  /* As their namesakes in queues.h. */
  void (*wait)(device *, pragmacc_site, int64_t queue);
  void (*order)(device *, pragmacc_site, int64_t queue, device *waiter_device, int64_t waiter);
  bool (*test)(device *, pragmacc_site, int64_t queue);
  void (*settle)(device *, int64_t call, bool cancel);
  /* Whether work may be unfinished. It is quick and cannot fail. */
  bool (*is_busy)(device *);
} device_type;

/* It lives as long as the process. */
struct device {
  const device_type *type;
  int64_t number;
  device *next; /* among those that are open */

  pthread_mutex_t table_lock; /* guards `mappings`; it is taken before any other lock */
  span_set mappings;
  _Atomic int64_t mapping_count;

  char name[256];                /* the model's, or empty */
  _Atomic int64_t started_units; /* how many have mapped their globals here */

  queue_set queues; /* for devices that run on the CPU */
  void *state;      /* the type's own */
};

extern const device_type host_type, multicore_type, nvidia_type, sim_type, check_type;

device *current_device(pragmacc_site site);
/* Another of the current device's type; -1 is the current one. */
device *numbered_device(pragmacc_site site, int64_t number);
/* The number that the calling thread has, or would get, for a type that can run. */
int64_t chosen_number(const device_type *type);
/* The type that a name in a device_type clause stands for; NULL is the current one. */
const device_type *type_in_clause(pragmacc_site site, const char *name);
/* A negative number is the chosen one. */
device *open_device(pragmacc_site site, const device_type *type, int64_t number);
/* NULL if the type can run. */
const char *why_unavailable(const device_type *type);
/* Fails with the reason if the type cannot run. */
void require_available(pragmacc_site site, const device_type *type);

/* The list of open devices. */
device *first_device(void);
/* While it is held, no device opens. */
extern pthread_mutex_t opening_lock;

/* Turns a queue of the interface into a device's, and notes that the call has queued work. */
int64_t resolve_queue(pragmacc_site site, int64_t queue);
/* A number, from 0, for the queue that `async` means on this thread. */
int64_t default_queue_number(void);
/* `queue` may be EVERY_QUEUE. If it has finished with an error, this fails. */
bool has_finished(pragmacc_site site, int64_t queue, int64_t device_number);

#endif
