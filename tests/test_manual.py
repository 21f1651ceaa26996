"""The manual's examples run, its links resolve, and its site covers the public API."""

import importlib
import inspect
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE_PATTERN = re.compile(r"```python\n(.*?)```", re.DOTALL)
PUBLIC_PACKAGES = [
    "pysml",
    "pysml.additive",
    "pysml.boosting",
    "pysml.datasets",
    "pysml.ensemble",
    "pysml.interop",
    "pysml.io",
    "pysml.linear",
    "pysml.metrics",
    "pysml.plots",
    "pysml.r",
    "pysml.smoothers",
    "pysml.svm",
]


def iterate_public_names(module_name: str) -> Iterator[str]:
    """Yield the qualified names in the `__all__` of `module_name` and of the modules it exports."""
    module = importlib.import_module(module_name)
    for name in module.__all__:
        if inspect.ismodule(getattr(module, name)):
            yield from iterate_public_names(f"{module_name}.{name}")
        else:
            yield f"{module_name}.{name}"


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.needs_r] * (page.name == "interop.md"))
        for page in PAGES
        if EXAMPLE_PATTERN.search(page.read_text("utf-8"))
    ],
    ids=lambda page: page.name,
)
def test_examples_print_the_output_in_their_comments(page, capsys):
    code = "\n".join(EXAMPLE_PATTERN.findall(page.read_text("utf-8")))
    exec(code, {})
    output = capsys.readouterr().out
    expected_outputs = re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
    assert expected_outputs
    assert [expected for expected in expected_outputs if expected not in output] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_link_targets_exist(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.slow
def test_strict_site_build_is_self_contained_and_documents_every_public_name(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    html_by_page = {page: page.read_text("utf-8") for page in tmp_path.rglob("*.html")}
    del html_by_page[tmp_path / "404.html"]  # Its links resolve only on a web server.
    missing_targets = {
        target
        for page, html in html_by_page.items()
        for tag, target in re.findall(r'<(\w+) [^>]*?(?:src|href)="([^"#]+)', html)
        if not (tag == "a" and target.startswith("http"))
        and not (page.parent / unquote(target)).is_file()
    }
    assert missing_targets == set()

    anchors = set(re.findall(r'id="(pysml\.[\w.]+)"', "".join(html_by_page.values())))
    public_names = {name for package in PUBLIC_PACKAGES for name in iterate_public_names(package)}
    assert public_names - anchors == set()
    assert {"pysml.svm.SVC.fit", "pysml.r.mgcv.gam"} <= anchors
    # These classes are returned by public functions, but are not in any `__all__`.
    for class_name in ("LM", "GLM", "Loess", "SmoothSpline"):
        assert f'.{class_name}.predict"' in html_by_page[tmp_path / "api-r-stats.html"]
