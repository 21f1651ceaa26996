"""The packages and the definitions in r_scripts/ that a piece of R code depends on."""

import re
from functools import cache
from importlib import resources
from pathlib import Path

from .package_spec import ATTACHED_PACKAGES, list_specs

# A definition starts in the first column, and continues over indented lines and closing brackets.
_DEFINITION = re.compile(r"^`?([\w.]+|%\S+%)`? <- .*(?:\n+[ })].*)*", re.MULTILINE)
_IDENTIFIER = re.compile(r"[A-Za-z.][\w.]*|%[^%\s]+%")
_COMMENT_LINE = re.compile(r"^\s*#.*", re.MULTILINE)


def list_library_calls(package: str, call: str) -> list[str]:
    """Return the R statements that attach the packages that `call` needs."""
    patterns = {spec.name: spec.formula_pattern for spec in list_specs()} | {
        "survival": r"\bSurv\("
    }
    packages = [
        *(name for name, pattern in patterns.items() if pattern and re.search(pattern, call)),
        *[package] * (package not in ATTACHED_PACKAGES),
    ]
    return [f"library({name})" for name in packages]


def collect_definitions(code: str) -> list[str]:
    """Return the definitions that `code` uses, directly or indirectly, in source order."""
    definitions, used_names, pending = _load_definitions(), set[str](), [code]
    while pending:
        names = set(_IDENTIFIER.findall(_COMMENT_LINE.sub("", pending.pop())))
        new_names = names & definitions.keys() - used_names
        used_names |= new_names
        pending += (definitions[name] for name in new_names)
    return [source for name, source in definitions.items() if name in used_names]


@cache
def _load_definitions() -> dict[str, str]:
    root = Path(str(resources.files("pysml_validation.r_scripts")))
    paths = [*sorted(root.glob("*.R")), *sorted(root.glob("packages/*.R"))]
    return {
        match[1]: match[0]
        for path in paths
        for match in _DEFINITION.finditer(path.read_text("utf-8"))
    }
