import re
from pathlib import Path

import pytest
from shell import pragmacc

KERNELS = Path(__file__).parents[2] / "benchmarks" / "kernels"


def emit(name, stage, device="multicore"):
    outcome = pragmacc("emit", KERNELS / f"{name}.mlir", "--stage", stage, "--device", device)
    assert outcome.status == 0, outcome.err
    return outcome.out


@pytest.mark.parametrize(
    ("stage", "present", "absent"),
    [
        ("acc", "acc.parallel", "acc.compute_region"),
        ("codegen", "acc.compute_region", "acc.loop"),
        ("gpu", "gpu.launch", "acc.compute_region"),
    ],
)
def test_a_stage_in_mlir_can_be_read_back(stage, present, absent):
    text = emit("dot", stage)
    assert present in text and absent not in text
    assert pragmacc("opt", stdin=text).status == 0


def test_llvm():
    assert re.search(r"^define .*@pragmacc.entry.triad", emit("triad", "llvm"), re.MULTILINE)


@pytest.mark.parametrize(
    ("name", "cpu", "packed"),
    [
        ("triad", "x86-64-v3", r"vfmadd\d+pd\s.*%ymm"),
        ("dot", "x86-64-v4", r"vfmadd\d+pd\s.*%zmm"),
        ("stencil", "x86-64-v2", r"addpd\s.*%xmm"),
        ("dot", "armv8-a", r"fmla\s+v\d+\.2d"),
    ],
)
def test_the_benchmarks_get_packed_instructions(name, cpu, packed, monkeypatch):
    monkeypatch.setenv("PRAGMACC_CPU", cpu)
    assert re.search(packed, emit(name, "asm"))


def test_only_nvidia_has_ptx():
    outcome = pragmacc("emit", KERNELS / "dot.mlir", "--stage=ptx", "--device=host")
    assert outcome.status == 1
    assert "only 'nvidia' runs PTX" in outcome.err
