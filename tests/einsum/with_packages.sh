#!/usr/bin/env bash
# Runs a Python script with the packages of requirements.txt, which it installs if they are missing.
# Usage: with_packages.sh VIRTUAL_ENVIRONMENT SCRIPT [ARGUMENT]...
set -euo pipefail
here=$(dirname "$0") python=$1/bin/python3

if python3 -c "import numpy, opt_einsum" 2>/dev/null; then
    python=python3
elif ! { [[ -x $1/bin/pip ]] || python3 -m venv "$1"; } || ! "$python" -m pip install --quiet \
    --disable-pip-version-check --no-compile --retries 1 --requirement "$here/requirements.txt"; then
    echo "SKIPPED: the packages of $here/requirements.txt cannot be installed"
    exit
fi
exec "$python" -B "${@:2}"
