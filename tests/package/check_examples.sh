#!/usr/bin/env bash
# Builds the examples outside the tree against the installed library, and runs them.
# Usage: check_examples.sh CMAKE SOURCE_DIR BUILD_DIR DEVICE [NVCC]
set -euo pipefail
# shellcheck source=tests/package/installed.sh
source "$(dirname "$0")/installed.sh"
use_device "$4"

example() {
    cc -O2 -Wall -Wextra -Werror "$1.c" "${cflags[@]}" "${libs[@]}" -o "$1"
    expect "$2" "./$1"
}
example tutorial "cg took 2 iterations: x = 2 3 3 2"
example first "peak 0.07367, by cg with amg"
example time_steps "step 8: peak 0.1957"
example solve "$solved"
example functor "converged after 9 steps"
example functor_sites "energy 37.5, top speed 7, 1 over the limit"
example slice "3 x 2 x 4 planes; red starts 27 30 33 36, and sums to 156"
example contract "sum to 147456, by the kernel"
example dmrg "energy -5.142090633"
example quantized_network "the worst error against floats is 0.87%"
example graph_cg "load 2: peak 2550 after 50 iterations"
expect "subgraph cluster_5" ./graph_cg --dot

if (($# > 4)); then
    "$5" -Werror=all-warnings -forward-unknown-to-host-compiler matrix_free.cu "${cflags[@]}" \
        "${libs[@]}" -o matrix_free
    [[ $SINTER_DEVICE != cuda ]] || expect "converged after" ./matrix_free
fi
