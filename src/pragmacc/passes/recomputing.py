"""Computes a value again, at a place that it does not reach."""

from collections.abc import Callable

from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import is_speculatable
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import defined_in


class Recomputer:
    """Builds values at `b`, by copies of the ops that compute them.

    `at_hand` answers with what stands for a value there, or None if it must be computed.
    """

    def __init__(
        self,
        b: Builder,
        at_hand: Callable[[SSAValue], SSAValue | None],
        may_repeat: Callable[[Operation], bool] = is_speculatable,
    ) -> None:
        self.b, self._at_hand, self._may_repeat = b, at_hand, may_repeat
        self._known: dict[SSAValue, bool] = {}
        self._built: dict[SSAValue, SSAValue] = {}

    def knows(self, *values: SSAValue) -> bool:
        """Whether it can build them all. Asking builds nothing."""
        for value in values:
            if value not in self._known:
                op = value.owner
                self._known[value] = self._at_hand(value) is not None or (
                    isinstance(op, Operation) and self._may_repeat(op) and self.knows(*op.operands)
                )
        return all(self._known[value] for value in values)

    def __getitem__(self, value: SSAValue) -> Value:
        """Builds one that it `knows`."""
        if value not in self._built:
            if (given := self._at_hand(value)) is not None:
                return self.b(given)
            op = value.owner
            assert isinstance(op, Operation)
            copy = self.b.place(op.clone({each: self[each].ssa for each in op.operands}))
            self._built.update(zip(op.results, copy.results, strict=True))
        return self.b(self._built[value])

    def get(self, value: SSAValue) -> SSAValue | None:
        return self[value].ssa if self.knows(value) else None


def compute_before(
    op: Operation, value: SSAValue, may_repeat: Callable[[Operation], bool] = is_speculatable
) -> SSAValue | None:
    """A value from inside `op`, computed before it; None if its ops cannot run there."""
    outside = Recomputer(Builder.before(op), lambda v: None if defined_in(v, op) else v, may_repeat)
    return outside.get(value)
