/* Whether this CPU has the instructions that a unit was compiled for. */
#include <string.h>

#include "units.h"

#ifdef __x86_64__
#include <cpuid.h>

enum { EAX, EBX, ECX, EDX };
/* The register files that the system must save, as XCR0 has them. */
enum { YMM = 0x06, ZMM = 0xe6 };

/* Those that LLVM uses unasked. */
static const struct feature {
  const char *name;
  unsigned leaf, subleaf, word, bit, state;
} known[] = {
    {"sse3", 1, 0, ECX, 0, 0},
    {"ssse3", 1, 0, ECX, 9, 0},
    {"cx16", 1, 0, ECX, 13, 0},
    {"sse4.1", 1, 0, ECX, 19, 0},
    {"sse4.2", 1, 0, ECX, 20, 0},
    {"movbe", 1, 0, ECX, 22, 0},
    {"popcnt", 1, 0, ECX, 23, 0},
    {"avx", 1, 0, ECX, 28, YMM},
    {"fma", 1, 0, ECX, 12, YMM},
    {"f16c", 1, 0, ECX, 29, YMM},
    {"bmi", 7, 0, EBX, 3, 0},
    {"avx2", 7, 0, EBX, 5, YMM},
    {"bmi2", 7, 0, EBX, 8, 0},
    {"avx512f", 7, 0, EBX, 16, ZMM},
    {"avx512dq", 7, 0, EBX, 17, ZMM},
    {"avx512ifma", 7, 0, EBX, 21, ZMM},
    {"avx512cd", 7, 0, EBX, 28, ZMM},
    {"avx512bw", 7, 0, EBX, 30, ZMM},
    {"avx512vl", 7, 0, EBX, 31, ZMM},
    {"avx512vbmi", 7, 0, ECX, 1, ZMM},
    {"avx512vbmi2", 7, 0, ECX, 6, ZMM},
    {"gfni", 7, 0, ECX, 8, 0},
    {"avx512vnni", 7, 0, ECX, 11, ZMM},
    {"avx512bitalg", 7, 0, ECX, 12, ZMM},
    {"avx512vpopcntdq", 7, 0, ECX, 14, ZMM},
    {"avx512fp16", 7, 0, EDX, 23, ZMM},
    {"avxvnni", 7, 1, EAX, 4, YMM},
    {"avx512bf16", 7, 1, EAX, 5, ZMM},
    {"lzcnt", 0x80000001, 0, ECX, 5, 0},
    {"sse4a", 0x80000001, 0, ECX, 6, 0},
    {"xop", 0x80000001, 0, ECX, 11, YMM},
    {"fma4", 0x80000001, 0, ECX, 16, YMM},
    {"tbm", 0x80000001, 0, ECX, 21, 0},
};

static bool has_bit(unsigned leaf, unsigned subleaf, unsigned word, unsigned bit) {
  unsigned words[4];
  return __get_cpuid_count(leaf, subleaf, &words[EAX], &words[EBX], &words[ECX], &words[EDX]) &&
         words[word] >> bit & 1;
}

static bool has(const struct feature *feature) {
  enum { OSXSAVE = 27 };
  unsigned saved = 0;
  if (feature->state && has_bit(1, 0, ECX, OSXSAVE))
    __asm__("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  return (saved & feature->state) == feature->state &&
         has_bit(feature->leaf, feature->subleaf, feature->word, feature->bit);
}

#else
#include <sys/auxv.h>

static const struct feature {
  const char *name;
  unsigned long word, bit;
} known[] = {
    {"lse", AT_HWCAP, 8},  {"fullfp16", AT_HWCAP, 9}, {"dotprod", AT_HWCAP, 20},
    {"sve", AT_HWCAP, 22}, {"sve2", AT_HWCAP2, 1},
};

static bool has(const struct feature *feature) {
  return getauxval(feature->word) >> feature->bit & 1;
}
#endif

enum { KNOWN = sizeof known / sizeof *known };

const char *missing_feature(const char *features) {
  static _Atomic bool found[KNOWN]; /* asking is slow in a virtual machine */
  for (size_t length; (length = strcspn(features, " ")); features += length + 1)
    for (int i = 0; i < KNOWN; i++) {
      if (strlen(known[i].name) != length || strncmp(known[i].name, features, length)) continue;
      if (!found[i] && !has(&known[i])) return known[i].name;
      found[i] = true;
    }
  return NULL;
}
