# Reads the output of declarations.awk. Prints a C program, which prints the record of the headers.
# So the compiler supplies every number.

function print_text(kind, text) {
    gsub(/["\\]/, "\\\\&", text)
    print "    puts(\"" kind " " text "\");"
}

function members(text, separator, list) {
    sub(/^[^{]*\{ */, "", text)
    sub(/[;,]? *\}[^}]*$/, "", text)
    return split(text, list, separator " *")
}

function print_enum(text, type,    list, count, i) {
    if (type != "")
        print "    TYPE(\"enum\", " type ");"
    count = members(text, ",", list)
    for (i = 1; i <= count; ++i) {
        sub(/ .*/, "", list[i])
        print "    CONSTANT(" list[i] ");"
    }
}

function print_field(type, base, declarator,    name) {
    match(declarator, /[A-Za-z_][A-Za-z_0-9]*/)
    name = substr(declarator, RSTART, RLENGTH)
    print "    FIELD(" type ", " name ", \"" base " " declarator "\");"
}

# `const char *a, *b` is two fields. `int (*f)(int a, int b)` is one.
function print_fields(type, text,    declarators, count, base, i) {
    if (text ~ /\(/) {
        count = 1
        declarators[1] = text
        match(text, / \(.*/)
    } else {
        count = split(text, declarators, ", ")
        match(declarators[1], / \**[A-Za-z_][A-Za-z_0-9]*(\[.*)?$/)
    }
    base = substr(text, 1, RSTART - 1)
    declarators[1] = substr(declarators[1], RSTART + 1)
    for (i = 1; i <= count; ++i)
        print_field(type, base, declarators[i])
}

function print_struct(text, type,    list, count, i) {
    print "    TYPE(\"struct\", " type ");"
    count = members(text, ";", list)
    for (i = 1; i <= count; ++i)
        print_fields(type, list[i])
}

BEGIN {
    FS = "\t"
    print "#include \"layout.h\"\nint main(void) {"
}

# These hold the insides of a program's own loops, which the library never sees.
$1 ~ /^functor\/(bindings|float_bits|hooks|.*loop.*)\.h$/ { next }

# The macros that SINTER_FUNCTOR is made of are no part of the API, and the version must change.
$2 ~ /^#define / {
    if ($1 !~ /^functor\// && $2 !~ /^#define SINTER_(VERSION_|API )/) {
        text = substr($2, length("#define ") + 1)
        if (text ~ /^[A-Z_0-9]+\(/)
            sub(/\).*/, ")", text)
        print_text("macro", text)
    }
    next
}

{ split($2, words, " ") }

$2 ~ /^SINTER_API / { print_text("function", substr($2, length("SINTER_API ") + 1)); next }
$2 ~ /^enum \{/ { print_enum($2, ""); next }
$2 ~ /^typedef enum [a-z_0-9]+ \{/ { print_enum($2, words[3]); next }
$2 ~ /^typedef struct [a-z_0-9]+ \{[^{]*$/ { print_struct($2, words[3]); next }
$2 ~ /^struct [a-z_0-9]+ \{[^{]*$/ { print_struct($2, words[2]); next }
$2 ~ /^typedef [^{]*$/ { print_text("typedef", substr($2, length("typedef ") + 1)); next }

{ print "#error layout_program.awk cannot read this declaration in " $1 ": " $2 }

END { print "    return 0;\n}" }
