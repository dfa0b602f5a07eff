#!/usr/bin/env bash
# Runs prepare.py with the packages that it needs, unless SINTER_ENCODER_DATA names a ready folder.
# Usage: prepare.sh FOLDER VIRTUAL_ENVIRONMENT
set -euo pipefail
here=$(dirname "$0") folder=$1 python=$2/bin/python3

if [[ -n ${SINTER_ENCODER_DATA:-} ]]; then
    echo "The tests will use $SINTER_ENCODER_DATA"
    exit
fi
mkdir -p "$folder"
rm -f "$folder/embeddings.txt"
if ! python3 -m venv "$2" || ! "$python" -m pip install --quiet --disable-pip-version-check \
    --no-compile --retries 1 --requirement "$here/requirements.txt"; then
    echo "SKIPPED: the packages of $here/requirements.txt cannot be installed"
    exit
fi
exec "$python" -B "$here/prepare.py" "$folder"
