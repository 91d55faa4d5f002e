"""The IR is one that the passes can see through."""

import re

import pytest
from lifting import lifted

from pragmacc.diagnostics import Report
from pragmacc.dialects.printer import to_text
from pragmacc.driver.compiler import Compilation

LOOP = "#pragma acc parallel loop\nfor (int i = 0; i < n; i++)"


def module_of(parameters, body, *flags):
    return lifted(f"void f({parameters}) {{\n{body}\n}}", *flags).module


def arguments(parameters, body):
    signature = re.search(r"func\.func @\w+\((.*)\) \{", to_text(module_of(parameters, body)))
    return re.sub(r"%\w+: ", "", signature[1])


def remarks(parameters, body, stage="acc"):
    report = Report()
    Compilation(module_of(parameters, body), "multicore", report, verify=True).emit(stage)
    return "\n".join(each.message for each in report.diagnostics)


def test_scalars_that_are_only_read_go_by_value():
    found = arguments("int n, float x, float *restrict y", f"{LOOP} y[i] = x;")
    assert found == "i32, f32, !llvm.ptr {llvm.noalias}"


def test_restrict_is_dropped_beside_a_pointer_that_may_be_based_on_it():
    found = arguments("int n, int *restrict y", f"int *z = y + 1;\n{LOOP} y[i] = z[i];")
    assert "noalias" not in found


@pytest.mark.parametrize(
    ("after", "is_passed"),
    [
        ("", False),
        ("*y = t;", True),
        ("t = 1; *y = t;", False),
        ("for (t = 0; t < n; t++) *y = t;", False),
        ("if (n) t = 1; *y = t;", True),
        ("if (n) t = 1; else t = 2; *y = t;", False),
        ("do { if (n) break; t = 1; } while (0); *y = t;", True),
        ("goto end; t = 1; end: *y = t;", True),
        ("switch (n) { case 0: t = 1; case 1: *y = t; }", True),
        ("int *p = &t;", True),
    ],
)
def test_a_temporary_is_passed_only_if_the_host_may_read_it(after, is_passed):
    body = f"int t;\n#pragma acc kernels\n{{ t = n; *y = t; }}\n{after}"
    assert ("llvm.byref = i32" in arguments("int n, int *y", body)) == is_passed


@pytest.mark.parametrize(
    ("stored", "flags", "is_counted"),
    [
        ("double", [], True),
        ("int", [], False),
        ("char", [], False),
        ("double", ["-fno-strict-aliasing"], False),
    ],
)
def test_a_bound_in_memory_is_fixed_if_no_store_can_reach_it(stored, flags, is_counted):
    body = f"{LOOP} for (int j = row[i]; j < row[i + 1]; j++) y[j] = 0;"
    assert (
        "scf.for" in to_text(module_of(f"int n, int *row, {stored} *y", body, *flags))
    ) == is_counted


def test_signed_subscripts_are_computed_in_64_bits():
    body = f"{LOOP} y[i * n + 1] = 0;"
    assert "overflow<nsw> : i64" in to_text(module_of("int n, int *y", body))
    assert "nsw" not in to_text(module_of("int n, int *y", body, "-fwrapv"))


NEST = "#pragma acc kernels\nfor (i = 0; i < n; i++) for (j = 0; j < m; j++)"


@pytest.mark.parametrize(
    ("parameters", "statement"),
    [
        ("float *restrict a, float *restrict b", "a[i * m + j] = b[j * n + i]"),
        ("float a[restrict][64], float b[restrict][64]", "a[i][j] = b[j][i]"),
        ("float a[restrict][8][8]", "a[i][j][0] += a[i][j][1]"),
    ],
)
def test_plain_nests_are_proven_parallel(parameters, statement):
    said = remarks(f"int n, int m, {parameters}", f"int i, j;\n{NEST} {statement};")
    assert said.count("this loop is parallel: ") == 2, said


@pytest.mark.parametrize("other", ["((float (*)[32])a)[i][j]", "(&a[i][j])[64]", "a[0][64 + j]"])
def test_rows_are_not_told_apart_where_code_crosses_them(other):
    body = f"int i, j;\n{NEST} a[i][j] = {other};"
    assert remarks("int n, int m, float a[][64]", body).count("this loop is parallel: ") < 2


@pytest.mark.parametrize("change", ["t = n;", "\n#pragma acc atomic\nt++;"])
def test_a_change_that_the_host_will_miss_is_reported(change):
    said = remarks("int n, int *y", f"int t = 0;\n#pragma acc serial\n{{ {change} }}\n*y = t;")
    assert "'t' is read after this construct, which changes only a copy of it" in said


def test_members_of_two_structures_may_be_one():
    loop = "for (int i = 1; i < 9; i++) p->a[i] = q->a[i - 1];"
    body = f"struct s {{ int a[9]; }} *p = x, *q = x;\n#pragma acc kernels copy(p->a, q->a)\n{loop}"
    assert "this loop is parallel: " not in remarks("void *x", body)


def test_a_loop_over_small_structures_is_widened():
    prelude = "struct s { int k; float x; };\nstruct s twice(struct s v) { v.x *= v.k; return v; }"
    text = (
        f"{prelude}\nvoid f(int n, float *y) {{\n{LOOP} y[i] = twice((struct s){{i, y[i]}}).x; }}"
    )
    report = Report()
    Compilation(lifted(text).module, "multicore", report, verify=True).emit("llvm")
    assert any("loop vectorized" in each.message for each in report.diagnostics)


def test_a_routine_of_the_users_is_not_taken_for_a_built_in():
    declared = "#pragma acc routine seq\nint popcount(int);\n"
    text = to_text(
        lifted(f"{declared}void f(int n, int *y) {{\n{LOOP} y[i] = popcount(i); }}").module
    )
    assert "call @popcount" in text
