"""Recognizes the updates that make a scalar a reduction.

Call a value *partial* if it is the variable's value at the start of the iteration, combined by one
operator with values that do not depend on it. The variable is a reduction if all that is computed
from it is partial, and all that is written to it is. Nothing else can then see the order of the
iterations.
"""

from collections.abc import Sequence

from xdsl.dialects import arith, cf, scf
from xdsl.dialects.builtin import FloatAttr, i1
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.utils.hints import isa

from pragmacc.analysis.effects import accesses, is_pure
from pragmacc.analysis.slots import Sender, Slot, exits_of, slots_of
from pragmacc.analysis.variables import is_load, unmapped
from pragmacc.ir.editing import body_ops
from pragmacc.ir.types import bit_width, is_float, is_integer
from pragmacc.ir.values import defining_op, integer_of

_EITHER, _LEFT, _ADDEND = (0, 1), (0,), (2,)

# The operator that an op applies, and which of its operands may be the partial one.
_STEPS: dict[str, tuple[str, tuple[int, ...]]] = {
    name: (operator, positions)
    for operator, positions, names in [
        ("add", _EITHER, "arith.addi arith.addf complex.add llvm.add llvm.fadd"),
        ("add", _LEFT, "arith.subi arith.subf complex.sub llvm.sub llvm.fsub"),
        ("add", _ADDEND, "math.fma"),
        ("mul", _EITHER, "arith.muli arith.mulf complex.mul llvm.mul llvm.fmul"),
        ("max", _EITHER, "arith.maxsi arith.maxnumf"),
        ("min", _EITHER, "arith.minsi arith.minnumf"),
        ("maximum", _EITHER, "arith.maximumf"),
        ("minimum", _EITHER, "arith.minimumf"),
        ("umax", _EITHER, "arith.maxui"),
        ("umin", _EITHER, "arith.minui"),
        ("iand", _EITHER, "arith.andi llvm.and"),
        ("ior", _EITHER, "arith.ori llvm.or"),
        ("xor", _EITHER, "arith.xori llvm.xor"),
    ]
    for name in names.split()
}

_RESIZES = (
    arith.ExtSIOp
    | arith.ExtUIOp
    | arith.TruncIOp
    | arith.IndexCastOp
    | arith.ExtFOp
    | arith.TruncFOp
)
_WRAPPING = {"add", "mul", "iand", "ior", "xor"}
"""These give the same low bits in any wider integer."""
_LOGICAL = {"iand": "land", "ior": "lor", "xor": "neqv", "eqv": "eqv"}
"""What an operator on truth values is to a variable of another type."""

_FLOAT_PREDICATES = "false eq gt ge lt le one ord eq gt ge lt le ne uno true"
_INTEGER_PREDICATES = "eq ne lt le gt ge ult ule ugt uge"

_LOOK_BACK = 64
"""How many ops apart two loads may be, to be recognized as giving one value."""


def reduction_operator(
    type: Attribute, reads: Sequence[SSAValue], writes: Sequence[Sender]
) -> str | None:
    """The operator, by its name in `ir.reductions`, given an iteration's reads and writes."""
    chain = _Chain(type, writes)
    return chain.operator() if chain.follow(reads) else None


class _Chain:
    """The partial values of one variable."""

    def __init__(self, type: Attribute, writes: Sequence[Sender]) -> None:
        self.type = type
        self.writes = set(writes)
        self.partial: set[SSAValue] = set()
        self.pending: list[SSAValue] = []
        self.operators: set[str] = set()
        self.allowed: list[set[str]] = []
        """The operators that each conversion along the way leaves exact."""
        self.must_be_partial = set(writes)
        self.must_not_be_partial: list[SSAValue] = []
        self.explained: set[Sender] = set()
        """Where a new minimum or maximum takes the place of the partial value."""

    def follow(self, reads: Sequence[SSAValue]) -> bool:
        self.pending = list(reads)
        while self.pending:
            if (value := self.pending.pop()) not in self.partial:
                self.partial.add(value)
                if not all(self._use(use.operation, use.index) for use in value.uses):
                    return False
        sent = map(_sent, self.must_be_partial - self.explained)
        return self.partial.isdisjoint(self.must_not_be_partial) and all(
            value in self.partial or self._settles(value) for value in sent
        )

    def operator(self) -> str | None:
        if len(self.operators) != 1:
            return None
        (operator,) = self.operators
        return operator if all(operator in each for each in self.allowed) else None

    def _settles(self, value: SSAValue) -> bool:
        """`s = true` is `s = s or true`, and `s = false` is `s = s and false`."""
        truth = integer_of(value) if value.type == i1 else None
        return truth is not None and self._apply("ior" if truth else "iand", i1)

    def _apply(self, operator: str | None, type: Attribute) -> bool:
        if operator is None or (type == i1 and operator not in _LOGICAL):
            return False
        self.operators.add(_LOGICAL[operator] if type == i1 != self.type else operator)
        return True

    def _use(self, op: Operation, index: int) -> bool:
        if (op, index) in self.writes:
            return True
        if op.name in _STEPS:
            operator, positions = _STEPS[op.name]
            return index in positions and self._step(op, index, operator)
        if isinstance(op, _RESIZES):
            return self._resize(op.operands[0].type, op.results[0])
        if isinstance(op, arith.CmpiOp | arith.CmpfOp):
            return self._comparison(op, index)
        if isinstance(op, arith.SelectOp | scf.IfOp) and index == 0:
            return self._short_circuit(op)
        slot = _slot_of(op, index)
        if slot is not None:
            self.pending += slot.receivers
            self.must_be_partial.update(slot.senders)
        return slot is not None

    def _step(self, op: Operation, index: int, operator: str) -> bool:
        self.must_not_be_partial += [*op.operands[:index], *op.operands[index + 1 :]]
        self.pending.append(op.results[0])
        return self._apply(operator, op.operands[index].type)

    def _resize(self, source: Attribute, result: SSAValue) -> bool:
        self.pending.append(result)
        if source == i1:
            self.allowed.append({*_LOGICAL.values()})
            return isinstance(result.owner, arith.ExtUIOp) and self.type != i1
        if is_integer(source):
            self.allowed.append({*_WRAPPING, *_LOGICAL.values()})
        is_real = is_integer(self.type) or is_float(self.type)
        return is_real and bit_width(result.type) >= bit_width(self.type)

    def _comparison(self, op: arith.CmpiOp | arith.CmpfOp, index: int) -> bool:
        predicates = _INTEGER_PREDICATES if isinstance(op, arith.CmpiOp) else _FLOAT_PREDICATES
        predicate = predicates.split()[op.predicate.value.data]
        partial, other = op.operands[index], op.operands[1 - index]
        if partial.type == i1:
            operator = {"eq": "eqv", "ne": "xor"}.get(predicate)
            return operator is not None and self._step(op, index, operator)
        if predicate == "ne" and _is_zero(other):
            self.allowed.append({*_LOGICAL.values()})
            self.pending.append(op.result)
            return True
        if predicate[-2:] not in ("lt", "le", "gt", "ge"):
            return False
        self.must_not_be_partial.append(other)
        other_is_greater = (predicate[-2] == "g") == (index == 1)
        names = [predicate[:-2] + name for name in ("max", "min")]
        taken, kept = names if other_is_greater else reversed(names)
        return self._extremes(op.result, partial, other, taken, kept)

    def _extremes(
        self, test: SSAValue, partial: SSAValue, other: SSAValue, taken: str, kept: str | None
    ) -> bool:
        """Each use of `test` must choose between the two values.

        `taken` is the operator if a true test takes `other`, and `kept` if it keeps `partial`.
        """
        for use in test.uses:
            op = use.operation
            if isinstance(op, arith.AndIOp):
                self.must_not_be_partial.append(op.operands[1 - use.index])
                if op.lhs is op.rhs or not self._extremes(op.result, partial, other, taken, None):
                    return False
                continue
            operator = None if use.index else self._choice(op, partial, other, taken, kept)
            if not self._apply(operator, other.type):
                return False
        return True

    def _choice(
        self, op: Operation, partial: SSAValue, other: SSAValue, taken: str, kept: str | None
    ) -> str | None:
        if isinstance(op, scf.IfOp) and not op.results:
            blocks = [block for region in op.regions for block in region.blocks]
            effects = [x for block in blocks for x in body_ops(block) if not _is_silent(x)]
            if len(effects) != 1 or ((store := effects[0]), 0) not in self.writes:
                return None
            load = defining_op(partial)
            is_current = load is not None and is_load(load) and _reaches(load, store)
            if not (is_current and _same(other, store.operands[0])):
                return None
            self.explained.add((store, 0))
            return taken if store.parent_region() is op.true_region else kept
        arms = _arms(op)
        for arm, opposite, operator in zip(arms, arms[::-1], (taken, kept), strict=False):
            if _same(other, _sent(arm)) and _same(partial, _sent(opposite)):
                self.explained.add(arm)
                return operator
        return None

    def _short_circuit(self, op: Operation) -> bool:
        """`s ? x : false` and `s ? true : x`."""
        arms = [_sent(arm) for arm in _arms(op)]
        if not arms or arms[0].type != i1:
            return False
        self.must_not_be_partial += arms
        self.pending.append(op.results[0])
        if integer_of(arms[1]) == 0:
            return self._apply("iand", i1)
        return bool(integer_of(arms[0])) and self._apply("ior", i1)


def _slot_of(op: Operation, index: int) -> Slot | None:
    if isinstance(op, arith.SelectOp):
        return Slot([op.result], _arms(op), None)
    owner = op if op.regions else op.parent_op()
    slots = slots_of(owner) if owner is not None else ()
    return next((slot for slot in slots if (op, index) in slot.senders), None)


def _arms(op: Operation) -> list[Sender]:
    """What `op` gives if its condition holds and if not, provided that it does nothing else."""
    if isinstance(op, arith.SelectOp):
        return [(op, 1), (op, 2)]
    if isinstance(op, scf.IfOp) and len(op.results) == 1 and _is_silent(op):
        return [(end, 0) for end in exits_of(op)]
    return []


def _is_silent(op: Operation) -> bool:
    """It writes nothing. A check may fail, but then no result is left to differ."""
    return all(not each.writes or isinstance(each.op, cf.AssertOp) for each in accesses(op))


def _sent(sender: Sender) -> SSAValue:
    return sender[0].operands[sender[1]]


def _is_zero(value: SSAValue) -> bool:
    op = value.owner
    if isinstance(op, arith.ConstantOp) and isa(op.value, FloatAttr):
        return op.value.value.data == 0
    return integer_of(value) == 0


def _same(first: SSAValue, second: SSAValue, depth: int = 12) -> bool:
    """Whether two values are equal because they are computed alike."""
    if unmapped(first) is unmapped(second):
        return True
    a, b = defining_op(first), defining_op(second)
    if a is None or b is None or not depth or a.regions or len(a.results) != 1:
        return False
    if (a.name, a.properties, first.type) != (b.name, b.properties, second.type):
        return False
    if not (is_pure(a) or (is_load(a) and (_reaches(a, b) or _reaches(b, a)))):
        return False
    return len(a.operands) == len(b.operands) and all(
        _same(x, y, depth - 1) for x, y in zip(a.operands, b.operands, strict=True)
    )


def _reaches(earlier: Operation, later: Operation) -> bool:
    """Whether `earlier` runs shortly before `later`, with nothing written in between."""
    op = later
    for _ in range(_LOOK_BACK):
        if (previous := op.prev_op) is None:
            if not isinstance(previous := op.parent_op(), scf.IfOp):
                return False
        elif previous is earlier:
            return True
        elif not _is_silent(previous):
            return False
        op = previous
    return False
