"""The methods "lm" and "glm"."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...._core.blas import limit_blas_threads
from ...._core.factor import Factor
from ...._core.types import Floats
from ....linear.families import LINKS, Family
from ....linear.irls import R_EPSILON, R_MAX_ITERATIONS, Observations, fit_glm, fit_linear_model
from ....linear.least_squares import RANK_TOLERANCE
from ....linear.logistic import fit_logistic_coefficients
from ... import stats
from ..._common.regression.families import resolve_family
from .._interface import (
    FULL_FORMULA,
    OUTCOME,
    Candidate,
    GroupEvaluator,
    Method,
    Prediction,
    Sample,
    Settings,
    Split,
    expand_grid,
    find_finite_matrix,
    get_outcome_values,
    to_overall_table,
)

_LOGISTIC = Family("binomial", "logit")


def convert_means(means: Floats, settings: Settings) -> Prediction:
    """For two classes, `means` are the probabilities of the second."""
    if settings.classes is None:
        return Prediction(means)
    codes = np.where(np.isnan(means), -1, means >= 0.5)
    return Prediction(codes, np.column_stack([1 - means, means]))


def _has_other_options(settings: Settings) -> bool:
    """Return whether an option needs the R interface, instead of a fit to arrays."""
    return bool(settings.options.keys() - {"family", "allow_nonconvergence"})


def _prepend_ones(x: Floats) -> Floats:
    design = np.empty((len(x), x.shape[1] + 1), order="F")
    design[:, 0], design[:, 1:] = 1, x
    return design


def _build_observations(sample: Sample) -> Observations:
    y = sample.y.codes.astype(np.float64) if isinstance(sample.y, Factor) else sample.y
    weights = np.ones(len(y)) if sample.weights is None else sample.weights
    return Observations(y, weights, np.zeros(len(y)))


class Regression(Method):
    """A model with a family, whose classes are those of a binomial response."""

    is_binary = True

    def get_family(self, settings: Settings) -> Family:
        default = "gaussian" if settings.classes is None else "binomial"
        return resolve_family(settings.options.get("family", default))

    def predict_rows(self, model: Any, x: pd.DataFrame, settings: Settings) -> Prediction:
        options = settings.select_options("rankdeficient")
        return convert_means(model.predict(x, type="response", **options).to_numpy(), settings)

    def prepare_resample(
        self, training: Sample, x: pd.DataFrame, grid: Sequence[Candidate], settings: Settings
    ) -> GroupEvaluator:
        """Score every resample as R does, even if it is separated or lacks a level."""
        is_iterative = "allow_nonconvergence" in self.list_options()
        fit_settings = settings.add_options(allow_nonconvergence=True) if is_iterative else settings
        prediction_settings = settings.add_options(rankdeficient="simple")
        return lambda group: [
            self.predict_rows(
                self.fit_model(training, group[0], fit_settings), x, prediction_settings
            )
        ]


class _ParametricRegression(Regression):
    uses_weights = True

    def fit_coefficients(self, x: Floats, training: Sample, settings: Settings) -> Floats:
        raise NotImplementedError

    def prepare_resample(
        self, training: Sample, x: pd.DataFrame, grid: Sequence[Candidate], settings: Settings
    ) -> GroupEvaluator:
        training_x, test_x = find_finite_matrix(training.x), find_finite_matrix(x)
        if training_x is None or test_x is None or _has_other_options(settings):
            return super().prepare_resample(training, x, grid, settings)

        @limit_blas_threads()
        def evaluate_group(group: Sequence[Candidate]) -> list[Prediction]:
            matrices = training_x, test_x
            has_intercept = group[0].get("intercept", True)
            design, test_design = map(_prepend_ones, matrices) if has_intercept else matrices
            eta = test_design @ self.fit_coefficients(design, training, settings)
            means = LINKS[self.get_family(settings).link].inverse_link(eta)
            return [convert_means(means, settings)]

        return evaluate_group

    def compute_importance(self, model: Any, **options: Any) -> pd.DataFrame:
        statistics = model.summary().coefficients.iloc[:, 2]
        return to_overall_table(statistics.drop("(Intercept)", errors="ignore").abs())


class _LeastSquares(_ParametricRegression):
    label = "Linear Regression"
    parameter_labels = {"intercept": "intercept"}  # noqa: RUF012
    supports_classification = False

    def get_fit_function(self) -> Callable[..., Any]:
        return stats.lm

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        return expand_grid(intercept=True)

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        formula = FULL_FORMULA if candidate["intercept"] else f"{OUTCOME} ~ 0 + ."
        return stats.lm(formula, sample.to_frame(), weights=sample.weights, **settings.options)

    def fit_coefficients(self, x: Floats, training: Sample, settings: Settings) -> Floats:
        return fit_linear_model(x, _build_observations(training), RANK_TOLERANCE).coef


class _GeneralizedLinear(_ParametricRegression):
    label = "Generalized Linear Model"

    def get_fit_function(self) -> Callable[..., Any]:
        return stats.glm

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        options: dict[str, Any] = settings.options | {"family": self.get_family(settings)}
        return stats.glm(FULL_FORMULA, data=sample.to_frame(), weights=sample.weights, **options)

    def prepare_rows(
        self, sample: Sample, matrix: Floats, split: Split, settings: Settings
    ) -> GroupEvaluator | None:
        is_logistic = isinstance(sample.y, Factor) and self.get_family(settings) == _LOGISTIC
        if not is_logistic or sample.weights is not None or _has_other_options(settings):
            return None
        coef = fit_logistic_coefficients(matrix, get_outcome_values(sample.y), split.training_rows)
        if coef is None:
            return None
        eta = coef[0] + np.einsum("j,ji", coef[1:], matrix.T.take(split.held_out_rows, axis=1))
        return lambda group: [convert_means(LINKS["logit"].inverse_link(eta), settings)]

    def fit_coefficients(self, x: Floats, training: Sample, settings: Settings) -> Floats:
        observations, family = _build_observations(training), self.get_family(settings)
        return fit_glm(
            x, observations, family, R_EPSILON, R_MAX_ITERATIONS, allows_cholesky=True
        ).coef


METHODS = {"glm": _GeneralizedLinear(), "lm": _LeastSquares()}
