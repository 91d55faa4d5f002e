"""`pragmacc cc`: a C compiler that takes gcc's flags."""

from pragmacc.driver.toolchain.build import build
from pragmacc.driver.toolchain.c import C
from pragmacc.driver.toolchain.command import Command
from pragmacc.driver.toolchain.link import LIBRARY

_HELP = """\
usage: pragmacc cc [FLAGS] FILE...

Compiles and links C with OpenACC directives. Host code goes to the compiler that PRAGMACC_HOST_CC
names, or else to cc, and so does each flag that is not listed here.

  -acc=LIST            devices to compile for: multicore, nvidia (or gpu), sim and check; host is
                       always there (default: multicore, and nvidia with the 'cuda' extra)
  -acc, -fopenacc      accepted; directives are always on
  -Minfo=accel         say how each loop is run
  -march=CPU           the CPU that regions are for (default: this machine's)
  -ffp-contract=off    do not fuse a multiply and an add
  -print-file-name=libpragmacc.so
                       print where the runtime library is"""


def main(argv: list[str]) -> int:
    command = Command(argv)
    if command.says("-h", "--help"):
        print(_HELP)
        return 0
    if command.setting("-print-file-name") == LIBRARY.name:
        print(LIBRARY)
        return 0
    if command.says("--version"):
        from importlib.metadata import version

        print(f"pragmacc cc {version('pragmacc')} (OpenACC 3.3), with this host compiler:")
    return build(C(command))
