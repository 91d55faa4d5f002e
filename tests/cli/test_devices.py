from shell import execute, pragmacc

from pragmacc.runtime.devices import DEVICES


def test_lists_every_device_and_marks_the_current_one(device):
    lines = pragmacc("devices").out.splitlines()
    assert [line[2:].split()[0] for line in lines] == list(DEVICES)
    assert [line.split()[1] for line in lines if line.startswith("*")] == [device]


def test_a_bad_choice_is_an_error_after_the_list(monkeypatch):
    monkeypatch.setenv("ACC_DEVICE_TYPE", "abacus")
    outcome = execute(["pragmacc", "devices"])
    assert outcome.status == 1
    assert "multicore" in outcome.out and "*" not in outcome.out
    assert outcome.err.startswith("pragmacc: error: ") and "abacus" in outcome.err
