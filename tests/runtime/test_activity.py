"""PRAGMACC_PROFILE and PRAGMACC_TRACE, on the cases in c/activity.c."""

import json
import re
from collections import Counter, defaultdict
from itertools import pairwise

import pytest

TIME = r"[\d.]+ [num]?s"


@pytest.fixture
def record(run, tmp_path):
    """Answers with the lines of the profile, their cells joined by `|`, and the trace's events."""

    def run_recorded(name, device):
        path = tmp_path / "trace.json"
        result = run(name, device, PRAGMACC_PROFILE="1", PRAGMACC_TRACE=str(path))
        assert result.returncode == 0, result.stderr
        text = re.sub(r"process \d+", "process N", result.stderr)
        lines = [re.sub(r"  +", "|", line.strip()) for line in text.splitlines()]
        return lines, json.loads(path.read_text())

    return run_recorded


def without_times(lines):
    return [re.sub(TIME, "T", line) for line in lines]


def tracks(events):
    """The name of each track, with its slices, which must not overlap."""
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["name"] == "thread_name"}
    slices = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            slices[event["pid"], event["tid"]].append(event)
    for each in slices.values():
        assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-4 for a, b in pairwise(each))
    return [(names[key], each) for key, each in slices.items()]


@pytest.mark.parametrize("device", ["sim", "nvidia"])
def test_copies_and_launches_are_summed_by_line_and_repeats_are_pointed_out(record, device):
    profile, events = record("relax", device)
    assert without_times(profile) == [
        f"pragmacc: profile of cases (process N) on {device} 0",
        "launches|running|copies|copying|to device|to host|waiting|line",
        "-|-|1|T|-|1.00 kB|-|runtime routines",
        "-|-|1|T|1.00 kB|-|-|a.c:3",
        "-|-|6|T|-|12.0 kB|-|a.c:9",
        "-|-|12|T|48.0 kB|-|-|a.c:10",
        "-|-|6|T|-|4.80 kB|-|a.c:12",
        "12|T|-|-|-|-|-|a.c:50",
        "-|-|-|-|-|-|T|a.c:99",
        "12|T|26|T|49.0 kB|17.8 kB|T|total",
        "a.c:9:1: note: 'b' was copied to the host 6 times, 12.0 kB in all",
        "a.c:10:1: note: 'a' was copied to the device 6 times, 48.0 kB in all",
        "note: these copies repeat in a loop: put a 'data' region around it, "
        "and 'update' only what the other side needs",
    ]
    found = dict(tracks(events))
    host, queue = found.pop("host"), found.pop(f"{device} 0, queue 7")
    assert not found
    assert [e["name"] for e in queue] == ["launch at a.c:50", "b to host at a.c:9"] * 6
    assert [e["name"] for e in host[:6]] == [
        "c to device at a.c:3",
        "a to device at a.c:10",
        "change to device at a.c:10",
        "launch at a.c:50",
        "a to host at a.c:12",
        "wait at a.c:99",
    ]
    assert host[1]["args"] == {"device": device, "source": "a.c:10:1", "bytes": 8000}
    assert host[3]["args"]["gangs"] == 6
    if device == "nvidia":  # Each step takes 250 us by the stand-in's clock.
        assert profile[9].startswith("12|3.00 ms|26|6.50 ms|")
    else:  # The queue runs only once the host waits.
        wait = host[5]
        assert wait["ts"] <= queue[0]["ts"] <= queue[1]["ts"] <= wait["ts"] + wait["dur"]


@pytest.mark.parametrize("device", ["host", "multicore"])
def test_shared_memory_has_no_copies(record, device):
    profile, events = record("relax", device)
    assert without_times(profile[1:3]) == ["launches|running|waiting|line", "12|T|-|a.c:50"]
    assert {e["cat"] for e in events if e["ph"] == "X"} <= {"launch", "wait"}


@pytest.mark.parametrize("device", ["multicore", "sim", "nvidia"])
def test_each_thread_and_queue_has_a_track(record, device):
    profile, events = record("four_threads", device)
    assert profile[-1].startswith("2400|")
    counts = sorted((name, len(each)) for name, each in tracks(events))
    assert counts == [("host", 600), ("host", 600), (f"{device} 0, queue 1", 1200)]


def launches_by_process(events):
    return list(Counter(e["pid"] for e in events if e.get("cat") == "launch").values())


def test_processes_share_the_trace_and_each_has_a_profile(record):
    profile, events = record("family", "sim")
    assert [line.split("|")[0] for line in profile if line.endswith("total")] == ["2", "12", "4"]
    assert launches_by_process(events) == [4, 2, 1, 12]
    names = [e["args"]["name"] for e in events if e["name"] == "process_name"]
    assert names == ["cases", "cases", "cases", "other"]


def test_a_new_run_replaces_the_trace_and_an_orphan_adds_to_it(record):
    record("relax", "host")
    assert launches_by_process(record("orphan", "host")[1]) == [1, 2]


def test_names_stay_text(record):
    *_, event = record("odd_names", "sim")[1]
    assert event["name"] == 'é"]\t to device at "a\\%s\n".c:4'
    assert event["args"]["source"] == 'd:1/"a\\%s\n".c:4:2'


def test_figures_have_three_digits(record):
    sizes = [line.split("|")[4] for line in record("sizes", "sim")[0][2:-1]]
    assert sizes == ["999 B", "1.01 kB", "10.0 kB", "99.9 kB", "999 kB", "1.00 MB"]


def test_a_program_that_fails_still_has_its_profile(run):
    result = run("fault_that_nobody_waits_for", "nvidia", PRAGMACC_PROFILE="1")
    assert result.returncode == 1
    assert result.stderr.endswith("total\na.c:7:1: error: out of range\n")


def test_bad_settings_are_errors(run, tmp_path):
    result = run("relax", "host", PRAGMACC_PROFILE="yes")
    assert result.returncode == 1 and "PRAGMACC_PROFILE is 'yes', but must be" in result.stderr
    path = tmp_path / "absent" / "trace.json"
    result = run("relax", "host", PRAGMACC_TRACE=str(path))
    problem = f"PRAGMACC_TRACE is '{path}', which cannot be written: No such file or directory"
    assert (result.returncode, result.stderr) == (1, f"pragmacc: error: {problem}\n")
    result = run("relax", "host", PRAGMACC_PROFILE="0", PRAGMACC_TRACE="")
    assert (result.returncode, result.stderr) == (0, "")
