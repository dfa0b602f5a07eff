# shellcheck shell=bash
# Installs a build into the scratch folder of user.sh, and moves the prefix.
# Takes the arguments CMAKE SOURCE_DIR BUILD_DIR.
# shellcheck source=tests/package/user.sh
source "$(dirname "${BASH_SOURCE[0]}")/user.sh"

"$cmake" --install "$build" --prefix "$work/first" >/dev/null
mv first prefix
use_pkg_config "$work/prefix"

# use_device cpu|cuda: ends the script as skipped if there is no GPU for it.
use_device() {
    export SINTER_DEVICE=$1
    if [[ $1 == cuda ]] && ! prefix/bin/sinter-solve --poisson 2 >/dev/null; then
        [[ ${SINTER_REQUIRE_GPU:-} != 1 ]] && echo "SKIPPED: no GPU"
        exit
    fi
}
