"""What the host compiler is given."""

from building import output_of, run, write

LINES = r"""#include <stdio.h>
int main(void) {
  int a[4] = {0}, *p = a, line = 0, j;
#pragma acc data \
    copy(a)
  {
#pragma acc parallel loop copy(line)
    for (int i = 0; i < 4; i++)
      for (j = 0; j < 1; j++) a[i] = line = __LINE__;
#pragma acc host_data use_device(p)
    line += !p; int unused_on_11;
  }
  printf("%d %d\n", a[3], line);
}
"""


def test_lines_stay_and_only_the_users_code_gives_warnings(try_cc):
    write(x=LINES)
    outcome = try_cc("-acc=host", "-O2", "-Wall", "-Wextra", "-pedantic", "-Wshadow", "x.c")
    (warning,) = (line for line in outcome.err.splitlines() if "warning" in line)
    assert warning.startswith("x.c:11:") and "unused_on_11" in warning
    assert output_of("./a.out") == "9 9\n"


SCOPES = r"""#include <openacc.h>
#include <stdio.h>
static int a[4], b[4];
#define PRESENT(x) acc_is_present(x, sizeof x)
static int early(int n) {
#pragma acc declare create(a)
  if (n) return PRESENT(a);
  return -1;
}
int main(int argc, char **argv) {
  int n = 4, *p = b, on = 1;
  printf("%d", early(1));
  printf("%d", PRESENT(a));
#pragma acc data copy(p[0:n]) if(on)
  {
    printf("%d", PRESENT(b));
    n = on = 0, p = a;
  }
  printf("%d", PRESENT(b));
  if (argc > 5)
#pragma acc data copy(a)
    printf("never");
  else
    printf("%d\n", PRESENT(a));
  p = b;
#pragma acc serial present(p)
  *p = 1;
}
"""


def test_a_mapping_ends_with_its_scope_whatever_became_of_its_variables(cc):
    write(x=SCOPES)
    cc("-acc=sim", "x.c")
    outcome = run("./a.out", device="sim")
    assert outcome.out == "10100\n"
    assert outcome.status == 1
    assert "x.c:26:28: error: 'p' is not present" in outcome.err


def test_a_caret_points_into_the_line_that_the_user_wrote(try_cc):
    write(x="#define N (2 + 2)\nvoid f(int *a) {\n#pragma acc  serial copy(a[:N]) \\\n\t gnag\n;}")
    assert try_cc("-c", "x.c").err == ("x.c:4:3: error: unknown clause 'gnag'\n\t gnag\n\t ^~~~\n")
