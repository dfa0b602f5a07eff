"""The stubs, the docstrings, the example and the manual's page."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sinter_linalg as sl

ROOT = Path(__file__).parents[2]


def python(*arguments):
    command = [sys.executable, "-B", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_stub_matches_the_module():
    """Each function of _core refuses a wrong count of arguments, and says what it takes."""
    stub = ast.parse(Path(sl.__file__).with_name("_core.pyi").read_text())
    declared = {node.name: node.args for node in stub.body if isinstance(node, ast.FunctionDef)}
    assert declared.keys() == {name for name in dir(sl._core) if name[0] != "_"} - {"version"}
    for name, arguments in declared.items():
        if not arguments.vararg:
            count = len(arguments.posonlyargs)
            with pytest.raises(TypeError, match=f"expected {count} arguments"):
                getattr(sl._core, name)(*[None] * (count + 1))


def test_every_public_name_is_listed_and_described():
    assert set(sl.__all__) == {name for name in dir(sl) if name[0] != "_"}
    assert all(getattr(sl, name).__doc__ for name in sl.__all__)


def test_the_version_is_the_headers():
    numbers = re.findall(
        r"SINTER_VERSION_\w+ (\d+)", (ROOT / "include/sinter/status.h").read_text()
    )
    assert sl.__version__ == ".".join(numbers)


def test_the_example(device):
    output = python(ROOT / "examples/heat.py", device)
    assert "converged" in output and "agrees with SciPy: True" in output


def test_the_page_runs():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert "converged" in python("-c", "\n".join(blocks))
