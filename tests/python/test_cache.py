"""The disk cache, from one process to the next."""

import os
import signal

import pytest

from pragmacc.driver import cache

MAIN = """
    import library

    @acc.jit
    def total(a):
        s = 0.0
        for i in acc.parallel_loop(len(a)):
            s += library.weight(a[i])
        return s

    result = total(np.arange(4.0))
    heavy = ("xdsl", "pragmacc.passes", "pragmacc.dialects")
    print(result, "compiled" if any(name.startswith(heavy) for name in sys.modules) else "cached")
"""
LIBRARY = """
    import os
    FACTOR = int(os.environ.get("FACTOR", 1))

    @acc.routine
    def weight(x):
        return FACTOR * x + {}
"""


def test_a_hit_needs_no_compiler_and_any_change_is_a_miss(folder):
    folder.write("library.py", LIBRARY.format(0))
    assert folder.output(MAIN) == "6.0 compiled\n"
    assert folder.output(MAIN) == "6.0 cached\n"
    assert folder.output(MAIN, FACTOR="2") == "12.0 compiled\n"
    assert folder.output(MAIN) == "6.0 cached\n"
    assert (
        folder.output(MAIN, PRAGMACC_CPU="x86-64-v2" if "x86" in os.uname().machine else "armv8-a")
        == "6.0 compiled\n"
    )
    folder.write("library.py", LIBRARY.format(1))
    assert folder.output(MAIN) == "10.0 compiled\n"

    for number, entry in enumerate(sorted(folder.cache.iterdir(), key=os.path.getsize)):
        data = entry.read_bytes()
        entry.write_bytes(data[: len(data) // 2] if number % 2 else data[:-9] + b"!" + data[-8:])
    assert folder.output(MAIN) == "10.0 compiled\n"
    assert folder.output(MAIN) == "10.0 cached\n"


def test_an_mlir_program_is_cached_too(folder):
    script = """
        text = "func.func @same(%x: f64) -> f64 { return %x : f64 }"
        print(acc.loads(text).same(1.5), "xdsl" in sys.modules)
    """
    assert [folder.output(script) for _ in range(2)] == ["1.5 True\n", "1.5 False\n"]


def test_a_folder_that_cannot_be_written_is_no_error(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PRAGMACC_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert cache.fetch(tmp_path) is None
    cache.store(tmp_path, "value")
    assert cache.fetch(tmp_path) == "value"


def test_the_oldest_entries_go_when_it_is_full(tmp_path, monkeypatch):
    monkeypatch.setenv("PRAGMACC_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "MOST_BYTES", 250)
    for age, name in enumerate(["new.entry", "older.entry", "oldest.entry", "notes.txt"]):
        (tmp_path / name).write_bytes(bytes(100))
        os.utime(tmp_path / name, (1000 - age,) * 2)
    cache.trim()
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "new.entry",
        "notes.txt",
        "older.entry",
    ]


SQUARES = """
    @acc.jit
    def total(n):
        s = 0
        for i in acc.parallel_loop(n):
            s += i * i
        return s
"""


def test_eight_processes_fill_an_empty_cache(folder):
    script = """
    import multiprocessing
    from pragmacc.driver.functions import compiler

    compiler()
    with multiprocessing.get_context("fork").Pool(8) as pool:
        print(*pool.map(total, [10] * 8, chunksize=1))
    """
    assert folder.output(SQUARES + script).split() == ["285"] * 8
    again = SQUARES + "\n    print(total(10), 'xdsl' in sys.modules)"
    assert folder.output(again) == "285 False\n"


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_write_that_stops_halfway(is_killed, folder):
    """A limit on the size of files fills the disk, or with SIGXFSZ kills the process."""
    script = f"""
    import resource, signal

    signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if is_killed else "SIG_IGN"})
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
    print(total(10))
    """
    folder.write("main.py", SQUARES + script)
    done = folder.run("main.py", status=-signal.SIGXFSZ if is_killed else 0)
    assert done.stdout == ("" if is_killed else "285\n")
    assert folder.output(SQUARES + "\n    print(total(10))") == "285\n"
