"""R's functions that take or return functions, other than the apply family."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.arguments import match_arguments
from ..._rlang.containers import (
    Named,
)
from ..._rlang.names import to_python_name
from ..._rlang.vector_tools import to_strings
from ._apply import mapply
from ._attributes import length
from ._comparison import logical_not
from ._components import split_components
from ._control_flow import MISSING, is_true
from ._extraction import get_items
from ._lists import unlist


def do_call(what: Callable[..., Any], args: Any) -> Any:
    """Call a function with the components of a list as its arguments.

    Parameters
    ----------
    what : callable
        The function.
    args : list, dict or NamedList
        The arguments, with R's names for those that have one.

    Returns
    -------
    object
        The function's result.
    """
    if not callable(what):
        raise InputError(f"what must be a function, but is {what!r}.")
    values, names = split_components(args)
    if names is None:
        return what(*values)
    parameters = list(inspect.signature(what).parameters.values())
    dots = next((p.name for p in parameters if p.kind is p.VAR_POSITIONAL), "")
    has_keywords = any(p.kind is p.VAR_KEYWORD for p in parameters)
    declared = [p.name for p in parameters if p.kind is not p.VAR_KEYWORD]
    matched, rest = match_arguments(declared, list(zip(names, values, strict=True)), dots)
    if "deparse_level" in declared:
        # The names in `args` are R's tags, and not labels deparsed from expressions.
        matched.setdefault("deparse_level", 0)
    if not dots:
        if any(not name or not has_keywords for name, _ in rest):
            raise InputError(
                f"The function has no parameters for the arguments {[name for name, _ in rest]}."
            )
        return what(**matched, **dict(rest))
    # Keywords cannot repeat or precede a positional argument, so such arguments become `Named`.
    keywords: dict[str, Any] = {}
    while has_keywords and rest and rest[-1][0] and names.count(rest[-1][0]) == 1:
        keywords.update([rest.pop()])
    extra = [Named(name, value) if name and has_keywords else value for name, value in rest]
    leading = [matched.pop(p.name, p.default) for p in parameters[: declared.index(dots)]]
    if any(value is inspect.Parameter.empty for value in leading):
        raise InputError("args lacks a required argument of the function.")
    return what(*leading, *extra, **matched, **dict(reversed(keywords.items())))


def Reduce(
    f: Callable[[Any, Any], Any],
    x: Any,
    init: Any = MISSING,
    right: bool = False,
    accumulate: bool = False,
) -> Any:
    """Combine the elements successively with a binary function.

    Parameters
    ----------
    f : callable
        The function.
    x : object
        A vector or list.
    init : object, optional
        The initial value.
    right : bool, default=False
        Whether to start from the end.
    accumulate : bool, default=False
        Whether to return all intermediate results.

    Returns
    -------
    object
        The result. Intermediate results form a vector if all have length 1, and else a list.
    """
    items = split_components(x)[0][:: -1 if right else 1]
    if init is not MISSING:
        items.insert(0, init)
    if not items:
        return None
    results = items[:1]
    for item in items[1:]:
        result = f(item, results[-1]) if right else f(results[-1], item)
        if not accumulate:
            results.clear()
        results.append(result)
    if not accumulate:
        return results[0]
    results = results[:: -1 if right else 1]
    return (
        unlist(results, recursive=False)
        if all(length(result) == 1 for result in results)
        else results
    )


def Filter(f: Callable[[Any], Any], x: Any) -> Any:
    """Select the elements for which a predicate is true.

    Parameters
    ----------
    f : callable
        The predicate.
    x : object
        A vector, list or data frame.

    Returns
    -------
    object
        The selected elements, components or columns.
    """
    mask = is_true(unlist([f(item) for item in split_components(x)[0]]))
    return get_items(x, np.flatnonzero(mask) + 1)


def Negate(f: Callable[..., Any]) -> Callable[..., Any]:
    """Return the negation of a predicate.

    Parameters
    ----------
    f : callable
        The predicate.

    Returns
    -------
    callable
        A function that applies R's `!` to the result of `f`.
    """
    return lambda *args, **kwargs: logical_not(f(*args, **kwargs))


def identity(x: Any) -> Any:
    """Return the argument.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    object
        The same value.
    """
    return x


def Vectorize(
    FUN: Callable[..., Any], vectorize_args: Any = None, SIMPLIFY: bool = True
) -> Callable[..., Any]:
    """Make a function apply to each element of its arguments.

    Parameters
    ----------
    FUN : callable
        The function.
    vectorize_args : str or array-like of str, optional
        The parameters to iterate over. The default is all.
    SIMPLIFY : bool, default=True
        Whether to combine the results with `simplify`.

    Returns
    -------
    callable
        A function with the parameters of `FUN`, which calls it through `mapply`.
    """
    signature = inspect.signature(FUN)
    names = signature.parameters if vectorize_args is None else to_strings(vectorize_args)
    iterated_names = set(map(to_python_name, names))
    if unknown_names := iterated_names - signature.parameters.keys():
        raise InputError(
            f"vectorize_args names parameters that FUN lacks: {sorted(unknown_names)}."
        )

    def call_elementwise(*args: Any, **kwargs: Any) -> Any:
        call = signature.bind(*args, **kwargs)
        iterated = {name: value for name, value in call.arguments.items() if name in iterated_names}

        def call_once(*values: Any) -> Any:
            call.arguments.update(zip(iterated, values, strict=True))
            return FUN(*call.args, **call.kwargs)

        return mapply(call_once, *iterated.values(), SIMPLIFY=SIMPLIFY)

    return call_elementwise
