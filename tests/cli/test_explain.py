"""`pragmacc explain` in each language, its page, and what docs/explain.md shows."""

import re
import shlex
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from building import run
from shell import pragmacc

MANUAL = (Path(__file__).parents[2] / "docs" / "explain.md").read_text()

C = """\
static double a[64][8];
void f(int n, double *x, double *y) {
  double t, total = 0, scratch[8];
  int i, j;
#pragma acc kernels
  for (i = 0; i < n; i++) y[i] = 2 * x[i];
#pragma acc parallel loop num_workers(4) vector_length(32)
  for (i = 0; i < n; i++) {
    t = a[i][0]; /* </code><script>alert("$title & ${x}")</script> */
    total += t * t;
  }
#pragma acc parallel loop vector
  for (i = 0; i < n; i++)
#pragma acc loop
    for (j = 0; j < 8; j++) a[i][j] = total;
#pragma acc parallel private(scratch)
#pragma acc loop
  for (i = 0; i < n; i++) {
    for (j = 0; j < 8; j++) scratch[j] = a[i][7 - j];
    a[i][0] = scratch[n % 8];
  }
}
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def explained(*argv, stdin=""):
    """The heading, and the remarks by line."""
    outcome = pragmacc("explain", *argv, stdin=stdin)
    assert (outcome.status, outcome.err) == (0, "")
    heading, *groups = (part.splitlines() for part in outcome.out.split("\n\n"))
    return heading, {int(first.split(":")[1]): [*map(str.strip, rest)] for first, *rest in groups}


def test_the_manual():
    def steady(text):
        text = re.sub(r"[\d.]+ [num]?s\b", "TIME", text)
        text = re.sub(r'("(pid|tid|ts|dur)":|process )[\d.]+|python[\d.]*', r"\1", text)
        return re.sub(" +", " ", text)

    Path("smooth.py").write_text(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1])
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$|```).*\n)*)", MANUAL, re.MULTILINE)
    assert len(steps) == 4
    for line, expected in steps:
        command = line.replace("pragmacc ", f"{shlex.quote(sys.executable)} -m pragmacc ")
        outcome = run("sh", "-c", command, device="host", PRAGMACC_CACHE_DIR="cache")
        assert (outcome.status, steady(outcome.out + outcome.err)) == (0, steady(expected))


def test_c_on_a_gpu():
    Path("f.c").write_text(C)
    heading, remarks = explained("f.c", "--device", "nvidia")
    assert heading == ["f.c on nvidia"]
    assert list(remarks) == sorted(remarks)
    assert remarks[5] == ["implicit present(x, y): must be on the device already"]
    assert remarks[6][:2] == [
        "this loop is parallel unless a test at run time finds that 'x' and 'y' may overlap",
        "this loop runs as gang, vector: blocks and their threads share it; "
        "or else it runs in order",
    ]
    assert remarks[7] == [
        "implicit private(t): each iteration has its own",
        "implicit reduction(+: total): partial results are combined at the end",
        "implicit copy(total): to the device and back, unless already present",
        "implicit copy(a): to the device, unless already present; only read, so not copied back",
        "this loop runs as gang, worker, vector: blocks and their threads share it",
        "threads in a block: 128, as 4 workers of 32",
    ]
    assert remarks[10][0].startswith("warning: 'total' is in no reduction clause")
    assert "this loop runs as vector: the threads of a block share it" in remarks[12]
    assert remarks[14] == [
        "this loop gets no level: the loops around it have taken them all",
        "this loop runs in order",
    ]
    assert remarks[17] == [
        "this loop gets no lanes, since its iterations share a gang's private array",
        "this loop runs as gang: blocks share it",
    ]
    assert remarks[19] == ["this loop runs in order"]


MLIR = """\
func.func @f(%a: memref<?xf32>, %n: index) {
  %one = arith.constant 1 : index
  acc.parallel {
    acc.loop control(%i : index) = (%one : index) to (%n : index) step (%one : index) {
      %x = memref.load %a[%i] : memref<?xf32>
      %y = arith.mulf %x, %x : f32
      memref.store %y, %a[%i] : memref<?xf32>
      acc.yield
    }
    acc.yield
  }
  return
}
"""


def test_mlir_on_the_cpu():
    _, remarks = explained("-", "--device", "multicore", stdin=MLIR)
    assert remarks[3] == ["implicit copy(a): nothing to do, since memory is shared"]
    assert remarks[4][0] == "this loop runs as gang, vector: the cores share it"
    assert re.fullmatch(r"loop vectorized with \d+ lanes", remarks[4][1])
    assert explained("-", "--device", "host", stdin=MLIR)[1][4] == ["this loop runs in order"]


def test_a_program_without_loops_and_one_with_an_error():
    empty = pragmacc("explain", "-", "--device", "host", stdin="func.func @f() { return }")
    assert empty.out == "<stdin> on host\n\nthere is no loop or variable to explain\n"
    faulty = pragmacc("explain", "-", "--html", "page.html", stdin="func.func @f() { nonsense }")
    assert faulty.status == 1 and "<stdin>:1:" in faulty.err and not Path("page.html").exists()


class Page(HTMLParser):
    """The tags, and each run of text with the `data-line` of the latest div."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.texts, self.line = [], [], None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        assert not {"src", "href"} & dict(attributes).keys()
        if tag == "div":
            self.line = dict(attributes).get("data-line")

    def handle_data(self, data):
        self.texts.append((data, self.line))

    def lines_with(self, part):
        return [line for text, line in self.texts if part in text]


def test_the_page_links_source_to_code_and_keeps_text_as_text():
    name = "<b>&amp;.c"
    Path(name).write_text(C)
    outcome = pragmacc("explain", name, "--device", "nvidia", "--html", "page.html")
    assert (outcome.status, outcome.out, outcome.err) == (0, "", "")
    page = Page(Path("page.html").read_text())
    assert page.tags.count("script") == 1 and "b" not in page.tags
    assert page.lines_with(C.splitlines()[8]) and page.lines_with(f"{name} on nvidia")
    assert page.tags.count("button") == 6 and page.lines_with(".entry") != []

    (doubling,), (squaring,) = page.lines_with("y[i] = 2 * x[i]"), page.lines_with("+= t * t")
    assert page.lines_with("is parallel unless") == [doubling]
    products = page.lines_with("arith.mulf")
    assert set(products) == {doubling, squaring} and products.count(squaring) >= 5
