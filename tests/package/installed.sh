# shellcheck shell=bash disable=SC2034 # the scripts that source this use its variables
# Installs a build into a scratch folder, moves the prefix, and goes there with the users' programs.
# Takes the arguments CMAKE SOURCE_DIR BUILD_DIR.
cmake=$1 source=$2 build=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

"$cmake" --install "$build" --prefix "$work/first" >/dev/null
mv first prefix
cp "$source"/examples/* "$source"/tests/package/{CMakeLists.txt,*.c} .
PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name sinter.pc)")
export PKG_CONFIG_PATH
read -ra cflags <<<"$(pkg-config --cflags sinter)"
read -ra libs <<<"$(pkg-config --libs sinter)"

expect() {
    local wanted=$1 output
    shift
    output=$("$@")
    [[ $output == *"$wanted"* ]] || { echo "$* printed, without \"$wanted\": $output" && exit 1; }
}

# use_device cpu|cuda: ends the script as skipped if there is no GPU for it.
use_device() {
    export SINTER_DEVICE=$1 SINTER_CACHE_DIR=$work/cache
    if [[ $1 == cuda ]] && ! prefix/bin/sinter-solve --poisson 2 >/dev/null; then
        [[ ${SINTER_REQUIRE_GPU:-} != 1 ]] && echo "SKIPPED: no GPU"
        exit
    fi
}
