/* OpenACC's routines that wait for queues and test them. */
#include <unistd.h>

#include "routines.h"

enum { CURRENT = -1, HOST = PRAGMACC_ASYNC_SYNC, POLL_MICROSECONDS = 20 };

int acc_async_test(int queue) { return acc_async_test_device(queue, CURRENT); }
int acc_async_test_device(int queue, int number) { return has_finished(NULL, queue, number); }
int acc_async_test_all(void) { return acc_async_test_all_device(CURRENT); }
int acc_async_test_all_device(int number) { return has_finished(NULL, EVERY_QUEUE, number); }

void acc_wait(int queue) { pragmacc_wait(NULL, queue, CURRENT, HOST); }
void acc_async_wait(int queue) { acc_wait(queue); }
void acc_wait_device(int queue, int number) { pragmacc_wait(NULL, queue, number, HOST); }
void acc_wait_async(int queue, int waiter) { pragmacc_wait(NULL, queue, CURRENT, waiter); }

void acc_wait_device_async(int queue, int waiter, int number) {
  pragmacc_wait(NULL, queue, number, waiter);
}

void acc_wait_all(void) { pragmacc_wait_all(NULL, CURRENT, HOST); }
void acc_async_wait_all(void) { acc_wait_all(); }
void acc_wait_all_device(int number) { pragmacc_wait_all(NULL, number, HOST); }
void acc_wait_all_async(int waiter) { pragmacc_wait_all(NULL, CURRENT, waiter); }
void acc_wait_all_device_async(int waiter, int number) { pragmacc_wait_all(NULL, number, waiter); }

int acc_wait_any(int count, int queues[]) { return acc_wait_any_device(count, queues, CURRENT); }

/* An entry of acc_async_sync is skipped, and the answer is -1 if they all are. */
int acc_wait_any_device(int count, int queues[], int number) {
  for (;; usleep(POLL_MICROSECONDS)) {
    bool any = false;
    for (int i = 0; i < count; i++) {
      if (queues[i] == acc_async_sync) continue;
      if (has_finished(NULL, queues[i], number)) return i;
      any = true;
    }
    if (!any) return -1;
  }
}

int acc_get_default_async(void) { return (int)default_queue_number(); }
void acc_set_default_async(int queue) { pragmacc_set_default_queue(NULL, queue); }
