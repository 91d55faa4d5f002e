"""What `pragmacc cc` and `pragmacc fc` share."""

from pragmacc.driver.toolchain.command import Command
from pragmacc.driver.toolchain.link import LIBRARY

_FLAGS = """\
  -acc=LIST            devices to compile for: multicore, nvidia (or gpu), sim and check; host is
                       always there (default: multicore, and nvidia with the 'cuda' extra)
  -acc, -fopenacc      accepted; directives are always on
  -Minfo=accel         say how each loop is run
  -march=CPU           the CPU that regions are for (default: this machine's)
  -ffp-contract=off    do not fuse a multiply and an add
  -print-file-name=libpragmacc.so
                       print where the runtime library is"""


def answer(command: Command, name: str, usage: str) -> bool:
    """Prints what the command asks about the compiler, and says whether that was all."""
    if command.says("-h", "--help"):
        print(usage, _FLAGS, sep="\n")
        return True
    if command.setting("-print-file-name") == LIBRARY.name:
        print(LIBRARY)
        return True
    if command.says("--version"):
        from importlib.metadata import version

        print(f"pragmacc {name} {version('pragmacc')} (OpenACC 3.3), with this host compiler:")
    return False
