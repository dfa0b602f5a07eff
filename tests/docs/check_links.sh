#!/usr/bin/env bash
# Relative links and anchors in the README, CONTRIBUTING.md and the docs resolve, and the README names every page.
set -euo pipefail
cd "$(dirname "$0")/../.."
export LC_ALL=C
failures=0 links=0

complain() {
    echo "$*" >&2
    ((++failures))
}

# prose PAGE: the page with its blocks of code blanked.
prose() {
    awk '/^```/ { in_code = !in_code } { print in_code ? "" : $0 }' "$1"
}

# anchors PAGE: as GitHub derives them from headings. A repeated one gets -1, -2 and so on.
anchors() {
    prose "$1" | awk 'sub(/^#+ +/, "") {
        anchor = tolower($0)
        gsub(/[^a-z0-9_ -]/, "", anchor)
        gsub(/ /, "-", anchor)
        repeats = seen[anchor]++
        print repeats ? anchor "-" repeats : anchor
    }'
}

# targets PAGE: as LINE:TARGET, from inline links and from the definitions of named ones.
targets() {
    prose "$1" | sed -E $'s/`[^`]*`//g; s/^\\[[^]]+\\]: +([^ ]+).*/](\\1)/' |
        grep -no '\]([^) ]*' | sed 's/](//'
}

for page in README.md CONTRIBUTING.md docs/*.md; do
    while IFS=: read -r line target; do
        [[ $target != *://* ]] || continue
        ((++links))
        path=${target%%#*}
        file=$(dirname "$page")/${path:-${page##*/}}
        if [[ ! -e $file ]]; then
            complain "$page:$line: there is no $path"
        elif [[ $target == *#* ]] && ! grep -qxF -- "${target#*#}" <(anchors "$file"); then
            complain "$page:$line: no heading matches $target"
        fi
    done < <(targets "$page")
    [[ $page == README.md ]] || grep -qF "]($page) |" README.md ||
        complain "README.md: the table of pages lacks $page"
done
echo "$links links, $failures faults"
((links > 0 && failures == 0))
