"""Implicit time steps of the heat equation, with a SciPy matrix and Sinter's solver.

Usage: heat.py [DEVICE]
"""

import sys

import numpy as np
import scipy.sparse as sp
import scipy.sparse.linalg as spla
import sinter_linalg as sl

SIDE = 100
device = sys.argv[1] if len(sys.argv) > 1 else "auto"

line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(SIDE, SIDE)) * (SIDE + 1) ** 2
laplacian = sp.kronsum(line, line)
identity = sp.identity(SIDE * SIDE)

# The steps grow, so the matrix gets new values each time. Multigrid keeps its aggregates.
step = 1e-3
solver = sl.Solver(identity + step * laplacian, preconditioner="amg", device=device)
heat = expected = np.ones(SIDE * SIDE)
for _ in range(5):
    matrix = identity + step * laplacian
    solver.update(matrix)
    heat, report = solver.solve(heat, x0=heat, tolerance=1e-10)
    print(f"step {step:.3f}: peak {sl.max(heat):.4f}, after {report.iterations} iterations")
    expected = spla.spsolve(matrix.tocsc(), expected)
    step *= 2

print(report)
print("agrees with SciPy:", sl.max_deviation(heat, expected) < 1e-8)
