"""Opens the regions of directives, and holds Python to the rules that go with them."""

import ast
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, contextmanager
from typing import cast

from pragmacc.diagnostics import error, note
from pragmacc.frontends import directives
from pragmacc.frontends.directives import Control, Evaluated
from pragmacc.frontends.python import clauses, iteration
from pragmacc.frontends.python.expressions import bind, evaluate_all
from pragmacc.frontends.python.frame import Frame
from pragmacc.frontends.python.unsupported import unsupported
from pragmacc.frontends.python.values import Iteration
from pragmacc.ir.builder import Value

_BLOCKS = (*directives.COMPUTE, "data", "host_data", "atomic")
_STATEMENTS = ("enter data", "exit data", "update", "wait")


def statement(f: Frame, node: ast.expr) -> bool:
    """Translates it if it is a directive."""
    name = clauses.directive_name(f, node)
    if name not in _STATEMENTS or not isinstance(node, ast.Call):
        return False
    _require_host(f, name)
    if name == "wait":
        f.directives.statement(f.b, clauses.read_wait(f, node))
    else:
        _require_keywords(f, node)
        f.directives.statement(f.b, clauses.read(f, name, node))
    return True


def _require_host(f: Frame, name: str) -> None:
    if f.construct:
        raise f.b.error(f"'{name}' is for the host, and cannot be inside a compute construct")


def _require_keywords(f: Frame, call: ast.Call) -> None:
    if call.args:
        raise f.b.error("this directive takes only clauses", "name each, as in copyin=a")


def block_name(f: Frame, node: ast.With, item: ast.withitem) -> str:
    name = clauses.directive_name(f, item.context_expr)
    if name not in _BLOCKS:
        raise unsupported(f.b, node)
    if item.optional_vars:
        raise f.b.error("'as' is not supported in compiled code", "leave it out")
    _require_keywords(f, cast(ast.Call, item.context_expr))
    return name


def forbid_exits(f: Frame, name: str, exits: Iterable[ast.stmt]) -> None:
    """Only a region of the host can be left early."""
    for node in exits if name.split()[0] in (*directives.COMPUTE, "loop") else ():
        with f.b.at(node):
            word, is_loop = type(node).__name__.lower(), name.endswith("loop")
            what = "a parallel loop" if is_loop else "a compute construct"
            advice = "; or run it in order with seq=True" * (is_loop and word == "break")
            raise f.b.error(f"'{word}' cannot leave {what}", f"set a flag instead{advice}")


@contextmanager
def block(f: Frame, node: ast.With, name: str, call: ast.Call) -> Generator[None]:
    if name not in directives.COMPUTE:
        _require_host(f, name)
    with f.variables.read_ahead(node.body, for_device=name in directives.COMPUTE):
        directive = clauses.read(f, name, call)
        with _construct(f, node, directive):
            yield


@contextmanager
def _construct(f: Frame, node: ast.With | ast.For, directive: Evaluated) -> Generator[None]:
    kind = directive.name.split()[0]
    default = next((clause.words[0] for clause in directive.all("default")), f.default)
    with f.directives.construct(f.b, directive), f.changed(default=default):
        if kind not in directives.COMPUTE:
            yield
            return
        _check_names(f, node, directive)
        with f.changed(construct=kind), f.variables.on_device(node):
            yield


@contextmanager
def loop(
    f: Frame, node: ast.For, name: str, exits: Sequence[ast.stmt]
) -> Generator[tuple[Iteration, Value | None]]:
    """Gives its range and its count; but no count if it may be left early, and so is to be built
    as a plain loop."""
    call = cast(ast.Call, node.iter)
    with ExitStack() as regions:
        bounds = evaluate_all(f, call.args)
        items = iteration.counting(*bind(f.b, name, iteration.counting, [f.b, *bounds], {}).args)
        if name != "loop":
            regions.enter_context(f.variables.read_ahead(node.body, for_device=True))
        with f.b.at(call):
            directive = clauses.read(f, name, call)
        kind = f.construct if name == "loop" else name.split()[0]
        is_parallel = kind in (None, "parallel") and not directive.all("seq", "auto")
        if is_parallel or directive.all("independent", "gang", "worker", "vector"):
            forbid_exits(f, name, exits)
        if name != "loop":
            forbid_exits(f, name.split()[0], (x for x in exits if isinstance(x, ast.Return)))
            if exits and node.orelse:
                raise f.b.error("this loop cannot have both 'break' and 'else'", "set a flag")
            regions.enter_context(
                _construct(f, node, _without_loop(directive) if exits else directive)
            )
        if exits:
            yield items, None
            return
        _check_names(f, node, directive)
        control = Control(items.lower, items.upper, 1)
        (count,) = regions.enter_context(f.directives.loop(f.b, directive, [control]))
        with f.variables.on_device(node):
            yield items, count


def _without_loop(directive: Evaluated) -> Evaluated:
    name = directive.name.split()[0]
    own = directives.DIRECTIVES[name].clauses
    return Evaluated(name, directive.position, tuple(x for x in directive.clauses if x.name in own))


def _check_names(f: Frame, node: ast.With | ast.For, directive: Evaluated) -> None:
    """The passes see only the scalars that are in memory, and take a `private` clause on trust."""
    webs, position = f.variables.webs, f.b.source.position
    private = (
        x.name for clause in directive.all("private", "firstprivate") for x in clause.variables
    )
    for name in private:
        for read in webs.reads_after(node, name):
            message = f"'{name}' is read after this directive's code, in which it was private"
            raise error(position(read), message, note("the directive", directive.position))
    if f.default == "none" and f.construct is None and directive.name != "loop":
        for variable, read in webs.used_by(node.body).items():
            is_own = isinstance(node, ast.For) and node.target in variable.assignments
            if f.variables.is_number(variable) and not (variable.is_in_clause or is_own):
                message = f"'{variable.name}' is in no data clause, which default(none) requires"
                advice = note(f"add firstprivate={variable.name}", directive.position)
                raise error(position(read), message, advice)
