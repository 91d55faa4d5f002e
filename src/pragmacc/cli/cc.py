"""`pragmacc cc`: a C compiler that takes gcc's flags."""

from pragmacc.cli import compilers
from pragmacc.driver.toolchain.build import build
from pragmacc.driver.toolchain.c import C
from pragmacc.driver.toolchain.command import Command

_HELP = """\
usage: pragmacc cc [FLAGS] FILE...

Compiles and links C with OpenACC directives. Host code goes to the compiler that PRAGMACC_HOST_CC
names, or else to cc, and so does each flag that is not listed here.
"""


def main(argv: list[str]) -> int:
    command = Command(argv)
    return 0 if compilers.answer(command, "cc", _HELP) else build(C(command))
