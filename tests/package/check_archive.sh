#!/usr/bin/env bash
# Makes the CPack archive of a build, unpacks it elsewhere, and uses it as a user would.
# Usage: check_archive.sh CMAKE SOURCE_DIR BUILD_DIR CPACK
set -euo pipefail
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"

# The build as it is. check_architectures.sh looks at the second one, for every GPU.
"$4" --config "$build/CPackConfig.cmake" -D CPACK_SINTER_BUILD_AGAIN=OFF -B "$work/packed"
tar -xzf packed/sinter-*.tar.gz
rm -r packed # it holds CPack's staging folder too
prefix=$(echo "$work"/sinter-*)

solve_with_prefix "$prefix"

echo "the archive has the library's version, and names no folder of the build"
version=$(pkg-config --modversion sinter)
expect "$version" "$prefix/bin/sinter-solve" --version
[[ ${prefix##*/} == "sinter-$version-"* ]] || fail "$prefix is not named for version $version"
if { grep -rIh '' "$prefix" && readelf -d "$prefix"/bin/*; } | grep -F -e "$source/" -e "$build"; then
    fail "those lines would tie the archive to this machine"
fi
