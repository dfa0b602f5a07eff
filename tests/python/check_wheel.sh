#!/usr/bin/env bash
# Builds a wheel from a git URL, around the build's libsinter. Once that library is gone, the wheel
# solves a SciPy system in a fresh environment outside the checkout.
# Usage: check_wheel.sh PYTHON VIRTUAL_ENVIRONMENT CMAKE BUILD_DIR
set -euo pipefail
needed="scikit_build_core, scipy"
# shellcheck source=tests/python/environment.sh
source "$(dirname "$0")/environment.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Under a git hook, the first would point every command at the real repository.
unset "${!GIT_@}" PYTHONPATH SINTER_DEVICE
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 PIP_DISABLE_PIP_VERSION_CHECK=1

echo "a wheel from a repository of the working tree's files"
"$3" --install "$4" --prefix "$work/prefix" >/dev/null
mkdir repository
tar -C "$here/../.." -cf - pyproject.toml bindings/python docs/python.md include |
    tar -C repository --no-same-owner -xf -
git -C repository init -q -b main
git -C repository add -A
git -C repository -c user.name=test -c user.email= commit -q -m "The working tree"
CMAKE_ARGS="-DSINTER_USE_INSTALLED=ON -DCMAKE_PREFIX_PATH=$work/prefix" CMAKE_EXECUTABLE=$3 \
    "$python" -m pip wheel --quiet --no-build-isolation --no-deps --no-cache-dir "git+file://$work/repository"
rm -rf prefix repository

echo "a fresh environment, which borrows NumPy and SciPy"
"$python" -m venv --without-pip fresh
"$python" -m pip --python fresh/bin/python3 install --quiet --no-deps --no-index sinter_linalg-*-cp311-abi3-*.whl
packages=$(echo fresh/lib/python*/site-packages)
"$python" -c "import numpy, scipy; print(numpy.__path__[0] + '/..', scipy.__path__[0] + '/..', sep='\n')" \
    >"$packages/borrowed.pth"
cp "$here/../../examples/heat.py" .
fresh/bin/python3 heat.py cpu | grep "agrees with SciPy: True"

echo "it has its types and its libraries, and nothing else"
fresh/bin/python3 - <<'PYTHON'
import importlib.metadata, pathlib, re, sinter_linalg

wheel = importlib.metadata.distribution("sinter-linalg")
assert (wheel.version, wheel.requires) == (sinter_linalg.__version__, ["numpy>=2.1"])
names = {file.name for file in wheel.files}
assert {"py.typed", "_core.pyi"} <= names and not {"sinter.h", "sinter-solve", "call.c"} & names
loaded = re.findall(r"/\S*/lib(?:sinter|amd|suitesparseconfig)\.so", open("/proc/self/maps").read())
home = pathlib.Path(sinter_linalg.__file__).resolve().parent / "lib"
assert {pathlib.Path(library).parent for library in loaded} == {home}, loaded
PYTHON
