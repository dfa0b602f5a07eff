#!/usr/bin/env bash
# SINTER_NVRTC alone is enough, where the loader knows no folder of CUDA's.
# Usage: check_nvrtc.sh CMAKE SOURCE_DIR BUILD_DIR NVRTC
set -euo pipefail
# shellcheck source=tests/package/installed.sh
source "$(dirname "$0")/installed.sh"
nvrtc=$(realpath "$4")

cc compile_functor.c "${cflags[@]}" "${libs[@]}" -o compile_functor
loader=$(readelf -l compile_functor | sed -n 's/.*interpreter: \(.*\)]/\1/p')

compile_with() {
    rm -rf "$SINTER_CACHE_DIR"
    SINTER_NVRTC=$1 env -u LD_LIBRARY_PATH "$loader" --inhibit-cache ./compile_functor
}

if compile_with "" >/dev/null; then
    echo "SKIPPED: NVRTC is in a folder that the loader always searches"
    exit
fi

echo "NVRTC by its path, and through a link in another folder"
expect compiled compile_with "$nvrtc"
ln -s "$nvrtc" link.so
expect compiled compile_with ./link.so

echo "a copy that lacks its builtins says so"
cp "$nvrtc" copy.so
message=$(compile_with ./copy.so) && fail "it found builtins after all"
[[ $message == *"libnvrtc-builtins, which belongs in the same folder"* ]] || fail "$message"
