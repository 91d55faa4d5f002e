"""Counted loops: those of `loop` directives, and the plain ones that are known to count.

Both count in 64 bits, and their variable is a value, so that subscripts are linear in it.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from xdsl.dialects.builtin import i64
from xdsl.ir import Block

from pragmacc.diagnostics import Rejected, note
from pragmacc.frontends.c import types, values
from pragmacc.frontends.c.canonical import Header, header_of
from pragmacc.frontends.c.code import Code, Globals
from pragmacc.frontends.c.expressions import place, value, wide, with_sizes
from pragmacc.frontends.c.places import fixed
from pragmacc.frontends.c.pragmas import Written
from pragmacc.frontends.c.privates import device_clauses, make_private
from pragmacc.frontends.c.tree import Kind, Node, Symbol
from pragmacc.frontends.c.types import Int, Pointer
from pragmacc.frontends.c.values import Typed, convert
from pragmacc.frontends.directives import Clause, Control, Directive, Evaluated, at
from pragmacc.ir.builder import Value

_IN_ORDER: Evaluated = Directive("loop", None, (Clause("seq"),))


@dataclass(frozen=True)
class _Space:
    """The values of a loop's counter. A pointer's counts elements from `start`."""

    header: Header
    start: Typed
    first: Value
    bound: Value
    step: Value

    @property
    def control(self) -> Control:
        return Control(self.first, self.bound, self.step, self.header.is_inclusive)

    def variable(self, code: Code, counter: Value) -> Typed:
        if isinstance(self.start.type, Pointer):
            return values.advance(code.b, self.start, counter)
        return Typed(code.b.cast(counter, self.start.type.ir), self.start.type, counter)


def _space(code: Code, header: Header) -> _Space:
    b, type = code.b, header.variable.type
    amount = wide(code, header.amount) if header.amount else b(1, i64)
    step = b(header.step, i64) if header.step else amount * header.sign
    if isinstance(type, Pointer):
        if header.target.kind is Kind.DECLARATION:
            type = with_sizes(code, type, header.target.children[:-1])
        start = convert(b, value(code, header.first), type)
        end = convert(b, value(code, header.bound), type)
        return _Space(header, start, b(0, i64), values.arithmetic(b, "-", end, start).value, step)
    first, bound = wide(code, header.first), wide(code, header.bound)
    start, compared = Typed(b.cast(first, type.ir), type, first), header.bound.type
    is_unsigned = isinstance(compared, Int) and not compared.signed
    may_be_negative = (first.known is None or first.known < 0) and type != Int(32, False)
    if is_unsigned and may_be_negative and header.rises and header.relation != "!=":
        # Such a start is larger than any bound.
        bound = b.select(first < 0, first - int(header.is_inclusive), bound)
    return _Space(header, start, first, bound, step)


def _iteration(code: Code, statements: Sequence[Node]) -> None:
    """One run of a loop's body, at whose end `continue` goes on."""
    end = Block()
    inner = code.with_targets({Kind.CONTINUE: end})
    for each in statements:
        code.statement(inner, each)
    if end.first_use is not None:
        code.enter(end)


# Plain loops


def counted(code: Code, loop: Node) -> bool:
    """Builds a loop as `scf.for`, if that surely does the same."""
    try:
        header = header_of(loop)
    except Rejected:
        return False
    if not _counts(code, loop, header):
        return False
    b, space = code.b, _space(code, header)
    stride, is_inclusive = abs(header.step or 0), int(header.is_inclusive)
    end = space.bound + is_inclusive if header.rises else space.bound - is_inclusive

    def trips() -> Value:
        return b.ceil_div(
            b.max(end - space.first if header.rises else space.first - end, 0), stride
        )

    limits = (space.first, end, stride) if header.rises else (b(0, i64), trips())
    with b.loop(*limits) as counter, code.body() as inner:
        index = counter if header.rises else space.first - counter * stride
        inner.bindings[(header.variable,)] = fixed(space.variable(inner, index))
        _iteration(inner, [loop[3]])
    is_declared_here = header.target.kind is Kind.DECLARATION
    if not is_declared_here and code.program.liveness(loop).is_read_after(loop, header.variable):
        place(code, header.target).store(
            b, space.variable(code, space.first + trips() * space.step)
        )
    return True


def _counts(code: Code, loop: Node, header: Header) -> bool:
    program, variable, step = code.program, header.variable, header.step
    changes, addressed = program.effects.of(loop[3]), program.liveness(loop).changes.addressed
    if step is None or header.relation == "!=" or (variable.type.size or 0) < 4:
        return False
    if variable in changes.variables or variable in changes.shared or variable in addressed:
        return False
    is_unsigned = [isinstance(x, Int) and not x.signed for x in (variable.type, header.bound.type)]
    may_wrap = step != -1 or header.is_inclusive or not is_unsigned[0]
    if (step < 0 and any(is_unsigned) and may_wrap) or (program.wraps and abs(step) != 1):
        return False
    if any(jump.kind is not Kind.CONTINUE for jump in program.crossings(loop[3])):
        return False

    def is_exposed(symbol: Symbol) -> bool:
        """A construct has its own copy of a global, unless it shares it with a routine."""
        is_in_routine = isinstance(code.outside, Globals)
        return symbol in addressed or (
            symbol.is_static and (is_in_routine or symbol in program.declared)
        )

    return program.effects.is_invariant(header.bound, loop[3], is_exposed)


# Loops of directives


def directed(code: Code, node: Node, plain: Callable[[Code, Node], None]) -> None:
    """`loop`, or the loop of a combined construct. One that is `seq` may have any form."""
    assert node.pragma is not None
    directive, loop = node.pragma.directive, _only(node[-1])
    if loop.kind is not Kind.FOR:
        raise loop.error(f"'{directive.name}' must be followed by a 'for' loop")
    try:
        nest, body = _nest(code, directive, loop)
    except Rejected:
        if not directive.get("seq") or directive.all("device_type", "collapse", "tile"):
            raise
        inner = replace(code, bindings=dict(code.bindings))
        make_private(inner, directive)
        plain(inner, loop)
        return
    code = replace(code, bindings=dict(code.bindings))
    evaluated = device_clauses(code, directive)
    counters = [header.variable for header in nest]
    is_in_order = directive.name == "serial loop" or (
        directive.get("seq") and not directive.get("device_type")
    )
    if is_in_order:  # One copy serves all its iterations.
        make_private(code, directive, counters)
    with ExitStack() as stack:
        for header in nest:
            is_outermost = header is nest[0]
            with at(code.b, header.target.position):
                counting = _counting(code, header, evaluated if is_outermost else _IN_ORDER)
                code = stack.enter_context(counting)
        if not is_in_order:
            make_private(code, directive, counters)
        changes = code.program.effects.of(loop)
        for variable in (each for each in counters if each in changes.addressed):
            copy = code.local(variable.type, variable.name)
            copy.store(code.b, code.bindings[(variable,)].load(code.b))
            code.bindings[(variable,)] = copy
        _iteration(code, body)


@contextmanager
def _counting(code: Code, header: Header, directive: Evaluated) -> Generator[Code]:
    space = _space(code, header)
    with (
        code.program.directives.loop(code.b, directive, [space.control]) as (counter,),
        code.body() as inner,
    ):
        inner.bindings[(header.variable,)] = fixed(space.variable(inner, counter))
        yield inner


def _only(node: Node) -> Node:
    """A statement without the braces that hold nothing else."""
    inside = [each for each in node.children if each.kind is not Kind.NOTHING]
    return _only(inside[0]) if node.kind is Kind.BLOCK and len(inside) == 1 else node


def _nest(code: Code, directive: Written, loop: Node) -> tuple[list[Header], list[Node]]:
    """The loops that the directive stands for, and the statements of the innermost.

    With `collapse(force: n)`, what stands between the loops goes there too.
    """
    collapses = [x.arguments[0] for x in directive.all("collapse")]
    sizes = [len(x.arguments) for x in directive.all("tile")]
    depth = max([1, *sizes, *(each.value.known or 1 for each in collapses)])
    headers = [_checked(code, loop)]
    before: list[Node] = []
    after: list[Node] = []
    while len(headers) < depth:
        inner = _only(loop[3])
        if inner.kind is Kind.BLOCK and any(each.label for each in collapses):
            index = next((n for n, x in enumerate(inner.children) if x.kind is Kind.FOR), 0)
            before, after = before + inner.children[:index], inner.children[index + 1 :] + after
            inner = inner[index] if inner.children else inner
        if inner.kind is not Kind.FOR:
            others = (
                x for x in inner.children if inner.kind is Kind.BLOCK and x.kind is not Kind.FOR
            )
            message = (
                f"expected a 'for' loop: the directive stands for {depth} that are tightly nested"
            )
            raise next(others, inner).error(message, note("it is here", directive.position))
        headers.append(_checked(code, loop := inner))
        _check_bounds(headers[-1], before)
    return headers, [*before, loop[3], *after]


def _check_bounds(header: Header, between: list[Node]) -> None:
    set_there = {
        each[0].variable if each.kind is Kind.ASSIGN else each.symbol
        for statement in between
        for each in statement.walk()
        if each.kind in (Kind.ASSIGN, Kind.DECLARATION)
    }
    for part in filter(None, (header.first, header.bound, header.amount)):
        for name in (each for each in part.walk() if each.symbol and each.symbol in set_there):
            raise name.error("the bounds of a collapsed loop cannot depend on the code before it")


def _checked(code: Code, loop: Node) -> Header:
    header, program = header_of(loop), code.program
    for jump in program.crossings(loop[3]):
        if jump.kind is not Kind.CONTINUE:
            word, advice = jump.kind.name.lower(), note("a loop with the seq clause may end early")
            raise jump.error(f"this '{word}' jumps out of a parallel loop", advice)
    changes = program.effects.of(loop[3])
    assigned = changes.variables - changes.addressed
    limits = [each for part in (header.bound, header.amount) if part for each in part.walk()]
    for name in (header.target, *limits):
        if name.symbol in assigned and name.symbol and isinstance(name.type, types.Scalar):
            message = f"this loop is not canonical: its body changes '{name.symbol.name}'"
            raise name.error(message)
    return header
