#!/usr/bin/env bash
# The default build has code for the cards that are present, and the archive for every card.
# Usage: check_architectures.sh CMAKE SOURCE_DIR BUILD_DIR CPACK NVCC
set -euo pipefail
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"
# shellcheck source=tests/package/compile_commands.sh
source "$source/tests/package/compile_commands.sh"
unset CUDAARCHS
export CUDACXX=$5
small=device/graph/loop.cu

mkdir bin
PATH=$work/bin:$(dirname "$5"):$PATH

# configure_with "CAPABILITY..." OPTION...: on a machine with such cards. The launchers make any
# build fail at its first file.
configure_with() {
    printf '#!/bin/sh\nprintf "%%s\\n" %s\n' "$1" >bin/nvidia-smi
    chmod +x bin/nvidia-smi
    "$cmake" -S "$source" -B out -DSINTER_CUDA=ON -DSINTER_MPI=OFF -DSINTER_WERROR=ON \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_{C,CUDA}_COMPILER_LAUNCHER=false "${@:2}" >/dev/null
}

expect_targets() {
    local found
    found=$(command_in out $small | grep -oE 'sm_[0-9a]+' | xargs)
    [[ $found == "$1" ]] || fail "it builds for $found, not for $1"
}

echo "cards that are too old, already served, or newer than nvcc add nothing"
configure_with "7.5 8.6 8.9 9.0 99.0"
expect_targets "sm_80 sm_90a"

echo "other cards add their family's code"
configure_with "12.1 10.3 12.0"
expect_targets "sm_80 sm_90a sm_100 sm_120"

echo "cpack builds again for every card, with the same settings"
configure_with 9.0
"$4" --config out/CPackConfig.cmake -B packed &>log && fail "it packed a build that had failed"
[[ -e out/archive/compile_commands.json ]] || fail "$(<log)"
expect "-Werror" command_in out/archive $small
compile_like out/archive $small -c "$source/$small" -o "$work/small.o"
code=$(python3 "$source/tests/package/list_gpu_code.py" small.o)
[[ $code == "ptx_80 sm_80 "*"sm_90 sm_100 "*sm_120* ]] || fail "the archive would hold $code"

echo "a list that the user gives is kept, in the archive too"
configure_with 12.0 -DCMAKE_CUDA_ARCHITECTURES=86-real
expect_targets sm_86
rm -r out/archive
"$4" --config out/CPackConfig.cmake -B packed &>log || true
[[ ! -e out/archive ]] || fail "cpack built again"
