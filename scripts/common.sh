# shellcheck shell=bash
# What the scripts share. Messages go to standard error, so a program's own output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${SINTER_BUILD_DIR:-$root/build}
missing=()

has_command() {
    command -v "$1" >/dev/null
}

# Looks where the compiler and CMake do.
has_header() {
    local prefixes flags=()
    IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
    for prefix in "${prefixes[@]}"; do
        flags+=("-I$prefix/include")
    done
    cc "${flags[@]}" -E - <<<"#include <$1>" &>/dev/null
}

# need PACKAGE CHECK...: notes the Debian package if the check fails.
need() {
    local package=$1
    shift
    "$@" || missing+=("$package")
}

need_toolchain() {
    need build-essential has_toolchain
    need cmake has_command cmake
    need zlib1g-dev has_header zlib.h
    need libsuitesparse-dev has_header suitesparse/amd.h
}

need_mpi() {
    need openmpi-bin has_command mpirun
    need libopenmpi-dev has_mpi_header
}

# As a second MPI, which leaves mpicc and mpirun to Open MPI.
need_mpich() {
    need mpich has_command mpiexec.mpich
    need libmpich-dev pkg-config --exists mpich 2>/dev/null
}

need_bindings() {
    need gfortran has_command gfortran
    need libsundials-dev has_header sundials/sundials_config.h
    need python3-dev has_command python3-config
}

has_mpi_header() {
    mpicc -x c -E /dev/stdin <<<"#include <mpi.h>" &>/dev/null
}

has_toolchain() {
    has_command make && has_command c++ && has_header stdio.h
}

install_missing() {
    ((${#missing[@]})) || return 0
    if ! has_command apt-get; then
        echo "Please install what these Debian packages provide: ${missing[*]}" >&2
        exit 1
    fi
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    echo "Installing with apt-get: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# configure OPTION...: SINTER_CMAKE_ARGS adds the user's own.
configure() {
    local extra
    read -ra extra <<<"${SINTER_CMAKE_ARGS:-}"
    cmake -S "$root" -B "$build" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_RULE_MESSAGES=OFF \
        -DCMAKE_TARGET_MESSAGES=OFF "$@" "${extra[@]}" >&2
}

build_target() {
    echo "Building in $build; the first time takes a few minutes" >&2
    cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2
}
