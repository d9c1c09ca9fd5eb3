"""exp and tanh for vectors, as plain arithmetic.

The C library's exp takes one number at a time, and would be most of the cost of a small network.
Ours errs by about as much as rounding z does, and gives 0 where exp(z) < 4e-308.
"""

import math

import numpy as np

from bpkit.equations import Numbers

LN2, LOG2_E = math.log(2), 1 / math.log(2)
ROUNDER = 1.5 * 2**52 + 1023  # adding it rounds to a whole k, and leaves k + 1023 in the low bits
C = tuple(1 / math.factorial(n) for n in range(13))


def exp(z: Numbers) -> Numbers:
    """exp(z) = 2**k * exp(r), where z = k ln 2 + r and r is small enough for Taylor's series."""
    rounded = z * LOG2_E + ROUNDER
    r = z - (rounded - ROUNDER) * LN2
    r2 = r * r
    r4 = r2 * r2
    # In three groups, which do not have to wait for one another.
    low = C[0] + C[1] * r + (C[2] + C[3] * r) * r2
    middle = C[4] + C[5] * r + (C[6] + C[7] * r) * r2
    high = C[8] + C[9] * r + (C[10] + C[11] * r + C[12] * r2) * r2
    exp_r = low + r4 * middle + (r4 * r4) * high
    two_to_k = rounded << 52  # to where a float keeps its power of two
    return np.where(z < -708, 0.0, np.where(z > 709, math.inf, two_to_k * exp_r))


def tanh(z: Numbers) -> Numbers:
    return 1 - 2 / (np.exp(2 * z) + 1)
