#!/usr/bin/env bash
# A struct that begins with its own size must not end in padding. A new field would fit there and
# leave the size as it was, so the library would read the field from programs that never set it.
set -euo pipefail
# shellcheck source=tests/abi/describe.sh
source "$(dirname "$0")/describe.sh"

describe_headers >"$work/layouts"
awk -F '[ .:,]+' '
    $1 == "struct" { size[$2] = $4 }
    $1 == "field" { end[$2] = $5 + $7 }
    $1 == "field" && $3 == "size" && $5 == 0 { is_sized[$2] = ++count }
    END {
        for (type in is_sized)
            if (end[type] != size[type]) {
                print type " ends in " size[type] - end[type] " bytes of padding: put a wider field last"
                failed = 1
            }
        print count + 0 " structs begin with their size"
        exit failed || !count
    }' "$work/layouts"
