"""The flags of the runtime's data calls, as `c/abi.h` has them."""

from enum import IntFlag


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
