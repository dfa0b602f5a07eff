#!/usr/bin/env bash
# Compiles every block of C in the README and the docs against the installed headers.
# variables/PAGE.h declares what the blocks of PAGE.md use without showing it.
# Usage: check_code.sh CMAKE SOURCE_DIR BUILD_DIR [MPICC]
set -euo pipefail
# shellcheck source=tests/package/installed.sh
source "$(dirname "$0")/../package/installed.sh"
mpicc=${4:-}
mkdir units
cd "$source"

for page in README.md docs/*.md; do
    name=$(basename "$page" .md)
    variables=$source/tests/docs/variables/$name.h
    [[ -e $variables ]] || variables=
    awk -v PREFIX="$work/units/$name" -v VARIABLES="$variables" -f tests/docs/extract_code.awk "$page"
done

units=("$work"/units/*.c)
blocks=$(cat README.md docs/*.md | grep -c '^```c$')
((${#units[@]} == blocks)) || fail "there are $blocks blocks, but ${#units[@]} were extracted"

failures=0 left_out=()
for unit in "${units[@]}"; do
    compiler=cc
    ! grep -q '<sinter/mpi.h>' "$unit" || compiler=$mpicc
    ! grep -q '<sinter/sundials.h>' "$unit" || pkg-config --exists sinter-sundials || compiler=
    if [[ -z $compiler ]]; then
        left_out+=("${unit##*/}")
    elif ! "$compiler" -std=c99 -O2 -pedantic -Wall -Wextra -Werror "${cflags[@]}" -c "$unit" \
        -o "$work/unit.o"; then
        ((++failures))
    fi
done
((failures == 0)) || fail "$failures of $blocks blocks do not compile"
echo "$((blocks - ${#left_out[@]})) of $blocks blocks compile"
((${#left_out[@]} == 0)) || echo "SKIPPED: this build lacks MPI or SUNDIALS for ${left_out[*]}"
