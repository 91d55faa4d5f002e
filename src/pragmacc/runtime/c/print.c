/* Printing in mlir-runner's formats. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "unwind.h"

void pragmacc_print_text(const char *text) { fputs(text, stdout); }

void pragmacc_print_signed(int64_t value) { printf("%" PRId64, value); }

void pragmacc_print_unsigned(uint64_t value) { printf("%" PRIu64, value); }

void pragmacc_print_float(double value) { printf("%g", value); }

typedef struct {
  int64_t kind, element_size, rank;
  const int64_t *sizes, *strides;
} memref;

static double read_half(const char *address) {
  uint16_t bits;
  memcpy(&bits, address, sizeof bits);
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                : exponent == 0 ? fraction * 0x1p-24
                                : (1024 + fraction) * 0x1p-25 * (1 << exponent);
  return bits >> 15 ? -size : size;
}

static double read_float(const char *address, int64_t size) {
  if (size == 2) return read_half(address);
  float narrow;
  double wide;
  memcpy(size == sizeof narrow ? (void *)&narrow : &wide, address, (size_t)size);
  return size == sizeof narrow ? narrow : wide;
}

static void print_element(const memref *memref, const char *address) {
  int64_t size = memref->element_size;
  if (memref->kind == 'f') {
    pragmacc_print_float(read_float(address, size));
  } else if (memref->kind == 'b') {
    pragmacc_print_float(read_float((char[]){0, 0, address[0], address[1]}, 4));
  } else if (memref->kind == 't') {
    putchar(*address);
  } else if (memref->kind == 'c') {
    printf("(%g,%g)", read_float(address, size / 2), read_float(address + size / 2, size / 2));
  } else {
    uint64_t bits = 0, sign = UINT64_C(1) << (8 * size - 1);
    memcpy(&bits, address, (size_t)size);
    if (memref->kind == 'u') pragmacc_print_unsigned(bits);
    else pragmacc_print_signed((int64_t)((bits ^ sign) - sign));
  }
}

static void print_elements(const memref *memref, const char *address, int64_t dim) {
  if (dim == memref->rank) {
    print_element(memref, address);
    return;
  }
  putchar('[');
  for (int64_t i = 0; i < memref->sizes[dim]; i++) {
    if (i) printf(", %s%*s", dim + 1 < memref->rank ? "\n" : "", (int)dim + 1, "");
    print_elements(memref, address + i * memref->strides[dim] * memref->element_size, dim + 1);
  }
  putchar(']');
}

static void print_list(const char *name, const int64_t *values, int64_t count) {
  printf(" %s = [", name);
  for (int64_t i = 0; i < count; i++) printf("%s%" PRId64, i ? ", " : "", values[i]);
  putchar(']');
}

void pragmacc_print_memref(int64_t kind, int64_t element_size, int64_t rank,
                           const int64_t *descriptor) {
  int64_t flags = kind;
  kind &= 255;
  int64_t part = kind == 'c' ? element_size / 2 : element_size;
  if (part != 1 && part != 2 && part != 4 && part != 8)
    fail(NULL, PRAGMACC_VALUE_ERROR, "cannot print elements of %" PRId64 " bytes", element_size);
  memref memref = {kind, element_size, rank, descriptor + 2, descriptor + 2 + rank};
  const char *base = (const char *)(intptr_t)descriptor[0];
  flockfile(stdout);
  printf("%sMemref base@ = %#" PRIxPTR " rank = %" PRId64 " offset = %" PRId64,
         flags & PRAGMACC_PRINT_RANKED ? "" : "Unranked ", (uintptr_t)base, rank, descriptor[1]);
  print_list("sizes", memref.sizes, rank);
  print_list("strides", memref.strides, rank);
  if (!(flags & PRAGMACC_PRINT_SHAPE_ONLY)) {
    fputs(rank ? " data = \n" : " data = \n[", stdout);
    print_elements(&memref, base + descriptor[1] * element_size, 0);
    if (!rank) putchar(']');
  }
  putchar('\n');
  funlockfile(stdout);
}
