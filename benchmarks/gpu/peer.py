"""The host's side of `peer.cu`, with the same functions as the MLIR programs have."""

import ctypes
import subprocess
from contextlib import contextmanager
from ctypes import byref, c_double, c_int, c_size_t, c_void_p
from pathlib import Path

import numpy as np

THREADS = 256
DOT_BLOCKS = 1024
LOG_BUFFER, LOG_BUFFER_BYTES = 5, 6


def blocks(count, size=THREADS):
    return -(-count // size)


class Peer:
    def __init__(self, number):
        """The driver compiles its PTX for the card, as it does ours."""
        source = Path(__file__).with_name("peer.cu")
        command = ["nvcc", "-ptx", "-arch=compute_75", "-o", "-", source]
        ptx = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        self.driver, self.module = ctypes.CDLL("libcuda.so.1"), c_void_p()
        device, context, log = c_int(), c_void_p(), ctypes.create_string_buffer(4096)
        self.call("cuInit", 0)
        self.call("cuDeviceGet", byref(device), number)
        self.call("cuDevicePrimaryCtxRetain", byref(context), device)
        self.call("cuCtxPushCurrent_v2", context)
        options = (c_int * 2)(LOG_BUFFER, LOG_BUFFER_BYTES)
        values = (c_void_p * 2)(ctypes.addressof(log), len(log))
        self.call("cuModuleLoadDataEx", byref(self.module), ptx, 2, options, values, log=log)

    def call(self, name, *arguments, log=None):
        if status := getattr(self.driver, name)(*arguments):
            raise RuntimeError(f"{name} failed with {status} {log.value.decode() if log else ''}")

    def copy(self, to, source, size):
        self.call("cuMemcpyAsync", to, source, c_size_t(size), None)
        self.call("cuStreamSynchronize", None)

    @contextmanager
    def mapped(self, array, back=False):
        there, here = c_void_p(), c_void_p(array.ctypes.data)
        self.call("cuMemAlloc_v2", byref(there), c_size_t(array.nbytes))
        self.copy(there, here, array.nbytes)
        yield there
        self.call("cuStreamSynchronize", None)
        if back:
            self.copy(here, there, array.nbytes)
        self.call("cuMemFree_v2", there)

    def launch(self, name, repeats, grid, block, *arguments):
        """Nothing waits between the launches."""
        kernel = c_void_p()
        self.call("cuModuleGetFunction", byref(kernel), self.module, name.encode())
        values = [c_int(each) if isinstance(each, int) else each for each in arguments]
        parameters = (c_void_p * len(values))(*map(ctypes.addressof, values))
        for _ in range(repeats):
            self.call("cuLaunchKernel", kernel, *grid, 1, *block, 1, 0, None, parameters, None)

    def triad(self, a, b, c, s, repeats):
        with self.mapped(a, back=True) as x, self.mapped(b) as y, self.mapped(c) as z:
            grid = blocks(a.size), 1
            self.launch("triad", repeats, grid, (THREADS, 1), x, y, z, c_double(s), a.size)

    def dot(self, a, b, repeats):
        total = np.zeros(1)
        with self.mapped(a) as x, self.mapped(b) as y, self.mapped(total, back=True) as z:
            grid = min(blocks(a.size), DOT_BLOCKS), 1
            self.launch("dot", repeats, grid, (THREADS, 1), x, y, z, a.size)
        return total[0]

    def stencil(self, a, b, repeats):
        change = np.zeros(1)
        grid = blocks(a.shape[1], 32), blocks(a.shape[0], 64)
        with self.mapped(a, back=True) as x, self.mapped(b) as y, self.mapped(change) as most:
            for old, new in [(x, y), (y, x)] * repeats:
                self.call("cuMemsetD8Async", most, 0, c_size_t(change.nbytes), None)
                self.launch("relax", 1, grid, (32, 8), old, new, most, *a.shape)
                self.copy(c_void_p(change.ctypes.data), most, change.nbytes)
        return change[0]

    def nbody(self, bodies, pulls, repeats):
        with self.mapped(bodies) as x, self.mapped(pulls, back=True) as y:
            self.launch("nbody", repeats, (blocks(len(bodies)), 1), (THREADS, 1), x, y, len(bodies))
