"""Each way to run the loops. A rival has a process of its own, which is stopped between its turns,
so that no thread pool spins while another is timed."""

import ctypes
import inspect
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import numpy as np

_PRAGMACC, _OPENACC = [sys.executable, "-m", "pragmacc"], ["-O3", "-acc=multicore"]
_OPENMP = ["-O3", "-march=native", "-fopenmp", "-fno-math-errno", "-w"]
COMPILERS = {
    "pragmacc C": [*_PRAGMACC, "cc", *_OPENACC],
    "gcc": ["gcc", *_OPENMP],
    "clang": ["clang-22", *_OPENMP],
    "gcc -ffast-math": ["gcc", *_OPENMP, "-ffast-math"],
    "clang -ffast-math": ["clang-22", *_OPENMP, "-ffast-math", "-fveclib=libmvec"],
}
NAMES = ("pragmacc", "numba", "numba fastmath", *COMPILERS)
_SOURCES = {
    **{name: (command, "loops.c") for name, command in COMPILERS.items()},
    "pragmacc Fortran": ([*_PRAGMACC, "fc", *_OPENACC], "loops.f90"),
}
_TURN_SECONDS = 0.05


def cases(group):
    module = import_module(f"loops.{group}.cases")
    return {
        name: function
        for name, function in vars(module).items()
        if inspect.isfunction(function) and function.__module__ == module.__name__
    }


def build(command, source):
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "loops.so")
        subprocess.run([*command, "-shared", "-fPIC", source, "-o", library, "-lm"], check=True)
        return ctypes.CDLL(library)


def c_call(function, *values):
    def convert(value):
        if isinstance(value, np.ndarray):
            return ctypes.c_void_p(value.ctypes.data)
        return ctypes.c_double(value) if isinstance(value, float) else ctypes.c_long(value)

    function.restype, arguments = ctypes.c_double, [convert(value) for value in values]
    return lambda: function(*arguments)


def binder(rival, group):
    """Answers with what makes a call without arguments of a loop's name and its case."""
    if rival in _SOURCES:
        command, file = _SOURCES[rival]
        library = build(command, Path(__file__).parent / group / file)
        return lambda name, case: c_call(library[name], *case.sizes, *case.arguments)
    module = import_module(f"loops.{group}.with_{rival.split()[0]}")

    def bind(name, case):
        function = getattr(module, name)
        if rival != "pragmacc":
            jit = import_module("numba").njit(
                parallel=True, fastmath="fastmath" in rival, error_model="numpy"
            )
            function = jit(function)
        return lambda: function(*case.arguments)

    return bind


def turn(call):
    """The median seconds of a call, once threads are awake and caches are warm."""
    call()
    seconds, end = [], time.perf_counter() + _TURN_SECONDS
    while (start := time.perf_counter()) < end or not seconds:
        call()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds))


def _serve(rival, group, scale, pipe):
    os.environ["ACC_DEVICE_TYPE"] = "multicore"
    bind, call, case = binder(rival, group), None, None
    while True:
        if name := pipe.recv():
            case = cases(group)[name](np.random.default_rng(0), scale)
            case.check(call := bind(name, case))
            pipe.send(case.traffic())
        else:
            pipe.send(turn(call))


class Rival:
    def __init__(self, name, group, scale):
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(name, group, scale, theirs), name=name)
        self._process.start()

    def _ask(self, message):
        os.kill(self._process.pid, signal.SIGCONT)
        self._pipe.send(message)
        answer = self._pipe.recv()
        os.kill(self._process.pid, signal.SIGSTOP)
        return answer

    def prepare(self, loop):
        """Compiles the loop and checks its result. Answers with its memory traffic."""
        return self._ask(loop)

    def time(self):
        return self._ask(None)

    def close(self):
        self._process.kill()
