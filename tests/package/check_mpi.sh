#!/usr/bin/env bash
# Uses the installed libsinter_mpi and sinter-solve-mpi as a user would.
# Usage: check_mpi.sh CMAKE SOURCE_DIR BUILD_DIR DEVICE MPIEXEC MPICC
set -euo pipefail
# shellcheck source=tests/package/installed.sh
source "$(dirname "$0")/installed.sh"
use_device "$4"
launch=("$5" -n 3)
mpicc=$6 mpicxx=${6/mpicc/mpicxx}
answer="converged on 3 ranks; cell 499 is the hottest, at 125.0"

echo "the example, with mpicc and pkg-config"
read -ra flags <<<"$(pkg-config --cflags --libs sinter-mpi)"
"$mpicc" -O2 -Wall -Wextra -Werror mpi_heat.c "${flags[@]}" -o mpi_heat
expect "$answer" "${launch[@]}" ./mpi_heat
[[ $SINTER_DEVICE == cpu ]] || exit 0

for language in C CXX; do
    echo "the example, with find_package in a project of $language alone"
    "$cmake" -S . -B "$language" -DLANGUAGE="$language" -DCMAKE_PREFIX_PATH="$work/prefix" \
        -DUSES_MPI=ON -DMPI_C_COMPILER="$mpicc" -DMPI_CXX_COMPILER="$mpicxx" --no-warn-unused-cli >/dev/null
    "$cmake" --build "$language" --target mpi_heat >/dev/null
    expect "$answer" "${launch[@]}" "$language/mpi_heat"
done

echo "sinter-solve-mpi"
expect "converged" "${launch[@]}" prefix/bin/sinter-solve-mpi --poisson 8

echo "the header, as C99 and as C++"
for language in "$mpicc -x c -std=c99" "$mpicxx -x c++ -std=c++11"; do
    $language "${cflags[@]}" -fsyntax-only - <<<"#include <sinter/mpi.h>"
done
