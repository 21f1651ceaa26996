"""`ggplot` for the result of `train`."""

from typing import Any

import pandas as pd

from ..._core.errors import InputError
from ..._core.input_validation import validate_boolean
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ._model import Train
from ._plotting import build_profile
from ._text import format_values

_MAX_PARAMETER_COUNT = 4


@reject_unknown_arguments
def ggplot(data: Train, *, metric: str | None = None, highlight: bool = False) -> Any:
    """Plot a resampled measure against the tuning parameters with plotnine.

    The parameter with the most values is on the x axis. The next has colors, and others panels.

    Parameters
    ----------
    data : Train
        The result of `train`.
    metric : str, optional
        The measure. The default is that which selected the model.
    highlight : bool, default=False
        Whether to mark the selected candidate.

    Returns
    -------
    plotnine.ggplot
        The plot, to which layers and themes can be added.
    """
    import plotnine

    from .. import ggplot2

    profile = build_profile(validate_model_type("train", Train, data), metric)
    if len(profile.labels) > _MAX_PARAMETER_COUNT:
        raise InputError(f"At most {_MAX_PARAMETER_COUNT} tuning parameters can be plotted.")
    # plotnine evaluates the names in a mapping, so the columns get plain ones.
    names = {name: name.replace(".", "_") for name in profile.labels}
    (first, x), *others = names.items()
    frame = profile.results[[*names, profile.metric]].set_axis([*names.values(), "value"], axis=1)
    for _, column in others:
        frame[column] = _to_labeled_factor(frame[column])
    plot = ggplot2.ggplot(frame, plotnine.aes(x, "value"))
    plot += plotnine.labs(x=profile.labels[first], y=profile.metric_label)
    if validate_boolean("highlight", highlight):
        best, color = frame.loc[profile.best.index], "black" if others else "red"
        plot += plotnine.geom_point(data=best, color=color, fill="none", size=4, shape="D")
    if not others:
        return plot + plotnine.geom_point() + plotnine.geom_line()
    (second, color), facets = others[0], [column for _, column in others[1:]]
    plot += plotnine.geom_point(plotnine.aes(color=color, shape=color))
    plot += plotnine.geom_line(plotnine.aes(color=color))
    plot += plotnine.labs(color=profile.labels[second], shape=profile.labels[second])
    if len(facets) == 1:
        plot += plotnine.facet_wrap(facets, labeller="label_both")
    elif facets:
        plot += plotnine.facet_grid(*facets, labeller="label_both")
    return plot


def _to_labeled_factor(values: pd.Series) -> pd.Categorical:
    codes, distinct = pd.factorize(values, sort=True)
    labels = [text.strip() for text in format_values(distinct, 15)]
    return pd.Categorical.from_codes(codes, labels)
