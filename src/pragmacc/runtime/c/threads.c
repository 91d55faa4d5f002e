#include "threads.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  TURNS_BETWEEN_YIELDS = 1024,
  SPIN_NANOSECONDS = 300 * 1000,
  SMALLEST_STACK = 8 << 20,
  LARGEST_STACK = 1 << 30, /* stands for `ulimit -s unlimited` */
};

int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

void futex_wait(_Atomic uint32_t *word, uint32_t expected) {
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, NULL, NULL, 0);
}

void futex_wake_all(_Atomic uint32_t *word) {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

bool spin(spinner *spinner) {
  relax();
  if (++spinner->turns % TURNS_BETWEEN_YIELDS) return true;
  if (!spinner->deadline) spinner->deadline = now() + SPIN_NANOSECONDS;
  sched_yield();
  return now() < spinner->deadline;
}

typedef struct {
  cpu_set_t sets[8]; /* one holds 1024 processors; Linux allows 8192 */
} core_set;

static bool get_process_cores(core_set *cores) {
  return sched_getaffinity(getpid(), sizeof *cores, cores->sets) == 0;
}

static int allowed_cores(void) {
  core_set cores;
  return get_process_cores(&cores) ? CPU_COUNT_S(sizeof cores, cores.sets) : 1;
}

/* The ranks of an MPI job on this machine divide their launcher's cores among them. */
int own_cores(void) {
  static const char *const counts[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                       "MV2_COMM_WORLD_LOCAL_SIZE", "PALS_LOCAL_SIZE",
                                       "SLURM_STEP_TASKS_PER_NODE"};
  int cores = allowed_cores(), ranks = 0;
  for (size_t i = 0; ranks <= 0 && i < sizeof counts / sizeof *counts; i++)
    if (getenv(counts[i])) ranks = atoi(getenv(counts[i]));
  if (ranks <= 1) return cores;
  core_set all;
  bool is_known = sched_getaffinity(getppid(), sizeof all, all.sets) == 0;
  int share = (is_known ? CPU_COUNT_S(sizeof all, all.sets) : cores) / ranks;
  return share < 1 ? 1 : share < cores ? share : cores;
}

static _Thread_local enum { UNKNOWN_THREAD, MAIN_THREAD, OTHER_THREAD } this_thread;

bool on_main_thread(void) {
  if (this_thread == UNKNOWN_THREAD)
    this_thread = syscall(SYS_gettid) == getpid() ? MAIN_THREAD : OTHER_THREAD;
  return this_thread == MAIN_THREAD;
}

void threads_after_fork(void) { this_thread = MAIN_THREAD; }

static size_t main_stack_size(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur < SMALLEST_STACK) return SMALLEST_STACK;
  return limit.rlim_cur > LARGEST_STACK ? LARGEST_STACK : limit.rlim_cur;
}

bool start_thread(const char *name, void *(*run)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, main_stack_size());
  core_set cores;
  if (get_process_cores(&cores)) pthread_attr_setaffinity_np(&attributes, sizeof cores, cores.sets);

  /* A thread inherits its mask. Signals that its own instructions raise stay deliverable. */
  static const int own_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof own_signals / sizeof *own_signals; i++)
    sigdelset(&blocked, own_signals[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  pthread_t thread;
  bool started = pthread_create(&thread, &attributes, run, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);

  if (started) {
    pthread_setname_np(thread, name);
    pthread_detach(thread);
  }
  return started;
}
