# shellcheck shell=bash
# Describes the headers and the libraries, one fact on a line. Makes a scratch folder, $work.
abi=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
include=$abi/../../include
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C

# Every header, found in the folder so that a new one is not missed. This mpi.h makes the description
# the same with any MPI and with none.
echo "typedef int MPI_Comm;" >"$work/mpi.h"
(cd "$include" && printf '#include <%s>\n' sinter/*.h) >"$work/every_header.h"
compile=(cc -std=c11 "-I$include" "-I$work" "-I$abi" -include "$work/every_header.h")

list_declarations() {
    "${compile[@]}" -E -dD -x c /dev/null | awk -f "$abi/declarations.awk"
}

describe_headers() {
    list_declarations | awk -f "$abi/layout_program.awk" >"$work/layout.c"
    "${compile[@]}" "$work/layout.c" -o "$work/layout"
    "$work/layout"
}

# describe_library FILE: its soname, and each exported symbol with its version.
describe_library() {
    readelf -d "$1" | sed -n 's/.*(SONAME).*\[\(.*\)\]/soname \1/p'
    nm -D --defined-only --with-symbol-versions "$1" | awk '$2 != "A" { print "symbol " $3 }' | sort
}
