"""From MLIR text to a module."""

import re

from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input

from pragmacc.diagnostics import error
from pragmacc.dialects.text.lexer import Lexer
from pragmacc.dialects.text.reader import Reader
from pragmacc.limits import require_small, room_to_recurse

_LONGEST_MESSAGE = 400


def parse(text: str, file: str = "<input>", *, allow_unregistered: bool = False) -> ModuleOp:
    """Read a module, or ops to put in one, without verifying it.

    An op without a `loc(...)` is located at its name. Raises `Rejected` at the first fault.
    """
    require_small(text, file)
    text = text.removeprefix("\ufeff")
    reader = None
    try:
        reader = Reader(text, file, allow_unregistered)
        with room_to_recurse():
            return reader.file()
    except ParseError as fault:
        offset = fault.span.start
        message = re.sub(r"^[A-Z](?=[a-z])", lambda first: first[0].lower(), fault.msg).rstrip("!")
    except RecursionError:
        offset, message = reader.pos if reader else 0, "nested too deeply"
    if reader and reader.custom_op:
        message = f"custom op '{reader.custom_op}' {message}"
    if len(message) > _LONGEST_MESSAGE:
        message = message[:_LONGEST_MESSAGE] + "..."
    rejected = error(Lexer(Input(text, file)).position(min(offset, len(text.rstrip()))), message)
    rejected.sources = {file: text}
    raise rejected
