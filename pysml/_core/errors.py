"""pysml's exception and warning classes, and helpers that format their messages."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """The error raised when data or an argument is invalid.

    The message names the argument or column and the reason. This is a subclass of `ValueError`.

    Examples
    --------
    >>> from pysml import InputError
    >>> from pysml.r import stats
    >>> try:
    ...     stats.lm("y ~ agee", {"y": [1.0, 2.0, 4.0], "age": [20, 30, 40]})
    ... except InputError as error:
    ...     print(error)
    data has no column 'agee'. Did you mean 'age'?
    """


class ConvergenceWarning(UserWarning):
    """The warning issued when an iterative solver stops before it meets its tolerance.

    The typical cause is the iteration limit. The fit still returns a result, which may be
    inaccurate. This is a subclass of `UserWarning`, and not of scikit-learn's warning of the same
    name.

    Examples
    --------
    Turn the warning into an exception:

    >>> import warnings
    >>> from pysml import ConvergenceWarning
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", ConvergenceWarning)
    """


def quote_names(names: Iterable[object], max_count: int = 8) -> str:
    """Format `names` as a comma-separated list of quoted strings, truncated to `max_count`."""
    quoted_names = [repr(str(name)) for name in names]
    suffix = f" and {len(quoted_names) - max_count} more" if len(quoted_names) > max_count else ""
    return ", ".join(quoted_names[:max_count]) + suffix


def suggest_name(name: object, valid_names: Iterable[object]) -> str:
    """Return a sentence that suggests the closest of `valid_names` to `name`, or lists them."""
    choices = {str(choice).lower(): choice for choice in valid_names}
    if not choices:
        return "No names are available."
    if matches := difflib.get_close_matches(str(name).lower(), choices, n=1):
        return f"Did you mean {quote_names([choices[matches[0]]])}?"
    return f"Choose from {quote_names(choices.values(), max_count=20)}."
