#!/usr/bin/env bash
# A parent project's fast math reaches its own files, and none of Sinter's.
# Usage: check_fast_parent.sh CMAKE SOURCE_DIR BUILD_DIR NVCC
set -euo pipefail
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"
# shellcheck source=tests/package/compile_commands.sh
source "$source/tests/package/compile_commands.sh"
parent=$source/tests/package/fast_parent

"$cmake" -S "$parent" -B out -G "Unix Makefiles" -DSINTER_SOURCE="$source" -DCMAKE_CUDA_COMPILER="$4" \
    -DCMAKE_BUILD_TYPE=Release -DSINTER_CUDA=ON -DSINTER_CUDA_ARCHITECTURES=80-virtual \
    -DSINTER_MPI=OFF -DSINTER_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null

# ptx_like FILE: the arithmetic that the options of the build's FILE give.
ptx_like() {
    compile_like out "$1" -ptx "$parent/arithmetic.cu" -o "$work/arithmetic.ptx" || return
    grep -oE '\b(div|sqrt|mul|add|fma)\.[a-z.]*f32' arithmetic.ptx | sort | xargs
}
exact="add.rn.f32 div.rn.f32 mul.rn.f32 sqrt.rn.f32"

echo "kernels"
expect div.approx.ftz ptx_like arithmetic.cu
expect "$exact" ptx_like device/graph/loop.cu
NVCC_APPEND_FLAGS=--use_fast_math expect "$exact" ptx_like device/graph/loop.cu

echo "host code, and the link, which could make a whole process flush subnormals"
{ command_in out device/graph/loop.cu && command_in out host/core/context.c; } >commands
if grep -E -- '-Ofast|-ffast-math|-funsafe-math' commands out/sinter/CMakeFiles/sinter.dir/link.txt; then
    fail "fast math has reached Sinter"
fi
