"""The arguments and results that mlbench's generators share."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats, Ints
from ..._rlang.atomic import MAX_INTEGER
from ..._rlang.containers import Matrix
from ...datasets.simulation.sampler import LabeledPoints, Sampler
from .._common.numeric_arguments import read_numbers
from ._problem import ClassificationProblem


def create_sampler() -> Sampler:
    return Sampler(get_shared_rng())


def read_size(name: str, value: Any, minimum: int = 1, maximum: int = MAX_INTEGER) -> int:
    """Return `value`, which must be a whole number."""
    size = input_validation.validate_float(name, value, minimum=minimum, maximum=maximum)
    if not size.is_integer():
        raise InputError(f"{name} must be a whole number, not {size:g}.")
    return int(size)


def read_sd(value: Any, name: str = "sd") -> float:
    return input_validation.validate_float(name, value, minimum=0)


def read_sides(sides: Any, dimension: int) -> Floats:
    lengths = read_numbers("sides", sides)
    if len(lengths) not in (1, dimension) or not np.isfinite(lengths).all():
        raise InputError(f"sides must be one finite number or {dimension}, not {lengths}.")
    return np.resize(lengths, dimension)


def divide_rows(n: Any, relsize: Any, class_count: int, exact_size: bool) -> Ints:
    """Round the size of each class. The last class makes up the difference from `n`."""
    row_count = read_size("n", n)
    shares = input_validation.validate_positive_floats("relsize", relsize)
    if len(shares) != class_count:
        raise InputError(f"relsize must have {class_count} values, not {len(shares)}.")
    sizes = np.round(row_count * shares / shares.sum()).astype(np.int64)
    excess = sizes.sum() - row_count
    if exact_size and excess > 0:
        report_deviation("R returns more than n rows.", exact_size=False)
    sizes[-1] += -excess if exact_size else abs(excess)
    if sizes[-1] < 0:
        raise InputError(f"n = {row_count} is too small for the proportions in relsize.")
    return sizes


def build_problem(
    name: str, points: LabeledPoints, column_names: list[str] | None = None
) -> ClassificationProblem:
    """Return R's object, whose levels are the classes that occur."""
    codes, observed = pd.factorize(points.classes, sort=True)
    classes = pd.Categorical.from_codes(codes, pd.Index([str(code + 1) for code in observed]))
    x = points.x if column_names is None else Matrix(points.x, columns=column_names)
    return ClassificationProblem({"x": x, "classes": classes}, (f"mlbench.{name}", "mlbench"))
