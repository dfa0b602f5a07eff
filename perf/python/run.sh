#!/usr/bin/env bash
# Runs calls.py on the package of a build, with NumPy installed if it is missing.
# Usage: run.sh PYTHON VIRTUAL_ENVIRONMENT PACKAGE_FOLDER [ARGUMENT OF calls.py]...
set -euo pipefail
needed=
# shellcheck source=tests/python/environment.sh
source "$(dirname "$0")/../../tests/python/environment.sh"

PYTHONPATH=$3/..${PYTHONPATH:+:$PYTHONPATH} exec "$python" -B "$(dirname "$0")/calls.py" "${@:4}"
