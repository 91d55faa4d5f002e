"""`pragmacc fc`: a Fortran compiler that takes the flags of flang, gfortran and nvfortran."""

from pragmacc.cli import compilers
from pragmacc.driver.toolchain.build import build
from pragmacc.driver.toolchain.fortran import flang
from pragmacc.driver.toolchain.fortran.flags import FortranCommand
from pragmacc.driver.toolchain.fortran.language import Fortran

_HELP = """\
usage: pragmacc fc [FLAGS] FILE...

Compiles and links Fortran with OpenACC directives. Host code goes to flang 22, or the command in
PRAGMACC_FLANG, and so does each flag that is not listed here. The common flags of gfortran and
nvfortran are translated.

  -J DIR, -module DIR  where to write module files; -I DIR says where to look for others
  --serial-fallback    a region that cannot be compiled is a warning, and runs on the host
  -print-file-name=libflang_rt.runtime.a
                       print where flang's library is, which another linker needs"""


def main(argv: list[str]) -> int:
    command = FortranCommand(argv)
    if compilers.answer(command, "fc", _HELP):
        return 0
    if command.setting("-print-file-name") == flang.RUNTIME_LIBRARY:
        print(flang.Flang().runtime_library())
        return 0
    return build(Fortran(command, serial_fallback=command.serial_fallback))
