#!/usr/bin/env bash
# docs/api.md names all of the API, each part under its header and each call with its arguments.
# No page names a function or a type that does not exist.
# Usage: check_api.sh LIBRARY...
set -euo pipefail
# shellcheck source=tests/abi/describe.sh
source "$(dirname "$0")/../abi/describe.sh"
for library in "$@"; do
    describe_library "$library"
done | sed -n 's/^symbol \([^@]*\).*/\1/p' >"$work/exported"
list_declarations >"$work/declarations"
cd "$(dirname "$0")/../.."
awk -f tests/docs/compare_api.awk part=declarations "$work/declarations" \
    part=exported "$work/exported" \
    part=bindings bindings/fortran/{modules,mpi,templates}/* pyproject.toml part=pages README.md docs/*.md
