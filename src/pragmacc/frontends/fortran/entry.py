"""The two functions that stand for a directive.

The public one takes what the host has, reads descriptors, and calls the private one with memrefs,
pointers and numbers, whose attributes say what Fortran promises of them.
"""

from __future__ import annotations

from xdsl.dialects import func
from xdsl.dialects.builtin import (
    ArrayAttr,
    DictionaryAttr,
    FunctionType,
    MemRefType,
    NoneAttr,
    StridedLayoutAttr,
    i1,
)
from xdsl.ir import Attribute, Operation, OpResult, SSAValue

from pragmacc.dialects.locations import position_of
from pragmacc.frontends.fortran import fir, slots, types
from pragmacc.frontends.fortran.code import Code
from pragmacc.frontends.fortran.paths import Path, Paths
from pragmacc.frontends.fortran.places import Dim, Place, Thing, as_integer, read_descriptor
from pragmacc.frontends.fortran.program import Program
from pragmacc.frontends.fortran.slots import Slot
from pragmacc.frontends.fortran.types import Array, Box, Number, Type, target_of, type_of
from pragmacc.frontends.fortran.views import array_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import Descriptor, pack
from pragmacc.ir.editing import erase
from pragmacc.ir.types import memref_of

UNKNOWN_EXTENT = 1 << 40
"""A memref has it where an assumed-size array has `*`."""


class Gathering(Code):
    """The public function. It works out values of FIR when they are asked for."""

    def __init__(self, program: Program, function: func.FuncOp, paths: Paths) -> None:
        super().__init__(program, Builder.at_end(function.body.block, function), paths)
        self.slots: dict[Slot, SSAValue] = {}

    def slot(self, slot: Slot) -> Value:
        if slot not in self.slots:
            self.slots[slot] = self.b.block.insert_arg(slot.type, len(self.slots))
        return self.b(self.slots[slot])

    def address_of(self, result: OpResult) -> Thing:
        return self.from_outside(result)

    def from_outside(self, value: SSAValue) -> Thing:
        op, type = value.owner, type_of(value)
        if not self.paths.is_inside(value):
            given = self.slot(Slot(value))
            if isinstance(type, Box):
                self.values[value] = read_descriptor(self.b, self._or_nothing(given), type)
            else:
                self.values[value] = Place.of(given) if types.is_address(value) else given
        elif fir.name_of(op) == "fir.load":
            assert isinstance(op, Operation)
            self.values[value] = self.load(op.operands[0])
        else:
            assert isinstance(op, Operation)
            self.run(op)
        return self.values[value]

    def load(self, reference: SSAValue) -> Thing:
        """Gives zeros if there is no such variable, which the construct may be about to test."""
        type = target_of(reference)
        if isinstance(type, Box) and not self.paths.is_inside(reference):
            address = self._or_nothing(self.slot(Slot(reference, is_loaded=True)))
        else:
            address = self.readable(reference)
        return Place.of(address).load(self.b, type)

    def readable(self, reference: SSAValue) -> Value:
        """Its address, or that of zeros if there is no such variable."""
        return self._or_nothing(self.place(reference).address(self.b), self.exists(reference))

    def exists(self, reference: SSAValue) -> Value:
        b, chain = self.b, fir.views_of(reference)
        answer = as_integer(b, self.place(chain[-1]).root).differs(0)
        for op in filter(None, (fir.made_by(each, "fir.array_coor") for each in chain)):
            _, shape, _, indices, _ = fir.groups(op)
            array = array_of(self, op.operands[0], shape)
            for index, dim in zip(indices, array.dims, strict=True):
                answer &= b.test("ult", self.index(index) - dim.lower, dim.extent)
        return answer

    def _or_nothing(self, address: Value, exists: Value | None = None) -> Value:
        b = self.b
        return b.select(exists or as_integer(b, address).differs(0), address, self.program.zeros(b))

    def place_of(self, path: Path) -> Place:
        if path.is_target:
            thing = self.load(self.paths.values[path.parent])
        else:
            thing = self.get(self.paths.values[path])
        assert isinstance(thing, Place)
        return thing


class Entry:
    def __init__(self, program: Program, directive: Operation, paths: Paths) -> None:
        self.program, position = program, position_of(directive)
        self.name = program.symbols.fresh(f"{program.prefix}_{position.line if position else 0}")
        self._public = program.symbols.add(func.FuncOp(self.name, ([], [])))
        self._private = program.symbols.add(
            func.FuncOp(f"{self.name}.body", ([], []), visibility="private")
        )
        self._public.location = self._private.location = directive.location
        self.host = Gathering(program, self._public, paths)
        self.b = Builder.at_end(self._private.body.block, self._private)
        self._passed: dict[SSAValue, SSAValue] = {}
        self._numbers: dict[SSAValue, Value] = {}
        self.attributes: dict[SSAValue, dict[str, Attribute]] = {}
        """Of the private function's arguments."""

    def take_slots_of(self, other: Entry) -> None:
        """So that one block serves both."""
        for slot in other.host.slots:
            self.host.slot(slot)

    def passed(self, value: Value) -> Value:
        """A value of the public function, as the private one has it."""
        if value.known is not None:
            return self.b(value)
        if value.ssa not in self._numbers:
            self._numbers[value.ssa] = self._argument(value, None)
        return self._numbers[value.ssa]

    def _argument(self, value: Value, name: str | None) -> Value:
        start = self._private.body.block
        argument = start.insert_arg(value.type, len(start.args))
        self._passed[argument] = value.ssa
        self.attributes[argument] = {}
        argument.name_hint = name and name.replace("%", ".")
        return self.b(argument)

    def variable(
        self,
        place: Place,
        type: Type,
        name: str | None,
        *,
        is_contiguous: bool,
        may_be_absent: bool,
    ) -> Place:
        """A variable of the host. An array of numbers becomes a memref."""
        b = self.host.b
        if isinstance(type, Array) and not place.dims:
            place = place.shaped(b, [b(each or 0) for each in type.extents], type.element)
        dims = [
            Dim(self.passed(x.lower), self.passed(x.extent), self.passed(x.step))
            for x in place.dims
        ]
        size, zero = place.size and self.passed(place.size), self.b(0)
        if not isinstance(type, Array) or not isinstance(type.element, Number):
            return Place(self._argument(place.address(b), name), (zero,), tuple(dims), size)
        root = self._argument(_memref(b, place, type, is_contiguous, may_be_absent), name)
        return Place.in_memref(root, [x.lower for x in dims], [x.extent for x in dims])

    def finish(self) -> None:
        self.b.insert(func.ReturnOp())
        start = self._private.body.block
        for argument in [each for each in start.args if each.first_use is None]:
            start.erase_arg(argument)
        self._private.arg_attrs = ArrayAttr(DictionaryAttr(self.attributes[x]) for x in start.args)
        self.host.b.insert(
            func.CallOp(self._private.sym_name.data, [self._passed[x] for x in start.args], [])
        )
        self.host.b.insert(func.ReturnOp())
        for each in (self._public, self._private):
            each.function_type = FunctionType.from_lists(each.body.block.arg_types, [])
        self.program.entries.append(self.name)
        self.program.source.declare(self.name, slots.ENTRY_TYPE)

    def abandon(self) -> None:
        for each in (self._public, self._private):
            erase(self.program.symbols.ops.pop(each.sym_name.data))

    def call_before(self, op: Operation) -> SSAValue:
        """Finishes, and has the host call it. The answer is the block of slots."""
        self.finish()
        block = slots.fill(op, list(self.host.slots))
        slots.call(Builder.before(op), self.name, block)
        return block


def _memref(
    b: Builder, place: Place, type: Array, is_contiguous: bool, may_be_absent: bool
) -> Value:
    """What does not exist has no elements."""
    element, address = types.stored(type.element), place.address(b)
    exists, size = as_integer(b, address).differs(0), types.size_of(type.element)
    sizes = [b(UNKNOWN_EXTENT if x.extent.known == -1 else x.extent) for x in reversed(place.dims)]
    sizes[0] = b.select(exists, sizes[0], 0) if may_be_absent else sizes[0]
    shape = memref_of(element, [each.known for each in sizes]).shape
    if is_contiguous:
        return pack(b, Descriptor.dense(b, element, address, sizes), MemRefType(element, shape))
    strides = [b(each.step) / size for each in reversed(place.dims)]
    if types.layout(type.element)[1] < size:
        is_whole = b(True, i1)
        for each in place.dims:
            is_whole &= (b(each.step) % size).equals(0)
        b.require(is_whole, "the stride of this array is not a whole number of its elements")
    layout = StridedLayoutAttr([NoneAttr()] * len(sizes), 0)
    return pack(
        b, Descriptor(element, address, b(0), sizes, strides), MemRefType(element, shape, layout)
    )
