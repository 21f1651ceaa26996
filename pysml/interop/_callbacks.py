"""The mapping between the parameters of a Python callable and the formals of an R function."""

import inspect
import keyword
from collections.abc import Callable
from typing import Any

from .._rlang.containers import Named, split_list
from .._rlang.names import to_python_name

_VARIADIC_KINDS = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_POSITIONAL_KINDS = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


class Callback:
    """A Python callable that R calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        try:
            self._parameters = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):  # Some built-in functions have no signature.
            self._parameters = [inspect.Parameter("args", inspect.Parameter.VAR_POSITIONAL)]

    def list_formals(self) -> list[str]:
        """Return the names of the R function's formals. An optional one ends in "="."""
        formals = [
            "..."
            if parameter.kind in _VARIADIC_KINDS
            else _to_r_name(parameter.name) + "=" * (parameter.default is not parameter.empty)
            for parameter in self._parameters
        ]
        # R may spell `n_trees` as `n.trees`, which only `...` accepts.
        if any("_" in name for name in formals):
            formals.append("...")
        return list(dict.fromkeys(formals))

    def call_function(self, bound: Any, extra: Any, supplied_names: list[str]) -> Any:
        """Call the function with the arguments that R `bound` to formals, and those in `...`.

        `supplied_names` are the names in R's call. They identify the arguments that R matched by
        position, which must be matched again after the names in `...` have been converted.
        """
        bound = dict(bound)
        prefixes = tuple(name for name in supplied_names if name and name not in bound)
        positional, keywords = [], {}
        for name, value in bound.items():
            if name in supplied_names or name.startswith(prefixes):
                keywords[to_python_name(name)] = value
            else:
                positional.append(value)
        declared_names = {parameter.name for parameter in self._parameters}
        kinds = {parameter.kind for parameter in self._parameters}
        has_only_args = kinds.intersection(_VARIADIC_KINDS) == {inspect.Parameter.VAR_POSITIONAL}
        values, names = split_list(extra)
        for name, value in zip(names or [""] * len(values), values, strict=True):
            python_name = to_python_name(name)
            if not name:
                positional.append(value)
            elif python_name in keywords or (has_only_args and python_name not in declared_names):
                positional.append(Named(name, value))
            else:
                keywords[python_name] = value
        return self._call_with_r_matching(positional, keywords)

    def _call_with_r_matching(self, positional: list[Any], keywords: dict[str, Any]) -> Any:
        """As in R, positional arguments fill the parameters that no keyword names."""
        leading = []
        for parameter in self._parameters:
            if parameter.kind not in _POSITIONAL_KINDS:
                break
            if parameter.name in keywords:
                leading.append(keywords.pop(parameter.name))
            elif positional:
                leading.append(positional.pop(0))
            else:
                break
        return self._function(*leading, *positional, **keywords)


def _to_r_name(name: str) -> str:
    return name[:-1] if name.endswith("_") and keyword.iskeyword(name[:-1]) else name
