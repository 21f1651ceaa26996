"""R's matching of arguments to parameters."""

from collections.abc import Sequence
from typing import TypeVar

from .names import to_python_name

Value = TypeVar("Value")


def match_arguments(
    parameters: Sequence[str], arguments: Sequence[tuple[str, Value]], dots: str
) -> tuple[dict[str, Value], list[tuple[str, Value]]]:
    """Match by exact name, then by unique prefix, then by position.

    Parameters
    ----------
    parameters : sequence of str
        The function's parameters, with Python spelling.
    arguments : sequence of tuple
        Each argument's keyword, with R spelling or empty, and its value.
    dots : str
        The parameter that stands for `...`. Those after it match by exact name only.

    Returns
    -------
    matched : dict
        The values by parameter.
    unmatched : list of tuple
        The remaining arguments, in order.
    """
    leading = list(parameters[: parameters.index(dots)] if dots in parameters else parameters)
    matched: dict[str, Value] = {}
    without_exact_match = []
    for keyword, value in arguments:
        if keyword and (name := to_python_name(keyword)) in parameters and name != dots:
            matched[name] = value
        else:
            without_exact_match.append((keyword, value))
    without_prefix_match = []
    for keyword, value in without_exact_match:
        prefix = keyword.replace(".", "_")
        candidates = [name for name in leading if name.startswith(prefix) and name not in matched]
        if keyword and len(candidates) == 1:
            matched[candidates[0]] = value
        else:
            without_prefix_match.append((keyword, value))
    free_parameters, unmatched = [name for name in leading if name not in matched], []
    for keyword, value in without_prefix_match:
        if not keyword and free_parameters:
            matched[free_parameters.pop(0)] = value
        else:
            unmatched.append((keyword, value))
    return matched, unmatched
