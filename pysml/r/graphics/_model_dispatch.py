"""Delegation to a model's own plot function, which draws in the panels of the current layout."""

import copy
import inspect
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from .._common.arguments import validate_argument_names
from ._axes import draw_titles
from ._coercion import flatten_values, to_vector
from ._colors import format_hex_codes, to_rgba
from ._device import get_current_axes, get_device, panel, panels
from ._style import GRAPHICAL_PARAMETER_NAMES, Style

if TYPE_CHECKING:
    from ..stats._linear_base import LinearModel

# Arguments of R's plot methods that are ignored unless the model's plot function declares them.
_COSMETIC_ARGUMENTS = (
    *("shade", "shade_col", "pages", "scheme", "jit", "hcolors", "contour_col", "theta", "phi"),
    *("color_palette", "level_plot", "number", "overlap", "col_regions", "rug", "ticktype"),
    *("branch_col", "branch_lty", "branch_lwd"),
)
_IGNORED_TEXT_ARGUMENTS = ("label", "pos", "offset", "vfont", "fwidth", "fheight")
_IGNORED_TERMPLOT_ARGUMENTS = (
    *("col_se", "lty_se", "lwd_se", "lwd_term"),
    *("col_res", "cex_res", "pch_res"),
)


def plot_model(model: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Plot a `model` that has a `plot` method. Return None, or the grid for `return_grid`."""
    if getattr(model, "_draws_on_device", False):  # It starts a panel itself, unless it adds.
        model.plot(*args, **kwargs)
        return None
    from ..gam import Gam
    from ..gbm import GBM
    from ..mgcv import GAM

    if isinstance(model, Gam):
        return plot_terms(model, *args, **kwargs)
    if isinstance(model, GAM):
        create_panels = partial(panels, together=bool(kwargs.get("pages")))
        return _delegate_plot(model.plot, args, kwargs, lambda: create_panels)
    if "data" in kwargs and args:  # R matches positional arguments to the remaining parameters.
        kwargs = dict(kwargs)
        args = (kwargs.pop("data"), *args)
    if kwargs.get("return_grid"):
        return model.plot(*args, **kwargs)
    if isinstance(model, GBM):  # R draws it with lattice, which takes a page in any layout.
        return _delegate_plot(model.plot, args, kwargs, lambda: panels(1, together=True)[0])
    return _delegate_plot(model.plot, args, kwargs, panel)


def label_model(model: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    """Call the `text` method of `model` on the current plot, with those `kwargs` it declares."""
    kwargs = {name: value for name, value in kwargs.items() if value is not None}
    forwarded_kwargs = _select_arguments("text", model.text, kwargs, _IGNORED_TEXT_ARGUMENTS)
    model.text(*args, **forwarded_kwargs, ax=get_current_axes())


def _select_arguments(
    generic: str, function: Any, kwargs: dict[str, Any], ignored_names: tuple[str, ...]
) -> dict[str, Any]:
    """Validate `kwargs`, and return those that `function` declares, in the forms that it takes."""
    declared_names = list(inspect.signature(function).parameters)
    validate_argument_names(
        generic, kwargs, [*declared_names, *GRAPHICAL_PARAMETER_NAMES, *ignored_names]
    )
    has_class_colors = "symbolPalette" in declared_names
    return {
        name: _convert_argument(name, value, has_class_colors)
        for name, value in kwargs.items()
        if name in declared_names
    }


def _delegate_plot(
    plot_function: Any,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    create_ax_argument: Callable[[], Any],
) -> None:
    """Call `plot_function`, then apply the titles and limits in `kwargs` that it does not accept.

    `create_ax_argument` is called only after validation, so invalid `kwargs` start no panel.
    """
    forwarded_kwargs = _select_arguments("plot", plot_function, kwargs, _COSMETIC_ARGUMENTS)
    axes = plot_function(*args, **forwarded_kwargs, ax=create_ax_argument())
    style = Style({name: value for name, value in kwargs.items() if name not in forwarded_kwargs})
    for ax in axes if isinstance(axes, list) else [get_device().get_axes()]:
        draw_titles(ax, style)
        ax.set(**style.get_limits("xlim", "ylim"))


def _convert_argument(name: str, value: Any, has_class_colors: bool) -> Any:
    """Convert R's colors and limits to the forms that the models' plot functions accept."""
    if name in ("col", "symbolPalette"):
        codes = format_hex_codes(to_rgba(value)).tolist()
        return codes if has_class_colors else codes[0]
    if name == "color_palette" and callable(value):
        from matplotlib.colors import ListedColormap

        return ListedColormap(to_rgba(value(64)))
    if name == "scheme":
        return flatten_values(value)[0]
    return tuple(to_vector(name, value)) if name in ("xlim", "ylim") else value


def plot_terms(
    x: Any,
    residuals: Any = None,
    rugplot: bool = True,
    se: bool = False,
    scale: float = 0,
    ask: bool = False,
    terms: Any = None,
    **pars: Any,
) -> None:
    """Plot the contribution of each term of a model, one per panel, like R's `plot.Gam`.

    Parameters
    ----------
    x : object
        A model from `gam.gam`, `stats.lm` or `stats.glm`.
    residuals : bool or array-like, optional
        True to show partial deviance residuals, or one residual per row to add to each term.
    rugplot : bool, default=True
        Whether to mark the observed predictor values on the x axis.
    se : bool, default=False
        Whether to show pointwise bands of two standard errors.
    scale : float, default=0
        The minimum range of each y axis. A large value makes the panels comparable.
    ask : bool, default=False
        Ignored; accepted for compatibility with R.
    terms : str, int or sequence, optional
        The labels or 0-based indices of the terms to plot. The default is all terms.
    **pars
        `col` for the color of the terms, and titles and limits for every panel. Other graphical
        parameters are accepted; see `par`.
    """
    from ..gam import plot_Gam

    _delegate_plot(plot_Gam, (x, residuals, rugplot, se, scale, terms), pars, lambda: panels)


def termplot(
    model: Any,
    data: Any = None,
    *,
    partial_resid: bool = False,
    rug: bool = False,
    terms: Any = None,
    se: bool = False,
    col_term: Any = 2,
    **pars: Any,
) -> None:
    """Plot each term of a regression model against its predictor, one per panel.

    Parameters
    ----------
    model : object
        A model from `stats.lm`, `stats.glm` or `gam.gam`.
    data : pandas.DataFrame, optional
        The training data. It is needed only for a model that R saved, if a term such as `ns(x)`
        transforms its predictor.
    partial_resid : bool, default=False
        Whether to show the partial residuals: each term plus the model's residuals.
    rug : bool, default=False
        Whether to mark the observed predictor values on the x axis.
    terms : str, int or sequence, optional
        The labels or 0-based indices of the terms to plot. The default is all terms.
    se : bool, default=False
        Whether to show pointwise bands of two standard errors.
    col_term : color, default=2
        The color of the terms.
    **pars
        Titles and limits for every panel. R's styling arguments, such as `col_se` and `pch_res`,
        and `ylim="common"` or `"free"` are accepted and ignored.
    """
    if data is not None:
        model = _attach_training_data(model, data)
    pars = {name: value for name, value in pars.items() if name not in _IGNORED_TERMPLOT_ARGUMENTS}
    if isinstance(pars.get("ylim"), str):
        del pars["ylim"]
    residuals = model.residuals.to_numpy() if partial_resid else None
    plot_terms(model, residuals, rug, se, terms=terms, **pars | {"col": col_term})


def _attach_training_data(model: "LinearModel", data: Any) -> "LinearModel":
    """Return a copy of `model` with the predictors in `data`, or `model` if it has them all."""
    if not model._regression_design.design.predictors.untyped_columns:
        return model
    model = copy.copy(model)
    model._regression_design = model._regression_design.copy_with_inputs(data)
    return model
