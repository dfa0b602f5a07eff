#!/usr/bin/env bash
# Users' functors, built outside the tree against the installed library, give the same bits
# whatever the compiler, its options and the device.
# Usage: check_functors.sh CMAKE SOURCE_DIR BUILD_DIR DEVICE
set -euo pipefail
# shellcheck source=tests/package/installed.sh
source "$(dirname "$0")/installed.sh"
export SINTER_DEVICE=$4 SINTER_CACHE_DIR=$work/cache

# A functor's version fixes its arithmetic. Only a new order of additions may change this.
bits=48df896714b9432a

if [[ $SINTER_DEVICE == cuda ]] && ! prefix/bin/sinter-solve --poisson 2 >/dev/null; then
    [[ ${SINTER_REQUIRE_GPU:-} != 1 ]] && echo "SKIPPED: no GPU"
    exit
fi

builds=("cc" "cc -std=c99 -O2" "cc -O3 -march=native -ffast-math" "c++ -x c++ -std=c++11 -O2 -ffast-math")
if command -v clang >/dev/null; then
    builds+=("clang -O2 -march=native" "clang -Ofast" "clang++ -x c++ -O2 -ffast-math")
fi
for command in "${builds[@]}"; do
    echo "$command"
    $command -pedantic -Wall -Wextra -Werror functor_bits.c "${cflags[@]}" "${libs[@]}" -o functor_bits
    expect "$bits" ./functor_bits
done

echo "the examples"
cc -O2 functor.c "${cflags[@]}" "${libs[@]}" -o functor
expect "converged after" ./functor
cc -O2 functor_sites.c "${cflags[@]}" "${libs[@]}" -o functor_sites
expect "energy 37.5, top speed 7, 1 over the limit" ./functor_sites

if command -v clang >/dev/null && grep -qw fma /proc/cpuinfo; then
    echo "a compiler that fuses against orders is caught"
    clang -O2 -ffp-contract=fast functor_bits.c "${cflags[@]}" "${libs[@]}" -o functor_bits
    expect "-ffp-contract=off" sh -c '! ./functor_bits'
fi
