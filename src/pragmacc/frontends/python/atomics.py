"""Translates `with atomic():`, whose shape says which of OpenACC's four kinds it is.

| Kind | Statements |
| --- | --- |
| read | `v = x` |
| write | `x = e` |
| update | `x += e`, or `x = ` an expression of `x`, such as `max(x, e)` |
| capture | an update or a write, with `v = x` before or after it |
"""

import ast
import copy
from dataclasses import dataclass
from typing import Literal

from xdsl.ir import SSAValue

from pragmacc.analysis.variables import private_copies
from pragmacc.dialects import acc
from pragmacc.frontends import directives
from pragmacc.frontends.python import library, views
from pragmacc.frontends.python.assignments import assign, element_of
from pragmacc.frontends.python.expressions import evaluate, operate
from pragmacc.frontends.python.frame import Frame
from pragmacc.frontends.python.numbers import constant, convert, ir_type, kind, promote, value_of
from pragmacc.frontends.python.types import Number
from pragmacc.frontends.python.values import Scalar, Thing
from pragmacc.ir.builder import Value
from pragmacc.ir.editing import defined_in, enclosing

_OLD = "old value"
"""A name that no variable can have."""
_WRAPPING = ast.Add | ast.Sub | ast.Mult | ast.BitAnd | ast.BitOr | ast.BitXor
_ADVICE = "write 'x += e', 'x = max(x, e)', 'x = e' or 'v = x', or a change of x beside 'v = x'"


@dataclass(frozen=True)
class _Statement:
    target: ast.expr
    value: ast.expr
    op: ast.operator | None = None

    @property
    def is_update(self) -> bool:
        return self.op is not None or _mentions(self.value, self.target)


def atomic(f: Frame, node: ast.With) -> None:
    match [_statement(f, each) for each in node.body]:
        case [only] if _is_read(f, only):
            x, type = _place(f, only.value)
            assign(f, only.target, Scalar(type, directives.atomic_read(f.b, x, ir_type(type))))
        case [only]:
            _change(f, only)
        case [read, change] if not read.op and _same(read.value, change.target):
            _change(f, change, read.target, "old")
        case [change, read] if not read.op and _same(read.value, change.target):
            _change(f, change, read.target, "new")
        case _:
            raise f.b.error("these statements are not one atomic operation", _ADVICE)


def _statement(f: Frame, node: ast.stmt) -> _Statement:
    match node:
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            return _Statement(target, value)
        case ast.AugAssign(ast.Name() | ast.Subscript() as target, op, value):
            return _Statement(target, value, op)
        case _:
            with f.b.at(node):
                raise f.b.error("this statement cannot be atomic", _ADVICE)


def _is_read(f: Frame, statement: _Statement) -> bool:
    """Between two places, the one that outlives the iteration is the one to guard."""
    target, value = statement.target, statement.value
    if statement.is_update or not isinstance(target, ast.Name) or f.variables.is_shared(target):
        return False
    return isinstance(value, ast.Subscript) or (
        isinstance(value, ast.Name) and f.variables.cell_of(value) is not None
    )


def _same(first: ast.expr, second: ast.expr) -> bool:
    return type(first) is type(second) and ast.unparse(first) == ast.unparse(second)


def _mentions(node: ast.expr, place: ast.expr) -> bool:
    return any(isinstance(each, ast.expr) and _same(each, place) for each in ast.walk(node))


def _place(f: Frame, node: ast.expr, *, is_written: bool = False) -> tuple[SSAValue, Number]:
    if isinstance(node, ast.Subscript) and (element := element_of(f, node)):
        f.b.written |= element.origins if is_written else set()
        return views.detached(f.b, element).memref, Number(element.dtype)
    if isinstance(node, ast.Name) and (cell := f.variables.cell_of(node)):
        _share(f, node.id, cell[0])
        return cell
    message = f"'{ast.unparse(node)}' is neither one element nor a number that threads share"
    raise f.b.error(message)


def _share(f: Frame, name: str, cell: SSAValue) -> None:
    """Without a clause, each gang would change a copy of its own, and the host would see none."""
    op = f.b.block.parent_op()
    construct = (
        op if isinstance(op, acc.ComputeConstruct) else op and enclosing(op, acc.ComputeConstruct)
    )
    if construct is None or f.default == "none" or defined_in(cell, construct):
        return
    if all(
        each.var is not cell
        for each in (*acc.DATA.entry_ops(construct), *private_copies(construct))
    ):
        variable = directives.Variable(name, cell, f.b.position, implicit=True)
        f.directives.add_mapping(construct, directives.Mapping(directives.Clause("copy"), variable))


def _change(
    f: Frame, change: _Statement, seen: ast.expr | None = None, when: Literal["old", "new"] = "old"
) -> None:
    b, target = f.b, change.target
    value = _hoisted(f, change.value, target, names := dict[str, Thing]())

    def new(old: Scalar) -> Scalar:
        with f.changed(generated={**f.generated, **names, _OLD: old}):
            result = evaluate(f, value)
        return library.number(b, operate(b, change.op, old, result) if change.op else result)

    x, type = _place(f, target, is_written=True)
    if isinstance(target, ast.Name):
        sample = convert(b, constant(1), type)
        f.variables.widen(target, b.probe(lambda: new(sample)))

    def update(old: Value) -> Value:
        return value_of(b, new(Scalar(type, old)), type)

    if change.op and len(names) == 1:
        names |= {name: _prepared(f, change.op, type, x) for name, x in names.items()}
    written = update if change.is_update else update(b(0, ir_type(type))).ssa
    if seen is not None:
        got = directives.atomic_capture(b, x, ir_type(type), written, when)
        assign(f, seen, Scalar(type, got))
    elif not callable(written):
        directives.atomic_write(b, x, written)
    else:
        directives.atomic_update(b, x, ir_type(type), update)


def _prepared(f: Frame, op: ast.operator, type: Number, operand: Thing) -> Thing:
    """Converted beforehand if that changes nothing, so that the update is one instruction."""
    x = library.number(f.b, operand)
    is_exact = promote(type, x.type).dtype == type.dtype
    wraps = kind(type) in "iu" and kind(x.type) in "biu" and isinstance(op, _WRAPPING)
    return convert(f.b, x, type) if wraps or (is_exact and not isinstance(op, ast.Div)) else x


def _hoisted(f: Frame, node: ast.expr, place: ast.expr, names: dict[str, Thing]) -> ast.expr:
    """Evaluates the parts that do not mention the place, and answers with the rest."""
    name = _OLD if _same(node, place) else f"part {len(names)}"
    if name != _OLD and _mentions(node, place):
        rest = copy.copy(node)
        for field, child in ast.iter_fields(node):
            if isinstance(child, ast.expr):
                setattr(rest, field, _hoisted(f, child, place, names))
            elif field in ("args", "values", "comparators"):
                setattr(rest, field, [_hoisted(f, each, place, names) for each in child])
        return rest
    if name != _OLD:
        names[name] = evaluate(f, node)
    return ast.copy_location(ast.Name(name, ast.Load()), node)
