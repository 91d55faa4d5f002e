"""Whatever is wrong with a text, the answer is a short error at a place in it."""

import random
import re
from pathlib import Path

import pytest

from pragmacc.diagnostics import Rejected
from pragmacc.dialects.parser import parse
from pragmacc.dialects.printer import to_text
from pragmacc.dialects.verifier import verify
from pragmacc.limits import room_to_recurse

SAMPLES = sorted((Path(__file__).parent / "samples").glob("*.mlir"))
TOKEN = re.compile(r'"[^"\n]*"|[%@^#!]?[\w.$]+|\S')

# A caret stands before the place that is blamed.
FAULTS = [
    ("acc.parallel combined(‸) { }", "expected compute construct name for combined constructs"),
    ("acc.parallel combined(parallel‸) { }", "expected 'loop'"),
    ("‸acc.parallel combined(kernels loop) { }", "unexpected combined constructs attribute"),
    ("acc.loop combined(‸loop) { }", "expected compute construct name"),
    ("‸acc.parallel async wait async { }", "`async` clause can appear at most once"),
    ("acc.loop gang({‸}) { }", "expect at least one of num, dim or static values"),
    ("acc.kernel_environment ‸async([#acc.device_type<host>]) { }", "take no device type"),
    ("acc.wait attributes {d = #acc<par_dims[‸gang]>}", "block_x, block_y"),
    ("acc.routine @r func(@f) bind(‸4)", "expected symbol reference or string attribute"),
    ("‸acc.paralel { }", "custom op 'acc.paralel' is unknown"),
    ('‸"acc.paralel"() : () -> ()', "unknown operation `paralel` in dialect `acc`"),
    ("%0 = arith.negf ‸%x : f32", "use of undeclared SSA value name '%x'"),
    ("%0 = ub.poison : i8 %1 = arith.negf ‸%0 : f32", "expects different type than prior uses"),
    ("%0 = ub.poison : i8 ‸%0 = ub.poison : i8", "redefinition of SSA value '%0'"),
    ("%0 = ub.poison : f32 %1 = arith.negf ‸%0#1 : f32", "reference to invalid result number"),
    ("‸%0:2 = ub.poison : i8", "operation defines 1 results but was provided 2"),
    ("func.func @f() { cf.br ‸^nowhere }", "reference to an undefined block"),
    ("func.func @f() { ^a: return ‸^a: return }", "redefinition of block '^a'"),
    ("func.func @f() {‸", "expected operation name"),
    ("%0 = arith.constant ‸256 : i8", "integer constant out of range"),
    ("%0 = arith.constant ‸9223372036854775808 : index", "integer constant out of range"),
    (f"%0 = arith.constant ‸{'9' * 5000} : i64", "integer constant out of range"),
    ("%0 = arith.constant ‸1 : f32", "unexpected decimal integer literal"),
    ("%0 = arith.constant ‸1.5 : i32", "floating point value not valid"),
    ("%0 = arith.constant ‸0x1FFFFFFFF : f32", "hexadecimal float constant out of range"),
    ("%0 = arith.constant ‸1 : f128", "constant of type f128 is not supported"),
    ("acc.atomic.write %x = %x : ‸i32, i32", "invalid kind of type specified"),
    ("acc.delete accPtr(%a : memref<f32>) <modifiers = ‸[often]>", "'often' is not a modifier"),
    ("%0 = arith.constant dense‸<[1, 2]> : vector<3xi8>", "does not match type"),
    ("%0 = arith.constant dense‸<1> : vector<99999999999xi8>", "at most 2 GiB"),
    ("%0 = ub.poison : memref<‸2x2xf32, strided<[1]>>", "number of strides"),
    ('acc.wait attributes {a = ‸"' + "x" * 200, "in string literal"),
    ("acc.wait attributes {a, ‸a}", "duplicate key 'a'"),
    ("acc.wait attributes {a = ‸#missing}", "undefined symbol alias id 'missing'"),
    ("acc.wait loc(#a)\n#a = loc(fused[‸#a])", "location alias was never defined"),
    ("acc.wait\n‸\x00", "unexpected character"),
]


def refusal(text):
    """The one diagnostic for a bad text; `None` for a good one, which must then print."""
    try:
        module = parse(text, "in.mlir", allow_unregistered=True)
        verify(module)
    except Rejected as rejected:
        for each in rejected.diagnostics:
            assert each.position is not None
            assert len(each.message) < 700 and "\n" not in each.message
        return rejected.diagnostics[0]
    again = parse(to_text(module), allow_unregistered=True)
    assert to_text(again) == to_text(module)
    return None


@pytest.mark.parametrize(("marked", "message"), FAULTS, ids=[text[:40] for text, _ in FAULTS])
def test_a_syntax_error_points_at_its_cause(marked, message):
    before = marked.partition("‸")[0].split("\n")
    found = refusal(marked.replace("‸", ""))
    assert message in found.message
    assert str(found.position) == f"in.mlir:{len(before)}:{len(before[-1]) + 1}"


def test_an_error_shows_its_line_though_the_text_is_in_no_file():
    with pytest.raises(Rejected) as caught:
        parse("acc.wait\nacc.wiat async", "<stdin>")
    assert str(caught.value).splitlines()[1:] == ["acc.wiat async", "^~~~~~~~"]


@pytest.mark.parametrize(
    "text",
    [
        "module {" * 5000,
        "acc.wait attributes {a = " + "[" * 5000,
        "%0 = ub.poison : " + "tuple<" * 5000,
        "%0 = arith.constant dense<" + "[" * 5000,
        "acc.wait loc(" + "fused[" * 5000,
        "#m = affine_map<(d0) -> " + "(" * 50_000,
    ],
    ids=lambda text: text[:30],
)
def test_deep_nesting_is_refused(text):
    assert "nested" in refusal(text).message


def test_the_deepest_nest_that_is_read_also_verifies_and_prints():
    loops = "acc.parallel { " + "scf.execute_region { " * 195
    with room_to_recurse():
        assert refusal(loops + "scf.yield } " * 195 + "acc.yield }") is None


def mutate(text, rng):
    tokens = list(TOKEN.finditer(text))
    target, other = rng.choice(tokens), rng.choice(tokens)
    alike = [each for each in tokens if each[0][0] == target[0][0] and each[0] != target[0]]
    numbers = ["0", "-1", "7", "4294967296"] if target[0][0].isdigit() else []
    new = rng.choice(["", other[0], *numbers, *(rng.choice(alike or tokens)[0] for _ in range(4))])
    return text[: target.start()] + new + text[target.end() :]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
@pytest.mark.parametrize("generic", [False, True])
def test_truncated_and_mutated_texts_end_in_a_diagnostic(path, generic):
    rng = random.Random(f"{path.name} {generic}")
    text = to_text(parse(path.read_text()), generic=generic)
    for _ in range(8):
        assert refusal(text[: rng.randrange(text.index("{") + 1, len(text) - 2)])
    assert sum(bool(refusal(mutate(text, rng))) for _ in range(24)) > 8
