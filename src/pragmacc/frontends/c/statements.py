"""C's statements. What jumps becomes blocks and branches, which `structure-branches` sorts out."""

from xdsl.dialects import cf
from xdsl.ir import Block

from pragmacc.diagnostics import note
from pragmacc.frontends.c import loops, types
from pragmacc.frontends.c.atomics import atomic
from pragmacc.frontends.c.code import Code
from pragmacc.frontends.c.expressions import condition, value, with_sizes
from pragmacc.frontends.c.initializers import initialize
from pragmacc.frontends.c.tree import LOOPS, Kind, Node
from pragmacc.frontends.c.values import compare, convert, require_supported
from pragmacc.frontends.directives import at

_NO_CODE = ("cache", "declare", "routine")
"""`cache` is a hint, and what device code declares is on the device already."""


def statement(code: Code, node: Node) -> None:
    if node.kind in (Kind.BLOCK, Kind.DECLARATIONS):
        for each in node.children:
            statement(code, each)
    elif node.kind not in (Kind.NOTHING, Kind.FUNCTION):
        with at(code.b, node.position):
            _statement(code, node)


def _statement(code: Code, node: Node) -> None:
    match node.kind:
        case Kind.DECLARATION:
            _declaration(code, node)
        case Kind.IF:
            _if(code, node)
        case kind if kind in LOOPS:
            if not loops.counted(code, node):
                loop(code, node)
        case Kind.SWITCH:
            _switch(code, node)
        case Kind.CASE | Kind.LABEL:
            code.enter(code.targets[node.word or node])
            statement(code, node[-1])
        case Kind.RETURN:
            result = value(code, node[0]) if node.children else None
            if result and code.result:
                code.result.store(code.b, convert(code.b, result, code.result.type))
            code.jump(code.targets[node.kind])
        case Kind.BREAK | Kind.CONTINUE | Kind.GOTO:
            code.jump(code.targets[node.word or node.kind])
        case Kind.DIRECTIVE:
            _directive(code, node)
        case _:
            value(code, node)


def labels_in(node: Node) -> dict[object, Block]:
    return {each.word: Block() for each in node.walk() if each.kind is Kind.LABEL}


def _declaration(code: Code, node: Node) -> None:
    """A constant that is static may as well be made again each time."""
    symbol = node.symbol
    assert symbol is not None
    if symbol.is_global:
        return
    if symbol.is_static and not symbol.is_const:
        advice = note("declare it outside the function")
        raise node.error(f"device code cannot declare '{symbol.name}' static", advice)
    require_supported(code.b, types.innermost(symbol.type))
    type = with_sizes(code, symbol.type, node.children[: -1 if node.word else None])
    memory = code.bindings[(symbol,)] = code.local(type, symbol.name)
    if node.word:
        initialize(code.b, memory, node[-1], lambda each: value(code, each))
    elif symbol.is_static:
        memory.clear(code.b)


def _if(code: Code, node: Node) -> None:
    test, arms = condition(code, node[0]), node.children[1:]
    if any(jump for arm in arms for jump in code.program.crossings(arm)):
        other, done = Block(), Block()
        code.branch(test, Block(), other)
        statement(code, arms[0])
        code.b.insert(cf.BranchOp(done))
        code.enter(other)
        for arm in arms[1:]:
            statement(code, arm)
        code.enter(done)
        return
    branch = code.b.branch(test)
    for taken, own in ((True, arms[:1]), (False, arms[1:])):
        with branch.arm(taken):
            for arm in own:
                with code.body() as inner:
                    statement(inner, arm)
            branch.give()


def loop(code: Code, node: Node) -> None:
    """Any loop, as C defines it."""
    head, latch, done = Block(), Block(), Block()
    test, body = {Kind.FOR: (1, 3), Kind.WHILE: (0, 1), Kind.DO: (1, 0)}[node.kind]

    def leave_unless_true() -> None:
        if node[test].kind is not Kind.NOTHING:
            code.branch(condition(code, node[test]), Block(), done)

    if node.kind is Kind.FOR:
        statement(code, node[0])
    code.enter(head)
    if node.kind is not Kind.DO:
        leave_unless_true()
    statement(code.with_targets({Kind.BREAK: done, Kind.CONTINUE: latch}), node[body])
    code.enter(latch)
    if node.kind is Kind.FOR:
        statement(code, node[2])
    elif node.kind is Kind.DO:
        leave_unless_true()
    code.b.insert(cf.BranchOp(head))
    code.enter(done)


def _switch(code: Code, node: Node) -> None:
    b, x, done = code.b, value(code, node[0]), Block()
    cases = {
        each: Block()
        for each in node[1].walk()
        if each.kind is Kind.CASE
        and next(outer for outer in each.ancestors() if outer.kind is Kind.SWITCH) is node
    }
    default = next((block for case, block in cases.items() if len(case.children) == 1), done)
    for case, block in cases.items():
        if ends := [convert(b, value(code, each), x.type) for each in case.children[:-1]]:
            is_range = len(ends) == 2
            misses = compare(b, "<" if is_range else "!=", x, ends[0])
            code.branch(
                misses | compare(b, ">", x, ends[1]) if is_range else misses, Block(), block
            )
    code.jump(default)
    statement(code.with_targets({Kind.BREAK: done, **cases}), node[1])
    code.enter(done)


def _directive(code: Code, node: Node) -> None:
    assert node.pragma is not None
    name = node.pragma.name
    if name == "loop":
        loops.directed(code, node, loop)
    elif name == "atomic":
        atomic(code, node)
    elif name not in _NO_CODE:
        raise node.error(f"'{name}' is for the host, and cannot be in device code")
