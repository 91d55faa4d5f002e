/* Spreads heat over a plate whose rows are divided among MPI ranks. */
#include <mpi.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 60, ROW = SIZE + 2, STEPS = 200 };

static void swap(double *sent, int to, double *received, int source) {
  MPI_Sendrecv(sent, ROW, MPI_DOUBLE, to, 0, received, ROW, MPI_DOUBLE, source, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

/* On a CPU, MPI can use the device's memory. Most builds of it cannot use a GPU's. */
static void exchange(double *sent, int to, double *received, int source) {
  if (acc_get_device_type() != acc_device_nvidia) {
#pragma acc host_data use_device(sent, received)
    swap(sent, to, received, source);
  } else {
#pragma acc update self(sent[0:ROW])
    swap(sent, to, received, source);
#pragma acc update device(received[0:ROW])
  }
}

int main(int count, char **words) {
  int rank, ranks, neighbour;
  MPI_Comm machine;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &neighbour);
  acc_device_t type = acc_get_device_type();
  acc_set_device_num(neighbour % acc_get_num_devices(type), type);

  int n = (rank + 1) * SIZE / ranks - rank * SIZE / ranks + 2;
  int above = rank ? rank - 1 : MPI_PROC_NULL, below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  double(*grid)[ROW] = calloc(n, sizeof *grid), (*next)[ROW] = calloc(n, sizeof *next);
  for (int j = 0; j < ROW; j++) grid[0][j] = rank ? 0 : 100;
  for (int i = 0; i < n; i++) grid[i][0] = 50;

#pragma acc data copy(grid[0:n]) create(next[0:n])
  for (int step = 0; step < STEPS; step++) {
    exchange(grid[1], above, grid[n - 1], below);
    exchange(grid[n - 2], below, grid[0], above);
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j <= SIZE; j++)
        next[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) / 4;
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j <= SIZE; j++) grid[i][j] = next[i][j];
  }

  double part = 0, total;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j <= SIZE; j++) part += grid[i][j];
  MPI_Reduce(&part, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (!rank) printf("mean temperature %.9f\n", total / (SIZE * SIZE));
  free(grid);
  free(next);
  MPI_Finalize();
}
