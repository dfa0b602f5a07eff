# Reads one Markdown page, and writes each block of C as a translation unit, PREFIX.LINE.c.
# Includes and functors go to file scope, and the rest into a function. VARIABLES may name a header
# that declares what the page's blocks use. Messages of the compiler point into the page.

function refuse(cause) {
    print FILENAME ":" FNR ": " cause >"/dev/stderr"
    failed = 1
}

function write_unit(    unit) {
    unit = PREFIX "." first_line ".c"
    print "#include <sinter/sinter.h>" >unit
    if (VARIABLES != "")
        print "#include \"" VARIABLES "\"" >unit
    printf "%svoid block(void) {\n%s}\n", file_scope, statements >unit
    close(unit)
}

/^[ >]*(```|~~~)/ {
    if (first_line) {
        if (language == "c")
            write_unit()
        first_line = 0
        next
    }
    first_line = FNR
    language = substr($0, 4)
    file_scope = statements = ""
    depth = 0
    if ($0 !~ /^```(c|cmake|fortran|json|python|sh)?$/)
        refuse("open a block at the margin, with three backticks and c, cmake, fortran, json, python, sh or nothing")
    next
}

first_line && language != "c" && /sinter_[a-z_0-9]+\(.*;/ {
    refuse("this looks like C, so mark its block as c")
}

first_line && language == "c" {
    line = "#line " FNR " \"" FILENAME "\"\n" $0 "\n"
    if (depth > 0) # no directive may stand among a macro's arguments
        file_scope = file_scope $0 "\n"
    else if (/^#include |^[A-Z]+_FUNCTOR\(/)
        file_scope = file_scope line
    else
        statements = statements line
    if (depth > 0 || /^[A-Z]+_FUNCTOR\(/)
        depth += gsub(/\(/, "(") - gsub(/\)/, ")")
}

END {
    if (first_line)
        refuse("the block from line " first_line " has no end")
    exit failed
}
