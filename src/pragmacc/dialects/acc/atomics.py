"""The `atomic` construct. With an `if` that is false, the access happens but is not atomic."""

from __future__ import annotations

from typing import ClassVar

from xdsl.ir import Attribute, Region, SSAValue, TypeAttribute
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    prop_def,
    region_def,
    traits_def,
)
from xdsl.traits import RecursiveMemoryEffect

from pragmacc.dialects.acc.base import AccOp, body_or
from pragmacc.dialects.acc.constructs import TerminatorOp
from pragmacc.dialects.acc.data import default_var_type
from pragmacc.dialects.acc.effects import DeclaredEffects, Effects, reads, writes
from pragmacc.dialects.acc.types import POINTER
from pragmacc.dialects.constraints import BOOL


@irdl_op_definition
class AtomicReadOp(AccOp):
    """`v = x`, where the read of `x` is atomic."""

    name = "acc.atomic.read"
    EFFECTS: ClassVar[Effects] = reads("x") + writes("v")

    x = operand_def(POINTER)
    v = operand_def(POINTER)
    if_cond = opt_operand_def(BOOL)
    element_type = prop_def(TypeAttribute)

    traits = traits_def(DeclaredEffects())

    def __init__(
        self,
        x: SSAValue,
        v: SSAValue,
        element_type: Attribute | None = None,
        *,
        if_: SSAValue | None = None,
    ) -> None:
        type = default_var_type(x.type) if element_type is None else element_type
        self._build({"element_type": type}, x=x, v=v, if_cond=if_)


@irdl_op_definition
class AtomicWriteOp(AccOp):
    """`x = expr`, where the write is atomic."""

    name = "acc.atomic.write"
    EFFECTS: ClassVar[Effects] = writes("x")

    x = operand_def(POINTER)
    expr = operand_def()
    if_cond = opt_operand_def(BOOL)

    traits = traits_def(DeclaredEffects())

    def __init__(self, x: SSAValue, expr: SSAValue, *, if_: SSAValue | None = None) -> None:
        self._build(x=x, expr=expr, if_cond=if_)


@irdl_op_definition
class AtomicUpdateOp(AccOp):
    """`x = f(x)` in one step. The body is `f`: it takes the old value and yields the new."""

    name = "acc.atomic.update"
    EFFECTS: ClassVar[Effects] = reads("x") + writes("x")

    x = operand_def(POINTER)
    if_cond = opt_operand_def(BOOL)
    region = region_def("single_block")

    traits = traits_def(DeclaredEffects(), RecursiveMemoryEffect())

    def __init__(
        self, x: SSAValue, region: Region | None = None, *, if_: SSAValue | None = None
    ) -> None:
        """Without a region, it gets an empty block that takes the old value."""
        self._build(x=x, if_cond=if_, regions=[body_or(region, args=[default_var_type(x.type)])])


@irdl_op_definition
class AtomicCaptureOp(AccOp):
    """Two atomic ops on one variable in one step: a read and an update, or a read then a write."""

    name = "acc.atomic.capture"

    if_cond = opt_operand_def(BOOL)
    region = region_def("single_block")

    traits = traits_def(RecursiveMemoryEffect())

    def __init__(self, region: Region | None = None, *, if_: SSAValue | None = None) -> None:
        self._build(if_cond=if_, regions=[body_or(region, TerminatorOp())])
