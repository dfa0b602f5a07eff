"""Model systems, and the check of a solution."""

import numpy as np
import scipy.sparse as sp


def poisson(side, dimensions=2):
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    matrix = line
    for _ in range(dimensions - 1):
        matrix = sp.kronsum(matrix, line)
    return sp.csr_matrix(matrix)


def convection(side, dtype=np.float64):
    """It is not symmetric, so a transposed matrix gives another answer."""
    drift = 0.4 + 0.3j if np.dtype(dtype).kind == "c" else 0.4
    rows = side * side
    return sp.csr_matrix(poisson(side) + drift * (sp.eye(rows) - sp.eye(rows, k=-1))).astype(dtype)


def residual(matrix, x, b):
    return np.linalg.norm(b - matrix @ x.astype(np.complex128)) / np.linalg.norm(b)
