"""What the benchmark's groups measure, and against what."""

from typing import NamedTuple

from .results import Run


class Group(NamedTuple):
    cases: str
    baseline: str


FLOOR = "memory floor"
IN_A_GRAPH = "cuSPARSE and cuBLAS in a graph"
HOST_SCALARS = "cuSPARSE and cuBLAS, host scalars"
PLAIN_PRODUCT = "a plain cuBLAS product of that size"

GROUPS = {
    "reduce.stream": Group("Every reduction, on vectors of 1 GiB", FLOOR),
    "reduce.host": Group("Short reductions, to the host", "cuBLAS"),
    "reduce.device": Group("Reductions, on the device", "cuBLAS"),
    "reduce.cub": Group("Sum, and the place of the maximum", "CUB"),
    "reduce.axis": Group("Reducers along an axis", FLOOR),
    "reduce.block": Group("Block dot and block axpy", "cuBLAS"),
    "functor.user": Group("Users' functors", "the built-in functor"),
    "cg.small": Group("CG iteration, small systems", IN_A_GRAPH),
    "cg.large": Group("CG iteration, large systems", IN_A_GRAPH),
    "cg.first": Group("CG iteration, all five systems", IN_A_GRAPH),
    "cg.host": Group("CG iteration, small systems", HOST_SCALARS),
    "krylov": Group("BiCGStab and GMRES(30)", HOST_SCALARS),
    "amg.total": Group("Whole solves with multigrid", "hypre"),
    "amg.solve": Group("Multigrid solves, after the set-up", "hypre"),
    "amg.refresh": Group("Multigrid for new values", "the first set-up"),
    "solve.auto": Group("Whole solves with the defaults", "the faster of hypre and Jacobi"),
    "ilu": Group("ILU(0), factored and applied", "cuSPARSE"),
    "ilu.chain": Group("Factors with long chains, on the GPU", "Sinter on one thread"),
    "spmv": Group("Sparse product", "cuSPARSE"),
    "slice": Group("Crops, steps and reversals", FLOOR),
    "slice.permute": Group("Transposes", FLOOR),
    "slice.other": Group("Awkward copies and conversions", FLOOR),
    "rows.norms": Group("Softmax, layer norm and RMS norm", FLOOR),
    "rows.user": Group("Users' functors on rows", FLOOR),
    "rows.quantize": Group("Dynamic quantization", FLOOR),
    "rows.gather": Group("Gathering rows", FLOOR),
    "contract.eigen": Group("Contraction, Eigen's shapes", "cuBLAS"),
    "contract.tccg.f32": Group("The 48 TCCG contractions in F32", PLAIN_PRODUCT),
    "contract.tccg.f64": Group("Those in F64", PLAIN_PRODUCT),
    "contract.f16": Group("Those in F16", PLAIN_PRODUCT),
    "qgemm.fused": Group("8-bit layers", "cuBLASLt and a requantizing pass"),
    "qgemm.offset": Group("Offset contribution in place", FLOOR),
    "encoder": Group("A sentence encoder in 8 bits", "PyTorch in F16, in a graph"),
    "reduce.cpu": Group("Long reductions on the CPU", "OpenBLAS"),
    "contract.cpu": Group("Eigen's shapes on the CPU", "Eigen"),
    "qgemm.cpu": Group("8-bit layers on the CPU", "OpenBLAS in F32"),
    "rows.cpu": Group("Rows and the encoder on one thread", "ONNX Runtime"),
    "amg.cpu": Group("Whole solves on one thread", "hypre"),
    "lu.cpu": Group("Direct solves of small, hard matrices", "SuperLU"),
    "lu.scale": Group("Direct solves on grids", "SuperLU"),
    "cg.shared": Group("Two solves at once on the same cores", "one solve alone"),
}

# A run may lack these. cg.shared fails on a busy host, few hosts have both builds of hypre, and
# the factorizations may not have been measured.
OPTIONAL = {"cg.shared", "amg.total", "amg.solve", "amg.refresh", "solve.auto", "amg.cpu"}
OPTIONAL |= {"ilu", "ilu.chain", "lu.cpu", "lu.scale"}

HEADLINE_SOLVES = ["amg.total", "amg.solve", "solve.auto"]

# Those in which another library does the same job, on a GPU. cg.host would only repeat cg.small.
HEADLINE = [
    "cg.small",
    "cg.large",
    "krylov",
    "reduce.host",
    "reduce.device",
    "reduce.block",
    "reduce.cub",
    "spmv",
    "ilu",
    "contract.eigen",
    "qgemm.fused",
]


def summarized_groups(run: Run) -> list[str]:
    return [name for name in GROUPS if name not in OPTIONAL or run.has(name)]
