#!/usr/bin/env bash
# Fails if a built-in functor's hook is a function of its own, since a loop that calls it is scalar.
# Usage: check_inlined.sh LIBRARY
set -euo pipefail
symbols=$(nm "$1")
grep -q ' sinter_f64_dot_avx2$' <<<"$symbols"
! grep -E ' sinter_[fc][0-9]+_[a-z_0-9]+_hook' <<<"$symbols"
