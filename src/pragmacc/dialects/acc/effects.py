"""What the dialect's ops read and write, as xDSL's effect interface reports it."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass

from xdsl.ir import Operation
from xdsl.traits import EffectInstance, MemoryEffect, MemoryEffectKind, Resource


@dataclass(frozen=True)
class State(Resource):
    """Something that ops read and write, other than the program's memory."""

    label: str

    def name(self) -> str:
        return self.label


RUNTIME_COUNTERS = State("the present table")
CONSTRUCT = State("the order of directives")
CURRENT_DEVICE = State("the current device")
EXECUTION_CONTEXT = State("which gang, worker and lane is running")

Effects = tuple[tuple[MemoryEffectKind, State | str], ...]
"""Each target is a state, or the name of the operand or result whose memory is touched."""


def reads(*targets: State | str) -> Effects:
    return tuple((MemoryEffectKind.READ, target) for target in targets)


def writes(*targets: State | str) -> Effects:
    return tuple((MemoryEffectKind.WRITE, target) for target in targets)


def allocates(target: str) -> Effects:
    return ((MemoryEffectKind.ALLOC, target),)


COUNTS = reads(CURRENT_DEVICE, RUNTIME_COUNTERS) + writes(RUNTIME_COUNTERS)
DIRECTIVE = reads(CURRENT_DEVICE) + writes(CONSTRUCT)


class DeclaredEffects(MemoryEffect):
    """The effects that an op's class lists in `EFFECTS`."""

    @classmethod
    def get_effects(cls, op: Operation) -> Set[EffectInstance]:
        declared: Effects = getattr(op, "EFFECTS")  # noqa: B009
        return {
            EffectInstance(kind, getattr(op, target))
            if isinstance(target, str)
            else EffectInstance(kind, resource=target)
            for kind, target in declared
        }
