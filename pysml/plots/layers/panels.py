"""The input of a statistic, and the spacing of positions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..._core.types import Floats

_MIN_GAP = np.sqrt(np.finfo(float).eps)


@dataclass(frozen=True)
class Axis:
    """A position scale in one panel. `limits` are transformed, and `inverse` undoes `transform`."""

    limits: tuple[float, float]
    is_discrete: bool
    transform: Callable[[Any], Any]
    inverse: Callable[[Any], Any]


@dataclass(frozen=True)
class StatisticInput:
    """What a statistic needs besides the rows of one group.

    Attributes
    ----------
    parameters : mapping
        The arguments of the layer, by their names in plotnine.
    layer_data, panel_data : DataFrame
        The rows of all groups, in the whole layer and in this panel.
    axis : Axis
        The scale of the aesthetic `x`.
    """

    parameters: Mapping[str, Any]
    layer_data: pd.DataFrame
    panel_data: pd.DataFrame
    axis: Axis


Statistic: TypeAlias = Callable[[pd.DataFrame, StatisticInput], pd.DataFrame]


def get_weights(group: pd.DataFrame) -> Floats:
    """Return the aesthetic `weight`, which is 1 by default and 0 where it is missing."""
    return group["weight"].fillna(0).to_numpy(float) if "weight" in group else np.ones(len(group))


def compute_resolution(positions: Any, is_discrete: bool, includes_zero: bool = False) -> float:
    """Return the smallest gap between distinct `positions`, or 1 if there is none."""
    values = np.unique(np.asarray(positions, float))
    values = values[np.isfinite(values)]
    if is_discrete or len(values) < 2:
        return 1
    gaps = np.diff(np.union1d(values, [0]) if includes_zero else values)
    return float(min(gaps[gaps > _MIN_GAP], default=1))
