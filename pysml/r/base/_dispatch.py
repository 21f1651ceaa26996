"""S3 classes and method dispatch."""

from collections.abc import Callable
from typing import Any

from ..._core.errors import InputError
from ..._rlang.containers import S3_METHODS
from ._attribute_replacement import set_dim, set_dimnames, set_names
from ._control_flow import force
from ._types import list_dispatch_classes, set_class

_Method = Callable[..., Any]


def structure(
    _Data: Any, *, dim: Any = None, dimnames: Any = None, names: Any = None, class_: Any = None
) -> Any:
    """Return a copy of a value with attributes.

    Parameters
    ----------
    _Data : object
        An R value.
    dim : array-like of int, optional
        The dimensions.
    dimnames : list, optional
        The names on each axis.
    names : array-like of str, optional
        The names of the elements.
    class_ : str or array-like of str, optional
        The classes, which only a list with distinct names can have.

    Returns
    -------
    object
        The copy.
    """
    result = _Data
    for setter, value in (
        (set_dim, dim),
        (set_dimnames, dimnames),
        (set_names, names),
        (set_class, class_),
    ):
        if value is not None:
            result = setter(result, value)
    return result


def register_method(generic: str, r_class: str, function: _Method) -> None:
    """Register an S3 method.

    Parameters
    ----------
    generic : str
        The generic's name in R.
    r_class : str
        The class, or "default".
    function : callable
        The method.
    """
    S3_METHODS[generic, r_class] = function


def s3_method(generic: str, r_class: str) -> Callable[[_Method], _Method]:
    """Return a decorator that registers a function as an S3 method.

    Parameters
    ----------
    generic : str
        The generic's name in R.
    r_class : str
        The class, or "default".

    Returns
    -------
    callable
        The decorator, which returns the function unchanged.
    """

    def register(function: _Method) -> _Method:
        register_method(generic, r_class, function)
        return function

    return register


def use_method(
    generic: str, x: Any, /, *args: Any, default_method: _Method | None = None, **kwargs: Any
) -> Any:
    """Call the S3 method for the class of a value, like R's `UseMethod`.

    Parameters
    ----------
    generic : str
        The generic's name in R.
    x : object
        The first argument, whose class selects the method.
    *args : object
        Further positional arguments.
    default_method : callable, optional
        The function to call if no method applies, not even one for "default".
    **kwargs : object
        Keyword arguments.

    Returns
    -------
    object
        The method's result.
    """
    return _find_method(generic, list_dispatch_classes(force(x)), default_method)(
        x, *args, **kwargs
    )


def next_method(
    generic: str,
    r_class: str,
    x: Any,
    /,
    *args: Any,
    default_method: _Method | None = None,
    **kwargs: Any,
) -> Any:
    """Call the S3 method that follows the current one, like R's `NextMethod`.

    Parameters
    ----------
    generic : str
        The generic's name in R.
    r_class : str
        The class of the current method.
    x : object
        The first argument, whose class selects the method.
    *args : object
        Further positional arguments.
    default_method : callable, optional
        The function to call if no method applies, not even one for "default".
    **kwargs : object
        Keyword arguments.

    Returns
    -------
    object
        The method's result.
    """
    classes = list_dispatch_classes(force(x))
    remaining = classes[classes.index(r_class) + 1 :] if r_class in classes else classes
    return _find_method(generic, remaining, default_method)(x, *args, **kwargs)


def _find_method(generic: str, classes: tuple[str, ...], default_method: _Method | None) -> _Method:
    for r_class in (*classes, "default"):
        if (generic, r_class) in S3_METHODS:
            return S3_METHODS[generic, r_class]
    if default_method is None:
        raise InputError(
            f"There is no applicable method for {generic!r} for the classes {list(classes)}."
        )
    return default_method
