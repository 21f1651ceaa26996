"""The on-disk cache of compiled functions."""

import subprocess
import sys

import pytest

from pysml._core.jit import decorators

MODULE_TEMPLATE = """
from pysml._core.jit import decorators
{imports}

@decorators.{decorator.__name__}
def {name}(x):
    return {expression}
"""


def write_module(path, decorator, name, expression, imports=""):
    source = MODULE_TEMPLATE.format(
        imports=imports, decorator=decorator, name=name, expression=expression
    )
    path.write_text(source)


@pytest.mark.slow
def test_editing_a_callee_recompiles_its_cached_caller(tmp_path):
    imports = "from callee import add_increment"
    write_module(tmp_path / "caller.py", decorators.jit_entry, "run", "add_increment(x)", imports)
    for increment in (1, 20):
        expression = f"x + {increment}"
        write_module(tmp_path / "callee.py", decorators.jit_helper, "add_increment", expression)
        command = [sys.executable, "-c", "import caller; print(caller.run(0))"]
        assert int(subprocess.check_output(command, cwd=tmp_path)) == increment
    assert list(tmp_path.glob("__pycache__/*.nbi"))
