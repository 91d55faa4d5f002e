import pytest
from shell import execute, pragmacc

pytestmark = pytest.mark.usefixtures("restore_device")

DIVIDE = """func.func @main(%x: i32, %y: i32) -> i32 {
  %q = arith.divsi %x, %y : i32
  vector.print %q : i32
  return %q : i32
}"""
FREES_A_GLOBAL = """memref.global @g : memref<f32> = dense<1.0>
func.func @main() {
  %g = memref.get_global @g : memref<f32>
  memref.dealloc %g : memref<f32>
  return
}"""


def run(text, *argv):
    return pragmacc("run", "-", *argv, stdin=text)


def test_prints_and_exits_with_the_result_of_main(tmp_path):
    (tmp_path / "divide.mlir").write_text(DIVIDE)
    outcome = execute(
        ["pragmacc", "run", tmp_path / "divide.mlir", "--device=sim", "--", "-21", "-7"]
    )
    assert (outcome.status, outcome.out, outcome.err) == (3, "3\n", "")


def test_a_result_that_is_not_zero_never_exits_with_zero():
    assert run(DIVIDE, "--", 256, 1).status == 1


def test_another_result_is_printed():
    outcome = run("func.func @main(%x: f64) -> f64 { return %x : f64 }", "--", "2.5")
    assert (outcome.status, outcome.out) == (0, "2.5\n")


def test_a_fault_shows_its_line():
    outcome = run(DIVIDE, "--", 1, 0)
    assert outcome.status == 1
    assert outcome.err.splitlines() == [
        "<stdin>:2:8: error: integer division by zero",
        "  %q = arith.divsi %x, %y : i32",
        "       ^~~~~~~~~~~",
    ]


@pytest.mark.parametrize(
    ("text", "argv", "message"),
    [
        ("", [], "no public function '@main'"),
        ("func.func @main( {", [], "<stdin>:1:17: error: "),
        (b"\xff\xfe\0", [], "<stdin>:1:1: error: "),
        (DIVIDE, ["--", "1"], "takes 2 arguments, but 1"),
        (DIVIDE, ["--", "1", "two"], "not a number"),
        (DIVIDE, ["--", "1", str(2**32)], "cannot hold 4294967296"),
        (FREES_A_GLOBAL, [], "<stdin>:4:3: error: only what 'memref.alloc' made"),
        ("func.func @main(%a: memref<f32>) { return }", [], "can only take and give numbers"),
    ],
)
def test_bad_input_is_a_short_message(text, argv, message):
    outcome = run(text, *argv)
    assert outcome.status == 1
    assert message in outcome.err
    assert len(outcome.err.splitlines()) <= 4


def test_a_file_that_cannot_be_read(tmp_path):
    for path, reason in [(tmp_path / "absent.mlir", "No such file"), (tmp_path, "Is a directory")]:
        outcome = pragmacc("run", path)
        assert outcome.status == 1
        assert outcome.err.startswith(f"pragmacc: error: {path}: {reason}")


def test_the_clocks_and_flops_of_mlir_runner(capfd):
    text = """func.func private @rtclock() -> f64
    func.func private @nanoTime() -> i64
    func.func private @printFlops(f64)
    func.func @main() -> (f64, i64, f64) {
      %before = call @rtclock() : () -> f64
      %between = call @nanoTime() : () -> i64
      %flops = arith.constant 2.5e9 : f64
      call @printFlops(%flops) : (f64) -> ()
      %after = call @rtclock() : () -> f64
      return %before, %between, %after : f64, i64, f64
    }"""
    before, between, after = map(float, run(text).out.strip("()\n").split(","))
    assert 0 < before <= between * 1e-9 <= after
    assert capfd.readouterr().err == "2.500000 GFLOPS\n"
