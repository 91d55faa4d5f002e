"""Takes a Python function through the front end and the compiler."""

from collections.abc import Generator
from contextlib import contextmanager

from xdsl.dialects import func
from xdsl.ir import Operation

from pragmacc.analysis.memory import is_accessed_by
from pragmacc.analysis.writes import uses_anywhere
from pragmacc.diagnostics import Report, error, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.driver import explanation
from pragmacc.driver.compiler import Compilation
from pragmacc.driver.functions import Build, Request
from pragmacc.driver.source import Source, quoted
from pragmacc.frontends.python.interface import Translation
from pragmacc.frontends.python.translate import translate
from pragmacc.ir.attributes import referenced_symbol
from pragmacc.ir.editing import Symbols, all_ops, enclosing, find
from pragmacc.passes.lowering.entry_points import PREFIX
from pragmacc.passes.parallelism.clauses import has_self_clause


def compile_function(request: Request) -> Build:
    with _compiling(request) as (compilation, translation):
        lingers = any(map(_lingers, all_ops(translation.module)))
        object = compilation.build()
    interface, sources = translation.interface, dict(translation.sources)
    warnings = compilation.warnings(sources)
    return Build(object, PREFIX + interface.name, interface, sources, warnings, lingers)


def _lingers(op: Operation) -> bool:
    is_unstructured = isinstance(op, acc.EnterDataOp | acc.ExitDataOp | acc.WaitOp)
    return is_unstructured or bool(acc.ASYNC.entries(op) or acc.WAIT.entries(op))


def emit(request: Request, stage: str) -> str:
    with _compiling(request) as (compilation, _):
        return compilation.emit(stage)


def explain(request: Request, *, with_listings: bool = False) -> explanation.Explanation:
    subject = f"{getattr(request.function, '__name__', '')}({', '.join(map(str, request.types))})"
    with _compiling(request) as (compilation, translation):
        return explanation.explain(
            compilation, subject, translation.sources, with_listings=with_listings
        )


@contextmanager
def _compiling(request: Request) -> Generator[tuple[Compilation, Translation]]:
    with quoted({}):
        translation = translate(request.function, request.types, request.options)
    with quoted(translation.sources):
        _keep_host_off_device_arrays(translation, request.on_device)
        module, verifies = translation.module, Source.verifies_passes
        yield (
            Compilation(
                module,
                request.device,
                Report([*translation.warnings]),
                verifies,
                fma=request.fma,
                python=True,
            ),
            translation,
        )


def _keep_host_off_device_arrays(translation: Translation, positions: frozenset[int]) -> None:
    symbols = Symbols(translation.module)
    entry = symbols.get(translation.interface.name)
    assert isinstance(entry, func.FuncOp)
    for array in (entry.body.blocks[0].args[position] for position in sorted(positions)):
        for use in uses_anywhere(array, symbols):
            if is_accessed_by(use) and _may_run_on_host(use.operation, entry):
                raise error(
                    position_of(use.operation),
                    f"'{array.name_hint}' is in the device's memory, but this runs on the host",
                    note("put it inside 'with acc.kernels():' or 'with acc.serial():'"),
                )


def _may_run_on_host(op: Operation, entry: func.FuncOp) -> bool:
    if op.name.startswith("acc.") and not op.name.startswith("acc.atomic"):
        return False
    if construct := enclosing(op, acc.ComputeConstruct):
        return acc.if_condition(construct) is not None or has_self_clause(construct)
    function = enclosing(op, func.FuncOp)
    assert function is not None and entry.parent_op() is not None
    calls = find(entry.get_toplevel_object(), func.CallOp)
    callers = [call for call in calls if referenced_symbol(call) == function.sym_name.data]
    return function is entry or any(
        _may_run_on_host(call, entry) for call in callers if not function.is_ancestor(call)
    )
