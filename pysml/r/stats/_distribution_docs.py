"""The docstring sections that the d, p, q and r functions of all distributions share."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from .._common.arguments import reject_unknown_arguments

_Function = TypeVar("_Function", bound=Callable[..., Any])
_DESCRIPTIONS = {
    "x": "The values at which to evaluate the density.",
    "q": "The quantiles.",
    "p": "The probabilities.",
    "n": "The number of draws. An array of several values specifies its length.",
    "log": "Whether to return the logarithm of the density.",
    "lower_tail": "Whether probabilities are P(X <= x), as opposed to P(X > x).",
    "log_p": "Whether probabilities are on the logarithmic scale.",
    "mean": "The mean.",
    "sd": "The standard deviation.",
    "meanlog": "The mean of the logarithm.",
    "sdlog": "The standard deviation of the logarithm.",
    "df": "The degrees of freedom.",
    "df1": "The degrees of freedom of the numerator.",
    "df2": "The degrees of freedom of the denominator.",
    "min": "The lower bound.",
    "max": "The upper bound.",
    "location": "The location parameter.",
    "scale": "The scale parameter.",
    "rate": "The reciprocal of the scale.",
    "shape": "The shape parameter.",
    "shape1": "The first shape parameter.",
    "shape2": "The second shape parameter.",
    "size": "The number of trials, or of successes for the negative binomial distribution.",
    "prob": "The probability of success in each trial.",
    "mu": "The mean, as an alternative to `prob`.",
    "lambda_": "The mean.",
}
_DRAWS = "ndarray of shape (n,)\n    The values that R draws after the same seed."
_VALUES = "float or array-like\n    The values, with the names and shape of the longest argument."


def document_distribution(function: _Function) -> _Function:
    """Append Parameters and Returns to the summary of `function`, and reject unknown keywords."""
    parameters = inspect.signature(function).parameters
    lines = [function.__doc__ or "", "", "Parameters", "----------"]
    for name, parameter in parameters.items():
        default = parameter.default
        type_name = "bool" if isinstance(default, bool) else "float or array-like"
        if default is not parameter.empty:
            type_name += ", optional" if default is None else f", default={default}"
        lines += [f"{name} : {type_name}", f"    {_DESCRIPTIONS[name]}"]
    lines += ["", "Returns", "-------", _DRAWS if "n" in parameters else _VALUES]
    lines += ["    Numeric arguments are recycled, and invalid parameters give NaN.", ""]
    function.__doc__ = "\n".join(lines)
    return reject_unknown_arguments(function)
