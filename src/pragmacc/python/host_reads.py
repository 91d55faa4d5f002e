"""Finds where plain Python reads an array that a `data` block has mapped.

`check` cannot watch NumPy, so it looks at the source. Only a sure read counts: arithmetic, printing
or a function of NumPy's that needs the values.
"""

import ast
import linecache
from contextlib import suppress
from typing import NamedTuple

_FUNCTIONS = {
    *("abs", "all", "any", "argmax", "argmin", "max", "mean", "median", "min", "prod", "std"),
    *("sum", "var", "dot", "norm", "sqrt", "tolist", "save", "savetxt", "savez"),
    *("allclose", "isclose", "array_equal", "assert_allclose", "assert_array_equal"),
}
_METADATA = {"shape", "size", "ndim", "dtype", "nbytes", "itemsize", "strides", "flags"}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


class Read(NamedTuple):
    line: int
    column: int
    is_partial: bool


class _Use(NamedTuple):
    name: ast.Name
    value: ast.expr
    """The name with its subscripts."""
    around: tuple[ast.AST, ...]
    """What holds that, from the inside out."""

    @property
    def writes(self) -> bool:
        return not isinstance(getattr(self.value, "ctx", None), ast.Load)

    @property
    def only_asks(self) -> bool:
        match self.around[0]:
            case ast.Attribute(attr=name):
                return name in _METADATA
            case ast.Call(func=ast.Name("len")):
                return True
            case _:
                return False

    @property
    def reads(self) -> bool:
        match self.around[0]:
            case ast.BinOp() | ast.UnaryOp() | ast.FormattedValue():
                return True
            case ast.Compare(ops=operators):
                return not isinstance(operators[0], ast.Is | ast.IsNot)
            case ast.Call(func=ast.Name("print")):
                return True
            case ast.Call(func=ast.Attribute(value=module, attr=name)):
                return name in _FUNCTIONS and ast.unparse(module).split(".")[0] in ("np", "numpy")
            case ast.Attribute(attr=name):
                return name in _FUNCTIONS
            case _:
                return False

    def may_follow(self, other: "_Use", block: ast.With) -> bool:
        inside = self.around[: self.around.index(block)]
        loops = (each for each in inside if isinstance(each, ast.For | ast.While))
        return self.name.lineno > other.name.lineno or any(x in other.around for x in loops)


def first_read(file: str, line: int, name: str) -> Read | None:
    """After the block that begins at this line has passed the array to a function."""
    with suppress(SyntaxError):
        uses = _uses(ast.parse("".join(linecache.getlines(file))), name, ())
        for use in uses:
            block = next((x for x in use.around if isinstance(x, ast.With)), None)
            if block and block.lineno <= line <= use.name.lineno < block.body[0].lineno:
                later = [x for x in uses if x.name.lineno >= block.body[0].lineno]
                return _read_among([x for x in later if _scope(x) is _scope(use)], block)
            if use.name.lineno >= line:
                break
    return None


def _read_among(uses: list[_Use], block: ast.With) -> Read | None:
    uses = [each for each in uses if not each.only_asks]
    inside = [each for each in uses if block in each.around]
    if any(each.writes for each in inside):
        return None
    calls = [x for x in inside if not x.reads and isinstance(x.around[0], ast.Call)]
    found = [x for x in inside if any(x.may_follow(call, block) for call in calls)]
    # Whatever else comes first after the block may overwrite it.
    for use in (*found, *uses[len(inside) :][:1]):
        if use.reads:
            return Read(use.name.lineno, use.name.col_offset + 1, use.value is not use.name)
    return None


def _scope(use: _Use) -> ast.AST | None:
    return next((each for each in use.around if isinstance(each, _SCOPES)), None)


def _uses(node: ast.AST, name: str, around: tuple[ast.AST, ...]) -> list[_Use]:
    if isinstance(node, ast.Name) and node.id == name:
        value = node
        while isinstance(around[0], ast.Subscript) and around[0].value is value:
            value, around = around[0], around[1:]
        return [_Use(node, value, around)]
    return [x for each in ast.iter_child_nodes(node) for x in _uses(each, name, (node, *around))]
