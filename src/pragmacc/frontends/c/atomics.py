"""The forms of the `atomic` construct in C (OpenACC 3.3, section 2.12)."""

from collections.abc import Callable
from typing import Literal

from pragmacc.diagnostics import Rejected, note
from pragmacc.frontends import directives
from pragmacc.frontends.c.code import Code
from pragmacc.frontends.c.expressions import combining, place, update_of, value
from pragmacc.frontends.c.places import Fixed, Memory
from pragmacc.frontends.c.tree import Kind, Node
from pragmacc.frontends.c.types import Scalar
from pragmacc.frontends.c.values import Typed, convert
from pragmacc.ir.builder import Value

_OPERATORS = ("+", "*", "-", "/", "&", "^", "|", "<<", ">>")
_FORMS = {
    "read": "v = x",
    "write": "x = expression",
    "update": "x++, x += expression, x = x + expression or the like",
    "capture": "v = x++, v = x += expression, { v = x; x += expression; } or the like",
}


def atomic(code: Code, node: Node) -> None:
    assert node.pragma is not None
    directive, b, statement = node.pragma.directive, code.b, node[-1]
    kind = next((each.name for each in directive.all(*_FORMS)), "update")
    for clause in directive.all("if"):
        value(code, clause.arguments[0].value.node)
    while statement.kind is Kind.BLOCK and len(statement.children) == 1:
        statement = statement[0]
    if kind == "update" and _is_update(statement):
        x = _location(code, statement[0])
        directives.atomic_update(b, x.address.ssa, x.type.ir, _update(code, statement, x))
    elif kind == "write" and _is_plain(statement):
        x = _location(code, statement[0])
        directives.atomic_write(
            b, x.address.ssa, convert(b, value(code, statement[1]), x.type).value.ssa
        )
    elif kind == "read" and _is_plain(statement):
        _assign(code, statement[0], _read(code, statement[1].bare))
    elif kind == "capture":
        _capture(code, statement)
    else:
        raise _malformed(statement, kind)


def _malformed(statement: Node, kind: str) -> Rejected:
    return statement.error(f"this is not an atomic {kind}", note(f"expected {_FORMS[kind]}"))


def _is_plain(node: Node) -> bool:
    return node.kind is Kind.ASSIGN and node.word == "="


def _is_update(node: Node) -> bool:
    if not _is_plain(node):
        return node.kind is Kind.ASSIGN
    return _operands(node[1].bare, node[0]) is not None


def _operands(result: Node, x: Node) -> tuple[list[Node], bool] | None:
    """For `x op a op b`: `a` and `b`. For `a op x`: `a`. Then whether `x` is on the left."""
    if result.kind is not Kind.BINARY or result.word not in _OPERATORS:
        return None
    for side in (0, 1):
        if result[side].matches(x):
            return [result[1 - side]], side == 0
    inner = _operands(result[0].bare, x) if result[0].bare.word == result.word else None
    return ([*inner[0], result[1]], True) if inner and inner[1] else None


def _update(code: Code, node: Node, x: Memory) -> Callable[[Value], Value]:
    if not _is_plain(node):
        steps = [update_of(code, node, x.type)]
    else:
        result = node[1].bare
        others, is_left = _operands(result, node[0]) or ([], True)
        between = result.type if others[1:] else x.type
        steps = [
            combining(code, result.word, value(code, y), between, is_left=is_left) for y in others
        ]

    def apply(old: Value) -> Value:
        new = Typed(old, x.type)
        for step in steps:
            new = step(new)
        return convert(code.b, new, x.type).value

    return apply


def _location(code: Code, node: Node) -> Memory:
    found = place(code, node)
    if not isinstance(found, Memory) or not isinstance(found.type, Scalar) or found.is_packed:
        raise node.error("an atomic needs a scalar that has an aligned address")
    return found


def _read(code: Code, node: Node) -> Typed:
    if isinstance(found := place(code, node), Fixed) and node.kind is Kind.NAME:
        return found.value
    x = (
        found
        if isinstance(found, Memory) and isinstance(found.type, Scalar)
        else _location(code, node)
    )
    return Typed(directives.atomic_read(code.b, x.address.ssa, x.type.ir), x.type)


def _assign(code: Code, target: Node, seen: Typed) -> None:
    v = place(code, target)
    v.store(code.b, convert(code.b, seen, v.type))


def _capture(code: Code, statement: Node) -> None:
    b, (v, change, wanted) = code.b, _capture_form(statement)
    x = _location(code, change[0])
    is_update = _is_update(change)
    how = (
        _update(code, change, x)
        if is_update
        else convert(b, value(code, change[1]), x.type).value.ssa
    )
    _assign(
        code, v, Typed(directives.atomic_capture(b, x.address.ssa, x.type.ir, how, wanted), x.type)
    )


def _capture_form(statement: Node) -> tuple[Node, Node, Literal["old", "new"]]:
    """Where the value goes, the assignment that changes the variable, and which value it is."""
    if _is_plain(statement) and _is_update(change := statement[1].bare):
        return statement[0], change, "old" if change.word.startswith("x") else "new"
    if statement.kind is Kind.BLOCK and [x.kind for x in statement.children] == [Kind.ASSIGN] * 2:
        first, second = statement.children
        if _is_plain(first) and first[1].matches(second[0]):
            return first[0], second, "old"
        if _is_plain(second) and second[1].matches(first[0]) and _is_update(first):
            return second[0], first, "new"
    raise _malformed(statement, "capture")
