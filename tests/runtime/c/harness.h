/* Each TEST runs in a process of its own, once on each device that it names. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"

void add_test(const char *name, void (*run)(void));

#define TEST(name, devices)                                                                        \
  static void name(void);                                                                          \
  __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); }             \
  static void name(void)

void expect(bool holds, const char *text, const char *file, int line);
#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)

/* Runs `entry` under pragmacc_call. The text is compared with "where: message". */
void expect_error(void (*entry)(int64_t *), int64_t kind, const char *text, const char *file,
                  int line);
#define EXPECT_ERROR(entry, kind, text)                                                            \
  expect_error(entry, PRAGMACC_##kind, text, __FILE__, __LINE__)
/* Defines an entry. */
#define ENTRY(name) static void name(__attribute__((unused)) int64_t *slots)
#define KERNEL(name)                                                                               \
  static void name(__attribute__((unused)) const int64_t *arguments,                               \
                   __attribute__((unused)) const pragmacc_thread *thread)

#define SITE(line, text) "a.c:" #line ":1\0" text

enum {
  SYNC = PRAGMACC_ASYNC_SYNC,
  IN = PRAGMACC_TO_DEVICE,
  OUT = PRAGMACC_TO_HOST,
  DYNAMIC = PRAGMACC_DYNAMIC,
};

/* A size that is left at 0 is 1. */
typedef struct {
  pragmacc_kernel *kernel;
  int64_t grid[3], block[3], shared_bytes;
  void *arguments[2];
} launch_options;

void launch(int64_t queue, launch_options options);
#define LAUNCH(queue, ...) launch(queue, (launch_options){.kernel = __VA_ARGS__})
#define ARGUMENT(index) ((void *)(intptr_t)arguments[index])

/* In a kernel, as compiled code does it on the current device. The kernel must return after it. */
void fault(const int64_t *arguments, pragmacc_site site, int64_t kind);

static inline void wait_for(int64_t queue) { pragmacc_wait(SITE(99, ""), queue, -1, SYNC); }
static inline void wait_for_all(void) { pragmacc_wait_all(SITE(99, ""), -1, SYNC); }

/* Sections last until 64 more are made. `dims` holds an extent and a stride in bytes for each. */
const pragmacc_section *strided(void *start, int64_t element_size, int rank, const int64_t *dims);
#define VIEW(start, ...)                                                                           \
  strided(start, sizeof *(start), sizeof((int64_t[]){__VA_ARGS__}) / 16, (int64_t[]){__VA_ARGS__})
#define ELEMENTS(start, count) VIEW(start, count, sizeof *(start))

/* Yields until the counter has reached the value. */
void await(atomic_int *counter, int value);
/* How many threads have this name and, unless it is 0, this state in /proc. */
int count_threads(const char *name, char state);
/* The exit status of a child that runs this; -1 if a signal ends it. */
int status_of_child(void (*run)(void));
bool is_on(const char *device);

#endif
