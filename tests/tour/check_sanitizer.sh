#!/usr/bin/env bash
# One round of the tour on a GPU, under one tool of compute-sanitizer.
# Usage: check_sanitizer.sh SOAK TOOL
set -euo pipefail
soak=$1 tool=$2

if ! command -v compute-sanitizer >/dev/null; then
    [[ ${SINTER_REQUIRE_GPU:-} != 1 ]] && echo "SKIPPED: no compute-sanitizer"
    exit
fi
# It skips where there is no GPU, and fills the cache of kernels.
[[ $("$soak" cuda 1 0 | tee /dev/stderr) != SKIPPED* ]] || exit 0

options=(--tool "$tool" --error-exitcode 9)
case $tool in
memcheck) options+=(--leak-check full) ;;
initcheck) export SINTER_HOST_LOOPS=1 ;; # it makes sound loops in a graph fault at random
racecheck | synccheck)
    options+=(--kernel-name kns=sinter) # cuBLAS's are not Sinter's to mend
    export SINTER_HOST_LOOPS=1          # neither tool can follow a loop in a graph
    ;;
esac
[[ $tool != synccheck ]] || options+=(--num-cuda-barriers 256) # it guesses too few for Hopper's rings
compute-sanitizer "${options[@]}" "$soak" cuda 1 0
