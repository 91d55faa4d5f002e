"""Translates statements.

Code that no `break`, `continue` or `return` leaves becomes `scf` ops. The rest becomes blocks and
branches, which `structure-branches` takes from there. Each function answers whether the code after
its statement can be reached.
"""

import ast
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import contextmanager, nullcontext
from typing import cast

from xdsl.dialects import scf
from xdsl.ir import Block, Region

from pragmacc.frontends.python import arrays, clauses, constructs, iteration
from pragmacc.frontends.python.assignments import assign, assign_all, augment
from pragmacc.frontends.python.atomics import atomic
from pragmacc.frontends.python.expressions import condition, evaluate, evaluate_all, evaluate_listed
from pragmacc.frontends.python.frame import Frame, Jump
from pragmacc.frontends.python.unsupported import unsupported
from pragmacc.frontends.python.values import Formula, Items, Iteration, Known, Thing
from pragmacc.frontends.python.variables import NotYetKnown
from pragmacc.frontends.python.webs import is_endless
from pragmacc.ir.builder import Value
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import INDEX, memref_of

_FAULTS: dict[object, str] = {
    AssertionError: "ASSERTION",
    IndexError: "INDEX",
    ZeroDivisionError: "ZERO_DIVISION",
    ValueError: "VALUE",
    MemoryError: "MEMORY",
    RuntimeError: "RUNTIME",
    TypeError: "TYPE",
    OverflowError: "OVERFLOW",
    NotImplementedError: "NOT_IMPLEMENTED",
}


def function_body(f: Frame) -> Thing | None:
    """Answers with the result, or None if its type is not known."""
    tree, result = f.b.source.tree, f.variables.facts.result
    body, last = tree.body[:-1], tree.body[-1]
    if not isinstance(last, ast.Return):
        body, last = tree.body, ast.copy_location(ast.Return(None), tree)
    if not _jumps(body):
        with _or_skip(f), f.b.at(last):
            return _returned(f, last.value) if run(f, body) else Known(None)
        return None
    with f.b.graph(), _landing(f, ast.Return):
        run(f, [*body, last])
    return f.variables.load(result) if f.variables.facts.held[result].type else None


def _returned(f: Frame, node: ast.expr | None) -> Thing:
    if isinstance(node, ast.Tuple):
        return Items(tuple(evaluate_all(f, node.elts, _returned)))
    thing = evaluate(f, node) if node else Known(None)
    return arrays.copied(f.b, thing) if isinstance(thing, Formula) else thing


def run(f: Frame, body: Sequence[ast.stmt]) -> bool:
    for node in body:
        with _or_skip(f), f.b.at(node):
            if not _statement(f, node):
                return False
    return True


@contextmanager
def _or_skip(f: Frame) -> Generator[None]:
    try:
        yield
    except NotYetKnown as problem:
        f.skipped += problem.args


def _statement(f: Frame, node: ast.stmt) -> bool:
    b = f.b
    match node:
        case ast.Assign(targets, value):
            assign_all(f, targets, value)
        case ast.AnnAssign(target, _, value):
            if value:
                assign_all(f, [target], value)
        case ast.AugAssign():
            augment(f, node)
        case ast.Expr(value):
            if not constructs.statement(f, value):
                evaluate(f, value)
        case ast.If():
            return _if(f, node)
        case ast.For():
            return _for(f, node)
        case ast.While():
            return _while(f, node)
        case ast.With(items):
            return _with(f, node, items)
        case ast.Assert(test, message):
            b.require(
                condition(f, test),
                _text(f, message) if message else ast.unparse(test),
                mark=Mark.EXPLICIT,
            )
        case ast.Raise():
            _raise(f, node)
            return False
        case ast.Break() | ast.Continue() | ast.Return():
            if isinstance(node, ast.Return):
                f.variables.store(f.variables.facts.result, _returned(f, node.value))
            b.jump(f.targets[type(node)])
            return False
        case ast.Pass():
            pass
        case _:
            raise unsupported(b, node)
    return True


def _text(f: Frame, node: ast.expr) -> str:
    """A message that would be computed at run time is shown as it is written."""
    thing = evaluate(f, node) if isinstance(node, ast.Constant | ast.Name) else None
    return str(thing.value) if isinstance(thing, Known) else ast.unparse(node)


def _raise(f: Frame, node: ast.Raise) -> None:
    made = node.exc
    callee, given = (made.func, made.args) if isinstance(made, ast.Call) else (made, [])
    kind = evaluate(f, callee) if callee else None
    if not (isinstance(kind, Known) and isinstance(kind.value, type) and kind.value in _FAULTS):
        names = ", ".join(each.__name__ for each in _FAULTS if isinstance(each, type))
        raise f.b.error("this exception cannot be raised in compiled code", f"these can: {names}")
    message = ", ".join(_text(f, each) for each in given) or kind.value.__name__
    f.b.require(False, message, _FAULTS[kind.value], Mark.EXPLICIT)


# Jumps


def _jumps(body: Iterable[ast.stmt]) -> dict[Jump, ast.stmt]:
    """One of each kind that leaves these statements."""
    found: dict[Jump, ast.stmt] = {}
    for node in body:
        if isinstance(node, ast.Break | ast.Continue | ast.Return):
            found[type(node)] = node
        elif isinstance(node, ast.For | ast.While):
            found |= {kind: x for kind, x in _jumps(node.body).items() if kind is ast.Return}
            found |= _jumps(node.orelse)
        elif isinstance(node, ast.If | ast.With):
            found |= _jumps([*node.body, *getattr(node, "orelse", ())])
    return found


@contextmanager
def _landing(f: Frame, kind: Jump) -> Generator[Block]:
    """This kind of jump goes to the end of the `with`."""
    with f.changed(targets={**f.targets, kind: (end := Block())}):
        yield end
    f.b.land(end)


def _iteration(f: Frame, body: Sequence[ast.stmt]) -> None:
    """A loop's body that only `continue` leaves."""
    with f.b.graph() if _jumps(body) else nullcontext(), _landing(f, ast.Continue):
        run(f, body)


# Branches and loops


def _if(f: Frame, node: ast.If) -> bool:
    b, test = f.b, condition(f, node.test)
    f.variables.facts.decide(node, None if test.known is None else bool(test.known))
    if test.known is not None:
        return run(f, node.body if test.known else node.orelse)
    goes_on: list[bool] = []
    if not _jumps([node]):
        regions = Region(Block()), Region([Block()] if node.orelse else [])
        b.insert(scf.IfOp(test.ssa, [], *regions))
        for region, body in zip(regions, (node.body, node.orelse), strict=True):
            with b.inside(region.first_block or Block()):
                goes_on.append(run(f, body))
                b.insert(scf.YieldOp())
        return any(goes_on)
    arms, end = (Block(), Block()), Block()
    b.fork(test, *arms)
    for block, body in zip(arms, (node.body, node.orelse), strict=True):
        b.go_on_in(block)
        goes_on.append(run(f, body))
        b.jump(end)
    b.go_on_in(end)
    return any(goes_on)


def _for(f: Frame, node: ast.For) -> bool:
    if (name := clauses.directive_name(f, node.iter)) and name.endswith("loop"):
        return _directed_loop(f, node, name)
    return _plain_loop(f, node, iteration.iterate(f.b, evaluate_listed(f, node.iter)))


def _plain_loop(f: Frame, node: ast.For, items: Iteration) -> bool:
    b = f.b
    if _jumps(node.body).keys() <= {ast.Continue}:
        with b.loop(items.lower, items.upper) as count:
            assign(f, node.target, items.item(count))
            _iteration(f, node.body)
        return run(f, node.orelse)
    head = Block(arg_types=[INDEX])
    count = b(head.args[0])
    return _branching_loop(
        f,
        node,
        lambda is_first: b.jump(head, items.lower if is_first else count + 1),
        head,
        lambda: count < items.upper,
        lambda: assign(f, node.target, items.item(count)),
    )


def _while(f: Frame, node: ast.While) -> bool:
    b, head = f.b, Block()
    if not _jumps(node.body).keys() <= {ast.Continue}:
        test = lambda: condition(f, node.test)  # noqa: E731
        return _branching_loop(f, node, lambda _: b.jump(head), head, test, lambda: None)
    body = Block()
    b.insert(scf.WhileOp([], [], Region(head), Region(body)))
    with b.inside(head):
        b.insert(scf.ConditionOp(condition(f, node.test).ssa))
    with b.inside(body):
        _iteration(f, node.body)
        b.insert(scf.YieldOp())
    return not is_endless(node) and run(f, node.orelse)


def _branching_loop(
    f: Frame,
    node: ast.For | ast.While,
    go_to_head: Callable[[bool], None],
    head: Block,
    test: Callable[[], Value],
    begin: Callable[[], None],
) -> bool:
    """`go_to_head` is told whether it is for the first iteration."""
    b, body, done, end = f.b, Block(), Block(), Block()
    with nullcontext() if _jumps([node]) else b.graph():
        go_to_head(True)
        b.go_on_in(head)
        b.fork(test(), body, done)
        b.go_on_in(body)
        with f.changed(targets={**f.targets, ast.Break: end}), _landing(f, ast.Continue):
            begin()
            run(f, node.body)
        if not b.has_jumped:
            go_to_head(False)
        is_broken = end.first_use is not None
        b.go_on_in(done)
        goes_on = not is_endless(node) and run(f, node.orelse)
        b.land(end)
    return goes_on or is_broken


# Directives


def _directed_loop(f: Frame, node: ast.For, name: str) -> bool:
    exits = [each for kind, each in _jumps(node.body).items() if kind is not ast.Continue]
    with constructs.loop(f, node, name, exits) as (items, count):
        if count is None:
            return _plain_loop(f, node, items)
        assign(f, node.target, items.item(count))
        _iteration(f, node.body)
    return run(f, node.orelse)


def _with(f: Frame, node: ast.With, items: Sequence[ast.withitem]) -> bool:
    if not items:
        return run(f, node.body)
    b, call, jumps = f.b, cast(ast.Call, items[0].context_expr), _jumps(node.body)
    name = constructs.block_name(f, node, items[0])
    if name == "atomic":
        clauses.read(f, name, call)
        atomic(f, node)
        return True
    if not jumps:
        with constructs.block(f, node, name, call):
            return _with(f, node, items[1:])
    constructs.forbid_exits(f, name, jumps.values())
    # The region is left at its end, with a note of the jump to make from there.
    taken = b.alloca(memref_of(INDEX))
    b.store(0, taken)
    inner = {kind: Block() for kind in jumps}
    with constructs.block(f, node, name, call), b.graph(), f.changed(targets=inner):
        goes_on, end = _with(f, node, items[1:]), Block()
        b.jump(end)
        used = [kind for kind, block in inner.items() if block.first_use is not None]
        for number, kind in enumerate(used, 1):
            b.go_on_in(inner[kind])
            b.store(number, taken)
            b.jump(end)
        b.go_on_in(end)
    for number, kind in enumerate(used, 1):
        b.fork(b.load(taken).equals(number), f.targets[kind], others := Block())
        b.go_on_in(others)
    return goes_on
