"""`pragmacc check`, and the manual's example of it."""

import json
import re
import sys
from pathlib import Path

from building import run

CHECK = (sys.executable, "-m", "pragmacc", "check")
PAGE = (Path(__file__).parents[2] / "docs" / "check.md").read_text()


def test_the_manuals_program_its_report_and_its_fix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (program,), (fix,) = (re.findall(rf"```{x}\n(.*?)```", PAGE, re.DOTALL) for x in ("c", "diff"))
    Path("walls.c").write_text(program)
    faulty = run(*CHECK, "walls.c")
    assert faulty.status == 1 and f"$ pragmacc check walls.c\n{faulty.out}{faulty.err}```" in PAGE

    before, added = (line[1:] + "\n" for line in fix.splitlines())
    Path("walls.c").write_text(program.replace(before, before + added))
    mended = run(*CHECK, "walls.c")
    assert (mended.status, mended.err) == (0, "pragmacc check: no findings\n")


RACE = """\
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %a = memref.alloca() : memref<9xindex>
  %d = acc.copyin varPtr(%a : memref<9xindex>) -> memref<9xindex> {name = "a"}
  acc.parallel dataOperands(%d : memref<9xindex>) {
    acc.loop gang vector control(%i : index) = (%c0 : index) to (%c9 : index) step (%c1 : index) {
      memref.store %i, %d[%c1] : memref<9xindex>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.delete accPtr(%d : memref<9xindex>) {dataClause = #acc<data_clause acc_copyin>}
  return
}
"""


def test_json_for_an_mlir_program(tmp_path):
    (path := tmp_path / "race.mlir").write_text(RACE)
    outcome = run(*CHECK, path, "--format", "json")
    (found,) = json.loads(outcome.out)["findings"]
    assert outcome.status == 1
    assert (found["kind"], found["variable"], found["element"]) == ("race", "a", "a[1]")
    assert (found["line"], found["other"]["line"], found["fix"]["line"]) == (9, 9, 8)
