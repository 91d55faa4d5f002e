"""Each fault is reported where it is. Here `@` marks that place, and `$` begins a directive."""

import pytest
from lifting import lifted

from pragmacc.diagnostics import Rejected, Report

PRELUDE = """struct s { int n; double *v; }; double g[9], *gp, h(double);
void f(int n, double *a, double **rows, struct s r, __float128 e, int (*call)(int)) { int i, j;
"""
LOOP = "\nfor (i = 0; i < n; i++) "

FAULTS = {
    "$ @paralel": "unknown directive 'paralel'",
    "#pragma @acc": "expected a directive",
    "$ parallel @copyn(g)\n;": "unknown clause 'copyn'",
    "$ data copy(g) \\\n  @gang\n;": "'gang' is not a clause of 'data'",
    "$ parallel copy@(a[0:n]\n;": "this '(' has no ')'",
    "$ parallel copy(a@[0:n:2])\n;": "has no stride",
    "$ parallel copy(a[0:n]@.x)\n;": "only subscripts can follow",
    "$ parallel @copy(g,)\n;": "expected an expression",
    "$ parallel copy(@b[0:n])\n;": "undeclared identifier 'b'",
    "$ parallel copy(@a[:])\n;": "needs a length",
    "$ parallel copy(@g[4:6])\n;": "beyond the 9 elements",
    "$ parallel copy(@g[0:1][0:1])\n;": "fewer dimensions",
    "$ parallel copy(@n + 1)\n;": "is not a variable",
    "$ parallel copy(a[0:@1.5])\n;": "is not an integer",
    "$ parallel deviceptr(@g)\n;": "needs a pointer",
    "$ parallel private(@rows[0:n][0:n])\n;": "cannot be made private",
    f"$ parallel loop reduction(|:@g){LOOP};": "does not apply",
    f"$ parallel loop reduction(+:@a){LOOP};": "does not apply",
    f"$ parallel loop @collapse(n){LOOP};": "must be a positive constant",
    "$ parallel default(none) copy(g)\ng[0] = @n;": "'n' is in no data clause",
    "$ data default(none)\n$ serial\n@g[0] = 1;": "'g' is in no data clause",
    "$ parallel loop\n@while (n) ;": "must be followed by a 'for' loop",
    "$ parallel loop\nfor (i = 0; @i * i < n; i++) ;": "must compare 'i' with a bound",
    "$ parallel loop\nfor (i = 1; i < n; @i *= 2) ;": "must add a step",
    "$ parallel loop\nfor (i = 0; i < n; @i--) ;": "does not move towards",
    "$ parallel loop\n@for (; i < n; i++) ;": "must begin by setting",
    "$ parallel loop\nfor (double @x = 0; x < 1; x++) ;": "must be an integer or a pointer",
    "$ parallel loop\nfor (@i = 0; i < n; i++) i++;": "its body changes 'i'",
    "$ parallel loop\nfor (i = 0; i < @n; i++) n--;": "its body changes 'n'",
    f"$ parallel loop collapse(2){LOOP}{{ @g[0] = 1; for (j = 0; j < n; j++); }}": "tightly nested",
    f"$ parallel loop{LOOP}@break;": "'break' jumps out of a parallel loop",
    f"$ kernels{LOOP}@return;": "'return' jumps out of a 'kernels' construct",
    "while (n)\n$ data copy(g)\n{ @continue; }": "'continue' jumps out of a 'data' construct",
    "@goto in;\n$ serial\n{ in: ; }": "'goto' jumps into a 'serial' construct",
    "switch (n) {\n$ data copy(g)\n{ @case 1: ; } }": "'case' jumps into",
    "if (n)\n$ @wait\n;": "cannot be the body",
    "$ serial\n{\n$ @update self(g)\n}": "is for the host",
    "$ serial\n{\n$ atomic\n@g[0] = g[1] + 1; }": "not an atomic update",
    "$ serial\n{\n$ atomic capture\n@{ i = j; n++; } }": "not an atomic capture",
    "$ serial\ng[0] = @h(1);": "cannot call 'h'",
    "$ serial\ng[0] = @call(1);": "through a pointer",
    "$ serial\n@g[0] = e;": "__float128",
    '$ serial\n@g[0] = __builtin_printf("x");': "has no value",
    "$ serial\n{ static int @count; }": "cannot declare 'count' static",
    '$ serial\n@__asm__("nop");': "not supported in device code",
    "$ serial\ng[0] = r.@m;": "no member named 'm'",
    "}\n$ routine(@gp) seq\nvoid k(void) {": "'gp' is not a function",
    "}\n$ @routine seq\nint x; void k(void) {": "a function must follow",
    "}\n$ routine(h) seq\n$ @routine(h) gang\nvoid k(void) {": "already has a 'routine'",
    "}\n$ declare @copy(g)\nvoid k(void) {": "outside a function",
    "}\n$ declare create(@gp[0:4])\nvoid k(void) {": "points at nothing yet",
    "}\n$ @update self(g)\nvoid k(void) {": "cannot stand outside a function",
    "{\n$ @parallel\n}": "must be followed by a statement",
    "$ @parallel\nint x;": "must be followed by a statement",
}


@pytest.mark.parametrize(("body", "message"), FAULTS.items(), ids=FAULTS.values())
def test_fault(body, message):
    before, after = f"{PRELUDE}{body}\n}}\n".replace("$", "#pragma acc").split("@")
    line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    with pytest.raises(Rejected) as raised:
        lifted(before + after)
    first = raised.value.diagnostics[0]
    assert message in first.message
    assert str(first.position) == f"x.c:{line}:{column}"


def test_one_run_reports_each_construct():
    with pytest.raises(Rejected) as raised:
        lifted(f"{PRELUDE}#pragma acc serial\nh(1);\n#pragma acc serial\ncall(2);\n}}")
    assert [each.position.line for each in raised.value.diagnostics] == [4, 6]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (f"#pragma acc loop{LOOP};", "is in no compute construct"),
        ("#pragma acc kernels\na++;\n*a = 1;", "changes only a copy"),
    ],
)
def test_warning(body, message):
    lifted(f"{PRELUDE}{body}\n}}", report=(report := Report()))
    (warning,) = report.diagnostics
    assert message in warning.message


def test_what_only_gcc_can_parse_is_left_to_it():
    nested = "int outer(void) { int inner(void) { return 1; } return inner(); }\n"
    assert len(lifted(f"{nested}{PRELUDE}#pragma acc wait\n}}").entries) == 1
