"""The tables of the bindings' benchmarks."""

from .results import IntegratorDetails, Result, Run
from .tables import Cell, grid, listing, markdown, microseconds, plain, ratio

LIBRARIES = {"numpy": "NumPy", "cupy": "CuPy", "torch": "PyTorch", "jax": "JAX"}


def machine(run: Run) -> str:
    cells = [plain(text) for text in (run.device, run.cpu, run.commit)]
    return markdown([["GPU", "Host", "Commit"], cells])


def surplus(cell: list[Result]) -> str:
    return f"{cell[0].own_us - cell[0].baseline_us:.1f}"


def python_tables(run: Run) -> str:
    table = grid("Call", {"python.calls": ""}, r"(?P<column>\w+ \w+) (?P<row>.+)", surplus)(run)
    head, body = table.split("\n", 1)
    for name, title in LIBRARIES.items():
        head = head.replace(f"{name} cpu", f"{title}, CPU").replace(f"{name} cuda", f"{title}, GPU")
    return f"{machine(run)}\n\n{head}\n{body}"


def integrations(cell: list[Result]) -> str:
    return " / ".join(microseconds(us / 1000) for us in (cell[0].own_us, cell[0].baseline_us))


def steps(cell: list[Result]) -> str:
    details = cell[0].details_of(IntegratorDetails)
    return f"{details.steps} / {details.baseline_steps}"


def with_sinter_gmres(cell: list[Result]) -> str:
    return microseconds(cell[0].details_of(IntegratorDetails).sinter_gmres.us / 1000)


def sundials_tables(run: Run) -> str:
    columns: dict[str, Cell] = {
        "Milliseconds": integrations,
        "Steps": steps,
        "Ratio": ratio,
        "Milliseconds with Sinter's GMRES": with_sinter_gmres,
    }
    return f"{machine(run)}\n\n{listing('Case', ['sundials.cvode'], columns)(run)}"
