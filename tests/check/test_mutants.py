"""Removes or weakens one clause, `update`, `atomic` or `wait` at a time in the examples.

`check` must report 95% of the mutants whose result on `sim` differs from the example's own.
"""

import ast
import os
import runpy
import sys
from contextlib import suppress
from pathlib import Path

from on_devices import use

import pragmacc

EXAMPLES = {
    "heat.py": ["--size", "12", "--tolerance", "0.5"],
    "nbody.py": ["--stars", "10", "--steps", "2"],
    "conjugate_gradients.py": ["--side", "4"],
    "mandelbrot.py": ["--width", "16", "--limit", "9", "--output", os.devnull],
    "frames.py": ["--size", "20", "--frames", "4"],
}
WEAKER = {"copy": ["copyin", "copyout"], "copyin": ["create"], "copyout": ["create"]}
SAMPLED = {} if os.environ.get("PRAGMACC_TEST_ALL_MUTANTS") else {"conjugate_gradients.py": 4}
"""Each of its mutants takes seconds to compile, so only one in so many is tried."""
ERRORS = (pragmacc.Error, IndexError, ValueError)
CLAUSES = {*WEAKER, "create", "present", "reduction", "async_"}


def directive(node):
    is_ours = isinstance(node, ast.Call) and ast.unparse(node.func).startswith("acc.")
    return node.func.attr if is_ours else None


def variants(call):
    """Each variable goes missing, or moves to a weaker clause."""
    clauses = {x.arg: x.value for x in call.keywords}
    for name in CLAUSES & clauses.keys():
        variables = getattr(clauses[name], "elts", [clauses[name]])
        for variable in variables:
            for weaker in (None, *WEAKER.get(name, ())):
                listed = {key: getattr(x, "elts", [x]) for key, x in clauses.items()}
                listed[name] = [each for each in variables if each is not variable]
                if weaker:
                    listed[weaker] = [*listed.get(weaker, ()), variable]
                keywords = [
                    ast.keyword(key, ast.Tuple(each, ast.Load()) if each[1:] else each[0])
                    for key, each in listed.items()
                    if each
                ]
                yield ast.unparse(ast.Call(call.func, call.args, keywords))


def mutants(text):
    """The lines keep their numbers, so only the function that has changed is compiled again."""
    lines = text.split("\n")
    for node in ast.walk(ast.parse(text)):
        name = directive(node)
        if name in ("update", "wait"):
            changes = [(ast.get_source_segment(text, node), "pass")]
        elif name == "atomic":
            changes = [("with acc.atomic()", "if True")]
        else:
            changes = []
        if name:
            changes += [(ast.get_source_segment(text, node), each) for each in variants(node)]
        for old, new in changes:
            line = lines[node.lineno - 1].replace(old, new)
            yield line.strip(), "\n".join([*lines[: node.lineno - 1], line, *lines[node.lineno :]])


def test_mutants(tmp_path, monkeypatch, capsys, restore_device):
    def outcome(name, text, device):
        use(device)
        (tmp_path / name).write_text(text)
        monkeypatch.setattr(sys, "argv", [name, *EXAMPLES[name]])
        capsys.readouterr()
        try:
            runpy.run_path(str(tmp_path / name), run_name="__main__")
            return capsys.readouterr().out.splitlines()[:-1]
        except ERRORS as error:
            return error
        finally:
            with suppress(*ERRORS):
                pragmacc.wait()
            pragmacc.shutdown()

    verdicts = []
    for name in EXAMPLES:
        text = (Path(__file__).parents[2] / "examples" / name).read_text()
        expected = outcome(name, text, "sim")
        assert outcome(name, text, "check") == expected
        for line, mutant in [*mutants(text)][:: SAMPLED.get(name, 1)]:
            if outcome(name, mutant, "sim") != expected:
                found = outcome(name, mutant, "check")
                verdicts.append((line, isinstance(found, pragmacc.CheckError | pragmacc.DataError)))
    missed = [line for line, is_reported in verdicts if not is_reported]
    capsys.readouterr()
    print(f"{len(verdicts)} mutants change the result. Not reported: {missed}")
    assert verdicts and len(missed) <= 0.05 * len(verdicts)
