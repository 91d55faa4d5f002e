/* Memory for host code and for kernels on the CPU. */
#include <inttypes.h>
#include <stdlib.h>

#include "unwind.h"

enum { ALIGNMENT = 64 };

void *pragmacc_aligned_alloc(pragmacc_site site, int64_t bytes, int64_t alignment) {
  void *block;
  if (bytes < 0 || posix_memalign(&block, (size_t)alignment, bytes ? (size_t)bytes : 1))
    fail(site, PRAGMACC_MEMORY_ERROR, "cannot allocate %" PRId64 " bytes", bytes);
  return block;
}

void *pragmacc_alloc(pragmacc_site site, int64_t bytes) {
  return pragmacc_aligned_alloc(site, bytes, ALIGNMENT);
}

void pragmacc_free(void *block) { free(block); }

static void release_temporary(const holding *held) { free(held->object); }

void *pragmacc_temporary(pragmacc_site site, int64_t bytes) {
  void *block = pragmacc_alloc(site, bytes);
  hold((holding){.release = release_temporary, .object = block});
  return block;
}

void pragmacc_drop_temporary(void *block) {
  let_go((holding){.release = release_temporary, .object = block});
  free(block);
}

static const int64_t COLLECTED = 1;

void *pragmacc_collected(pragmacc_site site, int64_t bytes) {
  void *block = pragmacc_alloc(site, bytes);
  hold((holding){.release = release_temporary, .object = block, .tag = COLLECTED});
  return block;
}

int64_t pragmacc_mark(void) { return current_frame()->held_count; }

void pragmacc_sweep(pragmacc_site site, int64_t mark, int64_t count, void *const *kept) {
  frame *frame = current_frame();
  for (int i = frame->held_count - 1; i >= mark; i--) {
    holding each = frame->held[i];
    bool stays = each.release != release_temporary || each.tag != COLLECTED;
    for (int64_t k = 0; k < count; k++) stays |= kept[k] == each.object;
    if (stays) continue;
    if (frame->settle) pragmacc_wait_all(site, -1, PRAGMACC_ASYNC_SYNC);
    let_go(each);
    free(each.object);
  }
}
