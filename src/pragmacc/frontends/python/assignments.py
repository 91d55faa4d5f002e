"""Translates assignments."""

import ast

from pragmacc.frontends.python import arrays, views
from pragmacc.frontends.python.expressions import (
    evaluate,
    evaluate_all,
    evaluate_listed,
    may_write,
    operate,
)
from pragmacc.frontends.python.frame import Frame
from pragmacc.frontends.python.selections import part_of, unpacked
from pragmacc.frontends.python.unsupported import unsupported
from pragmacc.frontends.python.values import ArrayLike, Formula, Items, Thing, View, describe


def assign_all(f: Frame, targets: list[ast.expr], value: ast.expr) -> None:
    is_copied = all(not isinstance(each, ast.Name) for each in targets)
    thing = (evaluate_listed if is_copied else evaluate)(f, value)
    if len(targets) > 1 or (isinstance(thing, Formula) and may_write(f, targets[0])):
        thing = arrays.settled(f.b, thing)
    for target in targets:
        assign(f, target, thing)


def assign(f: Frame, target: ast.expr, thing: Thing) -> None:
    b = f.b
    with b.at(target):
        match target:
            case ast.Name():
                f.variables.assign(target, arrays.settled(b, thing))
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, _items_for(f, parts, thing), strict=True):
                    assign(f, part.value if isinstance(part, ast.Starred) else part, item)
            case ast.Subscript():
                array, index = _destination(f, target)
                if isinstance(index, ArrayLike):
                    arrays.assign_where(b, array, index, thing)
                else:
                    arrays.assign(b, part_of(b, array, index, ast.unparse(target.value))[0], thing)
            case _:
                raise unsupported(b, target)


def _items_for(f: Frame, parts: list[ast.expr], thing: Thing) -> list[Thing]:
    star = next((n for n, each in enumerate(parts) if isinstance(each, ast.Starred)), None)
    items = list(unpacked(f.b, thing, len(parts) if star is None else None))
    if star is None:
        return items
    if (end := len(items) - (len(parts) - star - 1)) < star:
        raise f.b.error(f"cannot unpack {describe(thing)} into {len(parts) - 1} or more")
    return [*items[:star], Items(tuple(items[star:end])), *items[end:]]


def _destination(f: Frame, target: ast.Subscript) -> tuple[View, Thing]:
    holder, index = evaluate_all(f, [target.value, target.slice])
    if not isinstance(holder, ArrayLike):
        advice = "make an array of it with np.array()" if isinstance(holder, Items) else None
        raise f.b.error(f"cannot assign to an item of {describe(holder)}", advice)
    if isinstance(index, ArrayLike) and index.dtype != "bool":
        raise f.b.error("cannot assign through an array of indices", "write a loop")
    return arrays.in_memory(f.b, holder), index


def element_of(f: Frame, target: ast.Subscript) -> View | None:
    """None if the target is more than one element."""
    array, index = _destination(f, target)
    if isinstance(index, ArrayLike):
        return None
    part, is_element = part_of(f.b, array, index, ast.unparse(target.value))
    return part if is_element else None


def augment(f: Frame, node: ast.AugAssign) -> None:
    b, target = f.b, node.target
    if isinstance(target, ast.Name):
        old = f.variables.read(target)
        new = operate(b, node.op, old, evaluate(f, node.value))
        if isinstance(old, View):
            f.variables.facts.change_in_place(node)
            arrays.update(b, old, new)
        else:
            f.variables.assign(target, arrays.settled(b, new))
    elif isinstance(target, ast.Subscript):
        array, index = _destination(f, target)
        if isinstance(index, ArrayLike):
            arrays.assign_where(b, array, index, evaluate(f, node.value), node.op)
            return
        part, is_element = part_of(b, array, index, ast.unparse(target.value))
        old = views.load(b, part) if is_element else part
        new = operate(b, node.op, old, evaluate(f, node.value))
        (arrays.assign if is_element else arrays.update)(b, part, new)
    else:
        raise unsupported(b, target)
