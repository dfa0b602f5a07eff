#!/usr/bin/env bash
# Builds the example and the manual's programs against an install, as a user would, and runs them.
# Usage: check_package.sh CMAKE SOURCE_DIR BUILD_DIR DEVICE FORTRAN_COMPILER [MPIFORT MPIEXEC]
set -euo pipefail
# shellcheck source=tests/package/installed.sh
source "$(dirname "$0")/../package/installed.sh"
use_device "$4"
export FC=$5
mpifort=${6:-}
cp -r "$source/tests/fortran/user" .
read -ra flags <<<"$(pkg-config --cflags --libs sinter-fortran)"

# The second figure is that of the operator's expansion in sines.
expect_peaks() {
    expect "even load: peak 0.07367" "$1"
    expect "point load: peak 0.95739 at (50, 120)" "$1"
}

echo "the example, with pkg-config"
"$FC" poisson.f90 "${flags[@]}" -o poisson
expect_peaks ./poisson

echo "the manual's programs print what their comments say"
awk '/^```/ { file = /fortran/ ? "manual_" NR ".f90" : ""; next } file { print >file }' \
    "$source/docs/fortran.md"
for program in manual_*.f90; do
    printed=$(sed -n 's/.*! prints //p' "$program")
    [[ -n $printed ]] || fail "$program does not say what it prints"
    "$FC" "$program" "${flags[@]}" -o manual
    expect "$printed" ./manual
done
[[ $SINTER_DEVICE == cpu ]] || exit 0

echo "the compiler rejects a wrapped array that it might copy"
wrap() {
    printf '%s\n' "use sinter" "type(sinter_context) :: ctx" "type(sinter_tensor) :: t" "$1" \
        "call sinter_tensor_wrap(ctx, $2, t)" end >wrap.f90
    "$FC" wrap.f90 "${flags[@]}" -o wrap 2>/dev/null
}
wrap "real, target :: a(9)" "a(2:5)" || fail "it rejects a contiguous target"
! wrap "real, target :: a(9)" "a(::2)" || fail "it accepts a section with a step"
! wrap "real :: a(9)" "a" || fail "it accepts an array that is no target"

echo "the example, with find_package in a project of Fortran alone"
"$cmake" -S user -B built -DCMAKE_PREFIX_PATH="$work/prefix" -DUSES_MPI="${mpifort:+ON}" \
    ${mpifort:+"-DMPI_Fortran_COMPILER=$mpifort"} >/dev/null
"$cmake" --build built >/dev/null
expect_peaks built/poisson
[[ -n $mpifort ]] || exit 0

echo "ranks, with find_package and with pkg-config"
read -ra flags <<<"$(pkg-config --cflags --libs sinter-fortran-mpi)"
"$mpifort" user/ranks.f90 "${flags[@]}" -o ranks
for program in built/ranks ./ranks; do
    expect "add up to 96" "$7" -n 3 "$program"
done
