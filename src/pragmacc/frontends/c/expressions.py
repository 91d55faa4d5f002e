"""C's expressions: each as a `place`, a `value`, a `condition` or a `wide` integer."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace

from xdsl.dialects import llvm
from xdsl.dialects.builtin import i1

from pragmacc.dialects import acc
from pragmacc.frontends.c import types, values
from pragmacc.frontends.c.calls import call, string_of
from pragmacc.frontends.c.code import Code
from pragmacc.frontends.c.initializers import initialize
from pragmacc.frontends.c.places import BitField, ComplexPart, Memory, Place, fixed
from pragmacc.frontends.c.tree import Kind, Node
from pragmacc.frontends.c.types import Array, Complex, Int, Pointer, Record, Scalar, Type, Void
from pragmacc.frontends.c.values import COMPARISONS, Typed, convert
from pragmacc.frontends.directives import at
from pragmacc.ir.builder import Value
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import POINTER

_PARTS = ("__real__", "__imag__")


def place(code: Code, node: Node) -> Place:
    found = _place(code, node)
    if isinstance(found, Memory) and isinstance(found.type, Scalar) and node.facts.is_volatile:
        return replace(found, is_volatile=node.kind is not Kind.NAME)
    return found


def _place(code: Code, node: Node) -> Place:
    b = code.b
    match node.kind:
        case Kind.NAME if node.symbol:
            if isinstance(node.type, Void):
                raise node.error("device code cannot take the address of a function")
            return code.bindings.get((node.symbol,)) or code.outside.variable(node)
        case Kind.MEMBER:
            return _member(code, node)
        case Kind.SUBSCRIPT:
            return _element(code, node)
        case Kind.UNARY if node.word == "*":
            return _pointee(value(code, node[0]))
        case Kind.UNARY if node.word in _PARTS:
            return ComplexPart(node.type, place(code, node[0]), _PARTS.index(node.word))
        case Kind.STRING:
            return Memory(node.type, code.program.string(b, string_of(node) + b"\0"))
        case Kind.COMPOUND_LITERAL:
            initialize(b, memory := code.local(node.type), node[-1], lambda x: value(code, x))
            return memory
        case Kind.CONVERT if node.bare.kind is Kind.STRING:
            return _place(code, node.bare)
        case _:
            result = value(code, node)
            return (
                Memory(result.type, result.value)
                if isinstance(result.type, Record)
                else fixed(result)
            )


def _element(code: Code, node: Node) -> Memory:
    """`a[i][j]` stays in its row. Programs do reach others by `a[0][k]`, or from `&a[i][j]`."""
    base, index = node.children[:: -1 if isinstance(node[0].type, Int) else 1]
    pointer, row = value(code, base), base.bare
    if not isinstance(pointer.type, Pointer):
        raise node.error("device code cannot use GNU's vector types")
    element = values.advance(code.b, pointer, wide(code, index))
    is_row = (
        row.kind is Kind.SUBSCRIPT and isinstance(row.type, Array) and row[1].constant() is None
    )
    op = element.value.ssa.owner
    if (
        is_row
        and _is_accessed(node)
        and row.type.size
        and isinstance(op, llvm.GEPOp)
        and op.ptr is pointer.value.ssa
    ):
        Mark.IN_ROW.put(op, str(row.type.size))
    return _pointee(element)


def _is_accessed(node: Node) -> bool:
    """Whether an lvalue is only read or written, so that no pointer into it remains."""
    user = next(each for each in node.ancestors() if each.bare is not node)
    if isinstance(node.type, Array | Record) and user.kind in (Kind.SUBSCRIPT, Kind.MEMBER):
        return _is_accessed(user)
    return not isinstance(node.type, Array) and not (user.kind is Kind.UNARY and user.word == "&")


def _pointee(pointer: Typed) -> Memory:
    assert isinstance(pointer.type, Pointer)
    return Memory(pointer.type.element, pointer.value)


def _member(code: Code, node: Node) -> Place:
    if path := node.path:
        is_outside = path[:1] not in code.bindings
        if found := code.bindings.get(path) or (code.outside.member(node) if is_outside else None):
            return found
    found = place(code, node[0].bare)
    if not isinstance(found.type, Record):
        found = _pointee(found.load(code.b))
    assert isinstance(found.type, Record)
    for field in found.type.path_to(node.word):
        assert isinstance(found, Memory)
        found = found.member(code.b, field)
    return found


def value(code: Code, node: Node) -> Typed:
    b = code.b
    match node.kind:
        case Kind.LITERAL:
            return _constant(code, node)
        case Kind.NAME if node.symbol and node.symbol.is_const and node.constant() is not None:
            return _constant(code, node)
        case Kind.IMAGINARY:
            part = _constant(code, node[0])
            return values.of_parts(b, b(0, part.value.type), part.value, node.type)
        case Kind.CONVERT | Kind.CAST:
            return _conversion(code, node)
        case Kind.SIZEOF:
            return _size(code, node)
        case Kind.UNARY if node.word != "*":
            return _unary(code, node)
        case Kind.BINARY:
            return _binary(code, node)
        case Kind.ASSIGN:
            with at(b, node.position):
                return _assignment(code, node)
        case Kind.CHOICE:
            return _choice(code, node)
        case Kind.CALL:
            with at(b, node.position):
                return call(code, node, lambda each: value(code, each))
        case Kind.STATEMENTS:
            return _statements(code, node)
        case (
            Kind.NAME
            | Kind.MEMBER
            | Kind.SUBSCRIPT
            | Kind.UNARY
            | Kind.STRING
            | Kind.COMPOUND_LITERAL
        ):
            return _loaded(code, node)
        case _:
            raise node.error("this is not supported in device code")


def _loaded(code: Code, node: Node) -> Typed:
    """A pointer in a structure gets a name, for reports on what it points at."""
    found = place(code, node).load(code.b)
    if node.kind is Kind.MEMBER and isinstance(load := found.value.ssa.owner, llvm.LoadOp):
        is_named = isinstance(node.type, Pointer) and "\n" not in node.facts.text
        acc.set_variable_name(load, node.facts.text if is_named else None)
    return found


def condition(code: Code, node: Node) -> Value:
    b = code.b
    if node.kind is Kind.UNARY and node.word == "!":
        return ~condition(code, node[0])
    if node.kind is Kind.BINARY and node.word in COMPARISONS:
        return values.compare(b, node.word, value(code, node[0]), value(code, node[1]))
    if node.kind is not Kind.BINARY or node.word not in ("&&", "||"):
        return values.truth_of(b, value(code, node))
    left, decides = condition(code, node[0]), node.word == "||"
    if _is_harmless(node[1]):
        with _in_any_case(code):
            return b.apply(node.word[0], left, condition(code, node[1]))
    branch = b.branch(left, [i1])
    with branch.arm(decides):
        branch.give(decides)
    with branch.arm(not decides):
        branch.give(condition(code, node[1]))
    return branch.results[0]


def wide(code: Code, node: Node) -> Value:
    """An integer in 64 bits. Signed arithmetic cannot overflow, so it is done in 64 bits too."""
    type = node.type
    if isinstance(type, Int) and type.bits <= 64:
        if (
            node.kind is Kind.BINARY
            and node.word in ("+", "-", "*")
            and isinstance(node[0].type, Int)
        ):
            if type.signed and not code.program.wraps:
                left, right = (wide(code, each) for each in node.children)
                return values.without_wrapping(code.b, node.word, left, right)
        elif node.kind in (Kind.CONVERT, Kind.CAST) and _widens(node[-1].type, type):
            return wide(code, node[-1])
    return values.widened(code.b, value(code, node))


def _widens(source: Type, target: Int) -> bool:
    if not isinstance(source, Int) or source.bits > target.bits:
        return False
    keeps_value = target.signed == source.signed or (target.signed and source.bits < target.bits)
    return target.bits == 64 or source == target or (keeps_value and not target.is_bool)


def _is_harmless(node: Node) -> bool:
    """Whether it can be evaluated where C would skip it, which saves a branch."""
    match node.kind:
        case Kind.NAME | Kind.LITERAL:
            return True
        case Kind.CONVERT | Kind.CAST:
            is_defined = isinstance(node[-1].type, Int) or not isinstance(node.type, Int)
        case Kind.UNARY:
            is_defined = node.word != "*"
        case Kind.BINARY:
            may_overflow = node.word in ("+", "-", "*", "/", "%", "<<", ">>")
            is_defined = not (may_overflow and isinstance(node.type, Int))
        case _:
            return False
    return is_defined and all(map(_is_harmless, node.children))


@contextmanager
def _in_any_case(code: Code) -> Generator[None]:
    """What is built here may read variables that have no value yet."""
    b = code.b
    before = b.next_op.prev_op if b.next_op else b.block.last_op
    yield
    op = before.next_op if before else b.block.first_op
    while op is not None and op is not b.next_op:
        if isinstance(op, llvm.LoadOp):
            Mark.MOVED.put(op)
        op = op.next_op


def _constant(code: Code, node: Node) -> Typed:
    values.require_supported(code.b, node.type)
    if node.type == types.LONG_DOUBLE:
        return values.long_double(code.b, node.facts.text)
    if (known := node.facts.evaluate()) is None:
        raise node.error("this is not supported in device code")
    return values.number(code.b, known, node.type)


def with_sizes(code: Code, type: Type, lengths: list[Node]) -> Type:
    """A declared type with its arrays' sizes. `lengths` has the outermost last."""
    remaining: Iterator[Node] = reversed(lengths)

    def sized(type: Type) -> Type:
        if not types.is_variably_modified(type):
            return type
        if isinstance(type, Pointer):
            return Pointer(sized(type.element))
        assert isinstance(type, Array)
        given = next(remaining, None) if type.is_variable or type.length is not None else None
        element = sized(type.element)
        length = type.length if given is None or not type.is_variable else wide(code, given)
        if length is None or (not type.is_variable and element.size is not None):
            return replace(type, element=element)
        return replace(type, element=element, cells=(values.cells_in(code.b, element) * length).ssa)

    return sized(type)


def _conversion(code: Code, node: Node) -> Typed:
    type, operand = node.type, node[-1]
    if isinstance(type, Int) and type.bits == 64 and _widens(operand.type, type):
        return Typed(wide(code, operand), type)
    is_wide = isinstance(operand.type, types.Unsupported) or operand.type == types.LONG_DOUBLE
    if is_wide and node.constant() is not None:
        return _constant(code, node)  # As DBL_MAX, which gcc writes as a long double.
    if isinstance(type, Void) and operand.kind is Kind.SIZEOF:
        return values.nothing(code.b)
    x = value(code, operand)
    if types.is_variably_modified(type):
        if node.kind is Kind.CONVERT and types.is_variably_modified(x.type):
            return x
        type = with_sizes(code, type, node.children[:-1])
    if isinstance(type, Record) and not isinstance(x.type, Record):
        raise node.error("device code cannot cast to a union")
    return convert(code.b, x, type)


def _size(code: Code, node: Node) -> Typed:
    if node.facts.evaluate() is not None:
        return _constant(code, node)
    if not isinstance(node[0].type, Array):
        raise node.error("device code cannot take the size of this type; name a variable of it")
    return Typed(values.bytes_in(code.b, place(code, node[0]).type), types.SIZE)


def _unary(code: Code, node: Node) -> Typed:
    b = code.b
    if node.word == "!":
        return values.from_truth(b, condition(code, node))
    if node.word == "&":
        target = place(code, node[0])
        if not isinstance(target, Memory):
            raise node.error("device code cannot take this address")
        return Typed(target.address, Pointer(target.type))
    x = value(code, node[0])
    if node.word in _PARTS:
        return Typed(values.parts(b, x)[_PARTS.index(node.word)], node.type)
    x = convert(b, x, node.type)
    return (
        x if node.word == "+" else (values.negate if node.word == "-" else values.complement)(b, x)
    )


def _binary(code: Code, node: Node) -> Typed:
    if node.word in (*COMPARISONS, "&&", "||"):
        return values.from_truth(code.b, condition(code, node))
    left = value(code, node[0])
    if node.word == ",":
        return value(code, node[1])
    right = _operand(code, left.type, node[1])
    return values.arithmetic(code.b, node.word, left, right, wraps=code.program.wraps)


def _operand(code: Code, left: Type, node: Node) -> Typed:
    is_offset = isinstance(left, Pointer) and isinstance(node.type, Int)
    return Typed(wide(code, node), types.LONG) if is_offset else value(code, node)


def update_of(code: Code, node: Node, type: Type) -> Callable[[Typed], Typed]:
    """What `x op= y`, `++x` and their like do to `x`, with `y` evaluated now."""
    b, operator = code.b, node.word.strip("x").removesuffix("=")
    if len(node.children) == 1:
        return combining(code, operator[0], values.number(b, 1, types.INT), type)
    return combining(code, operator, _operand(code, type, node[1]), type)


def combining(
    code: Code, operator: str, other: Typed, type: Type, *, is_left: bool = True
) -> Callable[[Typed], Typed]:
    """`x op other`, or `other op x`, for an `x` of this type and converted back to it."""
    b = code.b
    if is_left:
        other = convert(b, other, values.operand_types(operator, type, other.type)[1])
    elif operator not in ("<<", ">>") and not isinstance(type, Pointer | Complex):
        other = convert(b, other, types.common(type, other.type))

    def apply(x: Typed) -> Typed:
        operands = (x, other) if is_left else (other, x)
        return convert(b, values.arithmetic(b, operator, *operands, wraps=code.program.wraps), type)

    return apply


def _assignment(code: Code, node: Node) -> Typed:
    b = code.b
    if node.word == "=":
        new, target = value(code, node[1]), place(code, node[0])
        old = new = convert(b, new, target.type)
    else:
        update, target = update_of(code, node, node[0].type), place(code, node[0])
        old = target.load(b)
        new = replace(update(old), type=target.type)
    target.store(b, new)
    if node.word.startswith("x"):
        return old
    return target.load(b) if isinstance(target, BitField) else new


def _choice(code: Code, node: Node) -> Typed:
    b, type = code.b, node.type
    first = value(code, node[0]) if len(node.children) == 2 else None
    test = values.truth_of(b, first) if first else condition(code, node[0])
    type = Pointer(type.element) if isinstance(type, Array) else type

    def arm(taken: bool) -> Typed:
        x = first if first and taken else value(code, node[-2 if taken else -1])
        return (
            x
            if isinstance(type, Pointer) and types.is_variably_modified(x.type)
            else convert(b, x, type)
        )

    if test.known is not None:
        return arm(bool(test.known))
    if isinstance(type, Scalar) and all(map(_is_harmless, node.children[1:])):
        with _in_any_case(code):
            yes, no = arm(True), arm(False)
        return Typed(b.select(test, yes.value, no.value), yes.type)
    is_void = isinstance(type, Void)
    branch = b.branch(test, [] if is_void else [POINTER if isinstance(type, Record) else type.ir])
    for taken in (True, False):
        with branch.arm(taken):
            result = arm(taken)
            branch.give(*([] if is_void else [result.value]))
            type = result.type
    return values.nothing(b) if is_void else Typed(branch.results[0], type)


def _statements(code: Code, node: Node) -> Typed:
    statements = node[0].children
    result = None if isinstance(node.type, Void) else code.local(node.type)
    code.program.require_closed(node, "a statement expression")
    with code.body() as inner:
        for each in statements[: -1 if result else None]:
            code.statement(inner, each)
        if result:
            result.store(code.b, convert(code.b, value(inner, statements[-1]), result.type))
    return result.load(code.b) if result else values.nothing(code.b)
