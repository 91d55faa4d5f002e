"""The procedures that device code calls, and what `declare` says of module variables."""

from dataclasses import replace

from xdsl.dialects import func
from xdsl.dialects.builtin import StringAttr, SymbolRefAttr
from xdsl.ir import Block, Operation, Region

from pragmacc.diagnostics import error
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.frontends.directives import Mapping, Variable
from pragmacc.frontends.fortran import clauses, fir, types
from pragmacc.frontends.fortran.calls import returns_in_place
from pragmacc.frontends.fortran.code import Code, flat_types_of
from pragmacc.frontends.fortran.paths import Paths
from pragmacc.frontends.fortran.places import Place, null
from pragmacc.frontends.fortran.program import Program
from pragmacc.frontends.fortran.types import Box, Untranslatable
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import erase, find
from pragmacc.ir.types import POINTER


def declare_routines(program: Program) -> list[str]:
    """Answers with those that the file defines, which the device code of other files may call."""
    defined: dict[str, None] = {}
    for _, item in program.source.of_kind("acc.routine"):
        op = item.op
        assert isinstance(op, acc.RoutineOp)
        symbol = op.func_name.root_reference.data
        procedure = program.source.items.get(symbol)
        if procedure and procedure.has_body:
            defined[program.routine(symbol)] = None
        for each in acc.BIND.entries(op).values():
            if (bound := _bound(program, symbol, each)) in program.source.items:
                program.routine(bound)
    return list(defined)


def _bound(program: Program, routine: str, name: SymbolRefAttr | StringAttr) -> str:
    """A string names what the linker sees, and else a procedure beside the routine."""
    if isinstance(name, SymbolRefAttr):
        return name.root_reference.data
    beside = routine.removesuffix(fir.source_name(routine)) + name.data.lower()
    candidates = (name.data, f"_QP{name.data.removesuffix('_')}", beside)
    return next((each for each in candidates if each in program.source.items), name.data)


def add_directives(program: Program) -> None:
    """Gives the module's functions their `routine` directives."""
    for _, item in program.source.of_kind("acc.routine"):
        op = item.op.clone()
        assert isinstance(op, acc.RoutineOp)
        symbol = op.func_name.root_reference.data
        if function := program.symbols.get(name := fir.linker_name(symbol)):
            op.func_name = SymbolRefAttr(name)
            op.sym_name = StringAttr(program.symbols.fresh(f"{name}.routine"))
            for device, each in acc.BIND.entries(op).items():
                acc.BIND.set(op, StringAttr(fir.linker_name(_bound(program, symbol, each))), device)
            program.symbols.add(op, before=function)
            function.attributes[acc.RoutineInfoAttr.name] = acc.RoutineInfoAttr([op.sym_name.data])


def build_routine(program: Program, symbol: str) -> None:
    source = program.source.items[symbol].op
    assert isinstance(source, func.FuncOp)
    if not source.body.blocks:
        return
    name, start = fir.linker_name(symbol), Block()
    body, b = Region(start), Builder.at_end(start, source)
    code = Code(program, b, Paths(source))
    with code.at(source):
        inputs, outputs = (
            [*map(types.read, x)]
            for x in (source.function_type.inputs, source.function_type.outputs)
        )
        if outputs and returns_in_place(outputs[0]):
            outputs.clear()
            _build_result_at(code, source, Place.of(b(start.insert_arg(POINTER, 0))))
        given = [start.insert_arg(each, len(start.args)) for each in flat_types_of(inputs)]
        code.receive(source.body.blocks[0].args, given)
        results = flat_types_of(outputs)

        def stop() -> Operation:
            return func.ReturnOp(*b.ssa(null(b) if x == POINTER else b(0, x) for x in results))

        code.region(source.body, stop)
    function = func.FuncOp(name, (start.arg_types, results), body, "private")
    function.location = source.location
    if isinstance(declared := program.symbols.ops.pop(name, None), func.FuncOp):
        erase(declared)
        if declared.function_type != function.function_type:
            message = f"this call disagrees with '{fir.source_name(symbol)}' about its arguments"
            raise error(position_of(declared), message)
    program.symbols.add(function)


def _build_result_at(code: Code, function: func.FuncOp, place: Place) -> None:
    for end in find(function, func.ReturnOp):
        load = fir.made_by(end.operands[0], "fir.load")
        if load is None:
            raise Untranslatable("a function with this kind of result")
        code.values[fir.views_of(load.operands[0])[-1]] = place


def declare_globals(program: Program) -> None:
    """Of an allocatable or a pointer, the device gets the descriptor now and the target later."""
    for _, item in program.source.of_kind("acc.global_ctor"):
        op = acc.GlobalConstructorOp(program.symbols.fresh("declare.start"))
        op.location, start = item.op.location, op.region.block
        b = Builder(start, start.last_op, op.location)
        entries: list[acc.DataEntryOp] = []
        for entry in find(item.op, acc.DataEntryOp):
            symbol = fir.symbol_of(entry.var)
            assert symbol is not None
            type = types.target_of(fir.views_of(entry.var)[-1])
            clause = clauses.clause_of(entry)
            clause = replace(clause, name="copyin", words=()) if isinstance(type, Box) else clause
            address = program.address_of(b, symbol).ssa
            variable = Variable("", address, pointee=types.stored(type))
            entries.append(Mapping(clause, clauses.as_written(variable, entry)).enter(b))
        b.insert(acc.DeclareEnterOp([each.acc_var for each in entries]))
        program.symbols.add(op)
