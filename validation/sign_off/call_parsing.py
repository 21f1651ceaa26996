"""The fitting function, the package and the column names of a user's R call."""

import re
from contextlib import suppress

from pysml import InputError
from pysml._core.errors import suggest_name
from pysml._rlang.parser import parse_expression

from ..core.package_spec import PackageSpec, list_specs

_CALL = re.compile(r"\s*(?:[\w.]+\s*(?:<-|=)\s*)?((?:(\w+)::)?([\w.]+)\s*\(.*)", re.DOTALL)


def parse_call(code: str) -> tuple[str, str]:
    """Return the call in `code`, without any assignment before it, and its R package."""
    match = _CALL.fullmatch(code)
    if not match:
        raise InputError(f"{code!r} is not an R call such as 'svm(Sex ~ ., cost = 10)'.")
    call, package, function = match.groups()
    specs = [s for s in list_specs() if function in s.fit_functions and package in (None, s.name)]
    if specs:
        return call, max(specs, key=lambda spec: _rank_package(spec, call)).name
    known_names = [
        f"{spec.name}::{name}" if package else name
        for spec in list_specs()
        for name in spec.fit_functions
    ]
    name = f"{package}::{function}" if package else function
    raise InputError(f"pysml has no {name}. {suggest_name(name, known_names)}")


def _rank_package(spec: PackageSpec, call: str) -> int:
    """Prefer a package that recognizes `call`, and then one that accepts any call."""
    if spec.matches_call is None:
        return 1
    with suppress(InputError):  # R reports any syntax error.
        return 2 if spec.matches_call(parse_expression(call)) else 0
    return 0


def select_column_names(call: str, r_names: dict[str, str], is_r_table: bool) -> dict[str, str]:
    """Select for each column its own name or its name in `r_names`, that of `read.csv`.

    The call's spelling decides. Other columns are named as R's reader of the file names them.
    """

    def is_quoted(name: str) -> bool:
        return any(f"{quote}{name}{quote}" in call for quote in "`\"'")

    def is_mentioned(name: str) -> bool:
        return bool(re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", call))

    return {
        name: name if is_quoted(name) or (is_r_table and not is_mentioned(r_name)) else r_name
        for name, r_name in r_names.items()
    }


def replace_backticked_names(call: str, r_names: dict[str, str]) -> str:
    """Return `call` with each backticked column name replaced by its name in `r_names`."""
    return re.sub(r"`([^`]+)`", lambda match: r_names.get(match[1], match[0]), call)
