"""What the harness needs to know of a loop."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass
class Case:
    sizes: tuple
    """What the C function takes first."""
    arguments: tuple
    expected: Callable
    """Computes, with NumPy and before the call, the result or else the first argument."""
    read: tuple = ()
    written: tuple = ()
    """For a loop that memory bounds: the arrays that it passes over, once each."""
    tolerance: float = 1e-9
    odd_ones: float = 0.0
    """The share of elements that may differ, where rounding decides a branch."""

    def check(self, call):
        expected, result = self.expected(), call()
        found = result if np.ndim(expected) == 0 else self.arguments[0]
        close = np.isclose(found, expected, rtol=self.tolerance, atol=self.tolerance)
        if np.mean(~close) > self.odd_ones:
            raise AssertionError(f"{np.sum(~close)} of {np.size(close)} results are wrong")

    def traffic(self):
        """The bytes read, and the bytes written."""
        return [sum(array.nbytes for array in arrays) for arrays in (self.read, self.written)]
