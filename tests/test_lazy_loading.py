"""Packages import their members on first use, and still support tab completion."""

import subprocess
import sys
from pathlib import Path

import pytest

import pysml


def list_lazy_packages():
    root = Path(pysml.__file__).parent
    return [
        ".".join(path.parent.relative_to(root.parent).parts)
        for path in sorted(root.rglob("__init__.py"))
        if "lazy_loader" in path.read_text("utf-8")
    ]


@pytest.mark.slow
def test_dir_lists_public_names_before_they_are_imported():
    packages = list_lazy_packages()
    assert {"pysml.io", "pysml.r", "pysml.r.stats", "pysml.svm"} <= set(packages)
    code = "".join(
        f"import {name} as package; assert set(package.__all__) <= set(dir(package)), package\n"
        for name in packages
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
def test_importing_r_graphics_does_not_import_matplotlib():
    code = "import sys, pysml.r.graphics; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
