/* Faulty programs. `test_faults.py` has what to expect of each; a comment marks the lines. */
#include <stdlib.h>
#include <string.h>

enum { N = 48 };

static void not_present(double *w, double *a) {
#pragma acc data copyin(a[0:N]) // not_present: other
#pragma acc parallel loop present(w[0:N]) // not_present: fault
  for (int i = 0; i < N; i++) w[i] *= 2;
}

static void partly_present(double *a, double *b) {
#pragma acc enter data copyin(a[0:32]) // partly_present: other
#pragma acc enter data copyin(a[0:N]) // partly_present: fault
}

static void pointer(double *a, double *b) {
  struct { double *p; } s = {b};
#pragma acc parallel loop copyin(s)
  for (int i = 0; i < N; i++) s.p[i] = i; // pointer: fault
}

static void bare_pointer(double *a, double *p) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) p[i] = i; // bare_pointer: fault
}

static void position(double *a, double *b) {
  double m = 100;
  int j = -1;
  for (int i = 0; i < N; i++) a[i] = -i;
#pragma acc parallel loop copyin(a[0:N]) reduction(min : m)
  for (int i = 0; i < N; i++)
    if (a[i] < m) {
      m = a[i];
      j = i; // position: fault, other
    }
  b[0] = j + m;
}

static void carried(double *a, double *b) {
  double s = 0;
#pragma acc parallel loop copyin(a[0:N]) copyout(b[0:N])
  for (int i = 0; i < N; i++) {
    s = s * 0.5 + a[i] + 1; // carried: fault, other
    b[i] = s;
  }
}

static void lost_flag(double *a, double *b) {
  int found = 0;
#pragma acc parallel loop copyin(a[0:N]) // lost_flag: fault
  for (int i = 0; i < N; i++)
    if (a[i] > 5) found = 1; // lost_flag: other
  b[0] = found;
}

static void update(double *v, double *b) {
  int k[N];
  for (int i = 0; i < N; i++) k[i] = 7;
#pragma acc parallel loop copy(v[0:N])
  for (int i = 0; i < N; i++) {
    int j = k[i];
    v[j] += 1; // update: fault, other
    v[i] += 1;
  }
}

static void scratch(double *a, double *b) {
  double w[4];
#pragma acc parallel loop copyin(a[0:N]) copyout(b[0:N])
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 4; k++) w[k] = a[i] * k; // scratch: fault
    b[i] = w[0] + w[3]; // scratch: other
  }
}

static void dependence(double *a, double *b) {
#pragma acc parallel loop copy(a[0:N])
  for (int i = 1; i < N; i++) a[i] = a[i - 1] + 1; // dependence: fault, other
}

static void antidependence(double *a, double *b) {
#pragma acc parallel loop copy(a[0:N])
  for (int i = 0; i < N - 1; i++) a[i] = a[i + 1]; // antidependence: fault, other
}

static void sequential(double *a, double *b) {
  double g[4][4][4] = {0};
#pragma acc parallel loop gang
  for (int i = 0; i < 4; i++)
#pragma acc loop vector
    for (int j = 0; j < 4; j++)
#pragma acc loop
      for (int k = 1; k < 4; k++) g[i][j][k] = g[i][j][k - 1] + 1; // sequential: fault, other
}

static void gangs(double *a, double *b) {
#pragma acc parallel copy(a[0:N], b[0:N])
  {
#pragma acc loop
    for (int i = 0; i < N; i++) a[i] = i + 1; // gangs: other
#pragma acc loop
    for (int i = 0; i < N; i++) b[i] = i ? a[i - 1] : 0; // gangs: fault
  }
}

static void copied(double *a, double *b) {
#pragma acc parallel loop present(a) copyout(b[0:N])
  for (int i = 0; i < N; i++) b[i] = a[i]; // stale_array, uninitialized, section: fault
}

static void stale_array(double *a, double *b) {
#pragma acc data copyin(a[0:N]) // stale_array: other
  {
    a[5] = -1;
    copied(a, b);
  }
}

static void stale_bound(double *a, double *b) {
  int n = 8;
#pragma acc data copyin(n) // stale_bound: other
  {
    n = 16;
#pragma acc parallel loop copy(b[0:N])
    for (int i = 0; i < n; i++) b[i] = 1; // stale_bound: fault
  }
}

static void uninitialized(double *a, double *b) {
#pragma acc data create(a[0:N]) // uninitialized: other
  copied(a, b);
}

static void private_scalar(double *a, double *b) {
  double scale = 2;
#pragma acc parallel loop private(scale) copy(a[0:N]) // private_scalar: other
  for (int i = 0; i < N; i++) a[i] *= scale; // private_scalar: fault
}

static void section(double *a, double *b) {
#pragma acc data copyin(a[0:32]) // section: other
  copied(a, b);
}

static void incremented(double *a) {
#pragma acc parallel loop present(a[0:N])
  for (int i = 0; i < N; i++) a[i] += 1; // mapped_twice, no_copyout, left_behind: other
}

static void mapped_twice(double *a, double *b) {
#pragma acc enter data copyin(a[0:N])
#pragma acc enter data copyin(a[0:N])
  incremented(a);
#pragma acc exit data copyout(a[0:N])
#pragma acc exit data delete(a[0:N]) // mapped_twice: fault
}

static void no_copyout(double *a, double *b) {
#pragma acc data copyin(a[0:N]) // no_copyout: fault
  incremented(a);
}

static void left_behind(double *a, double *b) {
#pragma acc enter data copyin(a[0:N]) // left_behind: fault
  incremented(a);
}

static void holes(double *a, double *b) {
#pragma acc parallel loop copyout(b[0:N]) // holes: fault, other
  for (int i = 1; i < N - 1; i++) b[i] = i;
}

static void two_queues(double *a, double *b) {
#pragma acc data copy(a[0:N], b[0:N])
  {
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++) a[i] = 2 * i + 1; // two_queues: other
#pragma acc parallel loop async(2)
    for (int i = 0; i < N; i++) b[i] = a[i]; // two_queues: fault
#pragma acc wait
  }
}

static void unmapped_early(double *a, double *b) {
#pragma acc data copyout(b[0:N])
  {
#pragma acc enter data copyin(a[0:N])
#pragma acc parallel loop present(a[0:N]) async(1)
    for (int i = 0; i < N; i++) b[i] = a[i]; // unmapped_early: other
#pragma acc exit data delete(a[0:N]) async(2) // unmapped_early: fault
#pragma acc wait
  }
}

static void changed_early(double *a, double *b) {
#pragma acc data create(a[0:N])
  {
#pragma acc update device(a[0:N]) async(1) // changed_early: fault
    a[3] = -1;
#pragma acc wait(1)
  }
}

static void unawaited(double *a, double *b) {
#pragma acc enter data copyin(a[0:N])
#pragma acc update self(a[0:N]) async(1) // unawaited: fault
}

int main(int count, char **words) {
  double *a = malloc(N * sizeof *a), *b = calloc(N, sizeof *b);
  for (int i = 0; i < N; i++) a[i] = i;
#define CASE(name) if (!strcmp(words[1], #name)) name(a, b)
  CASE(not_present); CASE(partly_present); CASE(pointer); CASE(bare_pointer); CASE(position);
  CASE(carried); CASE(lost_flag); CASE(update); CASE(scratch); CASE(dependence);
  CASE(antidependence); CASE(sequential); CASE(gangs); CASE(stale_array); CASE(stale_bound);
  CASE(uninitialized); CASE(private_scalar); CASE(section); CASE(mapped_twice); CASE(no_copyout);
  CASE(left_behind); CASE(holes); CASE(two_queues); CASE(unmapped_early); CASE(changed_early);
  CASE(unawaited);
}
