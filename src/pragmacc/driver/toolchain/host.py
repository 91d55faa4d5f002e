"""Runs the host compiler."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from functools import cached_property

from pragmacc.errors import Error


class HostFailed(Exception):
    """The host compiler has said why, and this is its status."""

    def __init__(self, status: int) -> None:
        self.status = shell_status(status)


class Host:
    MERGING: Sequence[str] = ("-r", "-nostdlib")
    """The flags that make one object of several."""

    def __init__(self, variable: str, default: str) -> None:
        """The environment `variable` may name the program, with arguments of its own."""
        self._variable = variable
        self._program = shlex.split(os.environ.get(variable, "")) or [default]

    @cached_property
    def standard_input(self) -> bytes:
        """Kept, since a source is read once for its directives and once to compile it."""
        return sys.stdin.buffer.read()

    def run(self, words: Sequence[str], text: bytes | None = None) -> None:
        """`text` is the input that `-` names, if that is not ours."""
        self._start(words, text, capture=False)

    def ask(
        self, words: Sequence[str], text: bytes | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        """`run`, but it keeps the output. Messages are shown only if it fails."""
        return self._start(words, text, capture=True)

    def _start(
        self, words: Sequence[str], text: bytes | None, *, capture: bool
    ) -> subprocess.CompletedProcess[bytes]:
        if text is None and any(w == "-" and words[i - 1] != "-o" for i, w in enumerate(words)):
            text = self.standard_input
        # Were the variable to name pragmacc, it would start itself without end.
        settings = {name: value for name, value in os.environ.items() if name != self._variable}
        sys.stdout.flush()
        try:
            result = subprocess.run(
                [*self._program, *words], input=text, capture_output=capture, env=settings
            )
        except FileNotFoundError:
            raise Error(
                f"there is no host compiler '{self._program[0]}'; "
                f"install one, or name it in {self._variable}"
            ) from None
        if result.returncode:
            show(result.stderr or b"")
            raise HostFailed(result.returncode)
        return result


def c_compiler() -> Host:
    return Host("PRAGMACC_HOST_CC", "cc")


def shell_status(status: int) -> int:
    """`subprocess` gives a signal as a negative number."""
    return status if status >= 0 else 128 - status


def show(messages: bytes) -> None:
    sys.stderr.flush()
    os.write(2, messages)
