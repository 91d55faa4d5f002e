#include "process.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "activity.h"
#include "api.h"
#include "barriers.h"
#include "check.h"
#include "pool.h"
#include "sim.h"

int64_t pragmacc_holds_host_memory(void) {
  for (device *each = first_device(); each; each = each->next)
    if (each->mapping_count || each->type->is_busy(each)) return true;
  return false;
}

void pragmacc_drain(void) {
  for (device *each = first_device(); each; each = each->next) each->type->settle(each, 0, false);
}

/* ---- Exit ---- */

static void wait_for_device(void *argument) {
  device *device = argument;
  device->type->wait(device, NULL, EVERY_QUEUE);
}

/* An error that no wait has seen still fails the program. */
static void finish_devices(void) {
  if (current_frame()->in_kernel) return;
  pragmacc_check_at_exit();
  pragmacc_error error = {0};
  for (device *each = first_device(); each; each = each->next)
    attempt(wait_for_device, each, &error);
  finish_recording();
  if (!error.kind) return;
  print_error(&error);
  fflush(NULL);
  _exit(EXIT_FAILURE);
}

void drain_at_exit(void) { atexit(finish_devices); }

/* ---- Fork ---- */

/* Work queued on the CPU ends first, so that both processes see its results. The locks are taken
 * in their usual order, so that the child finds every structure whole. */
static void before_fork(void) {
  pthread_mutex_lock(&opening_lock);
  for (device *each = first_device(); each; each = each->next) {
    if (!current_frame()->in_kernel) queues_settle(&each->queues, 0, false);
    pthread_mutex_lock(&each->table_lock);
  }
  if (!current_frame()->in_kernel) pthread_mutex_lock(&check_lock);
  queues_before_fork();
  pthread_mutex_lock(&sim_memory_lock);
  pthread_mutex_lock(&activity_lock);
}

static void after_fork(bool in_child) {
  pthread_mutex_unlock(&activity_lock);
  pthread_mutex_unlock(&sim_memory_lock);
  queues_after_fork(in_child);
  if (!current_frame()->in_kernel) pthread_mutex_unlock(&check_lock);
  for (device *each = first_device(); each; each = each->next) {
    if (in_child) queues_abandon(&each->queues);
    pthread_mutex_unlock(&each->table_lock);
  }
  pthread_mutex_unlock(&opening_lock);
}

static void in_parent(void) { after_fork(false); }

static void in_child(void) {
  after_fork(true);
  threads_after_fork();
  pool_after_fork();
  barriers_after_fork();
  activity_after_fork();
}

__attribute__((constructor)) static void watch_for_fork(void) {
  pthread_atfork(before_fork, in_parent, in_child);
}
