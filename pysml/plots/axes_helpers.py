"""Helpers that all plots use: axes, colors, label escaping and model validation."""

from typing import Any
from weakref import WeakSet

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgb

from .._core.errors import InputError, quote_names
from .._core.types import Ints

# Okabe and Ito's colors, which color-blind readers can distinguish, followed by six more.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#444444", "#882255", "#999933", "#332288", "#44AA99", "#AA4499"),
)
FOREGROUND_COLOR, SECONDARY_COLOR = "#222222", "#888888"
# The figures whose size the user did not choose. A plot may enlarge them to stay legible.
RESIZABLE_FIGURES: WeakSet[Any] = WeakSet()


def resolve_axes(ax: Any = None, **subplot_options: Any) -> Any:
    """Return `ax`, or the axes of a new figure if it is None."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    figure = pyplot.figure(layout="constrained")
    RESIZABLE_FIGURES.add(figure)
    return figure.add_subplot(**subplot_options)


def get_color(index: int, palette: Any = None) -> Any:
    """Return the color at `index` in `palette`, which repeats cyclically."""
    colors = palette or PALETTE
    return colors[index % len(colors)]


def lighten_color(color: Any) -> tuple[float, float, float]:
    """Return `color` blended with white, for filled regions."""
    red, green, blue = (0.18 * channel + 0.82 for channel in to_rgb(color))
    return red, green, blue


def escape_label(text: object) -> str:
    """Escape `text` for matplotlib, where $ starts math and a leading _ hides a legend entry."""
    label = str(text).replace("$", r"\$")
    return "\N{ZERO WIDTH SPACE}" * label.startswith("_") + label


def add_feature_names(model: Any, points: Any) -> Any:
    """Return `points` with the column names that `model` was fitted with, if it has any."""
    names = getattr(model, "feature_names_in_", None)
    return points if names is None else pd.DataFrame(points, columns=names)


def require_attribute(model: Any, attribute: str, expected_type: str) -> None:
    """Reject a `model` without `attribute`. `expected_type` names the models that have it."""
    if not hasattr(model, attribute):
        raise InputError(
            f"The plot requires a fitted {expected_type}, but model is an unfitted or "
            f"unsupported {type(model).__name__}."
        )


def encode_class_labels(model: Any, y: Any) -> Ints:
    """Return the index in `model.classes_` of each label in `y`."""
    require_attribute(model, "classes_", "classifier")
    labels = np.ravel(y).tolist()
    index_by_label = {label: index for index, label in enumerate(model.classes_)}
    if unknown_labels := dict.fromkeys(label for label in labels if label not in index_by_label):
        raise InputError(
            f"y has {quote_names(unknown_labels)}, "
            f"but the classes are {quote_names(index_by_label)}."
        )
    return np.array([index_by_label[label] for label in labels])
