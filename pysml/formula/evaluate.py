"""Evaluation of expressions on a table, restricted to the registered operators and functions."""

import inspect
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np

from .._core import input_validation
from .._core.dataframes import Table
from .._core.errors import InputError, suggest_name
from .._core.types import Floats
from .._rlang.syntax import Call, Constant, Name, Node, deparse
from .functions import STATEFUL_FUNCTIONS, STATELESS_FUNCTIONS, TransformState
from .times import TIME_FUNCTIONS, TimeVector, apply_to_times, drop_scale
from .values import OPERATORS, Value, to_numeric, wrap_constant, wrap_matrix

Result = TypeVar("Result")
BUILTIN_CONSTANTS = {"pi": math.pi, "T": True, "F": False}


def evaluate_column(node: Node, table: Table, states: dict[str, TransformState]) -> Value:
    """Evaluate `node` to one value per row of `table`.

    `states` has the state of each stateful call. It is filled when the training data are evaluated.
    """
    with np.errstate(all="ignore"):
        value = drop_scale(_evaluate_node(node, table, states))
    if len(value) != len(table):
        raise InputError(f"{deparse(node)} gives {len(value)} values for {len(table)} rows.")
    return value


def evaluate_operand(node: Node, table: Table, states: dict[str, TransformState]) -> Floats:
    """Evaluate a numeric subexpression of a variable, broadcasting a scalar to every row."""
    with np.errstate(all="ignore"):
        value = drop_scale(_evaluate_node(node, table, states))
        return np.broadcast_to(to_numeric(value), len(table))


def evaluate_constant(node: Node) -> Value:
    """Evaluate an expression without variables, such as `10^(-1:2)`."""
    with np.errstate(all="ignore"):
        return drop_scale(_evaluate_node(node, Table({}, "A constant"), {}))


def _evaluate_node(
    node: Node, table: Table, states: dict[str, TransformState]
) -> Value | TimeVector:
    if isinstance(node, Name):
        if "default" in states.get(node.name, ()):  # a constant of an R model's environment
            if node.name not in table:
                return states[node.name]["default"]
        elif node.name in BUILTIN_CONSTANTS:
            # A training column takes precedence, and is then required in new data too.
            state = states.setdefault(node.name, {"is_column": node.name in table})
            if not state["is_column"]:
                return wrap_constant(BUILTIN_CONSTANTS[node.name])
        if (matrix := table.matrices.get(node.name)) is not None and matrix.shape[1] > 1:
            return wrap_matrix(matrix)
        column, scale = table[node.name], table.time_scales.get(node.name)
        return column if scale is None else TimeVector(to_numeric(column), scale)
    if isinstance(node, Constant):
        if node.value is None:
            raise InputError("NULL cannot be used in a formula.")
        return wrap_constant(node.value)
    name = node.function.rpartition("::")[2]
    function = partial(call_with_r_matching, _resolve_function(name, node, states), node.keywords)
    values = [_evaluate_node(argument, table, states) for argument in node.arguments]
    try:
        if name not in TIME_FUNCTIONS and any(isinstance(value, TimeVector) for value in values):
            return apply_to_times(name, function, values)
        return function(values)
    except ValueError as error:  # an InputError, or numpy's error for mismatched lengths
        raise InputError(f"Cannot compute {deparse(node)}: {str(error).rstrip('.')}.") from None


def _resolve_function(
    name: str, call: Call, states: dict[str, TransformState]
) -> Callable[..., Value]:
    if name in STATEFUL_FUNCTIONS:
        return partial(STATEFUL_FUNCTIONS[name], states.setdefault(deparse(call), {}))
    if name == "$":
        raise InputError(
            f"Write {deparse(call.arguments[1])}, not {deparse(call)}, and pass data=."
        )
    function = OPERATORS.get(name) or STATELESS_FUNCTIONS.get(name) or TIME_FUNCTIONS.get(name)
    if function is None:
        registered = (*STATELESS_FUNCTIONS, *STATEFUL_FUNCTIONS, *TIME_FUNCTIONS)
        valid_names = [key for key in registered if key != "("]
        raise InputError(f"A formula cannot call {name!r}. {suggest_name(name, valid_names)}")
    return function


def validate_arguments(call: Call) -> None:
    """Raise an InputError if the arguments of `call` do not match its function's signature."""
    function = _resolve_function(call.function.rpartition("::")[2], call, {})
    _match_arguments(function, call.keywords, call.arguments)


def call_with_r_matching(
    function: Callable[..., Result], keywords: tuple[str | None, ...], values: Sequence[Any]
) -> Result:
    """Call `function` with R's argument matching: by full or partial name, then by position."""
    positional, named = _match_arguments(function, keywords, values)
    return function(*positional, **named)


def _match_arguments(
    function: Callable[..., Any], keywords: tuple[str | None, ...], values: Sequence[Any]
) -> tuple[list[Any], dict[str, Any]]:
    signature = inspect.signature(function)
    parameters = signature.parameters.values()
    names = [p.name for p in parameters if p.kind is not p.VAR_POSITIONAL]
    named: dict[str, Any] = {}
    positional = []
    for keyword, value in zip(keywords, values, strict=True):
        if keyword is None:
            positional.append(value)
        else:
            name = input_validation.match_option("argument", keyword.replace(".", "_"), names)
            named[name] = value
    if len(names) == len(parameters):
        for name in names:
            if positional and name not in named:
                named[name] = positional.pop(0)
    try:
        signature.bind(*positional, **named)
    except TypeError as error:
        raise InputError("it has too many arguments" if positional else str(error)) from None
    return positional, named
