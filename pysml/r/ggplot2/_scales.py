"""R's default scales, and R's vectors as the arguments of a scale."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..._core.factor import format_level
from ._colors import Gradient
from ._mappings import MISSING_LEVEL, add_missing_level, is_discrete, merge_levels
from ._plotnine import plotnine

_DISCRETE_VALUES: dict[str, list[Any]] = {
    "shape": [16, 17, 15, 3, 7, 8],
    "linetype": ["solid", "22", "42", "44", "13", "1343", "73", "2262", "12223242", "F282"],
}
_VECTOR_TYPES = (np.ndarray, pd.Series, pd.Categorical, tuple, list, float, int, np.integer, str)
_BOXPLOT_AESTHETICS = ("xmin_final", "xmax_final", "xlower", "xmiddle", "xupper")


def is_discrete_scale(scale: Any) -> bool:
    """Return whether `scale` maps levels."""
    return isinstance(scale, plotnine.scales.scale_discrete.scale_discrete)


def add_default_scales(scales: Any, data: pd.DataFrame) -> None:
    """Add a scale for each aesthetic in `data` that has none."""
    for name in data:
        if scales.get_scales(name):
            continue
        if name in ("color", "fill") and data[name].dtype.kind == "f":
            scales.append(getattr(plotnine, f"scale_{name}_gradient")())
        else:
            scales.add_defaults(data, {name: name})


def adapt_scales(scales: Any) -> None:
    """Convert the arrays among the arguments of `scales`, and interpolate gradients as R does."""
    for scale in scales:
        for name in ("breaks", "minor_breaks", "limits", "labels", "expand"):
            value = getattr(scale, name, None)
            # A bool selects or removes the default, and any other scalar is a vector in R.
            if isinstance(value, _VECTOR_TYPES) and not isinstance(value, bool):
                setattr(scale, name, _convert_argument(scale, name, value))
        palette: Any = vars(scale).get("palette")
        if type(palette).__name__ == "gradient_n_pal":
            scale.palette = Gradient(palette.colors, palette.values)
        elif type(scale).__name__.endswith("_manual"):
            scale.palette = partial(_get_values, _convert_values(scale.palette(0)))
        elif scale.aesthetics[0] in _DISCRETE_VALUES and "identity" not in type(scale).__name__:
            scale.palette = partial(_pad_values, _DISCRETE_VALUES[scale.aesthetics[0]])
        if scale.labels is True:
            scale.labels = _select_label_format(scale)
        if not is_discrete_scale(scale) and isinstance(scale.limits, list) and None in scale.limits:
            ends = [end if end is None else scale.inverse([end])[0] for end in scale.limits]
            scale.limits = partial(_complete_limits, ends)
        if "x" in scale.aesthetics:
            scale.aesthetics = list(dict.fromkeys([*scale.aesthetics, *_BOXPLOT_AESTHETICS]))


def _select_label_format(scale: Any) -> Any:
    """Return R's format of the breaks where plotnine has another, and otherwise True."""
    if is_discrete_scale(scale):
        return _format_levels
    if isinstance(scale, plotnine.scales.scale_datetime.scale_datetime):
        return _format_times
    return _format_numbers if scale.is_log_scale else True


def _format_levels(levels: Sequence[Any]) -> list[str]:
    return [MISSING_LEVEL if pd.isna(level) else str(level) for level in levels]


def _format_numbers(numbers: Sequence[float]) -> list[str]:
    return [f"{number:.7g}" for number in numbers]


def _format_times(times: Sequence[Any]) -> list[str]:
    """Omit the fields that are at their first value in all `times`."""
    texts = [time.strftime("%Y-%m-%d %H:%M:%S") for time in times]
    for suffix in (":00", " 00:00", "-01", "-01"):
        if not all(text.endswith(suffix) for text in texts):
            break
        texts = [text.removesuffix(suffix) for text in texts]
    return texts


def _complete_limits(ends: Sequence[Any], data_range: Sequence[Any]) -> list[Any]:
    return [default if end is None else end for end, default in zip(ends, data_range, strict=True)]


def _pad_values(values: list[Any], level_count: int) -> list[Any]:
    """R does not draw the levels for which it has no symbol."""
    return [*values, *[np.nan] * level_count]


def _convert_argument(scale: Any, name: str, value: Any) -> Any:
    if name == "labels" and _is_named_vector(value):
        return value.to_dict()
    items = list(value) if np.ndim(value) else [value]
    if name == "labels" or (name != "expand" and is_discrete_scale(scale)):
        return list(map(format_level, items))
    return [None if name == "limits" and pd.isna(item) else item for item in items]


def _is_named_vector(values: Any) -> bool:
    return isinstance(values, pd.Series) and values.index.dtype.kind == "O"


def _convert_values(values: Any) -> Any:
    if _is_named_vector(values):
        return values.to_dict()
    if isinstance(values, dict):
        return {format_level(level): value for level, value in values.items()}
    return [values] if np.isscalar(values) else list(values)


def _get_values(values: Any, level_count: int) -> Any:
    return values


def unify_levels(scales: Any, frames: Sequence[pd.DataFrame]) -> None:
    """Give all the columns of each discrete scale the same levels, in place."""
    for scale in filter(is_discrete_scale, scales):
        cells = [(f, n) for f in frames for n in scale.aesthetics if n in f and is_discrete(f[n])]
        levels = merge_levels((frame[name] for frame, name in cells), scale.drop)
        has_missing_values = any(frame[name].hasnans for frame, name in cells)
        if scale.aesthetics[0] in ("x", "y") and has_missing_values and scale.na_translate:
            levels = list(dict.fromkeys([*levels, MISSING_LEVEL]))
            for frame, name in cells:
                frame[name] = add_missing_level(frame[name], levels)
        is_fixed = isinstance(scale.limits, list)
        for frame, name in cells:
            frame[name] = frame[name].cat.set_categories(scale.limits if is_fixed else levels)
        if cells and scale.limits is None:
            scale.limits = partial(_sort_levels, {level: k for k, level in enumerate(levels)})


def _sort_levels(ranks: dict[str, int], levels: Sequence[Any]) -> list[Any]:
    """plotnine collects the levels in the order of the layers."""
    return sorted(levels, key=lambda level: ranks.get(level, len(ranks)))
