"""Makes `isinstance` of ops, attributes and values several times faster.

xDSL's classes are abstract base classes, so each test goes through Python code that looks for
virtual subclasses. They have none, and that search was a tenth of the compiler's time.
"""

from abc import ABCMeta

from xdsl.ir import Attribute, Block, Operation, SSAValue


class _Nominal(ABCMeta):
    __instancecheck__ = type.__instancecheck__
    __subclasscheck__ = type.__subclasscheck__


def speed_up() -> None:
    """Classes that are defined later inherit it."""
    pending: list[type] = [Attribute, Block, Operation, SSAValue]
    while pending:
        each = pending.pop()
        pending += type.__subclasses__(each)
        if type(each) is ABCMeta:
            each.__class__ = _Nominal
