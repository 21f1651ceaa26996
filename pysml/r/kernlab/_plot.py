"""Preparation of the points and the grid of decision values that `KSVM.plot` draws."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError, quote_names, suggest_name
from ..._core.types import Bools, Floats, Ints
from ...plots.decision_values import draw_decision_values
from ...plots.svm import ScatterData
from ._fields import KSVMFields


def plot_ksvm(
    fit: KSVMFields,
    data: Any,
    grid: int,
    fixed_values: Mapping[str, float],
    limits: tuple[Any, Any],
    ax: Any,
) -> Any:
    """Implement `KSVM.plot`. `limits` holds `xlim` and `ylim`."""
    model, names = fit._model, fit._transformer.names
    if len(model.classes) != 2 or model.kernel is None:
        raise InputError("plot needs a classifier of two classes that was fitted to predictors.")
    size = input_validation.validate_integer("grid", grid, minimum=2, maximum=2000)
    vertical, horizontal = _select_axes(names, fixed_values)
    x, is_support, codes = _collect_points(fit, data)
    xs = _build_grid("xlim", x[:, horizontal], limits[0], size)
    ys = _build_grid("ylim", x[:, vertical], limits[1], size)
    constants = [input_validation.validate_float(name, fixed_values.get(name, 0)) for name in names]
    grid_rows = np.tile(constants, (size * size, 1))
    grid_rows[:, horizontal], grid_rows[:, vertical] = np.tile(xs, size), np.repeat(ys, size)
    decisions = model.compute_decision_values(grid_rows).reshape(size, size)
    points = ScatterData(
        x[:, horizontal], x[:, vertical], is_support, names[horizontal], names[vertical], codes
    )
    return draw_decision_values(points, xs, ys, decisions, ax)


def _select_axes(names: list[str], fixed_values: Mapping[str, float]) -> list[int]:
    for name in fixed_values:
        if name not in names:
            raise InputError(
                f"slice names {name!r}, which is no column. {suggest_name(name, names)}"
            )
    axes = [index for index, name in enumerate(names) if name not in fixed_values]
    if len(axes) != 2:
        raise InputError(
            f"plot needs two columns that slice does not fix, but there are {len(axes)}. "
            f"The columns are {quote_names(names)}."
        )
    return axes


def _collect_points(fit: KSVMFields, data: Any) -> tuple[Floats, Bools, Ints]:
    """Return the unscaled rows to draw, the mask of support vectors, and the classes as 0 and 1."""
    model, target = fit._model, fit._response.target
    codes, scaling = (target == target.max()).astype(np.int64), model.x_scaling
    if data is None:
        vectors = model.vectors
        if scaling:  # an ignored column has an infinite divisor
            vectors = vectors * np.nan_to_num(scaling.scale, posinf=0) + scaling.center
        return vectors, np.full(len(vectors), True), codes[model.support]
    x = fit._transformer(data)[0]
    x = x[fit._rows.fitted_indices] if len(x) == len(fit._rows.index) else x
    if len(x) != len(target) or not np.allclose(
        scaling.transform(x[model.support]) if scaling else x[model.support], model.vectors
    ):
        raise InputError("data must be the training data, whose rows have the model's classes.")
    return x, np.isin(np.arange(len(x)), model.support), codes


def _build_grid(name: str, values: Floats, limits: Any, size: int) -> Floats:
    if limits is None:
        padding = 0.5 * (values.min() == values.max())
        return np.linspace(values.min() - padding, values.max() + padding, size)
    bounds = input_validation.to_float_array(name, limits)
    if bounds.shape != (2,) or not np.isfinite(bounds).all() or bounds[0] == bounds[1]:
        raise InputError(f"{name} must be two different finite numbers, not {limits!r}.")
    return np.linspace(bounds[0], bounds[1], size)
