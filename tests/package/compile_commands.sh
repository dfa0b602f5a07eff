# shellcheck shell=bash
# Looks at how a build that is only configured would compile a file, to spare a whole CUDA build.

# entry_of FOLDER FILE KEY: a part of FILE's entry in the build's list of commands.
entry_of() {
    python3 -c 'import json, sys
print(next(c[sys.argv[2]] for c in json.load(sys.stdin) if c["file"].endswith(sys.argv[1])))' \
        "$2" "$3" <"$1/compile_commands.json"
}

command_in() {
    entry_of "$1" "$2" command
}

# compile_like FOLDER FILE ARGUMENT...: runs the compiler with FILE's options, and the arguments.
compile_like() {
    local command
    command=$(command_in "$1" "$2")
    (cd "$(entry_of "$1" "$2" directory)" && eval "${command% -c *} \"\${@:3}\"")
}
