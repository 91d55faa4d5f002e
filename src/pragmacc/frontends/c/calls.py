"""Calls in device code: to routines, to the C library, and to `printf`."""

from collections.abc import Callable

from xdsl.dialects import func

from pragmacc.dialects import extra
from pragmacc.frontends.c import library
from pragmacc.frontends.c.code import Code
from pragmacc.frontends.c.program import Signature
from pragmacc.frontends.c.source import unescaped
from pragmacc.frontends.c.tree import Kind, Node
from pragmacc.frontends.c.types import Record, Void
from pragmacc.frontends.c.values import Typed, convert, nothing, require_supported

_FORMATS = {"puts": "%s\n", "putchar": "%c"}
_ENDINGS = ("abort", "exit", "trap", "unreachable")


def string_of(node: Node) -> bytes:
    if node.kind is not Kind.STRING or not node.word.startswith(('"', "u8")):
        raise node.error("device code needs a plain string literal here")
    return unescaped(node.word.removeprefix("u8"))


def call(code: Code, node: Node, evaluate: Callable[[Node], Typed]) -> Typed:
    b, program, symbol = code.b, code.program, node[0].variable
    if symbol is None or not isinstance(symbol.type, Void):
        raise node.error("device code cannot call a function through a pointer")
    require_supported(b, node.type)
    definition = program.unit.definition(symbol)
    is_library = definition is None or program.unit.source.is_system(definition.facts.start)
    name = library.plain_name(symbol.name)
    if is_library and _statement(code, name, node, evaluate):
        return nothing(b)
    arguments = [evaluate(each) for each in node.children[1:]]
    if is_library and (result := library.expand(b, symbol.name, arguments, node.type)):
        return result
    if is_library and library.is_linked(symbol.name):
        signature = Signature(tuple(each.type for each in arguments), node.type)
        return _invoke(code, program.external(name, signature), signature, arguments)
    declaration = program.callee(node, symbol)
    signature = Signature.of(declaration)
    if len(arguments) != len(signature.parameters) and not declaration.word:
        raise node.error(f"'{symbol.name}' takes {len(signature.parameters)} argument(s)")
    return _invoke(code, program.function(declaration), signature, arguments)


def _invoke(
    code: Code, function: func.FuncOp, signature: Signature, arguments: list[Typed]
) -> Typed:
    b, type = code.b, signature.result
    operands = [
        convert(b, x, y).value for x, y in zip(arguments, signature.parameters, strict=True)
    ]
    room = [code.local(type).address] if isinstance(type, Record) else []
    op = b.insert(func.CallOp(function.sym_name.data, b.ssa([*room, *operands]), signature.ir[1]))
    results = [*room, *map(b, op.results)]
    return Typed(results[0], type) if results else nothing(b)


def _statement(code: Code, name: str, node: Node, evaluate: Callable[[Node], Typed]) -> bool:
    """The calls that give no value on a device."""
    b, arguments = code.b, node.children[1:]
    if name == "__printf_chk":  # What _FORTIFY_SOURCE makes of it for clang.
        name, arguments = "printf", arguments[1:]
    if name == "printf" or name in _FORMATS:
        format = _FORMATS.get(name) or string_of(arguments.pop(0).bare).decode(errors="replace")
        b.insert(extra.PrintfOp(format, b.ssa(evaluate(each).value for each in arguments)))
    elif name == "__assert_fail":
        b.require(
            False, f"assertion failed: {string_of(arguments[0].bare).decode(errors='replace')}"
        )
    elif name in _ENDINGS:
        b.require(False, f"device code called '{name}'")
    else:
        return False
    return True
