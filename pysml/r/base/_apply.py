"""Application of a function to the elements of vectors and lists."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, find_common_type, to_atomic
from ..._rlang.containers import build_list, is_list, split_arguments, split_list
from ..._rlang.names import to_python_name
from ._array_parts import (
    build_array,
    build_axis,
    concatenate_elements,
    convert_to_basic_type,
    get_shape,
    to_flag,
    to_string,
    validate_function,
)
from ._attributes import length
from ._components import is_atomic_value, split_components
from ._lists import unlist


def lapply(X: Any, FUN: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Apply a function to each element of a vector, list or data frame.

    Parameters
    ----------
    X : object
        The elements. Those of a factor are factors, and those of a data frame are its columns.
    FUN : callable
        The function.
    *args, **kwargs
        More arguments for `FUN`.

    Returns
    -------
    list or dict
        The results, with the names of `X`.
    """
    function, (elements, names) = validate_function(FUN), split_components(X)
    return build_list([function(element, *args, **kwargs) for element in elements], names)


def _name_results(results: list[Any], source: Any) -> Any:
    """Give `results` the names of `source`, or its elements if those are unnamed strings."""
    if not is_atomic_value(source):
        return build_list(results, None if source is None else split_list(source)[1])
    vector = to_atomic(source)
    if vector.names is not None:
        return build_list(results, split_components(source)[1])
    return build_list(results, vector.values if vector.type == "character" else None)


def sapply(
    X: Any,
    FUN: Callable[..., Any],
    *args: Any,
    simplify: bool | str = True,
    USE_NAMES: bool = True,
    **kwargs: Any,
) -> Any:
    """Apply a function to each element, and simplify the results.

    Parameters
    ----------
    X : object
        The elements, as for `lapply`.
    FUN : callable
        The function.
    *args
        More arguments for `FUN`.
    simplify : bool or "array", default=True
        Whether to combine the results with `simplify`. "array" keeps their dimensions.
    USE_NAMES : bool, default=True
        Whether unnamed strings in `X` name the results.
    **kwargs
        More arguments for `FUN`.

    Returns
    -------
    object
        A vector, a matrix with one column per element, or a list.
    """
    results = lapply(X, FUN, *args, **kwargs)
    if type(results) is list and to_flag(USE_NAMES):
        results = _name_results(results, X)
    return _simplify_if_requested(results, simplify)


def _simplify_if_requested(results: Any, option: Any) -> Any:
    if option is not True and to_string(option) == "array":
        return simplify(results, higher=True)
    return simplify(results) if to_flag(option) else results


def simplify(results: Any, higher: bool = False) -> Any:
    """Combine the results of repeated calls into a vector or matrix, as R's `sapply` does.

    Parameters
    ----------
    results : iterable or dict
        The results. The keys of a dict name them.
    higher : bool, default=False
        Whether matrices of one shape are stacked along a new axis, instead of being flattened.

    Returns
    -------
    object
        A vector if every result has one element, a matrix with one column per result if they have
        another common positive length, and otherwise the list.

    Raises
    ------
    InputError
        If the results are lists of a common length above 1, from which R builds a matrix of lists.
    """
    results = results if is_list(results) else list(results)
    items, names = split_list(results)
    if not names and set(map(type, items)) in (
        {float},
        {np.float64},
        {np.int64},
        {bool},
        {np.bool_},
    ):
        return np.array(items)
    lengths = {int(length(item)) for item in items}
    if len(lengths) != 1 or lengths == {0}:
        return results
    if lengths == {1}:
        if all(map(is_atomic_value, items)):
            if names and None in names:  # NA among the strings that name the results
                values = to_atomic(unlist(items, use_names=False))
                return replace(values, axes=(build_axis(names),)).to_python()
            return unlist(results)
        return results if any(map(callable, items)) else unlist(results, recursive=False)
    if not all(map(is_atomic_value, items)):
        raise InputError("The results are lists, and a matrix of lists is not supported.")
    vectors = [to_atomic(item) for item in items]
    keeps_shape = higher and len({vector.dim for vector in vectors}) == 1
    first = vectors[0] if keeps_shape or not vectors[0].dim else vectors[0].drop_attributes()
    return _stack_results(concatenate_results(vectors), first, names, len(items))


def concatenate_results(vectors: list[Atomic]) -> Atomic:
    """Concatenate the cells of an array. Factors give their labels if all `vectors` are factors."""
    if all(vector.type == "factor" for vector in vectors):
        vectors = [convert_to_basic_type(vector) for vector in vectors]
    return concatenate_elements(vectors)


def _stack_results(cells: Atomic, template: Atomic, names: list[str] | None, count: int) -> Any:
    """Arrange `cells` with the shape and names of `template`, and one more axis for the results."""
    shape = get_shape(template)
    axes = [
        axis if axis is None else axis.rename(None) for axis in template.axes or [None] * len(shape)
    ]
    grid = cells.values.reshape((*shape, count), order="F")
    return build_array(cells.type, grid, [*axes, build_axis(names) if names else None]).to_python()


def vapply(
    X: Any,
    FUN: Callable[..., Any],
    FUN_VALUE: Any,
    *args: Any,
    USE_NAMES: bool = True,
    **kwargs: Any,
) -> Any:
    """Apply a function whose results have a known type and length to each element.

    Parameters
    ----------
    X : object
        The elements, as for `lapply`.
    FUN : callable
        The function.
    FUN_VALUE : scalar or array-like
        A vector with the type and length of each result.
    *args
        More arguments for `FUN`.
    USE_NAMES : bool, default=True
        Whether the result has names, as for `sapply`.
    **kwargs
        More arguments for `FUN`.

    Returns
    -------
    ndarray, pandas.Series or Matrix
        A vector if `FUN_VALUE` has one element, and otherwise one column per element of `X`.
    """
    if not is_atomic_value(FUN_VALUE):
        raise InputError("FUN_VALUE must be an atomic vector.")
    items, template = split_list(lapply(X, FUN, *args, **kwargs))[0], to_atomic(FUN_VALUE)
    type = find_common_type([template])
    vectors = [_convert_result(to_atomic(item), template) for item in items]
    cells = concatenate_elements([Atomic(type, template.values[:0]), *vectors])
    names = split_list(_name_results(items, X))[1] if to_flag(USE_NAMES) else None
    if len(template) == 1:
        return replace(cells, axes=(build_axis(names),) if names else ()).to_python()
    axes = template.axes or (vectors[0].axes if vectors and vectors[0].dim == template.dim else ())
    template = replace(template, axes=axes if to_flag(USE_NAMES) else ())
    return _stack_results(cells, template, names, len(items))


def _convert_result(result: Atomic, template: Atomic) -> Atomic:
    # Python has no integer NA, and a Python int such as the result of `len` counts as a double.
    is_whole = result.type == "double" and np.array_equal(
        result.values, result.coerce("integer").values, True
    )
    if is_whole and template.type == "integer":
        result = result.coerce("integer")
    is_promotable = find_common_type([result, template]) == template.type
    is_same_kind = (result.type == "character") == (template.type == "character")
    if len(result) != len(template) or not (is_promotable and is_same_kind):
        raise InputError(
            f"FUN returned {len(result)} {result.type} values, but FUN_VALUE has "
            f"{len(template)} {template.type} values."
        )
    return result


def mapply(
    FUN: Callable[..., Any],
    *values: Any,
    MoreArgs: Any = None,
    SIMPLIFY: bool | str = True,
    USE_NAMES: bool = True,
    **named: Any,
) -> Any:
    """Apply a function to the corresponding elements of several vectors or lists.

    Parameters
    ----------
    FUN : callable
        The function.
    *values : object
        The positional arguments to iterate over, recycled to the longest.
    MoreArgs : list or dict, optional
        More arguments, which are the same in each call.
    SIMPLIFY : bool or "array", default=True
        Whether to combine the results with `simplify`.
    USE_NAMES : bool, default=True
        Whether the first argument names the results, as for `sapply`.
    **named : object
        The keyword arguments to iterate over.

    Returns
    -------
    object
        A vector, a matrix with one column per call, or a list.
    """
    function, (sources, names) = validate_function(FUN), split_arguments(values, named)
    columns = [split_components(source)[0] for source in sources]
    constants, constant_names = split_components(MoreArgs)
    names += constant_names or [""] * len(constants)
    keywords = [name and to_python_name(name) for name in names]
    results = []
    for index in range(max(map(len, columns), default=0) if all(columns) else 0):
        arguments = [*(column[index % len(column)] for column in columns), *constants]
        pairs = list(zip(keywords, arguments, strict=True))
        positional = (value for keyword, value in pairs if not keyword)
        results.append(function(*positional, **{key: value for key, value in pairs if key}))
    if results and to_flag(USE_NAMES):
        labels: Any = split_list(_name_results(columns[0], sources[0]))[1]
        results = build_list(results, labels and [*labels, *[None] * (len(results) - len(labels))])
    return _simplify_if_requested(results, SIMPLIFY)


def Map(f: Callable[..., Any], *values: Any, **named: Any) -> Any:
    """Apply a function to corresponding elements, like `mapply` without simplification.

    Parameters
    ----------
    f : callable
        The function.
    *values, **named : object
        The arguments to iterate over, recycled to the longest.

    Returns
    -------
    list or dict
        The results.
    """
    return mapply(f, *values, SIMPLIFY=False, **named)
