"""Translates expressions."""

import ast
import inspect
import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from typing import Any, cast

import numpy as np
from xdsl.dialects import scf
from xdsl.dialects.builtin import i1
from xdsl.ir import Block, Region

from pragmacc.analysis.effects import is_speculatable
from pragmacc.analysis.variables import is_load
from pragmacc.frontends.python import arrays, iteration, library, operators, reductions
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.frame import Frame
from pragmacc.frontends.python.lookups import follow, plain_function
from pragmacc.frontends.python.numbers import as_index, boolean, constant, is_true
from pragmacc.frontends.python.selections import attribute, subscript, unpacked
from pragmacc.frontends.python.storage import (
    flattened,
    held_type,
    ir_types,
    joined,
    origins_of,
    rebuilt,
)
from pragmacc.frontends.python.unsupported import unknown_function, unsupported
from pragmacc.frontends.python.values import (
    ArrayLike,
    Constant,
    Formula,
    Items,
    Iteration,
    Known,
    Scalar,
    Slice,
    Thing,
    describe,
)
from pragmacc.frontends.python.variables import NotYetKnown
from pragmacc.ir.builder import Value
from pragmacc.ir.marks import Mark

_MOST_SPECULATED = 12
_UNARY = {ast.USub: operators.negative, ast.UAdd: operators.positive, ast.Invert: operators.invert}


def evaluate(f: Frame, node: ast.expr) -> Thing:
    b = f.b
    with b.at(node):
        match node:
            case ast.Constant(value):
                return constant(value) if isinstance(value, Constant) else Known(value)
            case ast.Name():
                return _name(f, node)
            case ast.Tuple(items):
                return Items(tuple(arrays.settled(b, each) for each in evaluate_all(f, items)))
            case ast.BinOp(left, op, right):
                return operate(b, op, *evaluate_all(f, [left, right]))
            case ast.UnaryOp(ast.Not(), operand):
                return boolean(~condition(f, operand))
            case ast.UnaryOp(op, operand):
                return arrays.elementwise(b, _UNARY[cast(Any, type(op))], evaluate(f, operand))
            case ast.BoolOp(op, values):
                return _chain(f, isinstance(op, ast.And), values, partial(evaluate, f))
            case ast.Compare(left, ops, others):
                return _comparisons(f, evaluate(f, left), ops, others)
            case ast.IfExp(test, body, orelse):
                arms = partial(evaluate, f, body), partial(evaluate, f, orelse)
                return _either(f, condition(f, test), *arms)
            case ast.NamedExpr(target, value):
                f.variables.assign(target, thing := arrays.settled(b, evaluate(f, value)))
                return thing
            case ast.Attribute(value, name):
                return attribute(f, evaluate(f, value), name)
            case ast.Subscript(value, index):
                holder, key = evaluate_all(f, [value, index])
                return subscript(f, holder, key, ast.unparse(value))
            case ast.Slice(lower, upper, step):
                return Slice(*(_bound(f, each) for each in (lower, upper, step)))
            case ast.Call():
                return _call(f, node)
            case ast.GeneratorExp(element, [ast.comprehension(target, source, [], 0)]):
                return _generator(f, element, target, source)
            case _:
                raise unsupported(b, node)


def evaluate_listed(f: Frame, node: ast.expr) -> Thing:
    """For a place that cannot keep or change a list, so that it is as good as a tuple."""
    if not isinstance(node, ast.List):
        return evaluate(f, node)
    return Items(tuple(arrays.settled(f.b, evaluate_listed(f, each)) for each in node.elts))


def evaluate_all(
    f: Frame, nodes: Sequence[ast.expr], each: Callable[[Frame, ast.expr], Thing] = evaluate
) -> list[Thing]:
    """In order: an array expression is evaluated before a later call can change what it reads."""
    things: list[Thing] = []
    for number, node in enumerate(nodes):
        if isinstance(node, ast.Starred):
            things += unpacked(f.b, evaluate(f, node.value))
            continue
        thing = each(f, node)
        if isinstance(thing, Formula) and any(may_write(f, x) for x in nodes[number + 1 :]):
            thing = arrays.copied(f.b, thing)
        things.append(thing)
    return things


def may_write(f: Frame, node: ast.expr) -> bool:
    def is_harmless(call: ast.Call) -> bool:
        if any(keyword.arg == "out" for keyword in call.keywords):
            return False
        if (callee := global_named(f, call.func)) is not None:
            return _library_entry(callee) is not None
        return isinstance(call.func, ast.Attribute) and call.func.attr in library.METHODS

    return not all(is_harmless(each) for each in ast.walk(node) if isinstance(each, ast.Call))


def global_named(f: Frame, node: ast.expr) -> object:
    """What a dotted name stands for that does not begin with a local; otherwise None."""
    with suppress(LookupError):
        if isinstance(node, ast.Name) and node.id not in f.variables.webs.locals:
            return follow(f.b.source.function, ("name", node.id))
        if isinstance(node, ast.Attribute) and (holder := global_named(f, node.value)) is not None:
            return follow(holder, ("attribute", node.attr))
    return None


def _name(f: Frame, node: ast.Name) -> Thing:
    if node.id in f.generated:
        return f.generated[node.id]
    if node.id in f.variables.webs.locals:
        return f.variables.read(node)
    try:
        return f.outside.follow(f.b.source.function, ("name", node.id))
    except LookupError:
        raise f.b.error(f"name '{node.id}' is not defined") from None


def _bound(f: Frame, node: ast.expr | None) -> Value | None:
    thing = Known(None) if node is None else evaluate(f, node)
    is_absent = isinstance(thing, Known) and thing.value is None
    return None if is_absent else as_index(f.b, thing, "a bound of a slice")


def _generator(f: Frame, element: ast.expr, target: ast.expr, source: ast.expr) -> Iteration:
    items, around = iteration.iterate(f.b, evaluate_listed(f, source)), f.generated

    def names(target: ast.expr, thing: Thing) -> Iterator[tuple[str, Thing]]:
        if isinstance(target, ast.Name):
            yield target.id, thing
        elif isinstance(target, ast.Tuple):
            for each in zip(target.elts, unpacked(f.b, thing, len(target.elts)), strict=True):
                yield from names(*each)
        else:
            raise unsupported(f.b, target)

    def item(at: Value) -> Thing:
        with f.changed(generated={**around, **dict(names(target, items.item(at)))}):
            return evaluate(f, element)

    return replace(items, item=item)


# Operators


def operate(b: Code, op: ast.operator, left: Thing, right: Thing) -> Thing:
    if isinstance(op, ast.MatMult):
        return reductions.matrix_product(b, left, right)
    if isinstance(op, ast.Add) and isinstance(left, Items) and isinstance(right, Items):
        return Items(left.items + right.items)
    return arrays.elementwise(b, partial(operators.binary, type(op)), left, right)


def condition(f: Frame, node: ast.expr) -> Value:
    """Its truth. The operands of `and` and `or` need no common type for that."""
    with f.b.at(node):
        if isinstance(node, ast.BoolOp):
            is_and = isinstance(node.op, ast.And)
            return _truth(f.b, _chain(f, is_and, node.values, lambda x: boolean(condition(f, x))))
        return _truth(f.b, evaluate(f, node))


def _truth(b: Code, thing: Thing) -> Value:
    if isinstance(thing, Known | Items):
        return b(bool(thing.value if isinstance(thing, Known) else thing.items), i1)
    if isinstance(thing, ArrayLike) and thing.shape:
        raise b.error("an array is neither true nor false", "use its any() or all()")
    return is_true(b, library.number(b, thing))


def _chain(
    f: Frame, is_and: bool, nodes: Sequence[ast.expr], each: Callable[[ast.expr], Thing]
) -> Thing:
    first = each(nodes[0])
    if len(nodes) == 1:
        return first
    return _short_circuit(f, is_and, first, lambda: _chain(f, is_and, nodes[1:], each))


def _short_circuit(f: Frame, is_and: bool, first: Thing, rest: Callable[[], Thing]) -> Thing:
    test = _truth(f.b, first)
    if isinstance(first, Scalar) and first.type.dtype == "bool":
        first = Scalar(first.type, not is_and)
    return _either(f, test, *((rest, lambda: first) if is_and else (lambda: first, rest)))


def _either(
    f: Frame, test: Value, if_true: Callable[[], Thing], if_false: Callable[[], Thing]
) -> Thing:
    """A `select` if it does no harm to evaluate both."""
    if test.known is not None:
        return if_true() if test.known else if_false()
    b, blocks, things = f.b, (Block(), Block()), list[Thing]()
    for block, arm, other in zip(blocks, (if_true, if_false), (if_false, if_true), strict=True):
        try:
            with b.inside(block):
                things.append(arrays.settled(b, arm()))
        except NotYetKnown as problem:
            f.skipped += problem.args
            return other()
    type = joined(b, {held_type(b, each) for each in things}, "this expression")
    given: list[list[Value]] = []
    for block, thing in zip(blocks, things, strict=True):
        with b.inside(block):
            given.append(flattened(b, thing, type))
    ops = [op for block in blocks for op in block.ops]
    if len(ops) <= _MOST_SPECULATED and all(map(_is_harmless, ops)):
        for op in ops:
            b.place(op)
        values = [b.select(test, *pair) for pair in zip(*given, strict=True)]
    else:
        for block, results in zip(blocks, given, strict=True):
            with b.inside(block):
                b.insert(scf.YieldOp(*b.ssa(results)))
        op = scf.IfOp(test.ssa, ir_types(type), Region(blocks[0]), Region(blocks[1]))
        values = map(b, b.insert(op).results)
    return rebuilt(b, type, iter(values), origins_of(Items(tuple(things))))


def _is_harmless(op: Any) -> bool:
    if is_load(op):
        return not op.indices
    return op.name.startswith("arith.") and is_speculatable(op) and not Mark.SUBSCRIPT.on(op)


def _comparisons(
    f: Frame, left: Thing, ops: Sequence[ast.cmpop], nodes: Sequence[ast.expr]
) -> Thing:
    if isinstance(left, Formula) and may_write(f, nodes[0]):
        left = arrays.copied(f.b, left)
    right = evaluate_listed(f, nodes[0])
    first = _compare(f.b, type(ops[0]), left, right)
    if len(ops) == 1:
        return first
    return _short_circuit(f, True, first, lambda: _comparisons(f, right, ops[1:], nodes[1:]))


def _compare(b: Code, op: type[ast.cmpop], left: Thing, right: Thing) -> Thing:
    def equal(x: Thing, y: Thing) -> Value:
        return _truth(b, _compare(b, ast.Eq, x, y))

    if op in (ast.In, ast.NotIn):
        holds = reduce(Value.__or__, (equal(left, x) for x in unpacked(b, right)), b(0, i1))
    elif isinstance(left, Known) or isinstance(right, Known):
        if op not in (ast.Is, ast.IsNot, ast.Eq, ast.NotEq):
            raise b.error(f"cannot order {describe(left)} and {describe(right)}")
        are_equal = operator.is_ if op in (ast.Is, ast.IsNot) else operator.eq
        known = [each.value for each in (left, right) if isinstance(each, Known)]
        holds = b(len(known) == 2 and bool(are_equal(*known)), i1)
    elif op in (ast.Is, ast.IsNot):
        raise b.error("'is' compares only with None here", "use ==")
    elif isinstance(left, Items) and isinstance(right, Items) and op in (ast.Eq, ast.NotEq):
        are_alike = b(len(left.items) == len(right.items), i1)
        holds = reduce(Value.__and__, map(equal, left.items, right.items), are_alike)
    else:
        return arrays.elementwise(b, partial(operators.compare, op), left, right)
    return boolean(~holds if op in (ast.NotIn, ast.IsNot, ast.NotEq) else holds)


# Calls


def _library_entry(callee: object) -> library.Entry | None:
    return library.FUNCTIONS.get(callee) if isinstance(callee, Hashable) else None


def _call(f: Frame, node: ast.Call) -> Thing:
    b, name = f.b, ast.unparse(node.func)
    if isinstance(node.func, ast.Attribute):
        holder = evaluate(f, node.func.value)
        if isinstance(holder, Scalar | ArrayLike) and node.func.attr in library.METHODS:
            if isinstance(holder, Formula) and any(may_write(f, x) for x in node.args):
                holder = arrays.copied(b, holder)
            given, named = _arguments(f, node, evaluate_listed)
            return _apply(
                b, node.func.attr, library.METHODS[node.func.attr], [holder, *given], named
            )
        callee = attribute(f, holder, node.func.attr)
    else:
        callee = evaluate(f, node.func)
    if not isinstance(callee, Known):
        raise b.error(f"{describe(callee)} cannot be called")
    if entry := _library_entry(callee.value):
        given, named = _arguments(f, node, evaluate_listed)
        out = named.pop("out", None) if isinstance(callee.value, np.ufunc) else None
        result = _apply(b, name, entry, given, named)
        if out is not None:
            arrays.update(b, arrays.destination(b, out), result)
        return out or result
    if isinstance(callee.value, type) and (fields := getattr(callee.value, "_fields", None)):
        return _named_tuple(f, node, callee.value, fields)
    function = plain_function(callee.value)
    if function is None or str(function.__module__).partition(".")[0] in ("numpy", "pragmacc"):
        raise unknown_function(b, name, callee.value)
    return f.call(f, callee.value, *_arguments(f, node, evaluate))


def _arguments(
    f: Frame, node: ast.Call, each: Callable[[Frame, ast.expr], Thing]
) -> tuple[list[Thing], dict[str, Thing]]:
    names = [keyword.arg for keyword in node.keywords if keyword.arg]
    if len(names) < len(node.keywords):
        raise f.b.error("'**' is not supported in a call", "name each argument")
    things = evaluate_all(f, [*node.args, *(keyword.value for keyword in node.keywords)], each)
    split = len(things) - len(names)
    return things[:split], dict(zip(names, things[split:], strict=True))


def _apply(
    b: Code, name: str, entry: library.Entry, given: Sequence[Thing], named: Mapping[str, Thing]
) -> Thing:
    bound = bind(b, name, entry, [b, *given], named)
    return entry(*bound.args, **bound.kwargs)


def bind(
    b: Code, name: str, function: Any, given: Sequence[object], named: Mapping[str, Thing]
) -> inspect.BoundArguments:
    try:
        return inspect.signature(function, follow_wrapped=False).bind(*given, **named)
    except TypeError as problem:
        raise b.error(f"cannot compile this call of {name}(): {problem}") from None


def _named_tuple(f: Frame, node: ast.Call, kind: type, fields: tuple[str, ...]) -> Items:
    given = bind(f.b, kind.__name__, kind, *_arguments(f, node, evaluate)).arguments
    if len(given) < len(fields):
        raise f.b.error(f"give every field of {kind.__name__} a value here")
    return Items(tuple(arrays.settled(f.b, given[each]) for each in fields), fields)
