"""Input validation that several bases use."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

import numpy as np

from ...._core import input_validation
from ...._core.errors import InputError
from ...._core.types import Floats
from ....formula.design import validate_design_size
from ..basis import MAX_COLUMNS

if TYPE_CHECKING:
    from ....io.r_fields import RModelFields


def validate_distinct_count(distinct_count: int, k: int) -> None:
    """Raise an InputError if `distinct_count` values cannot determine `k` coefficients."""
    if distinct_count == 1:
        raise InputError("its variable is constant. Remove the term.")
    if distinct_count < k:
        advice = f"Set k = {distinct_count} or less" if distinct_count > 2 else "Use a linear term"
        raise InputError(f"it has {distinct_count} distinct values, fewer than k = {k}. {advice}.")


def validate_product_size(column_counts: Sequence[int], row_count: int) -> int:
    """Return the column count of a row-wise Kronecker product, if it is within the limits."""
    product = math.prod(column_counts)
    column_count = input_validation.validate_integer(
        "the number of columns", product, maximum=MAX_COLUMNS
    )
    validate_design_size(row_count, column_count)
    return column_count


def reject_r_feature(fields: "RModelFields", feature: str) -> NoReturn:
    """Raise an InputError that names an unsupported `feature` of a model that R saved."""
    fields.raise_conversion_error(f"pysml does not support mgcv's {feature}")


def validate_r_column_count(fields: "RModelFields", column_count: int) -> int:
    """Return the `column_count` of a smooth that R saved, if it is at most `MAX_COLUMNS`."""
    if column_count > MAX_COLUMNS:
        fields.raise_conversion_error(f"it has more than {MAX_COLUMNS:,} coefficients")
    return column_count


def read_r_knots(fields: "RModelFields", name: str) -> Floats:
    """Read the strictly increasing knots in the field `name` of a smooth that R saved."""
    knots = fields.read_numbers(name)
    if validate_r_column_count(fields, len(knots)) < 3 or (np.diff(knots) <= 0).any():
        fields.raise_conversion_error("it needs three or more knots in increasing order")
    return knots
