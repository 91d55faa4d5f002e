"""Passes as text, the way mlir-opt writes them: `builtin.module(cse, name{option=value})`."""

import dataclasses
import re
import shlex
import sys
from enum import Enum
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pragmacc.errors import Error
from pragmacc.passes.base import Pass
from pragmacc.passes.registry import PASSES, pass_class

BOOLEANS = {"": True, "true": True, "1": True, "false": False, "0": False}

_ANCHORS = ("builtin.module", "func.func", "any")
_TOKEN = re.compile(r"""\s*([\w.-]+|\{(?:[^}'"]|'[^']*'|"[^"]*")*\}|\S)""")


def option_types(kind: type[Pass]) -> dict[str, Any]:
    """By each option's name on the command line."""
    hints = get_type_hints(kind)
    return {each.name.replace("_", "-"): hints[each.name] for each in dataclasses.fields(kind)}


def manual_of(kind: type[Pass]) -> str:
    return sys.modules[kind.__module__].__doc__ or ""


def summary_of(kind: type[Pass]) -> str:
    return " ".join(manual_of(kind).split("\n\n")[0].split())


def choices_of(type: Any) -> list[str]:
    """The spellings of an option that is one of a few words; else none."""
    if get_origin(type) is Literal:
        return list(get_args(type))
    return [each.value for each in type] if issubclass(type, Enum) else []


def make_pass(name: str, options: str = "") -> Pass:
    """`options` is as in `host-to-device=false soft-check`."""
    if name not in PASSES:
        raise Error(f"'{name}' does not refer to a registered pass")
    kind = pass_class(name)
    types, values = option_types(kind), dict[str, Any]()
    try:
        for word in shlex.split(options):
            key, _, text = word.partition("=")
            if key not in types:
                raise ValueError(f"no such option {key}; it has {', '.join(types) or 'none'}")
            values[key.replace("-", "_")] = _value(key, types[key], text)
    except ValueError as problem:
        raise Error(f"pass '{name}': {problem}") from None
    return kind(**values)


def _value(key: str, type: Any, text: str) -> object:
    if type is bool:
        if text.lower() not in BOOLEANS:
            raise ValueError(f"{key} is true or false, not '{text}'")
        return BOOLEANS[text.lower()]
    if type is int and not re.fullmatch(r"-?[0-9]+", text):
        raise ValueError(f"{key} is an integer, not '{text}'")
    if (choices := choices_of(type)) and text not in choices:
        raise ValueError(f"{key} is one of {', '.join(choices)}, not '{text}'")
    return text if get_origin(type) is Literal else type(text)


def parse_pipeline(text: str) -> list[Pass]:
    """Anchors such as `func.func(...)` only group: every pass runs on the whole module."""
    tokens: list[str] = [*_TOKEN.findall(text), ""]
    passes: list[Pass] = []
    at = depth = 0
    while tokens[at]:
        name, after = tokens[at : at + 2]
        at += 1
        if not re.match(r"\w", name):
            raise Error(f"expected a pass in the pipeline, not '{name}'")
        if after == "(":
            if name not in _ANCHORS:
                raise Error(f"a pipeline can be anchored on {', '.join(_ANCHORS)}, not '{name}'")
            at, depth = at + 1, depth + 1
            if tokens[at] != ")":
                continue
        else:
            has_options = after.startswith("{") and after.endswith("}")
            passes.append(make_pass(name, after[1:-1] if has_options else ""))
            at += has_options
        while tokens[at] == ")" and depth:
            at, depth = at + 1, depth - 1
        if tokens[at] not in ("", ","):
            raise Error(f"expected ',' in the pipeline, not '{tokens[at]}'")
        at += tokens[at] == ","
    if depth:
        raise Error("the pipeline has unbalanced parentheses")
    return passes
