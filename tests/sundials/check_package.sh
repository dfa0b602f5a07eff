#!/usr/bin/env bash
# Uses the installed libsinter_sundials as a user would.
# Usage: check_package.sh CMAKE SOURCE_DIR BUILD_DIR DEVICE SUNDIALS_DIR
set -euo pipefail
# shellcheck source=tests/package/installed.sh
source "$(dirname "$0")/../package/installed.sh"
use_device "$4"
answer="the front moved at a speed of 2.04,"

echo "the example, with pkg-config"
read -ra cflags <<<"$(pkg-config --cflags sinter-sundials)"
read -ra libs <<<"$(pkg-config --libs sinter-sundials)"
# From version 7, the headers of a SUNDIALS with MPI include mpi.h.
cc=cc cxx=c++
if ! cc "${cflags[@]}" -fsyntax-only -x c - <<<"#include <sundials/sundials_types.h>" 2>/dev/null; then
    cc=mpicc cxx="mpicxx -DOMPI_SKIP_MPICXX"
fi
$cc -O2 -Wall -Wextra -Werror cvode_front.c "${cflags[@]}" "${libs[@]}" -lsundials_cvode -o front
expect "$answer" ./front
[[ $SINTER_DEVICE == cpu ]] || exit 0

# build_example NAME PREFIXES
build_example() {
    "$cmake" -S "$source/tests/sundials/project" -B "$1" -DEXAMPLE="$work/cvode_front.c" \
        -DCMAKE_PREFIX_PATH="$2" -DCMAKE_C_FLAGS=-O1 >/dev/null
    "$cmake" --build "$1" >/dev/null
    expect "$answer" "$1/front"
}
echo "the example, with find_package"
build_example together "$work/prefix"

echo "the binding as a project of its own, in another prefix"
"$cmake" -S "$source/bindings/sundials" -B binding -DCMAKE_PREFIX_PATH="$work/prefix" \
    -DSUNDIALS_DIR="$5" -DCMAKE_BUILD_TYPE=None >/dev/null
"$cmake" --build binding >/dev/null
"$cmake" --install binding --prefix "$work/other" >/dev/null
build_example apart "$work/other;$work/prefix"
grep -qF "SinterSundials_DIR:PATH=$work/other/" apart/CMakeCache.txt || fail "it found the first binding"

echo "the header, as C99 and as C++"
for language in "$cc -x c -std=c99" "$cxx -x c++ -std=c++14"; do
    $language -Wall -Wextra -Werror "${cflags[@]}" -fsyntax-only - <<<"#include <sinter/sundials.h>"
done

echo "the header refuses another SUNDIALS"
if $cc "${cflags[@]}" -fsyntax-only -x c - 2>refusal <<SOURCE; then
#include <sundials/sundials_config.h>
#undef SUNDIALS_VERSION_MINOR
#define SUNDIALS_VERSION_MINOR 99
#include <sinter/sundials.h>
SOURCE
    fail "it accepted version 99"
fi
expect "libsinter_sundials was built for SUNDIALS" cat refusal

echo "the library exports what the header declares, and nothing else"
diff <(nm -D --defined-only "$(find prefix -name libsinter_sundials.so)" | sed -n 's/.* T \([^@]*\).*/\1/p' | sort) \
    <(sed -n 's/^SINTER_API [^(]*[ *]\([A-Za-z_]*\)(.*/\1/p' prefix/include/sinter/sundials.h | sort)
