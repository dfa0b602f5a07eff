#!/usr/bin/env bash
# Fails if the library allocates, starts a thread or calls CUDA in a way that the tests of faults do not wrap.
# Usage: check_wrapped.sh OBJECT
set -euo pipefail
cannot_fail='cudaGetErrorName|cudaGetErrorString|cudaGetLastError'
needed=$(nm -u "$1" | awk '{print $2}')
grep -qx __wrap_malloc <<<"$needed"
! grep -E '^(cuda.*|gzd?open|gzread|pthread_create|[a-z_]*(alloc[a-z]*|memalign|dup|asprintf|realpath|getline|getdelim))$' <<<"$needed" |
    grep -Evx "__wrap_.*|$cannot_fail"
