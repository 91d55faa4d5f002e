"""LLVM's NVPTX backend, as a program: bitcode on standard input, and PTX on standard output.

LLVM ends the process over an instruction that it cannot select, so it gets a process of its own.
The arguments are the version of PTX and any functions to leave out. It imports only llvmlite.
"""

# llvmlite has no type annotations.
# pyright: reportUnknownMemberType=false, reportUnknownArgumentType=false

import sys

from llvmlite import binding

_OLDEST_GPU = "sm_70"
"""The first whose threads run independently, which locks and a worker's barrier rely on."""


def machine_for(version: int) -> binding.TargetMachine:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    target = binding.Target.from_triple("nvptx64-nvidia-cuda")
    return target.create_target_machine(cpu=_OLDEST_GPU, features=f"+ptx{version}", opt=3)


def _main(version: str, *omitted: str) -> None:
    module = binding.parse_bitcode(sys.stdin.buffer.read())
    for name in omitted:
        module.get_function(name).linkage = "available_externally"
    sys.stdout.buffer.write(machine_for(int(version)).emit_assembly(module).encode())


if __name__ == "__main__":
    _main(*sys.argv[1:])
