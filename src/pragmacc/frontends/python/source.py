"""The syntax tree of a live function, and where its nodes are in the user's file."""

import ast
import inspect
from types import FunctionType

from pragmacc.diagnostics import Position, error, note
from pragmacc.frontends.python.lookups import lines_of
from pragmacc.limits import MOST_SYNTAX_LEVELS, too_deep


class Source:
    def __init__(self, function: FunctionType) -> None:
        code = function.__code__
        self.function, self.file = function, code.co_filename
        self.lines = lines_of(function)
        tree = self._lambda() if code.co_name == "<lambda>" else self._definition()
        if tree is None:
            raise error(
                Position(self.file, code.co_firstlineno, 1),
                f"cannot find the source of {code.co_name}()",
                note("define it in a file or a notebook, and import it again after an edit"),
            )
        self.tree: ast.FunctionDef = tree
        self._check_depth()

    def _check_depth(self) -> None:
        level: list[ast.AST] = [self.tree]
        for _ in range(MOST_SYNTAX_LEVELS):
            if not (level := [each for node in level for each in ast.iter_child_nodes(node)]):
                return
        for node in level:
            if isinstance(node, ast.expr | ast.stmt):
                raise too_deep(self.position(node), MOST_SYNTAX_LEVELS)

    @property
    def parameters(self) -> list[ast.arg]:
        """In the order of the signature."""
        given = self.tree.args
        listed = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
        return [each for each in listed if each]

    def position(self, node: ast.expr | ast.stmt | ast.arg | ast.keyword) -> Position:
        """`ast` counts columns in bytes."""
        before = self.lines[node.lineno - 1].encode()[: node.col_offset]
        return Position(self.file, node.lineno, len(before.decode(errors="replace")) + 1)

    def _definition(self) -> ast.FunctionDef | None:
        code = self.function.__code__
        block = inspect.getblock(self.lines[code.co_firstlineno - 1 :])
        is_indented = bool(block) and block[0][0] in " \t"
        above = "if True:" * is_indented + "\n" * (code.co_firstlineno - 1)
        found = (
            node for node in _nodes("".join([above, *block])) if isinstance(node, ast.FunctionDef)
        )
        tree = next(found, None)
        return tree if tree and tree.name == code.co_name else None

    def _lambda(self) -> ast.FunctionDef | None:
        """Of several on one line, the innermost whose body holds all the function's code."""
        code = self.function.__code__
        places = [(line, start) for line, _, start, end in code.co_positions() if start or end]
        for node in reversed(_nodes("".join(self.lines))):
            if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
                first = (node.lineno, node.col_offset)
                last = (node.end_lineno, node.end_col_offset)
                if all(first <= place <= last for place in places):
                    body = ast.copy_location(ast.Return(node.body), node.body)
                    fields = {"name": "lambda", "args": node.args, "body": [body]}
                    return ast.copy_location(ast.FunctionDef(**fields), node)  # pyright: ignore[reportArgumentType]
        return None


def _nodes(text: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(text)))
    except SyntaxError:
        return []
