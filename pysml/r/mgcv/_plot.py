"""The term plots of a `gam`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Floats
from ..._rlang.syntax import iterate_names
from ...additive.penalized.diagnostics import find_distant_points
from ...additive.penalized.posterior import compute_errors_with_mean
from ...formula.values import MatrixValue, to_factor, to_numeric
from ...plots.axes_helpers import FOREGROUND_COLOR, SECONDARY_COLOR, escape_label, get_color
from ...plots.surfaces import surface_plot
from ...plots.terms import BAND_STANDARD_ERRORS, curve_plot, levels_plot, resolve_panels
from ...plots.time_axis import set_date_ticks
from ._fields import GAMFields

_MAX_ROWS_FOR_RUG = 10_000


@dataclass(frozen=True)
class _TermPlotter:
    """The options that all panels share, and a method to draw each type of term."""

    model: GAMFields
    covariance_root: Floats | None  # None omits the bands
    band_multiplier: float  # the half-width of a band, divided by BAND_STANDARD_ERRORS
    include_mean_error: bool
    residuals: Floats | None
    has_rug: bool
    transform: Callable[[Floats], Floats]  # applies `shift` and `trans`
    color: Any
    curve_point_count: int
    surface_point_count: int  # per axis
    max_distance: float
    surface_kind: str

    def _format_smooth_label(self, index: int) -> str:
        """Insert the edf into the smooth's label, as in "s(x,3.2):by"."""
        smooth, edf = self.model._fit.design.smooths[index], self.model._fit.smooth_edf[index]
        by_suffix = smooth.label[len(smooth.spec.label) :]
        return f"{smooth.spec.label[:-1]},{round(edf, 2):g}){by_suffix}"

    def _get_variable_label(self, index: int) -> str:
        return self.model._response_data.terms.variable_labels[index]

    def _get_smooth_coefficients(self, index: int) -> Floats:
        return self.model._fit.coef[self.model._fit.design.smooth_slices[index]]

    def _compute_band(
        self, x: Floats, columns: Any, include_mean_error: bool
    ) -> tuple[Floats, Any]:
        """Compute the transformed term, and the band's half-widths over `BAND_STANDARD_ERRORS`."""
        fit, root = x @ self.model._fit.coef[columns], self.covariance_root
        if root is None:
            return self.transform(fit), None
        if include_mean_error:
            errors = compute_errors_with_mean(x, columns, root, self.model._column_means)
        else:
            errors = np.linalg.norm(x @ root[columns], axis=1)
        limits = np.array(
            [
                self.transform(fit + z * self.band_multiplier * errors)
                for z in (-BAND_STANDARD_ERRORS, BAND_STANDARD_ERRORS)
            ]
        )
        return self.transform(fit), (limits - self.transform(fit)) * [
            [-1 / BAND_STANDARD_ERRORS],
            [1 / BAND_STANDARD_ERRORS],
        ]

    def draw_smooth(self, index: int, ax: Any) -> Any:
        """Draw smooth `index` as a curve, a surface or a quantile plot, and return the axes."""
        smooth = self.model._fit.design.smooths[index]
        values = [self.model._variables[variable] for variable in smooth.spec.variables]
        has_factor = any(isinstance(value, Factor) and value.kind != "logical" for value in values)
        if smooth.is_random_effect or has_factor:
            return self._draw_random_effects(index, ax)
        if len(values) > 1:
            return self._draw_surface(index, [to_numeric(value) for value in values], ax)
        return self._draw_curve(index, to_numeric(values[0]), ax)

    def _draw_curve(self, index: int, x: Floats, ax: Any) -> Any:
        design = self.model._fit.design
        smooth, columns = design.smooths[index], design.smooth_slices[index]
        grid, points = np.linspace(x.min(), x.max(), self.curve_point_count), None
        include_mean_error = self.include_mean_error and smooth.is_centered
        fit, band = self._compute_band(smooth.basis([grid]), columns, include_mean_error)
        rows = slice(None)
        if smooth.level is not None:
            rows = to_factor(self.model._variables[smooth.spec.by or 0]).codes == smooth.level
        if self.residuals is not None and (smooth.spec.by is None or smooth.level is not None):
            term_values = smooth.basis([x]) @ self._get_smooth_coefficients(index)
            points = x[rows], self.transform(term_values + self.residuals)[rows]
        xlabel = self._get_variable_label(smooth.spec.variables[0])
        labels = {"xlabel": xlabel, "ylabel": self._format_smooth_label(index)}
        rug = x[rows] if self.has_rug else None
        curve_plot(grid, fit, band, rug=rug, residuals=points, **labels, col=self.color, ax=ax)
        return self._format_time_axes(ax, xlabel)

    def _format_time_axes(self, ax: Any, *labels: str) -> Any:
        predictors = self.model._fit.design.parametric.predictors
        for axis, label in zip((ax.xaxis, ax.yaxis), labels, strict=False):
            set_date_ticks(axis, predictors.get_time_scale(label.strip("`")))
        return ax

    def _draw_random_effects(self, index: int, ax: Any) -> Any:
        effects = np.sort(self._get_smooth_coefficients(index))
        quantiles = special.ndtri((np.arange(len(effects)) + 0.5) / len(effects))
        ax.scatter(quantiles, self.transform(effects), s=14, color=self.color or get_color(0))
        reference_line = self.transform(effects.mean() + effects.std() * quantiles)
        ax.plot(quantiles, reference_line, color=SECONDARY_COLOR, lw=1)
        title = escape_label(self._format_smooth_label(index))
        ax.set(xlabel="Gaussian quantiles", ylabel="effects", title=title)
        return ax

    def _draw_surface(self, index: int, columns: list[Floats], ax: Any) -> Any:
        """Draw a smooth over its first two variables, with the others at their medians."""
        smooth, n = self.model._fit.design.smooths[index], self.surface_point_count
        x1, x2 = (np.linspace(column.min(), column.max(), n) for column in columns[:2])
        grid = [coordinates.ravel() for coordinates in np.meshgrid(x1, x2, indexing="ij")]
        medians = [np.full(n * n, np.median(column)) for column in columns[2:]]
        z = self.transform(smooth.basis(grid + medians) @ self._get_smooth_coefficients(index))
        data = np.column_stack(columns[:2])
        z[find_distant_points(np.column_stack(grid), data, self.max_distance)] = np.nan
        axis_labels = [self._get_variable_label(variable) for variable in smooth.spec.variables[:2]]
        labels = [*axis_labels, self._format_smooth_label(index)]
        ax = surface_plot(x1, x2, z.reshape(n, n), kind=self.surface_kind, labels=labels, ax=ax)
        if self.has_rug and self.surface_kind == "contour":
            ax.scatter(*columns[:2], s=2, color=FOREGROUND_COLOR, linewidths=0)
        return self._format_time_axes(ax, *axis_labels)

    def draw_parametric_term(self, index: int, ax: Any) -> Any:
        """Draw the parametric term `index`, which has one variable, and return the axes."""
        design, terms = self.model._fit.design, self.model._response_data.terms
        label, value = terms.labels[index], self.model._variables[terms.terms[index][0]]
        columns = design.term_columns[label]
        x = design.parametric.build_matrix(dict(self.model._variables), len(value))[:, columns]
        options: dict[str, Any] = {"ylabel": f"Partial for {label}", "col": self.color, "ax": ax}
        if isinstance(value, Factor):
            codes, first_rows = np.unique(value.codes, return_index=True)
            levels = [value.levels[code] for code in codes]
            fit, band = self._compute_band(x[first_rows], columns, False)
            return levels_plot(levels, fit, band, xlabel=label, **options)
        if isinstance(value, MatrixValue):  # such as poly(x, 2), which is drawn against x
            label = next(iterate_names(terms.variables[terms.terms[index][0]]))
            value = self.model._columns[label]
        rug = to_numeric(value) if self.has_rug else None
        curve_plot(value, *self._compute_band(x, columns, False), rug=rug, xlabel=label, **options)
        return self._format_time_axes(ax, label)


def plot_terms(
    x: GAMFields,
    *,
    residuals: bool,
    rug: bool | None,
    se: float,
    select: Any,
    scale: int,
    n: int,
    n2: int,
    too_far: float,
    all_terms: bool,
    shift: float,
    trans: Callable[[Floats], Floats],
    seWithMean: bool,
    unconditional: bool,
    scheme: int,
    xlab: str | None,
    ylab: str | None,
    main: str | None,
    xlim: Any,
    ylim: Any,
    col: Any,
    ax: Any,
) -> list[Any]:
    """Plot the terms of `x`, and return the axes. `GAM.plot` documents the arguments."""
    smooth_count = len(x._fit.design.smooths)
    terms = (
        x._response_data.terms.terms
        if input_validation.validate_boolean("all_terms", all_terms)
        else ()
    )
    main_effects = [index for index, term in enumerate(terms) if len(term) == 1]
    if not (term_count := smooth_count + len(main_effects)):
        raise InputError("The model has no smooth to plot. Try all_terms=True.")
    indices = (
        range(term_count)
        if select is None
        else input_validation.to_row_indices("select", select, term_count)
    )
    panels = resolve_panels(ax, len(indices))
    if len(panels) != len(indices):
        raise InputError(f"ax has {len(panels)} axes for {len(indices)} terms.")
    weights = x._working_weights / x._working_weights.mean()
    has_residuals = input_validation.validate_boolean("residuals", residuals)
    plotter = _TermPlotter(
        model=x,
        covariance_root=x._compute_covariance_root(unconditional) if se else None,
        band_multiplier=1.0
        if se is True
        else input_validation.validate_float("se", se, minimum=0) / BAND_STANDARD_ERRORS,
        include_mean_error=input_validation.validate_boolean("seWithMean", seWithMean),
        residuals=x.residuals.to_numpy() * weights**0.5 if has_residuals else None,
        has_rug=len(weights) <= _MAX_ROWS_FOR_RUG if rug is None else rug,
        transform=lambda values: np.array(trans(values + float(np.ravel(shift)[0]))),
        color=col,
        curve_point_count=input_validation.validate_integer("n", n, 2, 10**6),
        surface_point_count=input_validation.validate_integer("n2", n2, 2, 1000),
        max_distance=too_far,
        surface_kind="persp" if scheme == 1 else "contour",
    )
    panels = [
        plotter.draw_smooth(index, panel)
        if index < smooth_count
        else plotter.draw_parametric_term(main_effects[index - smooth_count], panel)
        for index, panel in zip(indices, panels, strict=True)
    ]
    curve_panels = [
        panel
        for index, panel in zip(indices, panels, strict=True)
        if index < smooth_count and not panel.get_title() and panel.name != "3d"
    ]
    y_limits = np.ravel([panel.get_ylim() for panel in curve_panels])
    for panel in curve_panels if scale else ():
        panel.set_ylim(y_limits.min(), y_limits.max())
    labels, ranges = {"xlabel": xlab, "ylabel": ylab, "title": main}, {"xlim": xlim, "ylim": ylim}
    for panel in panels:
        panel.set(**{name: escape_label(text) for name, text in labels.items() if text is not None})
        panel.set(**{name: limits for name, limits in ranges.items() if limits is not None})
    return panels
