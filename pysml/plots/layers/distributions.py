"""Statistics that describe the distribution of one variable."""

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats
from ...smoothers.density import compute_silverman_bandwidth, estimate_density
from .panels import StatisticInput, compute_resolution, get_weights

_NOTCH_FACTOR = 1.58  # McGill, Tukey and Larsen (1978).


def compute_density(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Estimate the density of `x` over the whole axis, or with `trim` over the group's range."""
    limits = None if inputs.parameters["trim"] else inputs.axis.limits
    return _tabulate_density(group, "x", inputs, limits, 0)


def compute_violin(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Estimate the density of `y`. `scale_violins` then gives each violin its width."""
    table = _tabulate_density(group, "y", inputs, None, 0 if inputs.parameters["trim"] else 3)
    return table.assign(**_locate_group(group, inputs, 0.9))


def scale_violins(panel: pd.DataFrame, rule: str) -> pd.DataFrame:
    """Add the relative widths by `rule`, which is "area", "count" or "width"."""
    widths = panel["scaled"] if rule == "width" else panel["density"] / panel["density"].max()
    return panel.assign(
        violinwidth=widths * (panel["n"] / panel["n"].max() if rule == "count" else 1)
    )


def _tabulate_density(
    group: pd.DataFrame,
    name: str,
    inputs: StatisticInput,
    limits: tuple[float, float] | None,
    margin_bandwidths: float,
) -> pd.DataFrame:
    values, bandwidth = group[name].to_numpy(), inputs.parameters["bw"]
    if inputs.parameters["kernel"] not in ("gaussian", "gau"):
        raise InputError(f"kernel must be 'gaussian', not {inputs.parameters['kernel']!r}.")
    if isinstance(bandwidth, str) and bandwidth != "nrd0":
        raise InputError(f"bw must be a number or 'nrd0', not {bandwidth!r}.")
    if len(values) < 2:
        return pd.DataFrame()
    if bandwidth == "nrd0":
        bandwidth = compute_silverman_bandwidth(values)
    margin = margin_bandwidths * bandwidth
    limits = limits or (values.min() - margin, values.max() + margin)
    bandwidth *= inputs.parameters["adjust"]
    points, densities = estimate_density(values, bandwidth, limits, get_weights(group))
    scaled = densities / densities.max()
    columns = {"density": densities, "scaled": scaled, "ndensity": scaled, "n": len(values)}
    return pd.DataFrame({name: points, "count": densities * len(values), **columns})


def _locate_group(group: pd.DataFrame, inputs: StatisticInput, share: float) -> dict[str, float]:
    """Return the center and the width of a group. By default it has `share` of the resolution."""
    lower, upper = group["x"].min(), group["x"].max()
    width = inputs.parameters.get("width") or share * compute_resolution(
        inputs.layer_data["x"], inputs.axis.is_discrete, includes_zero=True
    )
    return {"x": (lower + upper) / 2, "width": 0.9 * (upper - lower) or width}


def compute_boxplot(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Compute the quartiles of `y`, and whiskers within `coef` interquartile ranges of the box."""
    values = group["y"].to_numpy()
    lower, middle, upper = np.quantile(values, [0.25, 0.5, 0.75])
    reach = inputs.parameters["coef"] * (upper - lower)
    is_outlier = (values < lower - reach) | (values > upper + reach)
    notch = _NOTCH_FACTOR * (upper - lower) / np.sqrt(len(values))
    row = {
        "ymin": values[~is_outlier].min(initial=lower),
        "lower": lower,
        "middle": middle,
        "upper": upper,
        "ymax": values[~is_outlier].max(initial=upper),
        "outliers": values[is_outlier],
        "notchlower": middle - notch,
        "notchupper": middle + notch,
        "relvarwidth": np.sqrt(len(values)),
    }
    return pd.DataFrame([row | _locate_group(group, inputs, 0.75)])


def compute_ecdf(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Evaluate the empirical distribution function of `x`."""
    values, indices = np.unique(group["x"], return_inverse=True)
    point_count = inputs.parameters["n"]
    points = values if point_count is None else np.linspace(values[0], values[-1], point_count)
    points = np.r_[-np.inf, points, np.inf] if inputs.parameters["pad"] else points
    totals = np.r_[0, np.bincount(indices, get_weights(group)).cumsum()]
    shares = totals[np.searchsorted(values, points, "right")] / totals[-1]
    return pd.DataFrame({"x": points, "ecdf": shares})


def compute_qq_points(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Pair the sorted aesthetic `sample` with the quantiles of a theoretical distribution."""
    sample_size = len(group)
    offset = 3 / 8 if sample_size <= 10 else 1 / 2
    probabilities = (np.arange(1, sample_size + 1) - offset) / (sample_size + 1 - 2 * offset)
    quantiles = _compute_theoretical_quantiles(probabilities, inputs)
    return pd.DataFrame({"sample": np.sort(group["sample"]), "theoretical": quantiles})


def compute_qq_line(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Compute the line through two quantiles, which are the quartiles by default."""
    probabilities = np.asarray(inputs.parameters["line_p"])
    x = _compute_theoretical_quantiles(probabilities, inputs)
    y = np.quantile(group["sample"], probabilities)
    slope = (y[1] - y[0]) / (x[1] - x[0])
    intercept = y[0] - slope * x[0]
    ends = compute_qq_points(group, inputs)["theoretical"].to_numpy()[[0, -1]]
    columns = {"x": ends, "y": intercept + slope * ends, "slope": slope, "intercept": intercept}
    return pd.DataFrame(columns)


def _compute_theoretical_quantiles(probabilities: Floats, inputs: StatisticInput) -> Floats:
    import scipy.stats

    distribution = getattr(scipy.stats, inputs.parameters["distribution"])
    return distribution.ppf(probabilities, **inputs.parameters["dparams"])


def summarize_positions(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Summarize `y` at each distinct `x`, by default with its mean and standard error."""
    by_position = group.groupby("x")["y"]
    functions = {name: inputs.parameters[f"fun_{name}"] for name in ("y", "ymin", "ymax")}
    if not any(functions.values()):
        means, errors = by_position.mean(), by_position.sem()
        columns = {"y": means, "ymin": means - errors, "ymax": means + errors}
    else:
        columns = {
            name: by_position.agg(function).astype(float) if function else np.nan
            for name, function in functions.items()
        }
    return pd.DataFrame(columns).reset_index()
