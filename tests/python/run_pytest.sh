#!/usr/bin/env bash
# Runs the tests of this folder on the package of a build.
# Usage: run_pytest.sh PYTHON VIRTUAL_ENVIRONMENT PACKAGE_FOLDER [ARGUMENT OF PYTEST]...
set -euo pipefail
needed="pytest, scipy"
# shellcheck source=tests/python/environment.sh
source "$(dirname "$0")/environment.sh"

# Compiled modules go to the build, and not beside the sources.
export PYTHONPYCACHEPREFIX=$2-cache PYTHONPATH=$3/..${PYTHONPATH:+:$PYTHONPATH}
exec "$python" -m pytest --quiet -p no:cacheprovider "$here" "${@:4}"
