"""Plans code for another CPU's registers, and runs it on this one."""

from dataclasses import replace

from pragmacc.backends.cpu import KNOWN_CPUS, Cpu


def with_registers(monkeypatch, like):
    """LLVM splits vectors that are too wide, so any machine's plan runs on any other."""
    other = KNOWN_CPUS[like]
    cpu = replace(Cpu.chosen(), register_bytes=other.register_bytes, registers=other.registers)
    monkeypatch.setattr("pragmacc.backends.cpu._native", lambda: cpu)
    monkeypatch.delenv("PRAGMACC_CPU", raising=False)
