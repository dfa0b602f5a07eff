#!/usr/bin/env bash
# Users' functors, built outside the tree against the installed library, give the same bits
# whatever the compiler, its options and the device.
# Usage: check_functors.sh CMAKE SOURCE_DIR BUILD_DIR DEVICE
set -euo pipefail
# shellcheck source=tests/package/installed.sh
source "$(dirname "$0")/installed.sh"
use_device "$4"

# A functor's version fixes its arithmetic. Only a new order of additions may change this.
bits=fbe9ceb0d62a9188

builds=("cc" "cc -std=c99 -O2" "cc -O3 -march=native -ffast-math" "c++ -x c++ -std=c++11 -O2 -ffast-math")
if command -v clang >/dev/null; then
    builds+=("clang -O2 -march=native" "clang -Ofast" "clang++ -x c++ -O2 -ffast-math")
fi
for command in "${builds[@]}"; do
    echo "$command"
    $command -pedantic -Wall -Wextra -Wshadow -Werror functor_bits.c "${cflags[@]}" "${libs[@]}" -o functor_bits
    expect "$bits" ./functor_bits
    SINTER_PORTABLE=1 expect "$bits" ./functor_bits # without SIMD, other instructions compare
done

if [[ $SINTER_DEVICE == cpu ]]; then
    echo "math.h gives the same bits under -ffast-math, where glibc has SIMD forms of its calls"
    cc functor_math.c "${cflags[@]}" "${libs[@]}" -o functor_math
    plain=$(./functor_math)
    for command in "cc -O2 -ffast-math" "c++ -x c++ -std=c++11 -Ofast -march=native"; do
        $command -pedantic -Wall -Wextra -Wshadow -Werror functor_math.c "${cflags[@]}" "${libs[@]}" -o functor_math
        expect "$plain" ./functor_math
    done
fi

if command -v clang >/dev/null && grep -qw fma /proc/cpuinfo; then
    echo "a compiler that fuses against orders is caught"
    clang -O2 -ffp-contract=fast functor_bits.c "${cflags[@]}" "${libs[@]}" -o functor_bits
    expect "-ffp-contract=off" sh -c '! ./functor_bits'
fi
