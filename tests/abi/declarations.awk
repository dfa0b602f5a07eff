# Reads the output of `cc -E -dD`. Prints each declaration and macro of Sinter's headers on one line,
# after its header's name and a tab. Static functions are left out.

function emit(text) {
    gsub(/[ \t]+/, " ", text)
    sub(/^ /, "", text)
    sub(/ $/, "", text)
    gsub(/\( /, "(", text)
    gsub(/ _Bool /, " bool ", text)
    sub(/^extern __attribute__\(\(visibility\("default"\)\)\)/, "SINTER_API", text)
    if (text !~ /^static /)
        print header "\t" text
}

/^# [0-9]+ "/ {
    header = $0
    is_ours = sub(/^.*include\/sinter\//, "", header)
    sub(/".*/, "", header)
    next
}

!is_ours { next }

/^#define / && $2 !~ /_H$/ { emit($0) }

/^#/ { next }

{
    for (i = 1; i <= length($0); ++i) {
        c = substr($0, i, 1)
        depth += (c == "{") - (c == "}")
        if (depth == 0 && (c == ";" || (c == "}" && pending ~ /^ *static /))) {
            emit(pending)
            pending = ""
        } else {
            pending = pending c
        }
    }
    pending = pending " "
}
