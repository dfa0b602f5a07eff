# shellcheck shell=bash disable=SC2034 # the scripts that source this use its variable
# Sets `python` to an interpreter with NumPy and the modules in `needed`. That is the given one if it
# has them, so that its CuPy, PyTorch and JAX are used too. Otherwise requirements.txt is installed.
# Takes the arguments PYTHON VIRTUAL_ENVIRONMENT.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd) python=$1

if ! "$python" -c "import numpy${needed:+, $needed}
assert numpy.lib.NumpyVersion(numpy.__version__) >= '2.1.0'" 2>/dev/null; then
    if ! { [[ -x $2/bin/pip ]] || "$python" -m venv "$2"; } || ! "$2/bin/python3" -m pip install --quiet \
        --disable-pip-version-check --no-compile --retries 1 --requirement "$here/requirements.txt"; then
        echo "SKIPPED: the packages of $here/requirements.txt cannot be installed"
        exit
    fi
    python=$2/bin/python3
fi
