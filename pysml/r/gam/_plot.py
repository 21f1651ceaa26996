"""R's `plot.Gam`, which plots each term of a gam, lm or glm."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.dataframes import Table
from ..._core.errors import InputError, quote_names
from ..._core.factor import Factor
from ..._core.types import Floats
from ...formula.monomials import factorize_monomials
from ...formula.values import MatrixValue, to_numeric
from ...linear.conditioning import compute_rounding_errors
from .._common.arguments import reject_unknown_arguments
from ..stats._linear_base import LinearModel

_GRID_SIZE = 30  # the number of points along each axis of a surface


@reject_unknown_arguments
def plot_Gam(
    x: Any,
    residuals: Any = None,
    rugplot: bool = True,
    se: bool = False,
    scale: float = 0,
    terms: Any = None,
    col: Any = None,
    ax: Any = None,
) -> list[Any]:
    """Plot each term's centered contribution to the predictor of a gam, lm or glm.

    A numeric term is drawn as a curve, a factor by level, and a term of two numeric variables as a
    surface. Interactions and terms of more variables are skipped with a warning.

    Parameters
    ----------
    x : Gam, LM or GLM
        The fitted model.
    residuals : bool or array-like, optional
        True plots partial residuals: the deviance residuals added to each term. An array with a
        value per training row is added instead. By default no residuals are plotted.
    rugplot : bool, default=True
        Whether to mark the training values along the horizontal axis of a curve.
    se : bool, default=False
        Whether to show two pointwise standard errors above and below each curve or level.
    scale : float, default=0
        The minimum range of each vertical axis. A common value makes the terms comparable.
    terms : str, int or sequence, optional
        The labels or indices of the terms to plot. By default all terms.
    col : color, optional
        The color of the curves and levels.
    ax : matplotlib.axes.Axes, sequence of Axes or callable, optional
        The axes to draw on, one per plotted term, or a function that returns them for a number of
        terms. By default a new figure is created.

    Returns
    -------
    list of matplotlib.axes.Axes
        One per plotted term.

    Raises
    ------
    InputError
        If none of the selected terms can be plotted.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import gam
    >>> model = gam.gam("wage ~ s(age, 5) + education", data=datasets.load("Wage"))
    >>> [ax.get_xlabel() for ax in gam.plot_Gam(model, se=True)]
    ['age', 'education']
    """
    from ...plots.terms import resolve_panels

    if not isinstance(x, LinearModel):
        raise InputError(f"plot_Gam needs a model of gam, lm or glm, not {type(x).__name__}.")
    plotter = _TermPlotter(
        model=x,
        inputs=x._regression_design.inputs,
        residuals=_select_residuals(x, residuals),
        show_standard_errors=input_validation.validate_boolean("se", se),
        show_rug=input_validation.validate_boolean("rugplot", rugplot),
        color=col,
        min_y_range=input_validation.validate_float("scale", scale, minimum=0),
    )
    selected_terms, labels = x._resolve_term_indices(terms), x._response_data.terms.labels
    if missing_inputs := x._regression_design.list_missing_inputs(selected_terms):
        raise InputError(
            f"The R model does not hold the values of {quote_names(missing_inputs)}. Pass the "
            "training data to graphics.termplot, or select other terms."
        )
    plotted_terms = [term for term in selected_terms if plotter.is_plottable(term)]
    if not plotted_terms:
        raise InputError(
            "There is no term to plot. A term must have one or two variables, and must not be an "
            "interaction."
        )
    if skipped := [labels[term] for term in selected_terms if term not in plotted_terms]:
        warnings.warn(f"No plot of {quote_names(skipped)}: too many variables.", stacklevel=3)
    panels = resolve_panels(ax, len(plotted_terms))
    return [
        plotter.draw_term(term, panel) for term, panel in zip(plotted_terms, panels, strict=False)
    ]


def _select_residuals(model: LinearModel, residuals: Any) -> Floats | None:
    """Return the values to add to each term for its partial residuals, or None for no points."""
    if np.ndim(residuals) == 0:
        is_requested = residuals is not None and input_validation.validate_boolean(
            "residuals", residuals
        )
        return model._get_residuals("deviance").dropna().to_numpy() if is_requested else None
    values, row_count = (
        input_validation.to_float_array("residuals", residuals),
        len(model._regression_design.x),
    )
    if values.shape != (row_count,):
        raise InputError(f"residuals has shape {values.shape}, but the model has {row_count} rows.")
    return values


@dataclass(frozen=True)
class _TermPlotter:
    """Draws terms by index. `inputs` has the training values of the data columns, by name."""

    model: LinearModel
    inputs: dict[str, Any]
    residuals: Floats | None
    show_standard_errors: bool
    show_rug: bool
    color: Any
    min_y_range: float

    def _is_factor(self, term: int) -> bool:
        predictors = self.model._regression_design.design.predictors
        return isinstance(predictors.templates[predictors.terms.terms[term][0]], Factor)

    def is_plottable(self, term: int) -> bool:
        inputs = [
            self.inputs[name] for name in self.model._regression_design.list_input_names(term)
        ]
        is_surface = len(inputs) == 2 and not any(isinstance(column, Factor) for column in inputs)
        is_main_effect = len(self.model._response_data.terms.terms[term]) == 1
        return is_main_effect and (len(inputs) == 1 or is_surface or self._is_factor(term))

    def _evaluate_variable(self, term: int, inputs: dict[str, Any]) -> Any:
        """Evaluate the formula variable of the main effect `term` on the columns `inputs`."""
        predictors = self.model._regression_design.design.predictors
        (index,) = predictors.terms.terms[term]
        columns = {
            name: column.to_pandas() if isinstance(column, Factor) else column
            for name, column in inputs.items()
        }
        return predictors.evaluate_variables(Table(columns), [index])[index]

    def draw_term(self, term: int, ax: Any) -> Any:
        from ...plots.terms import curve_plot, levels_plot
        from ...plots.time_axis import set_date_ticks

        model, is_factor = self.model, self._is_factor(term)
        names, label = (
            model._regression_design.list_input_names(term),
            model._response_data.terms.labels[term],
        )
        if len(names) > 1 and not is_factor:
            return self._draw_surface(term, names, label, ax)
        x, se = model._regression_design.x, None
        fitted, xlabel = model._compute_contribution(x, term), label if is_factor else names[0]
        if self.show_standard_errors:
            se = np.sqrt(model.dispersion * model._compute_contribution_variance(x, term))
        values = self._evaluate_variable(term, self.inputs) if is_factor else self.inputs[names[0]]
        x_values = values.drop_unused_levels().codes if isinstance(values, Factor) else values
        options = {
            "residuals": None if self.residuals is None else (x_values, fitted + self.residuals),
            "xlabel": xlabel,
            "ylabel": f"partial for {label}" if label == xlabel else label,
            "col": self.color,
            "ax": ax,
        }
        if isinstance(values, Factor):
            first_rows = np.unique(x_values, return_index=True)[1]
            level_se = None if se is None else se[first_rows]
            levels_plot(values.drop_unused_levels().levels, fitted[first_rows], level_se, **options)
        else:
            curve_plot(x_values, fitted, se, rug=x_values if self.show_rug else None, **options)
            set_date_ticks(
                ax.xaxis, model._regression_design.design.predictors.get_time_scale(names[0])
            )
        bottom, top = ax.get_ylim()
        margin = max(self.min_y_range - (top - bottom), 0) / 2
        ax.set_ylim(bottom - margin, top + margin)
        return ax

    def _draw_surface(self, term: int, names: list[str], label: str, ax: Any) -> Any:
        from ...plots.surfaces import surface_plot

        inputs = (to_numeric(self.inputs[name]) for name in names)
        x_grid, y_grid = (np.linspace(column.min(), column.max(), _GRID_SIZE) for column in inputs)
        mesh = (grid.ravel() for grid in np.meshgrid(x_grid, y_grid, indexing="ij"))
        value = self._evaluate_variable(term, dict(zip(names, mesh, strict=True)))
        design = self.model._regression_design.design
        column_mask, predictors = design.assign == term + 1, design.predictors
        x = np.zeros((_GRID_SIZE**2, len(column_mask)))
        x[:, column_mask] = value.values if isinstance(value, MatrixValue) else value[:, None]
        rounding_errors = np.zeros_like(x)
        if exponents := predictors.get_exponents(predictors.terms.terms[term][0]):
            factors = factorize_monomials(list(value.values.T), exponents)
            rounding_errors[:, column_mask] = compute_rounding_errors(factors, value.values)
        z = self.model._compute_contribution(x, term, rounding_errors).reshape(
            _GRID_SIZE, _GRID_SIZE
        )
        return surface_plot(x_grid, y_grid, z, labels=[*names, label], ax=ax)
