# For check_api.sh. `part` says what is being read: the output of tests/abi/declarations.awk, the
# exported symbols, the bindings' sources, and then the pages.

function complain(text) {
    print text
    failed = 1
}

# Sinter's names in `text`, as the indices of `names`.
function find_names(text, names,    words, i) {
    split("", names)
    split(text, words, /[^A-Za-z_0-9]+/)
    for (i in words)
        if (words[i] ~ /^(sinter_[a-z0-9]|SINTER_[A-Z0-9])/)
            names[words[i]]
}

# "int *f(int a, double b[2])" becomes "f(a, b[2])".
function as_call(declaration,    parameters, count, call, i) {
    match(declaration, /[a-z_0-9]+\(/)
    call = substr(declaration, RSTART, RLENGTH)
    count = split(substr(declaration, RSTART + RLENGTH), parameters, ", ")
    for (i = 1; i <= count; ++i) {
        sub(/.*[ *]|^void/, "", parameters[i])
        call = call (i > 1 ? ", " : "") parameters[i]
    }
    return call
}

BEGIN {
    FS = "\t"
    reference = "docs/api.md"
    is_machinery["SINTER_API"]
}

# A name belongs to the first header that has it. Those in functor/ exist, but need no entry.
part == "declarations" {
    declaration = $2
    if (sub(/^#define /, "", declaration))
        sub(/[ (].*/, "", declaration)
    find_names(declaration, names)
    for (name in names)
        if (!(name in header))
            header[name] = $1
    if ($2 ~ /^SINTER_API /)
        header_of_call[as_call($2)] = $1
}

part == "exported" {
    exported[$0]
    ++exported_count
}

part == "bindings" {
    gsub(/@[a-z]+@/, "f64") # a Fortran template's name, as the pages show it
    find_names($0, names)
    for (name in names)
        in_a_binding[name]
}

FILENAME == reference && /^## / {
    section = substr($0, 4)
}

# Outside the reference, names in capitals are also options and environment variables. The keys of
# the benchmark's JSON have the prefix too.
part == "pages" && FILENAME != "docs/performance.md" {
    find_names($0, names)
    for (name in names) {
        if (!(name in header) && (FILENAME == reference || (name ~ /^sinter_/ && !(name in in_a_binding))))
            complain(FILENAME ":" FNR ": there is no " name)
        if (FILENAME == reference && /^\| /)
            has_entry[name] = has_entry_under[section, name] = 1
    }
}

FILENAME == reference && match($0, /^\| `[^`]*`/) {
    has_row[section, substr($0, 4, RLENGTH - 4)]
}

END {
    for (name in exported)
        if (!(name in has_entry))
            complain(reference " lacks " name ", which is exported")
    for (name in header)
        if (header[name] !~ /\// && !(name in is_machinery) && !((header[name], name) in has_entry_under))
            complain(reference " lacks " name " under " header[name])
    for (call in header_of_call)
        if (!((header_of_call[call], call) in has_row))
            complain(reference " lacks a row for " call " under " header_of_call[call])
    print exported_count + 0 " exported symbols"
    exit failed || !exported_count
}
