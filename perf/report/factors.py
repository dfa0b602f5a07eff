"""The tables of factorizations. A run may lack any of them."""

from collections.abc import Callable

from .results import Factors, Result
from .solves import in_milliseconds, table
from .tables import Block, Cell, plain, ratio


def both(figure: Callable[[Factors], str]) -> Cell:
    def write(cell: list[Result]) -> str:
        details = cell[0].factor_details
        return f"{figure(details.own_factors)} / {figure(details.baseline_factors)}"

    return write


def times(cell: list[Result]) -> str:
    return f"{in_milliseconds(cell[0].own_us)} / {in_milliseconds(cell[0].baseline_us)}"


def rows(cell: list[Result]) -> str:
    return f"{cell[0].factor_details.rows:,}"


def peer_settings(cell: list[Result]) -> str:
    return plain(cell[0].factor_details.baseline_factors.settings)


TIMES: dict[str, Cell] = {"Milliseconds": times, "Ratio": ratio}
SETUPS = {"First set-up": both(lambda factors: in_milliseconds(factors.setup_us))}
DIRECT_SOLVES: dict[str, Cell] = {
    "Rows": rows,
    **TIMES,
    "Entries of the factors": both(lambda factors: f"{factors.entries:,}"),
}

FACTOR_BLOCKS: dict[str, Block] = {
    "ilu": table("ilu", TIMES | SETUPS | {"cuSPARSE's variant": peer_settings}),
    "ilu.chain": table("ilu.chain", {"Rows": rows, **TIMES, **SETUPS}),
    "lu.cpu": table("lu.cpu", DIRECT_SOLVES | {"SuperLU's settings": peer_settings}),
    "lu.scale": table("lu.scale", DIRECT_SOLVES),
}
