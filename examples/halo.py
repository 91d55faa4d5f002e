"""Spreads heat over a plate whose rows are divided among MPI ranks: mpirun -n 2 python halo.py"""

import numpy as np
from mpi4py import MPI

import pragmacc as acc

SIZE, STEPS = 60, 200


@acc.jit
def relax(grid, new):
    n, m = grid.shape
    for i in acc.parallel_loop(1, n - 1, present=(grid, new)):
        for j in acc.loop(1, m - 1):
            new[i, j] = (grid[i - 1, j] + grid[i + 1, j] + grid[i, j - 1] + grid[i, j + 1]) / 4
    with acc.kernels():
        grid[1:-1, 1:-1] = new[1:-1, 1:-1]


def exchange(world, sent, to, received, source):
    """On a CPU, MPI can use the device's memory. Most builds of it cannot use a GPU's."""
    if acc.get_device_type() in ("host", "multicore"):
        with acc.host_data(use_device=(sent, received)) as (there, back):
            world.Sendrecv(there, to, recvbuf=back, source=source)
    else:
        acc.update(self=sent)
        world.Sendrecv(sent, to, recvbuf=received, source=source)
        acc.update(device=received)


def main():
    world = MPI.COMM_WORLD
    neighbours = world.Split_type(MPI.COMM_TYPE_SHARED)
    acc.set_device_num(neighbours.rank % acc.get_num_devices())

    first, end = (rank * SIZE // world.size for rank in (world.rank, world.rank + 1))
    above, below = world.Create_cart([world.size]).Shift(0, 1)
    grid = np.zeros((end - first + 2, SIZE + 2))
    grid[0], grid[:, 0] = 100.0 * (first == 0), 50.0
    new = np.empty_like(grid)
    with acc.data(copy=grid, create=new):
        for _ in range(STEPS):
            exchange(world, grid[1], above, grid[-1], below)
            exchange(world, grid[-2], below, grid[0], above)
            relax(grid, new)
    parts = world.gather(grid[1:-1, 1:-1])
    if world.rank == 0:
        print(f"mean temperature {np.concatenate(parts).mean():.9f}")


if __name__ == "__main__":
    main()
