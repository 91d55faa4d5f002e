"""The manual's code prints what the manual says, and the examples get the right answers."""

import re
import runpy
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

import pragmacc as acc

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["python.md", "numba.md", "../README.md"])
def test_a_page(page, capsys):
    path, names = ROOT / "docs" / page, {"__name__": "page"}
    text = path.read_text()
    blocks = [*re.finditer(r"```python\n(.*?)```\n\n```\n(.*?)```", text, re.DOTALL)]
    assert len(blocks) == text.count("```python") > 0
    for block in blocks:
        code = "\n" * text.count("\n", 0, block.start(1)) + block[1]
        exec(compile(code, path, "exec"), names)
        assert capsys.readouterr().out == block[2]


@pytest.fixture(params=["multicore", "sim"])
def example(request, monkeypatch, capsys):
    """Runs one, and answers with its globals and the numbers that it prints."""
    acc.set_device_type(request.param)

    def run(name, *argv):
        monkeypatch.setattr(sys, "argv", [name, *map(str, argv)])
        names = runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
        return names, [*map(float, re.findall(r"-?\d+(?:\.\d+)?\b", capsys.readouterr().out))]

    return run


def test_heat(example):
    names, printed = example("heat.py", "--size", 12, "--tolerance", 0.1)
    plate = names["plate_with_hot_edges"](12)
    steps = names["relax"].__wrapped__(plate, plate.copy(), 0.1)
    assert printed[:2] == pytest.approx([plate.mean(), steps], abs=1e-6)


def test_nbody(example):
    names, (before, after, _, distance, _) = example("nbody.py", "--stars", 40, "--steps", 5)
    position, velocity, mass = names["cloud"](40)

    def apart():
        offsets = position[:, None, :] - position[:, :, None]
        return offsets, np.sqrt((offsets**2).sum(axis=0) + 0.05**2)

    potential = -np.triu(np.outer(mass, mass) / apart()[1], 1).sum()
    assert before == pytest.approx((mass * velocity**2).sum() / 2 + potential, abs=1e-6)
    for _ in range(5):
        position += 0.005 * velocity
        offsets, distances = apart()
        velocity += 0.01 * (mass * offsets / distances**3).sum(axis=2)
        position += 0.005 * velocity
    assert distance == pytest.approx(np.linalg.norm(position, axis=0).mean(), abs=1e-6)
    assert after == pytest.approx(before, abs=1e-4)


def test_conjugate_gradients(example):
    _, (sag, _, _) = example("conjugate_gradients.py", "--side", 7)
    line = 2 * np.eye(7) - np.eye(7, k=1) - np.eye(7, k=-1)
    matrix = np.kron(line, np.eye(7)) + np.kron(np.eye(7), line)
    assert sag == pytest.approx(np.linalg.solve(matrix, np.full(49, 1 / 64)).max(), abs=1e-6)


def test_frames(example):
    names, printed = example("frames.py", "--size", 30, "--frames", 3)
    frames = np.zeros((3, 31, 31))
    for number, frame in enumerate(frames):
        names["film"](frame, number)
    edges = np.hypot(np.diff(frames, axis=2)[:, :-1], np.diff(frames, axis=1)[:, :, :-1])
    counts = np.bincount(np.minimum(edges * 16, 15).astype(int).ravel(), minlength=16)
    assert printed[:17] == pytest.approx([edges.mean(), *counts], abs=1e-6)


def test_mandelbrot(example, tmp_path):
    example("mandelbrot.py", "--width", 64, "--limit", 40, "--output", tmp_path / "set.png")
    data = (tmp_path / "set.png").read_bytes()
    rows = np.frombuffer(zlib.decompress(data[data.index(b"IDAT") + 4 : -16]), np.uint8)
    is_black = (rows.reshape(48, -1)[:, 1:].reshape(48, 64, 3) == 0).all(axis=2)
    c = -0.7 + ((np.arange(64) - 32) + 1j * (24 - np.arange(48))[:, None]) * 0.05
    z = np.zeros_like(c)
    for _ in range(39):
        z = np.where(abs(z) < 16, z * z + c, z)
    assert (is_black == (abs(z) < 16)).all()
