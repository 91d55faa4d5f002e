#include "harness.h"

#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
  const char *name;
  void (*run)(void);
} tests[256];

void add_test(const char *name, void (*run)(void)) {
  static int count;
  tests[count].name = name;
  tests[count++].run = run;
}

int main(int count, char **arguments) {
  for (int i = 0; count == 2 && tests[i].name; i++) {
    if (strcmp(tests[i].name, arguments[1])) continue;
    tests[i].run();
    return 0;
  }
  return 2;
}

void expect(bool holds, const char *text, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
  _exit(3);
}

void expect_error(void (*entry)(int64_t *), int64_t kind, const char *text, const char *file,
                  int line) {
  pragmacc_error error;
  char got[sizeof error + 2];
  expect(pragmacc_call(entry, NULL, &error) != PRAGMACC_OK, "an error", file, line);
  snprintf(got, sizeof got, "%s: %s", error.where, error.message);
  if (error.kind != kind || !strstr(got, text))
    fprintf(stderr, "got %d: %s\n", (int)error.kind, got);
  expect(error.kind == kind && strstr(got, text), text, file, line);
}

bool is_on(const char *device) { return !strcmp(pragmacc_device_type(), device); }

/* The stand-in driver takes a kernel's address for its PTX. */
static const char *ptx_of(pragmacc_kernel *kernel) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static char texts[16][32];
  char text[32];
  snprintf(text, sizeof text, "%p", (void *)(uintptr_t)kernel);
  pthread_mutex_lock(&mutex);
  int i = 0;
  while (*texts[i] && strcmp(texts[i], text)) i++;
  if (!*texts[i]) strcpy(texts[i], text);
  pthread_mutex_unlock(&mutex);
  return texts[i];
}

void launch(int64_t queue, launch_options options) {
  pragmacc_launch_plan *plan = pragmacc_temporary(NULL, sizeof *plan + sizeof options.arguments);
  plan->name = "kernel";
  plan->code = is_on("nvidia") ? ptx_of(options.kernel) : (void *)(uintptr_t)options.kernel;
  for (int i = 0; i < 3; i++) {
    plan->grid[i] = options.grid[i] ? options.grid[i] : 1;
    plan->block[i] = options.block[i] ? options.block[i] : 1;
  }
  plan->shared_bytes = options.shared_bytes;
  plan->argument_count = 2;
  memcpy(plan->arguments, options.arguments, sizeof options.arguments);
  pragmacc_launch(SITE(50, ""), plan, queue);
  pragmacc_drop_temporary(plan);
}

void fault(const int64_t *arguments, pragmacc_site site, int64_t kind) {
  if (!is_on("nvidia")) pragmacc_fault(site, kind);
  pragmacc_error *error = ARGUMENT(2);
  if (error->kind) return;
  error->kind = kind;
  strcpy(error->where, site);
  strcpy(error->message, site + strlen(site) + 1);
}

const pragmacc_section *strided(void *start, int64_t element_size, int rank, const int64_t *dims) {
  static _Thread_local int64_t ring[64][16];
  static _Thread_local unsigned next;
  int64_t *words = ring[next++ % 64];
  memcpy(words, &(pragmacc_section){start, element_size, rank}, sizeof(pragmacc_section));
  memcpy(words + 3, dims, (size_t)rank * 16);
  return (pragmacc_section *)words;
}

void await(atomic_int *counter, int value) {
  while (*counter < value) sched_yield();
}

int count_threads(const char *name, char state) {
  glob_t found;
  EXPECT(!glob("/proc/self/task/*/stat", 0, NULL, &found));
  int count = 0;
  for (size_t i = 0; i < found.gl_pathc; i++) {
    FILE *file = fopen(found.gl_pathv[i], "r");
    char its_name[32], its_state;
    if (file && fscanf(file, "%*d (%31[^)]) %c", its_name, &its_state) == 2)
      count += !strcmp(its_name, name) && (!state || its_state == state);
    if (file) fclose(file);
  }
  globfree(&found);
  return count;
}

int status_of_child(void (*run)(void)) {
  pid_t child = fork();
  if (!child) {
    alarm(60);
    run();
    _exit(0);
  }
  int status;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
