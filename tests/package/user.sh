# shellcheck shell=bash disable=SC2034 # the scripts that source this use its variables
# Goes to a scratch folder with a user's programs and project, and says what they should print.
# Takes the arguments CMAKE SOURCE_DIR BUILD_DIR.
cmake=$1 source=$2 build=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
cp "$source"/examples/* "$source"/tests/package/{CMakeLists.txt,*.cmake,*.c} .
export SINTER_CACHE_DIR=$work/cache

solved="converged after 50 iterations; 100 of 100 unknowns are right"

fail() {
    echo "$*" >&2
    exit 1
}

# expect TEXT COMMAND...: the command succeeds, and prints the text.
expect() {
    local wanted=$1 output
    shift
    output=$("$@") || fail "$* failed: $output"
    [[ $output == *"$wanted"* ]] || fail "$* printed, without \"$wanted\": $output"
}

# expect_answers FOLDER: the solver and a functor work in the programs there.
expect_answers() {
    SINTER_DEVICE=cpu expect "$solved" "$1/solve"
    SINTER_DEVICE=cpu expect "after 9 steps; the roots add up to 19.5764912225" "$1/functor"
}

# use_pkg_config PREFIX: sets cflags and libs.
use_pkg_config() {
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name sinter.pc)")
    export PKG_CONFIG_PATH
    pkg-config --print-errors --exists sinter
    read -ra cflags <<<"$(pkg-config --cflags sinter)"
    read -ra libs <<<"$(pkg-config --libs sinter)"
}

# solve_with_prefix PREFIX: uses the Sinter there in each way, from C and from C++.
solve_with_prefix() {
    local compiler program language
    use_pkg_config "$1"
    for compiler in "cc -x c" "c++ -x c++"; do
        echo "$compiler, with pkg-config"
        for program in solve functor; do
            $compiler -Wall -Wextra -Werror "$program.c" "${cflags[@]}" "${libs[@]}" -o "$program"
        done
        expect_answers .
    done
    for language in C CXX; do
        echo "find_package, in a project of $language alone"
        "$cmake" -S . -B "$language" -DLANGUAGE="$language" -DCMAKE_PREFIX_PATH="$1" >/dev/null
        grep -qF "Sinter_DIR:PATH=$1/" "$language/CMakeCache.txt" || fail "it found another Sinter"
        "$cmake" --build "$language" >/dev/null
        expect_answers "$language"
    done
    echo "sinter-solve"
    expect "converged" "$1/bin/sinter-solve" --poisson 8
}
