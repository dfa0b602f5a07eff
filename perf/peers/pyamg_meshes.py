"""Compares the iterations of CG with Sinter's multigrid and with PyAMG's, on unstructured meshes.

It needs the packages scikit-fem and pyamg. Iterations are the same on every device, so Sinter runs
on the CPU.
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
import pyamg
import scipy.io
import scipy.sparse.linalg
import scipy.spatial
import skfem
from numpy.typing import NDArray
from skfem.helpers import dot, grad
from skfem.models.elasticity import lame_parameters, linear_elasticity
from skfem.models.poisson import laplace, unit_load

Array = NDArray[np.float64]

TOLERANCE = 1e-8
# PyAMG divides the weight by its estimate of the spectral radius.
WEIGHTED_JACOBI = ("jacobi", {"omega": 4 / 3, "iterations": 1})


class System(NamedTuple):
    matrix: Any
    right: Array
    coordinates: Array | None = None  # a row for each node, whose unknowns are adjacent


def jittered(points: Array, distance: float) -> Array:
    """A point on a face of the unit square or cube moves only along that face."""
    shifts = np.random.default_rng(len(points)).uniform(-distance, distance, points.shape)
    return np.asarray(points + shifts * ((points > 0) & (points < 1)))


def jittered_points(side: int, dimensions: int) -> Array:
    steps = np.indices((side + 1,) * dimensions).reshape(dimensions, -1).T
    return jittered(steps / side, 0.35 / side)


def random_points(side: int, dimensions: int) -> Array:
    """Uniformly random inside a jittered boundary. They give thin triangles, and slivers."""
    points = jittered_points(side, dimensions)
    inside = ((points > 0) & (points < 1)).all(axis=1)
    margin, shape = 0.25 / side, points[inside].shape
    points[inside] = np.random.default_rng(side + 1).uniform(margin, 1 - margin, shape)
    return points


def graded_points(side: int, dimensions: int) -> Array:
    """The spacing shrinks toward the origin, where it is about `side` times as fine."""
    points = jittered_points(side, dimensions)
    return np.asarray(points * points.max(axis=1, keepdims=True))


def delaunay(points: Array) -> Any:
    cells = scipy.spatial.Delaunay(points).simplices
    mesh = skfem.MeshTri if points.shape[1] == 2 else skfem.MeshTet
    return mesh(np.ascontiguousarray(points.T), np.ascontiguousarray(cells.T))


def cut_cubes(side: int) -> Any:
    """Six tetrahedra to a slightly bent cube. Unlike Delaunay's, none of them is a sliver."""
    regular = skfem.MeshTet.init_tensor(*[np.linspace(0, 1, side + 1)] * 3)
    return skfem.MeshTet(jittered(regular.p.T, 0.15 / side).T.copy(), regular.t)


def element(mesh: Any, order: int) -> Any:
    triangles = (skfem.ElementTriP1, skfem.ElementTriP2)
    tetrahedra = (skfem.ElementTetP1, skfem.ElementTetP2)
    return (triangles if mesh.dim() == 2 else tetrahedra)[order - 1]()


def diffusion(mesh: Any, order: int = 1, form: Any = laplace) -> System:
    """A unit source, and zero on the whole boundary."""
    basis = skfem.Basis(mesh, element(mesh, order))
    matrix, right = skfem.condense(
        form.assemble(basis), unit_load.assemble(basis), D=basis.get_dofs(), expand=False
    )
    return System(matrix, right)


def anisotropic(direction: list[float], across: float) -> Any:
    """The conductivity is 1 along the direction, and `across` at right angles to it."""
    unit = np.array(direction) / np.linalg.norm(direction)

    def integrand(u: Any, v: Any, _: Any) -> Any:
        u_along, v_along = (np.tensordot(unit, grad(w), 1) for w in (u, v))
        return across * dot(grad(u), grad(v)) + (1 - across) * u_along * v_along

    return skfem.BilinearForm(integrand)


def elasticity(mesh: Any) -> System:
    """E = 1 and nu = 0.3, clamped at x = 0, and under its own weight along the last axis."""
    basis = skfem.Basis(mesh, skfem.ElementVector(element(mesh, 1)), intorder=1)
    stiffness = linear_elasticity(*lame_parameters(1.0, 0.3)).assemble(basis)
    weight = skfem.LinearForm(lambda v, _: -v.value[-1]).assemble(basis)
    free_nodes = np.flatnonzero(mesh.p[0] > 0)
    free = basis.nodal_dofs[:, free_nodes].T.ravel()
    return System(stiffness[free][:, free], weight[free], mesh.p.T[free_nodes])


SYSTEMS: dict[str, Callable[[], System]] = {
    "triangles_p1": lambda: diffusion(delaunay(jittered_points(300, 2))),
    "triangles_p1_random": lambda: diffusion(delaunay(random_points(300, 2))),
    "triangles_p1_graded": lambda: diffusion(delaunay(graded_points(300, 2))),
    "triangles_p2": lambda: diffusion(delaunay(jittered_points(130, 2)), order=2),
    "triangles_anisotropic": lambda: diffusion(
        delaunay(jittered_points(250, 2)), form=anisotropic([2, 1], 0.01)
    ),
    "tetrahedra_p1": lambda: diffusion(delaunay(jittered_points(40, 3))),
    "tetrahedra_p1_random": lambda: diffusion(delaunay(random_points(36, 3))),
    "tetrahedra_p1_cubes": lambda: diffusion(cut_cubes(40)),
    "tetrahedra_p2": lambda: diffusion(delaunay(jittered_points(18, 3)), order=2),
    "tetrahedra_anisotropic": lambda: diffusion(
        delaunay(jittered_points(32, 3)), form=anisotropic([3, 2, 1], 0.01)
    ),
    "triangles_elasticity": lambda: elasticity(delaunay(jittered_points(180, 2))),
    "tetrahedra_elasticity": lambda: elasticity(delaunay(jittered_points(24, 3))),
    "tetrahedra_elasticity_cubes": lambda: elasticity(cut_cubes(24)),
}


def rigid_body_modes(coordinates: Array) -> Array:
    nodes, dimensions = coordinates.shape
    modes = [np.tile(axis, nodes) for axis in np.eye(dimensions)]
    for i, j in zip(*np.triu_indices(dimensions, 1), strict=True):
        rotation = np.zeros_like(coordinates)
        rotation[:, i], rotation[:, j] = -coordinates[:, j], coordinates[:, i]
        modes.append(rotation.ravel())
    return np.stack(modes, axis=1)


def pyamg_iterations(system: System) -> int:
    matrix, modes = system.matrix, None
    if system.coordinates is not None:
        matrix = matrix.tobsr(blocksize=(system.coordinates.shape[1],) * 2)
        modes = rigid_body_modes(system.coordinates)
    np.random.seed(0)  # for its estimates of spectral radii
    hierarchy = pyamg.smoothed_aggregation_solver(
        matrix.copy(), modes, presmoother=WEIGHTED_JACOBI, postsmoother=WEIGHTED_JACOBI
    )
    steps: list[None] = []
    _, failure = scipy.sparse.linalg.cg(
        matrix,
        system.right,
        rtol=TOLERANCE,
        M=hierarchy.aspreconditioner(),
        callback=lambda _: steps.append(None),
    )
    if failure:
        sys.exit("PyAMG did not converge")
    return len(steps)


def save(system: System, stem: Path) -> list[str]:
    """Returns the arguments that give sinter-solve the files."""
    scipy.io.mmwrite(f"{stem}.mtx", system.matrix, symmetry="general")
    scipy.io.mmwrite(f"{stem}_b.mtx", system.right[:, None])
    arguments = [f"{stem}.mtx", "--rhs", f"{stem}_b.mtx"]
    if system.coordinates is not None:
        scipy.io.mmwrite(f"{stem}_coordinates.mtx", system.coordinates)
        arguments += ["--coordinates", f"{stem}_coordinates.mtx"]
    return arguments


def sinter_iterations(program: Path, files: list[str]) -> int:
    options = ["--method", "cg", "--precond", "amg", "--tol", str(TOLERANCE), "--device", "cpu"]
    solve = subprocess.run([program, *files, *options, "--json"], capture_output=True, text=True)
    if solve.returncode != 0:
        sys.exit(f"{program} failed on {files[0]}: {solve.stderr or solve.stdout}")
    return int(json.loads(solve.stdout)["iterations"])


def compare(names: list[str], program: Path | None, folder: Path) -> None:
    print(f"{'system':28} {'rows':>7} {'PyAMG':>6}" + (" Sinter  ratio" if program else ""))
    for name in names:
        system = SYSTEMS[name]()
        files, peer = save(system, folder / name), pyamg_iterations(system)
        line = f"{name:28} {len(system.right):7} {peer:6}"
        if program:
            own = sinter_iterations(program, files)
            line += f" {own:6} {own / peer:6.2f}"
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", type=Path, help="sinter-solve; or only PyAMG runs")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep the systems' files there")
    parser.add_argument("--case", default="", metavar="TEXT", help="only systems whose name has it")
    arguments = parser.parse_args()
    names = [name for name in SYSTEMS if arguments.case in name]
    if not names:
        parser.error(f"no system has that name; they are {', '.join(SYSTEMS)}")
    if arguments.program and not arguments.program.is_file():
        parser.error(f"there is no file {arguments.program}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.save or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        compare(names, arguments.program and arguments.program.resolve(), folder)


if __name__ == "__main__":
    main()
