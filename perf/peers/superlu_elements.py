"""Holds Sinter's defaults against SciPy's SuperLU, on finite elements that need a factorization.

It needs the package scikit-fem.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.io
import scipy.sparse
import scipy.sparse.linalg
import skfem
from numpy.typing import NDArray
from skfem.helpers import dd, ddot, dot, grad
from skfem.models.elasticity import lame_parameters, linear_elasticity
from skfem.models.general import divergence
from skfem.models.poisson import laplace, mass, unit_load, vector_laplace

TOLERANCE = 1e-8


class System(NamedTuple):
    matrix: Any
    right: NDArray[Any]


def held_at(matrix: Any, right: NDArray[Any], fixed: Any) -> System:
    return System(*skfem.condense(matrix, right, D=fixed, expand=False))


def left_edge(basis: Any) -> Any:
    return basis.get_dofs(lambda x: x[0] < 1e-9).all()


def stokes(mesh: Any, velocity: Any, pressure: Any, pins_pressure: bool) -> System:
    """Taylor and Hood's elements. Without a pinned pressure, the matrix is singular."""
    flow = skfem.Basis(mesh, skfem.ElementVector(velocity))
    constraint = divergence.assemble(flow, flow.with_element(pressure))
    blocks = [[vector_laplace.assemble(flow), -constraint.T], [-constraint, None]]
    force = skfem.LinearForm(lambda v, w: w.x[0] * v[1]).assemble(flow)
    fixed = np.append(flow.get_dofs().all(), [flow.N] * pins_pressure).astype(int)
    return held_at(scipy.sparse.bmat(blocks, "csr"), np.pad(force, (0, constraint.shape[0])), fixed)


def square() -> Any:
    return skfem.Basis(skfem.MeshTri().refined(8), skfem.ElementTriP1())


def spot(basis: Any) -> Any:
    def source(v: Any, w: Any) -> Any:
        return np.exp(-300 * ((w.x[0] - 0.3) ** 2 + (w.x[1] - 0.4) ** 2)) * v

    return skfem.LinearForm(source).assemble(basis)


def helmholtz(basis: Any, wave_number: float, absorbs: bool) -> System:
    matrix = laplace.assemble(basis) - wave_number**2 * mass.assemble(basis)
    if not absorbs:
        return held_at(matrix, spot(basis), basis.get_dofs())
    return System(matrix - 1j * wave_number * mass.assemble(basis.boundary()), spot(basis) + 0j)


def convection(peclet: float, swirls: bool) -> System:
    """Plain Galerkin, with no upwinding."""

    def form(u: Any, v: Any, w: Any) -> Any:
        x, y = 2 * w.x - 1
        wind = (y * (1 - x * x), -x * (1 - y * y)) if swirls else (1, 0.5)
        return dot(grad(u), grad(v)) / peclet + (wind[0] * grad(u)[0] + wind[1] * grad(u)[1]) * v

    basis = square()
    return held_at(skfem.BilinearForm(form).assemble(basis), spot(basis), basis.get_dofs())


def plate(refinements: int) -> System:
    mesh = skfem.MeshTri.init_symmetric().refined(refinements)
    basis = skfem.Basis(mesh, skfem.ElementTriMorley())
    bending = skfem.BilinearForm(lambda u, v, _: ddot(dd(u), dd(v))).assemble(basis)
    return held_at(bending, unit_load.assemble(basis), left_edge(basis))


def beam(poisson_ratio: float) -> System:
    mesh = skfem.MeshTri.init_tensor(np.linspace(0, 10, 161), np.linspace(0, 1, 17))
    basis = skfem.Basis(mesh, skfem.ElementVector(skfem.ElementTriP2()))
    stiffness = linear_elasticity(*lame_parameters(1e3, poisson_ratio)).assemble(basis)
    weight = skfem.LinearForm(lambda v, _: -v[1]).assemble(basis)
    return held_at(stiffness, weight, left_edge(basis))


TRIANGLES = (skfem.ElementTriP2(), skfem.ElementTriP1())
TETRAHEDRA = (skfem.ElementTetP2(), skfem.ElementTetP1())
SYSTEMS: dict[str, Callable[[], System]] = {
    "stokes_square": lambda: stokes(skfem.MeshTri().refined(6), *TRIANGLES, True),
    "stokes_unpinned": lambda: stokes(skfem.MeshTri.init_circle(5), *TRIANGLES, False),
    "stokes_ball": lambda: stokes(skfem.MeshTet.init_ball(3), *TETRAHEDRA, True),
    "helmholtz_closed": lambda: helmholtz(square(), 100, False),
    "helmholtz_absorbing": lambda: helmholtz(square(), 100, True),
    "helmholtz_cube": lambda: helmholtz(
        skfem.Basis(skfem.MeshTet().refined(5), skfem.ElementTetP1()), 20, False
    ),
    "plate_coarse": lambda: plate(5),
    "plate_fine": lambda: plate(7),
    "beam_0.499": lambda: beam(0.499),
    "beam_0.49999": lambda: beam(0.49999),
    "beam_0.4999999": lambda: beam(0.4999999),
    "swirl_1e3": lambda: convection(1e3, True),
    "swirl_1e6": lambda: convection(1e6, True),
    "wind_1e6": lambda: convection(1e6, False),
}


def relative_residual(system: System, x: NDArray[Any]) -> float:
    """In long double, since the rounding of a product in double is as large as the residual."""
    wide = np.clongdouble if np.iscomplexobj(x) else np.longdouble
    residual = system.right - system.matrix.astype(wide) @ x
    return float(np.linalg.norm(residual) / np.linalg.norm(system.right))


def solve_with_sinter(command: list[str], system: System, folder: Path) -> tuple[Any, float]:
    matrix, right, solution = (folder / name for name in ("a.mtx", "b.mtx", "x.mtx"))
    scipy.io.mmwrite(matrix, system.matrix, symmetry="general")
    scipy.io.mmwrite(right, system.right[:, None])
    solution.unlink(missing_ok=True)
    files = [str(matrix), "--rhs", str(right), "--output", str(solution)]
    solve = subprocess.run([*command, *files, "--json"], capture_output=True, text=True)
    if solve.returncode > 1:
        sys.exit(solve.stderr)
    return json.loads(solve.stdout), relative_residual(system, scipy.io.mmread(solution)[:, 0])


def holds(name: str, command: list[str], folder: Path) -> bool:
    system = SYSTEMS[name]()
    factors = scipy.sparse.linalg.splu(system.matrix.tocsc())
    peer = relative_residual(system, factors.solve(system.right))
    report, own = solve_with_sinter(command, system, folder)
    path = ", ".join(f"{a['method']} {a['preconditioner']}" for a in report["attempts"])
    print(f"{name:20} {len(system.right):7} {peer:8.1e} {own:8.1e}  {report['reason']:14} {path}")
    if report["converged"]:
        return own <= max(TOLERANCE, 10 * peer)
    return bool(report["reason"] == "rounding_level" and peer > TOLERANCE and own <= 10 * peer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="sinter-solve")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--case", default="", metavar="TEXT", help="only systems whose name has it")
    arguments = parser.parse_args()
    names = [name for name in SYSTEMS if arguments.case in name]
    if not names:
        parser.error(f"no system has that name; they are {', '.join(SYSTEMS)}")
    command = [arguments.program, "--device", arguments.device]
    print(f"{'system':20} {'rows':>7} {'SuperLU':>8} {'Sinter':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        failed = [name for name in names if not holds(name, command, Path(scratch))]
    sys.exit(f"Sinter fell short on {', '.join(failed)}" if failed else None)


if __name__ == "__main__":
    main()
