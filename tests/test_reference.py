import runpy
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "docs" / "reference"


def test_the_reference_is_what_the_code_gives():
    pages = runpy.run_path(str(FOLDER / "generate.py"))["pages"]()
    assert {path.name for path in FOLDER.glob("*.md")} == set(pages)
    stale = [name for name, text in pages.items() if (FOLDER / name).read_text("utf-8") != text]
    assert not stale, "run `make docs`"
