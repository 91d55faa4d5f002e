#include "attach.h"

#include <string.h>

enum { POINTER = sizeof(void *) };

/* Pointers in a packed structure are not aligned, but no two start in the same eight bytes. */
static attachment *attachment_at(const mapping *mapping, const void *host) {
  return &mapping->attachments[((uintptr_t)host - mapping->span.low) / POINTER];
}

static void *read_pointer(const void *address) {
  void *value;
  memcpy(&value, address, POINTER);
  return value;
}

void pragmacc_attach(pragmacc_site site, void **pointer, int64_t queue) {
  pragmacc_attach_section(site, pointer, read_pointer(pointer), queue);
}

void pragmacc_attach_section(pragmacc_site site, void **pointer, void *start, int64_t queue) {
  device *device = current_device(site);
  if (!device->type->separate_memory) return;
  queue = resolve_queue(site, queue);
  lock(&device->table_lock);
  layout slot = contiguous(pointer, POINTER);
  mapping *holder = mapping_containing(device, &slot);
  mapping *pointee = holder ? mapping_at(device, start) : NULL;
  if (pointee) {
    if (!holder->attachments)
      holder->attachments =
          new_record(((size_t)holder->layout.size / POINTER + 1) * sizeof(attachment));
    attachment *attached = attachment_at(holder, pointer);
    void *target = device_address(pointee, read_pointer(pointer));
    if (!attached->count || attached->target != target) {
      device->type->store_pointer(device, site, device_address(holder, pointer), target, queue);
      *attached = (attachment){.pointer = (char *)pointer, .target = target};
    }
    attached->count++;
  }
  unlock(&device->table_lock);
}

void pragmacc_detach(pragmacc_site site, void **pointer, int64_t flags, int64_t queue) {
  device *device = current_device(site);
  if (!device->type->separate_memory) return;
  queue = resolve_queue(site, queue);
  lock(&device->table_lock);
  mapping *holder = mapping_at(device, pointer);
  attachment *attached = holder && holder->attachments ? attachment_at(holder, pointer) : NULL;
  if (attached && attached->count) {
    attached->count = flags & PRAGMACC_FINALIZE ? 0 : attached->count - 1;
    if (!attached->count)
      device->type->store_pointer(device, site, device_address(holder, pointer),
                                  read_pointer(pointer), queue);
  }
  unlock(&device->table_lock);
}

static void copy_part(device *device, pragmacc_site site, const mapping *mapping,
                      const layout *part, bool to_device, int64_t queue) {
  char *host = part->low, *copy = device_address(mapping, host);
  if (part->size > 0)
    device->type->copy(device, site, to_device ? copy : host, to_device ? host : copy, part, queue);
}

void copy_unattached(device *device, pragmacc_site site, const mapping *mapping, const layout *part,
                     bool to_device, int64_t queue) {
  if (!mapping->attachments) {
    copy_part(device, site, mapping, part, to_device, queue);
    return;
  }
  layout_cursor at = {0};
  do {
    char *next = part->low + at.offset, *end = next + part->run;
    attachment *each = attachment_at(mapping, next), *last = attachment_at(mapping, end - 1);
    if (each > mapping->attachments) each--;
    for (; each <= last; each++) {
      if (!each->count || each->pointer + POINTER <= next || each->pointer >= end) continue;
      layout before = contiguous(next, each->pointer - next);
      copy_part(device, site, mapping, &before, to_device, queue);
      next = each->pointer + POINTER;
    }
    layout rest = contiguous(next, end - next);
    copy_part(device, site, mapping, &rest, to_device, queue);
  } while (next_offset(part, 0, &at));
}
