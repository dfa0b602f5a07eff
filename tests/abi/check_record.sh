#!/usr/bin/env bash
# Holds the headers, or a library's symbols, against their record. With SINTER_UPDATE_RECORDS=1 it
# rewrites the record instead.
# Usage: check_record.sh headers | check_record.sh RECORD LIBRARY
set -euo pipefail
# shellcheck source=tests/abi/describe.sh
source "$(dirname "$0")/describe.sh"
record=$abi/records/$1.txt

if [[ $1 == headers ]]; then
    describe_headers >"$work/now"
else
    describe_library "$2" >"$work/now"
fi
[[ ${SINTER_UPDATE_RECORDS:-} != 1 ]] || cp "$work/now" "$record"

# The order of the lines is no part of the ABI.
sort "$record" >"$work/recorded"
sort -o "$work/now" "$work/now"
comm -23 "$work/recorded" "$work/now" | sed 's/^/changed or gone: /' >"$work/differences"
comm -13 "$work/recorded" "$work/now" | sed 's/^/not in the record: /' >>"$work/differences"
if [[ -s $work/differences ]]; then
    cat "$work/differences"
    echo "docs/compatibility.md says what may change, and how to extend tests/abi/records/$1.txt."
    exit 1
fi
