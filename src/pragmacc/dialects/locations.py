"""Between the locations that ops carry and the positions that diagnostics show."""

from xdsl.dialects.builtin import FileLineColLoc, IntAttr, StringAttr
from xdsl.ir import Attribute, Operation, ParametrizedAttribute

from pragmacc.diagnostics import Position


def location_at(position: Position) -> FileLineColLoc:
    return FileLineColLoc(
        StringAttr(position.file), IntAttr(position.line), IntAttr(position.column)
    )


def position_of(op: Operation | None) -> Position | None:
    """Where the user wrote `op`, or else the nearest op around it that has a location."""
    while op is not None:
        if position := position_in(op.location):
            return position
        op = op.parent_op()
    return None


def position_in(location: Attribute) -> Position | None:
    """Named, fused and call-site locations stand for the first file location inside them."""
    if isinstance(location, FileLineColLoc):
        return Position(location.filename.data, location.line.data, location.column.data)
    inner: object = (
        location.parameters
        if isinstance(location, ParametrizedAttribute)
        else getattr(location, "data", None)
    )
    for each in inner if isinstance(inner, tuple) else ():  # pyright: ignore[reportUnknownVariableType]
        if isinstance(each, Attribute) and (position := position_in(each)):
            return position
    return None
