"""R's `loess`, computed by scikit-misc, which wraps the same netlib code."""

import inspect
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from skmisc.loess import loess

from .._core import input_validation
from .._core.errors import InputError
from .._core.types import Floats

# scikit-misc allocates a float per pair of a training row and a new row, and exits the process if
# the allocation fails.
_MAX_ROW_PAIRS = 2**25
_MAX_ROWS_FOR_STANDARD_ERRORS = 10_000
_MAX_UNSCALED_EXPONENT = 30  # a predictor whose range has a larger binary exponent is rescaled


class LocalRegression:
    """A loess fit. The arguments are those of `stats.loess`.

    Released pickles call the constructor positionally, so the parameter order is fixed.
    `exact_trace` computes the trace of the smoother matrix exactly during the fit.

    Attributes
    ----------
    options : dict
        The validated span, degree, family, surface and normalize.
    is_robust : bool
        Whether the family is "symmetric".
    outputs : object
        scikit-misc's results, such as `fitted_values`.
    """

    def __init__(
        self,
        x: Floats,
        y: Floats,
        span: float,
        weights: Floats | None = None,
        degree: int = 2,
        family: str = "gaussian",
        surface: str = "interpolate",
        normalize: bool = True,
        exact_trace: bool = False,
    ) -> None:
        self._arguments = x, y, span, weights, degree, family, surface, normalize, exact_trace
        self.options: dict[str, Any] = {
            "span": input_validation.validate_float(
                "span", span, exclusive_minimum=0, maximum=1
            ),  # scikit-misc's limit
            "degree": input_validation.validate_integer("degree", degree, maximum=2),
            "family": input_validation.match_option("family", family, ("gaussian", "symmetric")),
            "surface": input_validation.match_option("surface", surface, ("interpolate", "direct")),
            "normalize": input_validation.validate_boolean("normalize", normalize),
        }
        self.is_robust = self.options["family"] == "symmetric"
        self._validate_predictors(x)
        self._scales = _select_scales(x, self.options["normalize"])
        self._has_exact_trace = exact_trace or self.options["surface"] == "direct"
        trace_hat = "exact" if self._has_exact_trace else "approximate"
        weights = np.ones(len(y)) if weights is None else np.array(weights)
        # R's four iterations include the initial fit, and scikit-misc's count does not.
        options = self.options | {"trace_hat": trace_hat, "iterations": 3}
        self._fit = loess(x / self._scales, np.array(y), weights, **options)
        with self._reject_singular_fits():
            self._fit.fit()
        self.outputs, self._row_count = self._fit.outputs, len(x)
        self._lower_bounds, self._upper_bounds = x.min(0), x.max(0)
        self._weights, self._residuals = weights, y - self.outputs.fitted_values
        self._robustness_weights = self.outputs.robust / np.where(weights > 0, weights, 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def _export_fields(self) -> dict[str, Any]:
        """Return the constructor's arguments, because scikit-misc's fit cannot be serialized."""
        return dict(zip(inspect.signature(type(self)).parameters, self._arguments, strict=True))

    @classmethod
    def _import_fields(cls, **arguments: Any) -> "LocalRegression":
        return cls(**arguments)

    def validate_robust_scale(self) -> None:
        """Reject a robust fit whose median residual, from which its scale derives, is zero."""
        if self.is_robust and not np.median(self._weights * self._residuals**2):
            raise InputError(
                'family="symmetric" needs a robust scale, but more than half of the weighted '
                'residuals are zero. Use family="gaussian".'
            )

    @cached_property
    def statistics(self) -> Any:
        """scikit-misc's outputs with R's exact trace, which costs far more than the fit."""
        if self._has_exact_trace:
            return self.outputs
        # The fit owns the memory of its outputs, so a reference to it must be kept.
        self._exact_fit = LocalRegression(*self._arguments[:-1], exact_trace=True)
        return self._exact_fit.outputs

    @cached_property
    def residual_scale(self) -> float:
        """The residual standard error.

        For a robust fit it is that of a least-squares fit to the pseudo-values. scikit-misc weights
        those incorrectly, so they are computed here if the rows have weights.
        """
        weights, residuals = self._weights, self._residuals
        if not self.is_robust or (weights == 1).all():
            return float(self.statistics.residual_scale)
        squared_residuals = weights * residuals**2
        squared_cutoff = (6 * np.median(np.sqrt(squared_residuals))) ** 2
        robustness = np.where(
            weights > 0, self._robustness_weights, self._compute_zero_weight_robustness()
        )
        mean_derivative = np.mean(
            (1 - 5 * squared_residuals / squared_cutoff) * np.sqrt(robustness)
        )
        pseudo_values = (
            self.outputs.fitted_values + self._robustness_weights * residuals / mean_derivative
        )
        pseudo_residuals = self._fit_least_squares(pseudo_values, weights)._residuals
        return float(np.sqrt(weights @ pseudo_residuals**2 / self.statistics.one_delta))

    def _compute_zero_weight_robustness(self) -> Floats | float:
        """Compute robustness weights for the rows of zero weight, which affect the pseudo-values.

        They are the bisquare weights of the residuals of the penultimate iteration.
        """
        if self._weights.all():
            return 0.0
        x, y = self._arguments[:2]
        options = self.options | {"trace_hat": "approximate", "iterations": 2}
        penultimate_fit = loess(x / self._scales, np.array(y), self._weights.copy(), **options)
        penultimate_fit.fit()
        absolute_residuals = np.abs(y - penultimate_fit.outputs.fitted_values)
        if not (cutoff := 6 * np.median(absolute_residuals)):
            return 1.0
        ratios = absolute_residuals / cutoff
        return np.select([ratios > 0.999, ratios > 0.001], [0.0, (1 - ratios**2) ** 2], 1.0)

    def _fit_least_squares(self, y: Floats, weights: Floats) -> "LocalRegression":
        """Fit the same smoother to `y`, without robustness iterations."""
        options: dict[str, Any] = {**self.options, "family": "gaussian"}
        return LocalRegression(self._arguments[0], y, weights=weights, **options)

    @contextmanager
    def _reject_singular_fits(self) -> Iterator[None]:
        try:
            yield
        except ValueError:  # scikit-misc's message can point to freed memory, so it is not read
            raise InputError(
                f"span = {self.options['span']:g} leaves too few distinct points for a local fit. "
                "Increase span or decrease degree."
            ) from None

    def _validate_predictors(self, x: Floats) -> None:
        row_count, predictor_count = x.shape
        if not 1 <= predictor_count <= 4:
            raise InputError(f"loess takes 1 to 4 predictors, not {predictor_count}.")
        if self.is_robust and row_count < 7:  # scikit-misc would write past the end of an array
            raise InputError(f"A robust loess needs at least 7 rows, not {row_count}.")
        term_count = math.comb(predictor_count + self.options["degree"], predictor_count)
        neighbor_count = int(row_count * self.options["span"] + 1e-5)
        if neighbor_count <= term_count:
            raise InputError(
                f"The span holds {neighbor_count} rows (n_samples = {row_count}), too few for a "
                f"local polynomial of {term_count} terms."
            )
        # Normalization divides each predictor by its 10% trimmed standard deviation.
        is_normalized = predictor_count > 1 and self.options["normalize"]
        trim_count = int(np.ceil(0.1 * row_count)) if is_normalized else 0
        trimmed = np.sort(x, axis=0)[trim_count : row_count - trim_count]
        if len(trimmed) < 2 or (trimmed[0] == trimmed[-1]).any():
            raise InputError(
                "A predictor is constant, or constant between its 10% and 90% quantiles."
            )

    def predict(self, x: Floats) -> Floats:
        """Return the fitted surface at the rows of `x`.

        As in R, a row gives NaN if it has a missing value, or if it lies outside the range of the
        training data and the surface is interpolated.
        """
        return self._predict_fields(x, ("values",))[0]

    def predict_with_standard_errors(self, x: Floats) -> Floats:
        """Return an array of two rows: the predictions and their standard errors."""
        if self._row_count > _MAX_ROWS_FOR_STANDARD_ERRORS:
            raise InputError(
                f"loess computes standard errors for at most {_MAX_ROWS_FOR_STANDARD_ERRORS:,} "
                f"rows, but the model has {self._row_count:,}."
            )
        weights, scale = self._weights, self.residual_scale
        # Only on a direct surface does R's smoother matrix include the robustness weights.
        is_direct = self.options["surface"] == "direct"
        fit_weights = weights * self._robustness_weights if is_direct else weights
        if (fit_weights == 1).all() and self.options["degree"] and self.outputs.residual_scale > 0:
            values, standard_errors = self._predict_fields(x, ("values", "stderr"))
            return np.array([values, standard_errors * scale / self.outputs.residual_scale])
        # scikit-misc's standard errors are wrong with weights. Each column of the smoother matrix
        # is therefore computed as the fit to a unit vector.
        variances = np.zeros(len(x))
        for row in np.flatnonzero(fit_weights):
            unit_fit = self._fit_least_squares(np.eye(1, self._row_count, row)[0], fit_weights)
            variances += unit_fit.predict(x) ** 2 / weights[row]
        return np.array([self.predict(x), scale * np.sqrt(variances)])

    def _predict_fields(self, x: Floats, fields: tuple[str, ...]) -> Floats:
        """Return a row for each of the `fields` of scikit-misc's prediction."""
        is_direct = self.options["surface"] == "direct"
        is_valid = (
            np.isfinite(x) if is_direct else (x >= self._lower_bounds) & (x <= self._upper_bounds)
        )
        valid_rows = np.flatnonzero(is_valid.all(axis=1))
        batch_size = _MAX_ROW_PAIRS // self._row_count + 1
        out = np.full((len(fields), len(x)), np.nan)
        for start in range(0, len(valid_rows), batch_size):
            rows = valid_rows[start : start + batch_size]
            with self._reject_singular_fits():
                fit = self._prepare_direct_fit() if is_direct else self._fit
                prediction = fit.predict(x[rows] / self._scales, stderror=len(fields) > 1)
            out[:, rows] = [getattr(prediction, field) for field in fields]
        return out

    def _prepare_direct_fit(self) -> Any:
        """Return a scikit-misc fit that is valid for one prediction on a direct surface.

        Each such prediction multiplies the stored weights by the row weights again, so a weighted
        model is refitted with the square roots of its weights.
        """
        if (self._weights == 1).all():
            return self._fit
        x, y = self._arguments[:2]
        root_weights = np.sqrt(self._weights * self._robustness_weights)
        options = self.options | {"family": "gaussian"}
        fit = loess(x / self._scales, np.array(y), root_weights, **options)
        fit.fit()
        return fit


def convert_enp_to_span(enp_target: Any, predictor_count: int, degree: Any) -> float:
    """Return the span that gives approximately `enp_target` equivalent parameters, as in R."""
    validated_degree = input_validation.validate_integer("degree", degree, maximum=2)
    min_enp = 1.2 * math.comb(predictor_count + validated_degree, predictor_count)
    return min_enp / input_validation.validate_float("enp_target", enp_target, minimum=min_enp)


def _select_scales(x: Floats, normalize: bool) -> Floats:
    """Select powers of two that bring extreme ranges near 1. Division by them is exact."""
    ranges = np.ptp(x, axis=0)
    exponents = np.frexp(ranges if normalize else ranges.max(keepdims=True))[1]
    return np.ldexp(1.0, np.where(np.abs(exponents) > _MAX_UNSCALED_EXPONENT, exponents, 0))
