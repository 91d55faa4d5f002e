"""What the compiler and the binding must agree on. The flags are those of `c/abi.h`."""

from enum import IntFlag

START, STOP = "pragmacc.start", "pragmacc.stop"
"""The functions that the loader calls as a program begins and ends, if it has them."""


class Data(IntFlag):
    NONE = 0
    TO_DEVICE = 1 << 0
    TO_HOST = 1 << 1
    ZERO = 1 << 2
    ALWAYS = 1 << 3
    PRESENT = 1 << 4
    IF_PRESENT = 1 << 5
    DYNAMIC = 1 << 6
    FINALIZE = 1 << 7
    IMPLICIT = 1 << 8
    LASTING = 1 << 9
    ABANDON = 1 << 10
