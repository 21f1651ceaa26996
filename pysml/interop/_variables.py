"""The R names of the variables that are passed as Python keywords."""

import re
from collections.abc import Mapping
from typing import Any

from .._rlang.names import to_python_name
from ._handles import Formula

_TOKEN = re.compile(
    r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?P<quoted>[^`]+)`|(?P<name>[\w.]+)"""
)


def resolve_variable_names(code: str, variables: Mapping[str, Any]) -> dict[str, Any]:
    """Rename a keyword such as `test_x` to `test.x` if `code` uses only the latter spelling."""
    formulas = (value.text for value in variables.values() if isinstance(value, Formula))
    tokens = _TOKEN.finditer("\n".join((code, *formulas)))
    r_names = {name for token in tokens if (name := token["quoted"] or token["name"])}
    if r_names.issuperset(variables):
        return dict(variables)
    aliases: dict[str, list[str]] = {}
    for r_name in sorted(r_names.difference(variables)):
        aliases.setdefault(to_python_name(r_name), []).append(r_name)
    return {
        name: value
        for keyword, value in variables.items()
        for name in ([keyword] if keyword in r_names else aliases.get(keyword, [keyword]))
    }
