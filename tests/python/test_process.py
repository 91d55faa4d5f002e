"""Threads, signals, child processes, notebooks and the commands."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pragmacc as acc

FOREVER = 2**62


@acc.jit
def spin(kind, a):
    x = 0.5
    if kind == 0:
        while x < 2.0:
            x = 3.9 * x * (1 - x)
    elif kind == 1:
        for _ in range(FOREVER):
            x = 3.9 * x * (1 - x)
    elif kind == 2:
        for _ in range(FOREVER):
            for i in range(len(a)):
                a[i] = 3.9 * a[i] * (1 - a[i])
    elif kind == 3:
        with acc.data(copy=a):
            for _ in range(FOREVER):
                for i in acc.parallel_loop(len(a)):
                    a[i] = 3.9 * a[i] * (1 - a[i])
    return x


@pytest.mark.parametrize("kind", range(4))
def test_another_thread_runs_meanwhile_and_ctrl_c_stops_the_call(kind):
    a = np.full(100, 0.5)
    spin(-1, a)
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        spin(kind, a)
    signal.signal(signal.SIGINT, handler)
    assert spin(-1, a) == 0.5


def test_a_long_loop_in_strips_misses_no_iteration():
    @acc.jit
    def total(first, last):
        s = 0
        for i in range(first, last):
            s += i % 1000 + 1
        return s

    for bounds in [(0, 0), (5, -5), (-7, 65529), (3, 200_001), (2**63 - 9, 2**63 - 1)]:
        assert total(*bounds) == total.__wrapped__(*bounds)


def test_threads_compile_and_call_at_once():
    @acc.jit
    def total(a):
        s = 0.0
        for i in acc.parallel_loop(len(a)):
            s += a[i]
        return s

    arrays = [np.ones(50_000 + n, "fd"[n % 2]) for n in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(total, arrays)) == [len(a) for a in arrays]


def test_children_run_and_compile_after_fork_and_spawn(folder):
    script = """
        import multiprocessing

        @acc.jit
        def total(a):
            s = 0
            for i in acc.parallel_loop(len(a)):
                s += a[i]
            return s

        if __name__ == "__main__":
            arrays = [np.ones(10**6, np.int64), np.ones(10**6, np.int8)]
            print(total(arrays[0]))
            for method in ("fork", "spawn"):
                with multiprocessing.get_context(method).Pool(1) as pool:
                    print(*pool.map(total, arrays), total(arrays[0]))
    """
    assert folder.output(script).split() == ["1000000"] * 7


def test_without_the_jit_it_is_plain_python_on_the_host(folder):
    script = """
        @acc.jit
        def fill(a):
            for i in acc.parallel_loop(len(a)):
                a[i] = len(str(10**i))

        a = np.zeros(3)
        with acc.data(copy=a):
            fill(a)
        print(a, acc.get_device_type(), "xdsl" in sys.modules)
    """
    printed = folder.output(script, PRAGMACC_DISABLE_JIT="1", ACC_DEVICE_TYPE="sim")
    assert printed == "[1. 2. 3.] host False\n"


def test_cells_of_ipython_can_be_run_again(folder):
    script = """
        from IPython.core.interactiveshell import InteractiveShell

        for cell in [
            "import numpy as np, pragmacc as acc",
            "@acc.routine\\ndef f(x):\\n    return x + 1",
            "%time pass\\n@acc.jit\\ndef g(a):\\n    return f(a[2])",
            "print('result', g(np.ones(3)))",
            "@acc.routine\\ndef f(x):\\n    return x + 2",
            "print('result', g(np.ones(3)))",
            "try: g(np.ones(2))\\nexcept IndexError as e: print('result', str(e).splitlines()[1])",
        ]:
            InteractiveShell.instance().run_cell(cell, store_history=True).raise_error()
    """
    lines = folder.output(script, IPYTHONDIR=str(folder.path)).splitlines()
    results = [line.split(maxsplit=1)[1] for line in lines if line.startswith("result")]
    assert results == ["2.0", "3.0", "return f(a[2])"]


PROGRAM = """
    @acc.jit
    def scale(a):
        for i in acc.parallel_loop(3):
            a[i] *= 2

    a = np.ones(int(sys.argv[1]) if sys.argv[1:] else 3)
    scale(a)
    print(a.sum(), acc.get_device_type())
    sys.exit(len(a) - 3)
"""


def test_run_passes_arguments_and_the_status(folder):
    folder.write("main.py", PROGRAM)
    command = ["-m", "pragmacc", "run", "main.py", "--device", "sim", "--"]
    assert folder.run(*command, "5", status=2).stdout == "8.0 sim\n"
    trace = folder.run(*command, "2", status=1).stderr.splitlines()
    assert trace[1].startswith('  File "main.py"') and "a[i] *= 2" in trace[-2]


def test_run_shows_a_compile_error_alone(folder):
    folder.write("main.py", PROGRAM.replace("*= 2", "= {i: 2}"))
    message = folder.run("-m", "pragmacc", "run", "main.py", status=1).stderr
    assert message.startswith("main.py:8:") and "Traceback" not in message


def test_emit_prints_each_function_that_the_program_compiles(folder):
    folder.write("main.py", PROGRAM)
    done = folder.run("-m", "pragmacc", "emit", "main.py", "--stage", "gpu")
    assert done.stdout.count("gpu.launch") == 1 and done.stderr == "6.0 multicore\n"
