"""A source as another editor would save it gives the same result."""

import re
import sys
from pathlib import Path

import pytest
from building import output_of
from upstream import require

ROOT = Path(__file__).parents[1]
SOURCES = {
    # The comment's mark, and a name to make non-ASCII if the language allows it.
    "examples/heat.py": ("#", "change"),
    "examples/heat.c": ("//", "change"),
    "examples/heat.f90": ("!", None),
    "tests/programs/gpu/printing.mlir": ("//", None),
}


@pytest.mark.parametrize("name", SOURCES)
def test_crlf_a_byte_order_mark_tabs_and_accents(name, tmp_path):
    require("flang-22" if name.endswith(".f90") else "cc")
    (mark, variable), clean = SOURCES[name], ROOT / name
    unit = " " * (4 if name.endswith(".py") else 2)
    text = re.sub(f"(?m)^(?:{unit})+", lambda x: x[0].replace(unit, "\t"), clean.read_text())
    text = f"{mark} température ≥ 0 °C\n" + (text.replace(variable, "écart") if variable else text)
    (folder := tmp_path / "résumé 温度").mkdir()
    (varied := folder / f"chaleur é{clean.suffix}").write_text(text, "utf-8-sig", newline="\r\n")
    first, second = (
        re.sub(r"in [\d.]+ s", "", output_of(sys.executable, "-m", "pragmacc", "run", each))
        for each in (clean, varied)
    )
    assert first and first == second
