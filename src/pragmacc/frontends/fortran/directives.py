"""The directives that only the host carries out. Each becomes an entry, or two."""

from collections.abc import Sequence
from dataclasses import replace

from xdsl.dialects.builtin import SymbolRefAttr, i32
from xdsl.ir import Block, Operation, SSAValue

from pragmacc.dialects import acc
from pragmacc.frontends.directives import Clause, data_clause
from pragmacc.frontends.directives.builder import begin_data, carry_out, end_data
from pragmacc.frontends.fortran import clauses, fir, slots, types
from pragmacc.frontends.fortran.program import Program
from pragmacc.frontends.fortran.slots import Slot
from pragmacc.frontends.fortran.types import Box, target_of, type_of
from pragmacc.frontends.fortran.variables import DirectiveCode
from pragmacc.ir.builder import Builder
from pragmacc.ir.descriptor import address_of
from pragmacc.ir.editing import erase
from pragmacc.ir.values import users

_ACC_DEVICE_HOST = 2


def statement(program: Program, op: Operation) -> None:
    """`enter data`, `exit data`, `update`, `wait`, `init`, `shutdown` or `set`."""
    code = DirectiveCode(program, op)
    with code.at(op):
        mappings = [code.mapping(each) for each in acc.DATA.entry_ops(op)]
        carry_out(code.b, clauses.without_variables(code, op), mappings)
    code.entry.call_before(op)
    erase(op)


def data_region(
    program: Program, op: Operation, entries: Sequence[acc.DataEntryOp], ends: Sequence[Builder]
) -> None:
    """The host calls one entry before `op`, and the other at each end, with the same slots."""
    begin, end = DirectiveCode(program, op), DirectiveCode(program, op)
    for code, build in ((begin, begin_data), (end, end_data)):
        end.entry.take_slots_of(begin.entry)
        with code.at(op):
            mappings = [code.mapping(each) for each in entries]
            build(code.b, clauses.without_variables(code, op), mappings)
    block = begin.entry.call_before(op)
    end.entry.finish()
    for b in ends:
        slots.call(b, end.entry.name, block)


def declare(program: Program, op: acc.DeclareEnterOp) -> None:
    """In a procedure. An allocatable is on the device for as long as it is allocated."""
    exits, entries = users(op.token), acc.DATA.entry_ops(op)
    lasting = [each for each in entries if not _follows_allocation(each)]
    for entry in (each for each in entries if each not in lasting):
        name = clauses.clause_of(entry).name
        _change(program, op, entry.var, "copyin" if name in ("copy", "copyin") else "create")
        for exit in exits:
            _change(
                program, exit, entry.var, "copyout" if name in ("copy", "copyout") else "delete"
            )
    data_region(program, op, lasting, [Builder.before(each) for each in exits])
    for each in (*exits, op):
        erase(each)


def _follows_allocation(entry: acc.DataEntryOp) -> bool:
    is_made = isinstance(entry, acc.CopyinOp | acc.CreateOp | acc.DeclareDeviceResidentOp)
    return is_made and isinstance(target_of(entry.var), Box)


def allocation(program: Program, op: Operation, action: acc.DeclareActionAttr) -> None:
    """flang marks the ops that allocate and deallocate a variable of a `declare` directive."""
    if fir.name_of(op) == "fir.store":
        descriptor = op.operands[1]
    else:
        descriptor = fir.without_converts(op.operands[0])
    if load := fir.made_by(descriptor, "fir.load"):
        descriptor = load.operands[0]
    if not types.is_address(descriptor) or not isinstance(target_of(descriptor), Box):
        return
    if isinstance(action.post_alloc, SymbolRefAttr) and op.next_op:
        _change(program, op.next_op, descriptor, "create")
    if isinstance(action.pre_dealloc, SymbolRefAttr):
        _change(program, op, descriptor, "delete", finalize=True)


def _change(
    program: Program,
    before: Operation,
    descriptor: SSAValue,
    clause: str,
    *,
    finalize: bool = False,
) -> None:
    """As if `enter data` or `exit data` stood here, with that clause."""
    b, kind = Builder.before(before), data_clause(clause)
    entry = b.insert(
        acc.GetDevicePtrOp(
            descriptor, clause=kind, name=fir.variable_name(descriptor), var_type=descriptor.type
        )
    )
    data = [entry.acc_var]
    is_exit = clause in ("copyout", "delete")
    statement(
        program,
        b.insert(acc.ExitDataOp(data, finalize=finalize) if is_exit else acc.EnterDataOp(data)),
    )


def host_data(program: Program, op: acc.HostDataOp) -> None:
    """The entry puts each device address into a copy of the host's reference or descriptor."""
    code, host = DirectiveCode(program, op), Builder.before(op)
    b, entries = code.b, acc.DATA.entry_ops(op)
    copies = [_copy_of(host, op, each.var) for each in entries]
    with code.at(op):
        ours = clauses.without_variables(code, op)
        mappings = [code.mapping(each) for each in entries]
        found = [replace(x, clause=Clause("use_device")).enter(b).acc_var for x in mappings]
        acc.DATA.set(ours, found)
        b.insert(ours).region.add_block(body := Block())
        with b.inside(body):
            for address, copy in zip(found, copies, strict=True):
                b.store(address_of(b, address), code.entry.passed(code.host.slot(Slot(copy))))
            b.insert(acc.TerminatorOp())
    code.entry.call_before(op)
    acc.DATA.clear(op)
    for entry, copy in zip(entries, copies, strict=True):
        entry.acc_var.replace_all_uses_with(_read_back(host, entry.var, copy))


def _copy_of(b: Builder, op: Operation, variable: SSAValue) -> SSAValue:
    text = types.text_of(variable.type)
    if isinstance(type_of(variable), Box):
        copy = slots.on_stack(op, text)
        slots.build(slots.if_present(b, variable)[0], "store", [variable, copy])
    elif isinstance(target_of(variable), Box):
        copy, inside = (
            slots.on_stack(op, text.partition("<")[2][:-1]),
            slots.if_present(b, variable)[0],
        )
        box = slots.build(inside, "load", [variable], text.partition("<")[2][:-1]).results[0]
        slots.build(inside, "store", [box, copy])
    else:
        copy = slots.on_stack(op, "i64")
    return copy


def _read_back(b: Builder, variable: SSAValue, copy: SSAValue) -> SSAValue:
    is_box = isinstance(type_of(variable), Box)
    if not is_box and not isinstance(target_of(variable), Box):
        return slots.convert(b, slots.build(b, "load", [copy], "i64").results[0], variable.type)
    value = slots.build(b, "load", [copy], variable.type).results[0] if is_box else copy
    test = slots.build(b, "is_present", [variable], "i1").results[0]
    return b.select(test, value, variable).ssa


def require_shared_memory(program: Program, op: Operation) -> None:
    """Before the host runs a construct itself, everything else has to end."""
    code = DirectiveCode(program, op)
    b = code.b
    b.insert(acc.WaitOp())
    body = b.insert(acc.SerialOp()).region.block
    with b.inside(body, body.last_op):
        (answer,) = program.call(b, "acc_on_device", [b(_ACC_DEVICE_HOST, i32).ssa], [i32])
        b.require(answer.differs(0), "this region has no device code, so it needs shared memory")
    code.entry.call_before(op)
