"""Holds the compiled Fortran modules against what the C compiler sees in the headers.

Usage: check_abi.py GENERATED_DIR MODULE_DIR FORTRAN_COMPILER
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each field of these structs is a keyword or a component in Fortran, unless it is left out.
MIRRORED = "solver_setup solve_options solve_report attempt hierarchy factors csr_arrays".split()
LEFT_OUT = {"size", "progress", "progress_user"}

# A name's facts: a constant's value, a struct's layout or a function's signature.
Facts = dict[str, object]


def run(*command: str | Path, folder: str | None = None) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def c_value(declaration: str, description: str) -> str:
    """How Fortran must declare the value of a C declaration, which may lack a name."""
    base = declaration.removeprefix("const ").split()[0]
    if "(*" in declaration or f"(*{base})(" in description:
        return "type(c_funptr)"
    if "*" in declaration:
        return "type(c_ptr)"
    if f"\nenum {base}:" in description:
        return "integer(c_int)"
    if f"\nstruct {base}:" in description:
        return f"type(c_{base.removeprefix('sinter_')})"
    return f"real(c_{base})" if base in ("float", "double") else f"integer(c_{base.lstrip('u')})"


def c_passings(parameter: str, description: str) -> set[str]:
    """The Fortran declarations that pass what a C parameter takes."""
    pointee, star, _ = parameter.rpartition("*")
    if star and pointee == "const char ":
        return {"character(kind=c_char)"}
    if star:
        return {"type(c_ptr), value", c_value(pointee, description)}
    return {("type(c_ptr)" if "[" in parameter else c_value(parameter, description)) + ", value"}


def wrong_functions(source: str, description: str) -> list[str]:
    in_c = {
        name: (returned, [] if parameters == "void" else parameters.split(", "))
        for returned, name, parameters in re.findall(
            r"^function (.*?) ?(sinter_\w+)\((.*)\)$", description, re.M
        )
    }
    interfaces = re.findall(r'(c_\w+)\((.*)\) &\s+bind\(c, name="(\w+)"\)([\s\S]*?)end ', source)
    assert len(interfaces) == source.count("name=") > 0
    wrong = []
    for function, dummies, name, body in interfaces:
        declared = {
            dummy: re.sub(r", intent\(\w+\)", "", declaration)
            for declaration, dummy in re.findall(r"(\S.*) :: (\w+)", body)
        }
        returned, parameters = in_c.get(name, ("missing", []))
        names = [re.findall(r"[a-z]\w*", parameter)[-1] for parameter in parameters]
        if (
            declared.get(function)
            != (None if returned == "void" else c_value(returned, description))
            or dummies != ", ".join(names)
            or any(
                declared[dummy] not in c_passings(parameter, description)
                for dummy, parameter in zip(names, parameters, strict=True)
            )
        ):
            wrong.append(f"{name} is {returned} ({', '.join(parameters)}), but Fortran has:{body}")
    return wrong


def c_facts(description: str) -> Facts:
    facts: Facts = {}
    for name, value in re.findall(r"^(?:constant|macro) (\w+):? \(?([-.e\d]+)", description, re.M):
        facts[name] = float(value)
    for name, size in re.findall(r"^struct (\w+): size (\d+)", description, re.M):
        facts[name] = float(size)
    pattern = r"^field (\S+): offset (\d+), size (\d+), (.*)"
    for name, offset, size, declaration in re.findall(pattern, description, re.M):
        facts[name] = (int(offset), int(size), c_value(declaration, description))
    return facts


def fortran_facts(generated: Path, modules: str, compiler: str) -> Facts:
    """Compiles and runs a program, so the Fortran compiler supplies every number."""
    constants = re.findall(r"public :: (\w+)", (generated / "sinter_constants.f90").read_text())
    source = (generated / "sinter_c.f90").read_text()
    head = ["use, intrinsic :: iso_c_binding", "use sinter", "use sinter_c", "implicit none"]
    body = [f"call show('{name}', [real({name}, c_double)])" for name in constants]
    types = {}
    for struct, fields in re.findall(r"bind\(c\) :: c_(\w+)([\s\S]*?)end type", source):
        head.append(f"type(c_{struct}), target :: a_{struct}")
        body.append(f"call show('sinter_{struct}', [real(c_sizeof(a_{struct}), c_double)])")
        for declaration, field in re.findall(r"(\S+) :: (\w+)", fields):
            types[f"sinter_{struct}.{field}"] = declaration
            body.append(
                f"call show('sinter_{struct}.{field}', real([ &\n"
                f"at(c_loc(a_{struct}%{field})) - at(c_loc(a_{struct})), &\n"
                f"int(c_sizeof(a_{struct}%{field}), c_intptr_t)], c_double))"
            )
    tail = """contains
        subroutine show(name, numbers)
            character(*), intent(in) :: name
            real(c_double), intent(in) :: numbers(:)
            print '(a, *(es26.17e3))', name, numbers
        end subroutine
        integer(c_intptr_t) function at(address)
            type(c_ptr), intent(in) :: address
            at = transfer(address, at)
        end function
        end"""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "layout.f90").write_text("\n".join([*head, *body, tail]))
        run(compiler, f"-I{modules}", "layout.f90", "-o", "layout", folder=folder)
        lines = [line.split() for line in run(Path(folder, "layout")).splitlines()]
    return {
        name: (*map(float, numbers), types[name]) if name in types else float(numbers[0])
        for name, *numbers in lines
    }


def missing_members(in_fortran: Facts, description: str) -> list[str]:
    """Enumerators and fields that Fortran lacks, of the enums and structs that it has."""
    missing = []
    for group in re.findall(
        r"^(?:enum|struct) .*\n((?:(?:constant|field) .*\n)+)", description, re.M
    ):
        members = re.findall(r"^\w+ (\S+):", group, re.M)
        if any(member in in_fortran for member in members):
            missing += [f"Fortran lacks {member}" for member in members if member not in in_fortran]
    return missing


def unused_fields(description: str) -> list[str]:
    source = "".join(path.read_text() for path in ROOT.glob("bindings/fortran/modules/*.f90"))
    return [
        f"no Fortran module uses sinter_{struct}.{field}"
        for struct, field in re.findall(r"^field sinter_(\w+)\.(\w+):", description, re.M)
        if struct in MIRRORED and field not in LEFT_OUT and not re.search(rf"%{field}\b", source)
    ]


def main(generated: str, modules: str, compiler: str) -> int:
    description = run(
        "bash", "-ec", 'source "$0"; describe_headers', ROOT / "tests/abi/describe.sh"
    )
    description = "\n" + description
    in_c, in_fortran = c_facts(description), fortran_facts(Path(generated), modules, compiler)
    faults = [
        f"{name} is {in_c.get(name)} in C, but {fact} in Fortran"
        for name, fact in in_fortran.items()
        if in_c.get(name) != fact and not name.startswith("SINTER_VERSION_")  # not described
    ]
    faults += missing_members(in_fortran, description) + unused_fields(description)
    faults += wrong_functions(Path(generated, "sinter_c.f90").read_text(), description)
    print(
        "\n".join(faults) or f"{len(in_fortran)} constants, structs and fields match, and all calls"
    )
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
