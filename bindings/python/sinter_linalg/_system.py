"""What a Solver and a Preconditioner share: their options, their matrix and its new values."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypedDict

import numpy as np

from . import _core
from ._devices import gpu_and_threads
from ._errors import InvalidArgument
from ._matrices import Csr, Matrix, as_csr, is_csr
from ._types import HOST, TYPE_NAMES, TYPE_NUMBERS, Array, DType, type_number


class SetupOptions(TypedDict, total=False):
    """The keywords of a set-up.

    Attributes:
        device: "cpu", "cpu:THREADS", "cuda", "cuda:N", or "auto" for a GPU if there is one. By
            default it is where the data is. On a GPU, arrays on the host are copied to and fro.
        dtype: float32, float64, complex64 or complex128. By default it is that of the data.
        method: "cg", "pipecg", "minres", "bicgstab", "gmres", "fgmres", or "auto" by default.
        preconditioner: "none", "jacobi", "bjacobi", "amg", "ilu", "ilut", "lu", or "auto" by
            default.
        restart: The steps in a cycle of GMRES, 30 by default.
        block_size: How many adjacent unknowns belong to one node, for "amg" and "bjacobi".
        near_null: For "amg", the vectors that A nearly annihilates, of the shape (rows, count).
        coordinates: For "amg", those of the nodes, which give the rigid-body modes.
        drop_tolerance, fill_ratio: What "ilut" drops and keeps, 1e-4 and 10 by default.
        max_factor_entries, max_factor_work: The budget of "ilut" and "lu".
        progress: Is called with a stage's name and its finished fraction during a long
            factorization. It can stop that by raising an exception.
    """

    device: str | None
    dtype: DType
    method: str
    preconditioner: str
    restart: int
    block_size: int
    near_null: Array
    coordinates: Array
    drop_tolerance: float
    fill_ratio: float
    max_factor_entries: float
    max_factor_work: float
    progress: Callable[[str, float], object] | None


class Target(NamedTuple):
    """Where a system is solved, and in which type."""

    gpu: int
    threads: int
    dtype: int


def _solver_type(numbers: list[int]) -> int:
    """NumPy's promotion, where half types count as float32, and integers alone as float64."""
    common = np.result_type(*(TYPE_NAMES[n].replace("bfloat16", "float32") for n in numbers))
    least = np.float32 if common.kind in "fc" else np.float64
    return TYPE_NUMBERS[np.result_type(common, least).name]


def target_for(options: SetupOptions, *arrays: Array, dtype: DType = None) -> Target:
    """What the options name, or else what suits the arrays and an operator's `dtype`."""
    facts = [_core.describe_array(array) for array in arrays]
    numbers = [number for number, _, _ in facts]
    if (own := type_number(dtype)) is not None:
        numbers.append(own)
    number = type_number(options.get("dtype")) or _solver_type(numbers)
    if (device := options.get("device")) is not None:
        return Target(*gpu_and_threads(str(device)), number)
    return Target(next((gpu for _, _, gpu in facts if gpu != HOST), HOST), 0, number)


def check_names(options: Any, *known: Any) -> None:
    names = [name for kind in known for name in kind.__annotations__]
    for name in options.keys() - names:
        raise TypeError(f"there is no option {name}; there are {', '.join(names)}")


class System(NamedTuple):
    """One set-up in C. `matrix` is None for an operator, and has no values if it is kept."""

    handle: object
    target: Target
    rows: int
    matrix: Csr | None
    came_as_csr: bool = False  # so that the order of its values is the caller's own


class Recipe(NamedTuple):
    """How to make a System, and to make it again for another matrix."""

    options: SetupOptions
    has_m: bool = False
    is_preconditioner: bool = False

    def build(self, target: Target, rows: int, matrix: Csr | None, is_kept: bool = False) -> System:
        """The system may use the matrix's arrays, unless it is kept and they are on the host."""
        own = {key: value for key, value in self.options.items() if value is not None}
        for key in "device", "dtype":  # which are in the target
            own.pop(key, None)
        if own.get("preconditioner") == "callback" and not self.has_m:
            raise InvalidArgument('the preconditioner "callback" needs M')
        if self.has_m and own.get("preconditioner", "auto") not in ("auto", "callback"):
            raise InvalidArgument("give M or preconditioner, but not both")
        handle = _core.create_system(
            *target, rows, matrix, is_kept, self.has_m, self.is_preconditioner, own
        )
        return System(handle, target, rows, matrix)

    def build_on_copy(self, target: Target, matrix: Csr, came_as_csr: bool) -> System:
        """For a system that is kept: the caller may change or sort the matrix at any time."""
        offsets, columns = (_core.copy(array, None, None) for array in matrix[:2])
        values = matrix.values
        if _core.describe_array(values)[2] != HOST:
            values = _core.copy(values, target.dtype, None)
        system = self.build(target, matrix.rows, Csr(offsets, columns, values), is_kept=True)
        return system._replace(matrix=Csr(offsets, columns, None), came_as_csr=came_as_csr)

    def update(self, system: System, new: Matrix | Array) -> System:
        assert system.matrix is not None
        values = new
        if len(np.shape(new)) != 1:
            matrix = as_csr(new)
            if not matrix.has_pattern_of(system.matrix):
                return self.build_on_copy(system.target, matrix, is_csr(new))
            values, system = matrix.values, system._replace(came_as_csr=is_csr(new))
        elif not system.came_as_csr:
            raise InvalidArgument(
                "A did not come as a CSR matrix, so the order of bare values is unclear: "
                "pass the whole new matrix"
            )
        if (
            "complex" in str(getattr(values, "dtype", ""))
            and "complex" not in TYPE_NAMES[system.target.dtype]
        ):
            raise InvalidArgument(
                "the new values are complex, but the set-up is real: make a new one"
            )
        _core.update_system(system.handle, values, self.options.get("progress"))
        return system
