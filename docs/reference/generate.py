"""Writes the pages of this folder from the code. Run it with `make docs`."""

import ast
import inspect
import itertools
from enum import Enum
from pathlib import Path

from xdsl.ir import Operation, TypeAttribute
from xdsl.irdl import OptionalDef, VariadicDef
from xdsl.traits import IsolatedFromAbove, IsTerminator, NoMemoryEffect, RecursiveMemoryEffect

from pragmacc.cli.opt_flags import FLAGS, IGNORED, spelling
from pragmacc.dialects import acc
from pragmacc.dialects.registry import DIALECTS, dialect
from pragmacc.dialects.segments import SIZES
from pragmacc.passes.options import choices_of, manual_of, option_types, summary_of
from pragmacc.passes.registry import PASSES, pass_class

FOLDER = Path(__file__).parent
NOTICE = "<!-- Generated from the code by `make docs`. Do not edit. -->"

TRAITS = {
    IsTerminator: "ends a block",
    IsolatedFromAbove: "isolated from above",
    NoMemoryEffect: "no effects",
    RecursiveMemoryEffect: "has the effects of its body",
}
EFFECT_VERBS = {"READ": "Reads", "WRITE": "Writes", "ALLOC": "Allocates"}


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(x.replace('|', '&#124;') for x in line)} |" for line in lines)


def code(words):
    return ", ".join(f"`{word}`" for word in words)


def link(name):
    return f"[`{name}`](#{name.replace('.', '')})"


def description(kind):
    """A class's docstring, then those of the classes of ours that say what its family shares."""
    ours = [each for each in kind.__mro__ if each.__module__.startswith("pragmacc.")]
    shared = (acc.DataEntryOp, acc.DataExitOp, acc.RecipeOp)
    families = [each for each in ours[1:] if each in shared]
    return "\n\n".join(inspect.cleandoc(each.__doc__) for each in (kind, *families))


def count(definition):
    has_default = getattr(definition, "default_value", None) is not None
    if isinstance(definition, OptionalDef) or has_default:
        return "optional"
    return "any number" if isinstance(definition, VariadicDef) else "one"


def constraint_text(constraint):
    """What a definition allows, in the words of the verifier or by the name of the attribute."""
    if text := getattr(constraint, "description", None):
        return text
    if inner := getattr(constraint, "constr", None) or getattr(constraint, "constraint", None):
        return constraint_text(inner)
    if elements := getattr(constraint, "elem_constraint", None):
        return f"array of {constraint_text(elements)}"
    kinds = sorted(each.name for each in constraint.get_bases() or ())
    return code(kinds) or ("a type" if getattr(constraint, "attr", 0) is TypeAttribute else "any")


def op_section(op):
    definition = op.get_irdl_definition()
    groups = {"operand": definition.operands, "result": definition.results}
    rows = [
        [f"`{name}`", role, count(each), constraint_text(each.constr)]
        for role, group in groups.items()
        for name, each in group
    ]
    rows += [
        [f"`{name}`", "property", count(each), constraint_text(each.constr)]
        for name, each in definition.properties.items()
        if name != SIZES
    ]
    rows += [[f"`{name}`", "region", count(each), ""] for name, each in definition.regions]
    yield f"### {op.name}"
    yield description(op)
    if rows:
        yield table(["Name", "Role", "How many", "Kind"], rows)
    if facts := list(op_facts(op)):
        yield "\n".join(f"- {fact}." for fact in facts)


def op_facts(op):
    if issubclass(op, acc.DataClauseOp):
        yield f"Clauses: {code(dict.fromkeys(op.CLAUSES))}"
        if op.MODIFIERS:
            yield f"Modifiers: {code(each.name.lower() for each in op.MODIFIERS)}"
    for kind, verb in EFFECT_VERBS.items():
        targets = [target for each, target in getattr(op, "EFFECTS", ()) if each.name == kind]
        if words := [f"`{each}`" if isinstance(each, str) else each.label for each in targets]:
            yield f"{verb} {', '.join(words)}"
    if traits := [text for trait, text in TRAITS.items() if op.has_trait(trait)]:
        yield f"Traits: {', '.join(traits)}"


def ops_page():
    yield "# Ops"
    yield "The `acc` dialect by subject, then [the other ops that we read](#other-dialects)."
    ops = sorted(dialect("acc").operations, key=lambda op: (op.__module__, op.name))
    groups = [list(group) for _, group in itertools.groupby(ops, inspect.getmodule)]
    titles = [
        group[0].__module__.rpartition(".")[2].replace("_", " ").capitalize() for group in groups
    ]
    yield table(
        ["Subject", "Ops"],
        [
            [title, ", ".join(link(op.name) for op in group)]
            for title, group in zip(titles, groups, strict=True)
        ],
    )
    for title, group in zip(titles, groups, strict=True):
        yield f"## {title}"
        for op in group:
            yield from op_section(op)
    yield "## Other dialects"
    yield "These mean what they mean in MLIR. `pragmacc opt` reads, verifies and prints them."
    yield table(
        ["Dialect", "Ops"],
        [[f"`{name}`", code(op_names(name))] for name in sorted(DIALECTS) if name != "acc"],
    )


def op_names(name):
    ops = dialect(name).operations
    names = {op.name.partition(".")[2] for op in ops if issubclass(op, Operation)}
    return sorted(names - {"unregistered"})


def attributes_page(title, sigil):
    yield f"# {title}"
    for kind in sorted(dialect("acc").attributes, key=lambda each: each.name):
        if issubclass(kind, TypeAttribute) == (sigil == "!"):
            yield f"## `{sigil}{kind.name}`"
            yield description(kind)
            if members := getattr(kind, "MEMBERS", None):
                yield f"One of {code(members)}."


def option_docs(kind):
    """The string that follows each field of the class."""
    (body,) = (each.body for each in ast.parse(inspect.getsource(kind)).body)
    return {
        field.target.id: " ".join(text.value.value.split())
        for field, text in itertools.pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def option_rows(kind):
    docs = option_docs(kind)
    for name, type in option_types(kind).items():
        field = name.replace("-", "_")
        default = getattr(kind, field)
        shown = str(default).lower() if isinstance(default, bool | Enum) else str(default)
        choices = f" One of {code(words)}." if (words := choices_of(type)) else ""
        yield [f"`{name}`", f"`{shown}`" if shown else "", docs[field] + choices]


def passes_page():
    kinds = [pass_class(name) for name in PASSES]
    yield "# Passes"
    yield 'Each runs alone: `pragmacc opt FILE --NAME="OPTION=VALUE ..."`. See [opt](../opt.md).'
    yield table(["Pass", "What it does"], [[link(each.name), summary_of(each)] for each in kinds])
    for kind in kinds:
        yield f"## {kind.name}"
        yield manual_of(kind).strip()
        if rows := list(option_rows(kind)):
            yield table(["Option", "Default", "Meaning"], rows)


def flags_page():
    yield "# Flags of `pragmacc opt`"
    yield "Each takes one dash or two, and a switch also takes `=false`. Every pass is a flag too."
    rows = [[f"<code>{spelling(name)}</code>", flag.help] for name, flag in FLAGS.items()]
    yield table(["Flag", "Meaning"], rows)
    yield f"Accepted without effect: {code(f'--{name}' for name in IGNORED)}."


def pages():
    """The text of each, by file name."""
    parts = {
        "ops.md": ops_page(),
        "attributes.md": attributes_page("Attributes", "#"),
        "types.md": attributes_page("Types", "!"),
        "passes.md": passes_page(),
        "opt-flags.md": flags_page(),
    }
    return {name: "\n\n".join([NOTICE, *blocks]) + "\n" for name, blocks in parts.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
