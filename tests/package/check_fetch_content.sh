#!/usr/bin/env bash
# A user's project fetches Sinter from git, and builds it without CUDA, MPI, zlib and AMD.
# Usage: check_fetch_content.sh CMAKE SOURCE_DIR BUILD_DIR WERROR
set -euo pipefail
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"

# Under a git hook, these would point every command at the real repository.
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
# The project below has no build type and no flags.
unset CMAKE_BUILD_TYPE CMAKE_GENERATOR CFLAGS CXXFLAGS SINTER_DEVICE
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

echo "a repository of the working tree's files, without its build folders"
mkdir repository
tar -C "$source" --exclude=.git --exclude-tag-all=CMakeCache.txt -cf - . |
    tar -C repository --no-same-owner -xf -
git -C repository init -q -b main
git -C repository add -A
git -C repository -c user.name=test -c user.email= commit -q -m "The working tree"

# command_for FILE: how the build compiles it.
command_for() {
    grep "\"command\": .*$1\"" out/compile_commands.json
}

echo "a project of C alone, with no C++ compiler"
CXX=false expect "Sinter's own files get the Release flags" "$cmake" -S . -B out -DLANGUAGE=C \
    -DREPOSITORY="file://$work/repository" -DSINTER_CUDA=OFF -DSINTER_MPI=OFF -DSINTER_WERROR="$4" \
    -DCMAKE_DISABLE_FIND_PACKAGE_ZLIB=ON -DSINTER_AMD=OFF -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
expect " -O3 " command_for /host/core/context.c
own_command=$(command_for "$work/solve.c")
[[ ! $own_command =~ \ -(O|D|f|std) ]] || fail "Sinter's flags reached the parent: $own_command"
[[ ! -e out/CPackConfig.cmake ]] || fail "Sinter configured CPack for the parent"
"$cmake" --build out >/dev/null
expect_answers out

echo "sinter-solve takes the CPU, and says why it cannot take a GPU"
solver=out/_deps/sinter-build/sinter-solve
expect '"converged": true' "$solver" --poisson 8 --json
status=0
message=$("$solver" --poisson 8 --device cuda 2>&1) || status=$?
[[ $status == 2 && $message == *"this build of Sinter has no CUDA support"* ]] ||
    fail "--device cuda ended with $status: $message"

echo "it reads plain files, and names the package that gzip files need"
printf '%s\n' "%%MatrixMarket matrix array real general" "1 1" 2 >a.mtx
expect converged "$solver" a.mtx
status=0
message=$(gzip <a.mtx | "$solver" - 2>&1) || status=$?
[[ $status == 2 && $message == *"install zlib1g-dev"* ]] ||
    fail "a gzip file ended with $status: $message"

echo "it solves without AMD, and names the package that complete LU needs"
printf '%s\n' "%%MatrixMarket matrix array real general" "2 2" 0 1 2 0 >swap.mtx
expect converged "$solver" swap.mtx
status=0
message=$("$solver" swap.mtx --precond lu 2>&1) || status=$?
[[ $status == 2 && $message == *"install libsuitesparse-dev"* ]] ||
    fail "--precond lu ended with $status: $message"

echo "Sinter installs nothing unless it is asked to"
"$cmake" --install out --prefix "$work/without" >/dev/null
installed=$(find without ! -type d)
[[ $installed == without/bin/solve ]] || fail "the parent installed: $installed"

# The same build folder, so that the library is not compiled again.
echo "a project of C++ alone, which installs Sinter too"
"$cmake" -S . -B out -DLANGUAGE=CXX -DSINTER_INSTALL=ON >/dev/null
expect " -x c++ " command_for "$work/solve.c"
"$cmake" --build out >/dev/null
expect_answers out
"$cmake" --install out --prefix "$work/with" >/dev/null
rm -rf out
expect "converged" with/bin/sinter-solve --poisson 8
