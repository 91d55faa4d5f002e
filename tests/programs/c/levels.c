/* Nested levels, routines at each level, declared globals, and the directives of the host. */
#include <stdio.h>
#include <stdlib.h>

enum { G = 5, W = 6, V = 70 };
static double gain = 2;
static const int primes[4] = {2, 3, 5, 7};
double *table;
#pragma acc declare copyin(gain) create(table)

#pragma acc routine vector
static double row_sum(const double *row, int n) {
  double sum = 0;
#pragma acc loop vector reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += row[i] * gain + table[i % 3] * primes[i % 4];
  return sum;
}

static void plane_sums(double *sums, double (*plane)[V]);
#pragma acc routine(plane_sums) worker

static void plane_sums(double *sums, double (*plane)[V]) {
#pragma acc loop worker
  for (int w = 0; w < W; w++) sums[w] = row_sum(plane[w], V);
}

static void negate(double *on_device, int n) {
#pragma acc parallel loop deviceptr(on_device)
  for (int i = 0; i < n; i++) on_device[i] = -on_device[i];
}

static double mean(double *x, int n) {
  double sum = 0;
#pragma acc declare copyin(x[0:n])
  if (n < 2) return x[0];
#pragma acc parallel loop reduction(+ : sum) default(none) firstprivate(n)
  for (int i = 0; i < n; i++) sum += x[i];
  return sum / n;
}

int main(int argc, char **argv) {
  static double cube[G][W][V];
  double sums[G][W], *flat = sums[0], *buffer = malloc(V * sizeof *buffer), seed[2] = {1, 2};
  table = calloc(3, sizeof *table);
  table[1] = 0.5;
  gain = 3;
#pragma acc enter data copyin(table[0:3]) async(1)
#pragma acc update device(gain) async(1)
#pragma acc wait(1)

#pragma acc data create(cube) copyout(sums) default(present)
  {
#pragma acc parallel num_gangs(3) num_workers(2) vector_length(32) firstprivate(seed) async(2)
#pragma acc loop gang private(buffer[0:V])
    for (int g = 0; g < G; g++) {
#pragma acc cache(readonly : seed[0:2])
#pragma acc loop vector
      for (int v = 0; v < V; v++) buffer[v] = v * seed[g % 2];
#pragma acc loop worker
      for (int w = 0; w < W; w++) {
        double base = g * w;
#pragma acc loop vector
        for (int v = 0; v < V; v++) cube[g][w][v] = base + buffer[V - 1 - v];
      }
    }
#pragma acc parallel loop gang wait(2) device_type(nvidia) vector_length(32)
    for (int g = 0; g < G; g++) plane_sums(sums[g], cube[g]);
#pragma acc host_data use_device(flat, sums)
    {
      negate(flat, 4);
      negate(sums[2], sizeof sums[2] / sizeof(double));
    }
  }

#pragma acc data copy(flat[0:G * W]) if (argc > 9)
#pragma acc parallel loop
  for (int i = 0; i < G * W; i++) flat[i] += 1;
#pragma acc parallel loop copy(flat[0:G * W]) if (argc > 9)
  for (int i = 0; i < G * W; i++) flat[i] *= 2;

  for (int i = 0; i < G * W; i++) printf("%g ", flat[i]);
  printf("\n%g ", mean(flat, 1));
  flat[0] = 1000;
  printf("%g\n", mean(flat, 8));
#pragma acc exit data delete(table[0:3])
}
