/* These name no device: test_activity.py runs them, and reads their profiles and traces. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "harness.h"

KERNEL(idle) {}

static double a[1000], b[2][250], c[125];

TEST(relax, "") {
  double change = 0;
  pragmacc_map(SITE(3, "c"), ELEMENTS(c, 125), IN, SYNC);
  for (int step = 0; step < 6; step++) {
    pragmacc_map(SITE(10, "a"), ELEMENTS(a, 1000), IN, SYNC);
    pragmacc_map(SITE(10, "change"), ELEMENTS(&change, 1), IN, SYNC);
    pragmacc_map(SITE(9, "b"), ELEMENTS(b[step % 2], 250), 0, 7);
    LAUNCH(SYNC, idle, .grid = {3, 2});
    LAUNCH(7, idle);
    pragmacc_unmap(SITE(9, "b"), ELEMENTS(b[step % 2], 250), OUT, 7);
    pragmacc_update(SITE(12, "a"), ELEMENTS(a + 100 * step, 100), OUT, SYNC);
    pragmacc_unmap(SITE(10, "change"), ELEMENTS(&change, 1), 0, SYNC);
    pragmacc_unmap(SITE(10, "a"), ELEMENTS(a, 1000), 0, SYNC);
    wait_for(7);
  }
  pragmacc_unmap(NULL, ELEMENTS(c, 125), OUT, SYNC);
}

static void *launch_often(void *queue) {
  for (int i = 0; i < 600; i++) LAUNCH((intptr_t)queue, idle);
  return NULL;
}

/* Nothing waits for the queue. */
TEST(four_threads, "") {
  const intptr_t queues[] = {SYNC, SYNC, 1, 1};
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, launch_often, (void *)queues[i]);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}

static void launch_twice_and_exit(void) {
  LAUNCH(SYNC, idle);
  LAUNCH(SYNC, idle);
  exit(0);
}

static void launch_and_be_killed(void) {
  LAUNCH(SYNC, idle);
  raise(SIGKILL);
}

static void become_another_program(void) { execl("/proc/self/exe", "other", "relax", NULL); }

TEST(family, "") {
  LAUNCH(SYNC, idle);
  EXPECT(status_of_child(launch_twice_and_exit) == 0);
  EXPECT(status_of_child(launch_and_be_killed) == -1);
  EXPECT(status_of_child(become_another_program) == 0);
  for (int i = 0; i < 3; i++) LAUNCH(SYNC, idle);
}

TEST(orphan, "") {
  int parent_lives[2];
  char byte;
  LAUNCH(SYNC, idle);
  EXPECT(!pipe(parent_lives));
  if (fork()) return;
  close(parent_lives[1]);
  EXPECT(read(parent_lives[0], &byte, 1) == 0);
  launch_twice_and_exit();
}

TEST(odd_names, "") {
  pragmacc_map("d:1/\"a\\%s\n\".c:4:2\0é\"]\t", ELEMENTS(c, 125), IN | DYNAMIC, SYNC);
}

TEST(sizes, "") {
  static char bytes[1000000];
  static const struct {
    pragmacc_site site;
    int64_t count;
  } copies[] = {{SITE(1, ""), 999},   {SITE(2, ""), 1005},   {SITE(3, ""), 9996},
                {SITE(4, ""), 99949}, {SITE(5, ""), 999499}, {SITE(6, ""), 999500}};
  pragmacc_map(NULL, ELEMENTS(bytes, 1000000), DYNAMIC, SYNC);
  for (int i = 0; i < 6; i++)
    pragmacc_update(copies[i].site, ELEMENTS(bytes, copies[i].count), IN, SYNC);
}
