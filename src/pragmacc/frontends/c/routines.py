"""Functions that run on the device, and the `declare` directives at the top of a file."""

from xdsl.dialects import func
from xdsl.ir import Block

from pragmacc.diagnostics import error, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import location_at
from pragmacc.frontends.c import library
from pragmacc.frontends.c.code import Code, Globals
from pragmacc.frontends.c.depth import require_few_regions
from pragmacc.frontends.c.expressions import place, with_sizes
from pragmacc.frontends.c.places import Memory, Place, fixed
from pragmacc.frontends.c.pragmas import Expression, Reference, Written, WrittenClause
from pragmacc.frontends.c.privates import device_number
from pragmacc.frontends.c.program import Program, Signature
from pragmacc.frontends.c.sections import Extent
from pragmacc.frontends.c.statements import labels_in, statement
from pragmacc.frontends.c.tree import Kind, Node
from pragmacc.frontends.c.types import Array, Pointer, Record, Type, Void
from pragmacc.frontends.c.values import Typed, require_supported
from pragmacc.frontends.directives import Mapping, Variable, by_device, data_clause
from pragmacc.ir.builder import Builder

_FOR_GLOBALS = ("create", "copyin", "deviceptr", "device_resident", "link")


def read_routine(program: Program, node: Node) -> None:
    """Notes which function a `routine` directive is for."""
    assert node.pragma is not None
    directive, named = node.pragma.directive, node.pragma.function
    target = named.node if named else program.unit.following(node)
    if target is None or target.symbol is None or not isinstance(target.symbol.type, Void):
        what = f"'{named.text}' is not a function" if named else "a function must follow 'routine'"
        raise error(named.position if named else directive.position, what)
    name = target.symbol.name
    declaration = program.unit.declaration(name) or target
    if declaration.kind is not Kind.FUNCTION:
        raise node.error(f"declare '{name}' at the top of the file")
    earlier = program.routines.setdefault(name, (declaration, directive))[1]
    if _spelling(earlier) != _spelling(directive):
        message = f"'{name}' already has a 'routine' directive with other clauses"
        raise node.error(message, note("it is here", earlier.position))


def _spelling(directive: Written) -> set[object]:
    return {(x.name, x.words, *(y.value.known for y in x.arguments)) for x in directive.clauses}


def declare_routines(program: Program) -> tuple[str, ...]:
    """Answers with those that this file defines for others."""

    def constant(clause: WrittenClause, expression: Expression) -> int:
        if expression.known is None:
            raise error(expression.position, f"this argument of '{clause.name}' must be a constant")
        return expression.known

    exported: list[str] = []
    for name, (declaration, directive) in program.routines.items():
        assert declaration.symbol is not None
        is_defined = declaration[-1].kind is Kind.BLOCK
        if not is_defined and (library.is_pure(name) or library.is_linked(name)):
            continue
        is_bound = any(each.name == "bind" for each in by_device(directive)[acc.DeviceType.NONE])
        function = program.function(declaration, with_body=not is_bound)
        program.directives.routine(directive.evaluated(lambda _, __: (), constant), function)
        exported += [name] * (is_defined and not is_bound and declaration.symbol.is_external)
    for _, directive in program.routines.values():
        for clause in directive.all("bind"):
            if bound := program.unit.declaration(clause.words[0]):
                program.function(bound)
    return tuple(exported)


def build_routine(program: Program, definition: Node, function: func.FuncOp) -> None:
    require_few_regions(definition)
    signature = Signature.of(definition)
    function.body.add_block(start := Block(arg_types=signature.ir[0]))
    b, arguments = Builder.at_end(start, function), list(start.args)
    code = Code(program, b, Globals(program, b, start), statement, start)
    for type in (signature.result, *signature.parameters):
        require_supported(b, type)
    if isinstance(signature.result, Record):
        code.result = Memory(signature.result, b(arguments.pop(0)))
    elif not isinstance(signature.result, Void):
        code.result = code.local(signature.result)
    changed = program.effects.of(definition[-1]).variables
    for parameter, argument in zip(definition.children[1:-1], arguments, strict=True):
        assert parameter.symbol is not None
        given = Typed(b(argument), _parameter_type(code, parameter))
        home: Place = fixed(given)
        if parameter.symbol in changed or isinstance(given.type, Record):
            home = code.local(given.type, parameter.symbol.name)
            home.store(b, given)
        code.bindings[(parameter.symbol,)] = home
    end, body = Block(), definition[-1]
    statement(code.with_targets({Kind.RETURN: end, **labels_in(body)}), body)
    if end.first_use is not None:
        code.enter(end)
    b.insert(
        func.ReturnOp(*([code.result.load(b).value.ssa] if code.result and signature.ir[1] else []))
    )


def _parameter_type(code: Code, parameter: Node) -> Type:
    """Its lengths include that of the array which has decayed."""
    written = with_sizes(code, parameter.facts.type, parameter.children)
    return Pointer(written.element) if isinstance(written, Array) else parameter.type


def declare_globals(program: Program, node: Node) -> None:
    assert node.pragma is not None
    directive = node.pragma.directive
    op = program.symbols.add(acc.GlobalConstructorOp(program.symbols.fresh("declare.start")))
    op.location, start = location_at(directive.position or node.facts.position), op.region.block
    b = Builder(start, start.last_op, op.location)
    code = Code(program, b, Globals(program, b, start), statement, start)

    def variables(clause: WrittenClause, reference: Reference) -> list[Variable]:
        symbol, at = reference.base.node.variable, reference.base.position
        if clause.name not in _FOR_GLOBALS:
            advice = note(f"it takes {', '.join(_FOR_GLOBALS)} there")
            raise error(
                clause.position, f"'declare' cannot have '{clause.name}' outside a function", advice
            )
        if symbol is None:
            raise error(at, f"'{reference}' is not a variable")
        if reference.ranges and isinstance(symbol.type, Pointer):
            advice = note(f"declare '{reference}' itself, and name the section in 'enter data'")
            raise error(at, f"'{reference}' points at nothing yet when the program starts", advice)
        program.declared[symbol] = clause.name
        if clause.name == "deviceptr":
            return []
        mark = acc.DeclareAttr(data_clause(clause.name))
        program.global_op(symbol).attributes[mark.name] = mark
        if symbol.type.size is None:  # The file that defines it knows.
            return []
        base = place(code, reference.base.node)
        return [Extent.of(b, base, reference, lambda x: device_number(code, x)).variable(b)]

    evaluated = directive.evaluated(variables, lambda _, __: 0)
    if entries := [each.enter(b).acc_var for each in Mapping.each_of(evaluated)]:
        b.insert(acc.DeclareEnterOp(entries))
