#!/usr/bin/env bash
# A failure with no `stat` ends the program, with Sinter's message and a nonzero status.
# Usage: check_unchecked.sh PROGRAM
set -euo pipefail

if output=$("$1" 2>&1); then
    echo "the program succeeded: $output" >&2
    exit 1
fi
echo "$output"
[[ $output == *"sinter_solve: "*singular* && $output != *"went on"* ]]
