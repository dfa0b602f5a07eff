#!/usr/bin/env bash
# Installs a build, moves the prefix, and uses it as a user would.
# Usage: check_install.sh CMAKE SOURCE_DIR BUILD_DIR
set -euo pipefail
# shellcheck source=tests/package/installed.sh
source "$(dirname "$0")/installed.sh"

echo "the first example, with cc and pkg-config"
cc first.c "${cflags[@]}" "${libs[@]}" -o first
expect "peak 0.07367" ./first

solve_with_prefix "$work/prefix"

echo "each header alone, as C99 and as C++"
for header in prefix/include/sinter/*.h; do
    [[ $header != */mpi.h ]] || continue      # see check_mpi.sh
    [[ $header != */sundials* ]] || continue  # SUNDIALS needs C++14: see its check_package.sh
    for language in "c -std=c99" "c++ -std=c++11"; do
        # shellcheck disable=SC2086 # the language and its standard are two words
        cc -x $language -pedantic -Wall -Wextra -Werror "${cflags[@]}" -fsyntax-only - \
            <<<"#include <sinter/${header##*/}>"
    done
done

echo "only sinter_* is exported, and no CUDA or MPI library is linked"
library=$(pkg-config --variable=libdir sinter)/libsinter.so
nm -D --defined-only "$library" >symbols
readelf -d "$library" >dynamic
grep -q ' T sinter_dot' symbols
if grep -v -e ' T sinter_' -e ' A SINTER_' symbols || grep -E 'NEEDED.*lib(cu|mpi)' dynamic; then
    exit 1
fi
