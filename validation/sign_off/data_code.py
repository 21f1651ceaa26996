"""The Python statements that build the variables of a user's fit from the user's tables."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pysml import InputError
from pysml._core.dataframes import Table
from pysml._core.random.random_state import get_shared_rng
from pysml._core.types import Floats
from pysml._rlang.syntax import Node, deparse
from pysml.formula.evaluate import evaluate_operand
from pysml.formula.frame import select_rows
from pysml.r import base

from ..core.call_conventions import DATA_ARGUMENTS
from ..core.call_translation import parse_named_arguments
from ..core.case import Variables
from ..tracing.traced_fit import AUXILIARY_INPUTS
from .row_usage import RowUsage
from .user_tables import format_literal

_BLOCK_SIZE = 624  # The number of words in the state of the Mersenne-Twister.
_MAX_SKIPPED_BLOCKS = 100_000
_MAX_LITERAL_LENGTH = 20


@dataclass
class DataCode:
    """The statements that follow the reading of the tables.

    Attributes
    ----------
    lines : list of str
        The Python statements.
    arguments : dict
        The arguments that the Python call takes as R expressions in the columns of `train`.
    loads_variables : bool
        Whether `lines` load variables that only R can compute from a file.
    """

    lines: list[str] = field(default_factory=list)
    arguments: dict[str, str] = field(default_factory=dict)
    loads_variables: bool = False


def build_data_code(
    call: str,
    inputs: Variables,
    train: pd.DataFrame,
    held_out: RowUsage | None,
    is_computed: bool,
    variables_path: Path,
) -> DataCode:
    """Return the code for the `inputs` of the traced form of the user's `call`.

    `is_computed` says that R derived the rows or a column of `inputs["train"]`.
    """
    code, arguments = DataCode(), _parse_arguments(call)
    new = held_out and held_out.table.frame.iloc[held_out.used_rows - 1]
    definitions: dict[str, str | None] = {}
    for name, value in inputs.items():
        if name == "train":
            definitions |= {name: None} if is_computed else {}
        elif name in AUXILIARY_INPUTS:
            continue
        elif "train" in inputs and not is_computed and _is_argument(name, arguments, value, train):
            code.arguments[name] = deparse(arguments[name], is_exact=True)
        else:
            is_predicted = name == "x" and new is not None
            template = _find_definition(
                value, train, (inputs["new"], new) if is_predicted else None
            )
            definitions[name] = template and template.replace("<table>", "train")
            if is_predicted:
                definitions["new"] = template and template.replace("<table>", "new")
    if held_out and is_computed:
        definitions["new"] = None
    if held_out and definitions.get("new", "new"):
        code.lines += held_out.format_selection()
    code.loads_variables = None in definitions.values()
    if code.loads_variables:
        code.lines += [
            "# pysml cannot evaluate part of the call, so R computed these variables.",
            f"computed = base.readRDS({format_literal(str(variables_path))})",
        ]
    # The other definitions refer to the file's table, so `train` is replaced last.
    for name in sorted(definitions, key=lambda name: name == "train"):
        code.lines.append(f"{name} = {definitions[name] or f'computed[{format_literal(name)}]'}")
    return code


def count_argument_draws(seed: int, random_state: Floats) -> int:
    """Return how many numbers R drew from `seed` until it had `random_state`, before the fit."""
    _, index, *words = random_state.astype(np.int64)
    expected = np.array(words).astype(np.uint32)
    base.set_seed(seed)
    for block_count in range(_MAX_SKIPPED_BLOCKS):
        if np.array_equal(get_shared_rng().state[:_BLOCK_SIZE], expected):
            return int((block_count - 1) * _BLOCK_SIZE + index)
        base.runif(_BLOCK_SIZE)
    raise InputError("The call's arguments change the seed. Pass it with --seed instead.")


def _parse_arguments(call: str) -> dict[str, Node]:
    with suppress(InputError):  # pysml parses only the syntax of formulas.
        return parse_named_arguments(call)
    return {}


def _is_argument(name: str, arguments: Mapping[str, Node], value: Any, train: pd.DataFrame) -> bool:
    """Return whether pysml evaluates the user's expression for the argument `name` to `value`."""
    if name in DATA_ARGUMENTS and name in arguments:
        with suppress(InputError):
            if name == "subset":
                actual = select_rows(deparse(arguments[name], is_exact=True), Table(train)) + 1
                return np.array_equal(actual, value)
            values = evaluate_operand(arguments[name], Table(train), {})
            return values.shape == value.shape and np.allclose(values, value, 1e-15, 0, True)
    return False


def _find_definition(
    value: Any, train: pd.DataFrame, held_out: tuple[Any, Any] | None
) -> str | None:
    """Return an expression in `<table>` for `value`. It must also give the `held_out` value."""
    pairs = [(pd.DataFrame(value), train)]
    pairs += [(pd.DataFrame(held_out[0]), held_out[1])] if held_out else []
    names = [
        next((name for name in train if _has_column(pairs, index, name)), None)
        for index in range(pairs[0][0].shape[1])
    ]
    if None not in names:
        if np.ndim(value) == 1:
            return f"<table>[{format_literal(names[0])}]"
        is_frame = isinstance(value, pd.DataFrame)
        return f"<table>[{format_literal(names)}]{'' if is_frame else '.to_numpy(float)'}"
    if held_out or np.ndim(value) > 1 or not pd.api.types.is_numeric_dtype(value):
        return None
    if len(value) <= _MAX_LITERAL_LENGTH and len(value) != len(train) and np.isfinite(value).all():
        return f"np.array({value.tolist()})"
    return _find_binary_coding(value, train)


def _has_column(pairs: list[tuple[pd.DataFrame, pd.DataFrame]], index: int, name: str) -> bool:
    return all(
        name in table
        and len(table) == len(values)
        and _list_values(table[name][:10]) == _list_values(values.iloc[:10, index])
        and _list_values(table[name]) == _list_values(values.iloc[:, index])
        for values, table in pairs
    )


def _list_values(column: pd.Series) -> list[Any]:
    return column.astype(object).where(column.notna(), None).tolist()


def _find_binary_coding(value: Any, train: pd.DataFrame) -> str | None:
    """Return the expression for two numbers that encode one level of a factor against the rest."""
    numbers = np.unique(value).tolist()
    if len(numbers) != 2 or len(value) != len(train) or not np.isfinite(numbers).all():
        return None
    for name, column in train.select_dtypes("category").items():
        for number, other in (numbers[::-1], numbers):
            label = column[value == number].iloc[0]
            if isinstance(label, str) and np.array_equal(column == label, value == number):
                condition = f"<table>[{format_literal(name)}] == {format_literal(label)}"
                return f"np.where({condition}, {number!r}, {other!r})"
    return None
