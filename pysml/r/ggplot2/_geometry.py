"""The orientation, the extents and the position adjustment of a layer's rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..._core.random.random_state import RRandomState, get_shared_rng
from ...plots.layers import positions
from ...plots.layers.panels import compute_resolution
from ._mappings import is_discrete

_MAX_SEED = 2**31 - 1
_SUFFIXES = ("", "min", "max", "end", "intercept", "min_final", "max_final")
_FLIPPED_NAMES = {f"x{suffix}": f"y{suffix}" for suffix in _SUFFIXES}
_FLIPPED_NAMES |= {f"x{name}": name for name in ("lower", "middle", "upper")}
_FLIPPED_NAMES |= {second: first for first, second in _FLIPPED_NAMES.items()}
_RANGE_GEOMS = {"errorbar", "linerange", "pointrange", "crossbar", "ribbon"}
ADJUSTED_POSITIONS = ("stack", "fill", "dodge", "dodge2", "jitter")


def flip_columns(data: pd.DataFrame, is_flipped: bool = True) -> pd.DataFrame:
    """Exchange the aesthetics of both axes, if `is_flipped`."""
    return data.rename(columns=_FLIPPED_NAMES) if is_flipped else data


def is_horizontal(data: pd.DataFrame, stat_name: str, geom_names: set[str]) -> bool:
    """Return whether the evaluated aesthetics `data` have the independent variable in `y`."""
    if stat_name in ("count", "bin", "density", "ecdf"):
        return "x" not in data and "y" in data
    if (
        stat_name == "identity"
        and not geom_names.isdisjoint(_RANGE_GEOMS)
        and "area" not in geom_names
    ):
        return "xmin" in data and "ymin" not in data
    is_distribution = stat_name in ("boxplot", "ydensity")
    if "x" not in data or "y" not in data:
        return is_distribution and "x" in data
    if is_discrete(data["x"]) or is_discrete(data["y"]):
        is_oriented = is_distribution or "bar" in geom_names or stat_name == "summary"
        return is_oriented and not is_discrete(data["x"])
    if not is_distribution:
        return False
    value_counts = data.groupby("group")[["x", "y"]].nunique().max()
    return value_counts["y"] == 1 and value_counts["x"] > 1


def add_extents(
    data: pd.DataFrame, geom: Any, geom_names: set[str], is_axis_discrete: Mapping[str, bool]
) -> pd.DataFrame:
    """Add the columns that `geom` draws, such as the edges of a bar."""
    if not geom_names.isdisjoint(("bar", "errorbar", "crossbar", "tile")):
        data = _add_edges(data, "x", "width", geom, is_axis_discrete["x"], "tile" in geom_names)
        if "tile" in geom_names:
            return _add_edges(data, "y", "height", geom, is_axis_discrete["y"], True)
        if "bar" in geom_names:
            return data.assign(ymin=np.minimum(data["y"], 0), ymax=np.maximum(data["y"], 0))
        return data
    if "ribbon" in geom_names and "area" not in geom_names:
        return data.assign(y=data["ymin"])
    return geom.setup_data(data).reset_index(drop=True)


def _add_edges(
    data: pd.DataFrame, axis: str, size_name: str, geom: Any, is_discrete: bool, is_tile: bool
) -> pd.DataFrame:
    # The attribute `params` would also have plotnine's default.
    size = data[size_name] if size_name in data else geom._kwargs.get(size_name)
    if size is None:
        panels = data.groupby("PANEL", observed=True)[axis]
        size = min(compute_resolution(values, is_discrete) for _, values in panels)
        size *= 1 if is_tile else 0.9
    share = geom.params.get("just", 0.5)
    edges = {f"{axis}min": data[axis] - share * size, f"{axis}max": data[axis] + (1 - share) * size}
    return data.assign(**edges)


def adjust_positions(
    data: pd.DataFrame, name: str, options: Mapping[str, Any], is_axis_discrete: Mapping[str, bool]
) -> pd.DataFrame:
    """Apply to each panel the adjustment `name`, which is one of `ADJUSTED_POSITIONS`."""
    panels = [panel for _, panel in data.groupby("PANEL", observed=True)]
    is_single = options.get("preserve") == "single"
    if name == "jitter":
        # R draws one seed from the script's stream, and starts from it in every panel.
        rng, seed = get_shared_rng(), options["random_state"]
        seed = rng.draw_sample(_MAX_SEED, 1)[0] + 1 if seed is None else seed
        amounts = {"x": options["width"], "y": options["height"]}
        panels = [
            positions.jitter_rows(panel, amounts, is_axis_discrete, RRandomState(int(seed)))
            for panel in panels
        ]
    elif name == "dodge":
        keys = ["PANEL", "xmin" if "xmin" in data else "x"]
        slot_count = (
            data.groupby(keys, observed=True)["group"].nunique().max() if is_single else None
        )
        panels = [positions.dodge_groups(p, options["width"], slot_count) for p in panels]
    elif name == "dodge2":
        panels = _dodge_intervals(panels, options, is_single)
    else:
        vjust, is_reversed = options["vjust"], options["reverse"]
        panels = [positions.stack_rows(p, vjust, is_reversed, name == "fill") for p in panels]
    return pd.concat(panels).sort_index().reset_index(drop=True)


def _dodge_intervals(
    panels: list[pd.DataFrame], options: Mapping[str, Any], is_single: bool
) -> list[pd.DataFrame]:
    if "xmin" not in panels[0]:
        half_width = (options["width"] or 0) / 2
        panels = [p.assign(xmin=p["x"] - half_width, xmax=p["x"] + half_width) for p in panels]
    sizes = (positions.find_overlapping_clusters(p).value_counts().max() for p in panels)
    slot_count = max(sizes) if is_single else None
    padding, is_reversed = options["padding"], options["reverse"]
    return [positions.dodge_intervals(p, padding, slot_count, is_reversed) for p in panels]
