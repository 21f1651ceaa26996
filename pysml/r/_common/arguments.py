"""Argument validation for the R interface. Unknown names are errors, although R ignores them."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, cast

from ..._core.errors import InputError, suggest_name

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Model = TypeVar("_Model")
# Argument names from scikit-learn or another R package, and their possible equivalents.
_ARGUMENT_SUGGESTIONS = {
    "C": ["cost"],
    "class_weight": ["class_weights"],
    "lambda": ["lambda_"],
    "n_estimators": ["n_trees"],
    "learning_rate": ["shrinkage"],
    "max_depth": ["interaction_depth"],
    "subsample": ["bag_fraction"],
    "tol": ["tolerance"],
    "newx": ["newdata"],
    "newdata": ["newx"],
    "cv": ["cross", "cv_folds"],
}
_SEED_ARGUMENTS = ("random_state", "seed")


def reject_unknown_arguments(function: _Function) -> _Function:
    """Decorate `function` to raise an InputError, with a suggestion, for an unknown keyword."""
    valid_names = [name for name in inspect.signature(function).parameters if name != "self"]
    valid_name_set = frozenset(valid_names)

    @functools.wraps(function)
    def validate_and_call(*args: Any, **kwargs: Any) -> Any:
        if not valid_name_set.issuperset(kwargs):
            validate_argument_names(function.__name__, kwargs, valid_names)
        return function(*args, **kwargs)

    return cast(_Function, validate_and_call)


def validate_argument_names(
    function_name: str, names: Iterable[str], valid_names: list[str]
) -> None:
    """Raise an InputError for the first of `names` that is not in `valid_names`."""
    for name in names:
        if name not in valid_names:
            candidates = _ARGUMENT_SUGGESTIONS.get(name, [])
            intended = next((other for other in candidates if other in valid_names), name)
            is_seed = name in _SEED_ARGUMENTS
            hint = "Call base.set_seed first." if is_seed else suggest_name(intended, valid_names)
            raise InputError(f"{function_name}() has no argument {name!r}. {hint}")


def parse_options(name: str, options: Any) -> dict[str, Any]:
    """Convert an argument that is a list in R, such as `control`. Dots in keys become "_"."""
    if not isinstance(options, Mapping | None):
        raise InputError(f"{name} must be a dict of options, not {type(options).__name__}.")
    return {str(key).replace(".", "_"): value for key, value in (options or {}).items()}


def validate_model_type(function_name: str, model_type: type[_Model], model: Any) -> _Model:
    """Return `model` if it is a `model_type`, the class that `function_name` returns."""
    if not isinstance(model, model_type):
        raise InputError(f"Expected a model from {function_name}, not {type(model).__name__}.")
    return model
