#!/usr/bin/env bash
# Builds the encoder against the installed library, and holds it against a folder from prepare.sh.
# Usage: check.sh CMAKE SOURCE_DIR BUILD_DIR DEVICE FOLDER. SINTER_ENCODER_DATA replaces the folder.
set -euo pipefail
folder=$(realpath -m "${SINTER_ENCODER_DATA:-$5}")
if [[ -z ${SINTER_ENCODER_DATA:-} && ! -e $folder/embeddings.txt ]]; then
    echo "SKIPPED: there is no model in $folder; encoder.minilm.prepare says why"
    exit
fi
# shellcheck source=tests/package/installed.sh
source "$(dirname "$0")/../package/installed.sh"
use_device "$4"

cc -O2 -Wall -Wextra -Werror encoder*.c "${cflags[@]}" "${libs[@]}" -o encoder
python3 -B "$source/tests/encoder/compare.py" ./encoder "$folder"
