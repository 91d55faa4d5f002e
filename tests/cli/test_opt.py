import pytest
from shell import pragmacc

SUM = """\
func.func @sum() -> i32 {
  %a = arith.constant 1 : i32
  %b = arith.addi %a, %a : i32
  return %b : i32
}
"""
FOLDED = """\
module {
  func.func @sum() -> i32 {
    %c2_i32 = arith.constant 2 : i32
    return %c2_i32 : i32
  }
}

"""
UNDEFINED = "func.func @f() -> i32 {\n  return %missing : i32\n}\n"
UNMAPPED = """\
func.func @f(%x: f32) {
  BEFORE_VARIABLE
  %a = memref.alloca() : memref<f32>
  BEFORE
  acc.serial { SAME
    AFTER
    memref.store %x, %a[] : memref<f32>
    acc.yield
  }
  return
}
"""
SERIAL = "func.func @f() {\n  acc.serial {\n    acc.yield\n  }\n  return\n}\n"


def opt(*flags, stdin=SUM):
    return pragmacc("opt", *flags, stdin=stdin)


@pytest.mark.parametrize(
    "flags",
    [
        ["--canonicalize"],
        ["-canonicalize", "-"],
        ["-canonicalize=max-iterations=3 test-convergence=true"],
        ["--cse", "--canonicalize", "--verify-each=0", "--mlir-disable-threading"],
        ["--pass-pipeline=builtin.module(func.func(cse, canonicalize{top-down=false}))"],
        ["-pass-pipeline", "builtin.module( func.func(), any(canonicalize) )"],
        ["--canonicalize", "--verify-roundtrip", "-o", "-"],
    ],
)
def test_ways_to_name_a_pass(flags):
    outcome = opt(*flags)
    assert (outcome.status, outcome.out, outcome.err) == (0, FOLDED, "")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--canonicalise"], "did you mean '--canonicalize'?"),
        (["--canonicalize=depth=1"], "no such option depth"),
        (["--canonicalize=max-iterations=many"], "max-iterations is an integer, not 'many'"),
        (["--canonicalize=top-down=maybe"], "top-down is true or false"),
        (["--acc-bind-routine=device-type=fpga"], "device-type is one of none, star"),
        (["--canonicalize=top-down='"], "No closing quotation"),
        (["--pass-pipeline=builtin.module(cse"], "unbalanced parentheses"),
        (["--pass-pipeline=builtin.module(cse))"], "expected ',' in the pipeline, not ')'"),
        (["--pass-pipeline=builtin.module(cse{)"], "expected ',' in the pipeline, not '{'"),
        (["--pass-pipeline=builtin.module(,cse)"], "expected a pass in the pipeline"),
        (["--pass-pipeline=builtin.module(fuse)"], "'fuse' does not refer to a registered pass"),
        (["--pass-pipeline=gpu.module(cse)"], "not 'gpu.module'"),
        (["--pass-pipeline=builtin.module(cse)", "--cse"], "cannot be used together"),
        (["--acc-syntax=llvm9"], "is one of default, llvm22, strict"),
        (["--remarks=loud"], "is true or false"),
        (["-o"], "needs a value"),
        (["a.mlir", "b.mlir"], "expected one input file"),
    ],
)
def test_bad_command_lines(flags, message):
    outcome = opt(*flags)
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err
    assert outcome.err.count("\n") == 1


def test_files(tmp_path):
    source, target = tmp_path / "in.mlir", tmp_path / "out.mlir"
    source.write_text(SUM)
    assert opt(source, "--canonicalize", "-o", target).out == ""
    assert target.read_text() == FOLDED


def test_an_error_leaves_the_output_file_alone(tmp_path):
    target = tmp_path / "out.mlir"
    target.write_text("earlier")
    assert opt("-o", target, stdin=UNDEFINED).status == 1
    assert target.read_text() == "earlier"


def test_an_error_shows_the_line_of_standard_input():
    first, line, caret = opt(stdin=UNDEFINED).err.splitlines()
    assert first.startswith("<stdin>:2:10: error: ")
    assert (line, caret) == ("  return %missing : i32", "         ^~~~~~~~")


def test_bytes_that_are_not_text():
    outcome = opt(stdin=b"ML\xefR\x0d\x00\xff")
    assert outcome.status == 1
    assert outcome.err.startswith("<stdin>:1:")


def test_split_parts_keep_their_lines_and_go_on_after_an_error():
    text = f"{SUM}// -----\n{UNDEFINED}// -----\n{SUM}"
    outcome = opt("--split-input-file", "--canonicalize", stdin=text)
    assert outcome.status == 1
    assert outcome.err.startswith("<stdin>:8:10: error")
    assert outcome.out == f"{FOLDED}// -----\n// -----\n{FOLDED}"


def test_own_split_markers():
    flags = "--split-input-file=// CUT", "--output-split-marker=// NEXT", "--canonicalize"
    assert opt(*flags, stdin=f"{SUM}// CUT\n{SUM}").out == f"{FOLDED}// NEXT\n{FOLDED}"


def test_unregistered_ops_need_the_flag():
    text = '"other.op"() : () -> ()'
    assert opt(stdin=text).status == 1
    assert text in opt("--allow-unregistered-dialect", "--canonicalize", stdin=text).out


def test_printing_flags():
    assert '"arith.addi"(%0, %0)' in opt("--mlir-print-op-generic").out
    assert '"<stdin>":3:8' in opt("--mlir-print-debuginfo", "--mlir-print-local-scope").out


def test_dumps():
    after = opt("--cse", "--canonicalize", "--mlir-print-ir-after-all").err
    assert after.startswith("// -----// IR Dump After CSE (cse) //----- //\nmodule {")
    assert after.endswith(f"IR Dump After Canonicalize (canonicalize) //----- //\n{FOLDED}")
    before = opt("--cse", "--canonicalize", "--mlir-print-ir-before=canonicalize").err
    assert before.count("IR Dump") == 1
    assert "arith.addi" in before


def test_timing_names_each_step():
    rows = opt("--cse", "--mlir-timing").err.splitlines()[-4:]
    assert [row.split()[-1] for row in rows] == ["Parser", "cse", "Output", "Total"]


def test_help_names_flags_and_passes():
    text = opt("--help").out
    assert "--split-input-file[=MARKER]" in text
    assert "--acc-implicit-routine" in text


def verify(*flags, **comments):
    text = UNMAPPED
    for place in ("BEFORE_VARIABLE", "BEFORE", "SAME", "AFTER"):
        text = text.replace(place, f"// {comments.get(place.lower(), '')}")
    return opt("--offload-target-verifier", *flags or ["--verify-diagnostics"], stdin=text)


@pytest.mark.parametrize(
    "comments",
    [
        {"same": "expected-error {{1 illegal live-in value(s)}}"},
        {"before": "expected-error@+1 {{illegal}}"},
        {"after": "expected-error @-1{{illegal}}"},
        {"before": "expected-error @below {{illegal}}\n// expected-error @below {{live-in}}"},
        {"after": "expected-error @above {{illegal}}"},
        {"same": "expected-error-re {{due to {{[0-9]{1}}} illegal {{.*}}(s)}}"},
        {"same": "expected-error {{}}", "before_variable": "expected-note @below {{on the host}}"},
    ],
)
def test_expectations_that_are_met(comments):
    outcome = verify(**comments)
    assert (outcome.status, outcome.err) == (0, "")


@pytest.mark.parametrize(
    ("comments", "message"),
    [
        ({}, "<stdin>:5:3: error: unexpected error: offload"),
        ({"same": "expected-error {{symbol}}"}, 'expected error "symbol" was not produced'),
        ({"same": "expected-warning {{illegal}}"}, 'expected warning "illegal" was not produced'),
        ({"before": "expected-error {{illegal}}"}, "<stdin>:4:6: error: expected error"),
        ({"same": "expected-error {{ill.gal}}"}, "was not produced"),
        ({"same": "expected-error-re {{ {{(}} }}"}, "invalid regular expression"),
        ({"same": "expected-error {{illegal}}", "after": "expected-note {{x}}"}, "unexpected note"),
    ],
)
def test_expectations_that_are_not_met(comments, message):
    outcome = verify(**comments)
    assert outcome.status == 1
    assert message in outcome.err


def test_only_expected_ignores_the_rest():
    assert verify("--verify-diagnostics=only-expected").status == 0
    assert verify("--verify-diagnostics=only-expected", same="expected-error {{x y}}").status == 1


def test_syntax_errors_can_be_expected():
    text = UNDEFINED.replace("i32\n}", "i32 // expected-error {{}}\n}")
    outcome = opt("--verify-diagnostics", "--split-input-file", stdin=f"{SUM}// -----\n{text}")
    assert (outcome.status, outcome.err) == (0, "")


def test_remarks_are_quiet_unless_asked_for():
    check = "--offload-target-verifier=soft-check"
    assert opt(check, stdin=SERIAL).err == ""
    assert opt(check, "--verify-diagnostics", stdin=SERIAL).status == 0
    assert "2:3: remark: " in opt(check, "--remarks", stdin=SERIAL).err
    assert "unexpected remark" in opt(check, "--remarks", "--verify-diagnostics", stdin=SERIAL).err


def test_a_mode_that_llvm22_spells_out_is_no_failed_round_trip():
    flags = "--verify-roundtrip", "--acc-syntax=llvm22", "--mlir-print-debuginfo"
    outcome = pragmacc("opt", *flags, stdin="acc.serial { acc.loop { acc.yield } acc.yield }")
    assert (outcome.status, outcome.err) == (0, "")
    assert "seq = [" in outcome.out
