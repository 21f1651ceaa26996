"""The base class of models with a design matrix: coefficients, covariance and prediction."""

from collections.abc import Callable
from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Bools, Floats
from ...formula.monomials import factorize_columns
from ...linear.conditioning import compute_rounding_errors
from ...linear.estimability import (
    find_conditioned_dependence_violations,
    find_dependence_violations,
)
from ...linear.goodness_of_fit import estimate_dispersion
from ...linear.inference import compute_covariance, compute_unscaled_variances
from ...linear.irls import IRLSResult
from .._common.data_arguments import build_newdata_table
from .._common.regression.design import RegressionDesign
from .._common.regression.estimability import (
    ESTIMABILITY_TOLERANCE,
    apply_rank_policy,
    read_rank_policy,
)
from .._common.regression.fitted_model import FittedModel
from .._common.saved_models import MissingField


class PredictionRows(NamedTuple):
    """The design matrix, offset and labels of the rows to predict."""

    x: Floats
    offset: Floats | float
    labels: pd.Index
    is_newdata: bool
    rounding_errors: Floats | None = None  # of `x`


class LinearModel(FittedModel):
    """The base class of `LM`, `GLM` and package gam's `Gam`."""

    # Whether an aliased column has no effect on predictions, so that it may be missing, as in R.
    _ignores_aliased_columns = False
    anova: pd.DataFrame | None = None  # the steps, if `step` selected the model

    def __init__(self, regression_design: RegressionDesign, fit: IRLSResult, call: str) -> None:
        super().__init__(regression_design.response_data, fit.eta, fit.mu, fit.deviance, call)
        retained = fit.solution.retained_columns
        self._regression_design, self._fit, self.rank = regression_design, fit, len(retained)
        self.df_residual = self.nobs - self.rank
        coefficients = np.full(len(fit.coef), np.nan)
        coefficients[retained] = regression_design.to_original_basis(fit.coef)[retained]
        self.coefficients = pd.Series(coefficients, regression_design.design.names)

    @cached_property
    def _fit_arguments(self) -> dict[str, Any] | None:
        """The arguments of `lm` or `glm`, which assign them. A cached property is never stored."""
        return None

    @cached_property
    def dispersion(self) -> float:
        """The Pearson estimate of the dispersion, or 1 for the binomial and Poisson families."""
        if not self.family.has_dispersion:
            return 1.0
        residuals = self._compute_residuals(self._response_data.observations.y, "working")
        return estimate_dispersion(residuals, self._fit.working_weights, self.df_residual)

    def _count_parameters(self) -> float:
        return self.nobs - self.df_residual

    def _compute_covariance(self) -> Floats:
        solution = self._fit.solution
        root = self._regression_design.to_original_basis(solution.expand_covariance_root())
        return compute_covariance(root, solution.retained_columns, self.dispersion)

    def _build_prediction_rows(self, newdata: Any, rankdeficient: str | None) -> PredictionRows:
        """Encode `newdata`, or return the training rows if it is None."""
        training, policy = self._regression_design, read_rank_policy(rankdeficient)
        if newdata is None:
            labels = self._response_data.rows.labels
            return PredictionRows(
                training.x, self._response_data.observations.offset, labels, False
            )
        predictors = training.design.predictors
        table = build_newdata_table(newdata, predictors.terms)
        variables = predictors.evaluate_variables(table)
        x, offset = (
            training.design.build_matrix(variables, len(table)),
            predictors.sum_offsets(variables),
        )
        rounding_errors = None
        if training.basis is not None:
            factors = factorize_columns(training.design, variables, table, slice(None))
            rounding_errors = compute_rounding_errors(factors, x)
        if self.rank < x.shape[1] and policy not in ("simple", "non-estim"):
            working_x = self._build_working_columns(x, None, rounding_errors)[1]
            violations = self._find_dependence_violations(working_x)
            aliased_names = self.coefficients.index.delete(self._fit.solution.retained_columns)
            x[apply_rank_policy(violations, aliased_names, policy)] = np.nan
        if self.rank < x.shape[1] and self._ignores_aliased_columns:
            is_ignored = np.isnan(x) & self.coefficients.isna().to_numpy()
            for values in (x,) if rounding_errors is None else (x, rounding_errors):
                values[is_ignored] = 0
        offset_values = 0.0 if offset is None else offset
        return PredictionRows(x, offset_values, table.frame.index, True, rounding_errors)

    def _find_dependence_violations(self, working_x: Floats) -> Bools:
        """Flag, by row and aliased column, violations of the training data's linear dependence."""
        training, retained = self._regression_design, self._fit.solution.retained_columns
        if isinstance(training.x, MissingField):
            raise InputError(
                "The R model is rank-deficient, and the file omits the training data that "
                'determine which rows are estimable. Pass rankdeficient="simple" for R\'s values.'
            )
        aliased = np.delete(np.arange(working_x.shape[1]), retained)
        basis, weights = training.basis, self._response_data.observations.weights
        if basis is not None and basis.is_aliased[aliased].all():
            training_x = basis.transform_rows(training.x, training.rounding_errors)
            return find_conditioned_dependence_violations(
                working_x, training_x, weights, basis, aliased, ESTIMABILITY_TOLERANCE
            )
        return find_dependence_violations(
            working_x, training.working_x, weights, retained, aliased, ESTIMABILITY_TOLERANCE
        )

    def _label_predictions(
        self, rows: PredictionRows, values: Floats, columns: list[str] | None = None
    ) -> pd.Series | pd.DataFrame:
        result = (
            pd.Series(values, rows.labels)
            if columns is None
            else pd.DataFrame(values, rows.labels, columns)
        )
        return result if rows.is_newdata else self._response_data.rows.restore_excluded_rows(result)

    def _compute_contribution(
        self, x: Floats, term: int | None = None, rounding_errors: Floats | None = None
    ) -> Floats:
        """Compute the centered contribution of `term`, or without one the linear predictor.

        The offset is not included.
        """
        columns, values = self._build_working_columns(x, term, rounding_errors)
        return values @ self._fit.coef[columns]

    def _compute_contribution_variance(
        self, x: Floats, term: int | None = None, rounding_errors: Floats | None = None
    ) -> Floats:
        """Compute the variance of `_compute_contribution` at unit dispersion."""
        columns, values = self._build_working_columns(x, term, rounding_errors)
        root = self._fit.solution.expand_covariance_root()
        return compute_unscaled_variances(values, root[columns])

    def _build_working_columns(
        self, x: Floats, term: int | None, rounding_errors: Floats | None
    ) -> tuple[slice | Bools, Floats]:
        """Return a selector of the solver's columns that `term` involves, and their values.

        The values are centered, unless `term` is None, which selects all terms.
        """
        training, basis = self._regression_design, self._regression_design.basis
        rounding_errors = training.rounding_errors if x is training.x else rounding_errors
        if term is None:
            return slice(None), x if basis is None else basis.transform_rows(x, rounding_errors)
        columns, means = training.design.assign == term + 1, self._column_means
        if basis is None:
            return columns, x[:, columns] - means[columns]
        # The rounding error of `means` matters at this scale, so the result is centered again.
        training_values = basis.transform_term(training.x, training.rounding_errors, means, columns)
        residual_means = training_values.mean(axis=0) * training.design.intercept
        values = basis.transform_term(x, rounding_errors, means, columns)
        return slice(None), values - residual_means

    @cached_property
    def _column_means(self) -> Floats:
        """The column means, or zeros without an intercept. As in R, they are unweighted."""
        return self._regression_design.x.mean(axis=0) * self._regression_design.design.intercept

    def _predict_link(
        self, rows: PredictionRows, include_errors: bool
    ) -> tuple[pd.Series, pd.Series | None]:
        """Return the linear predictor, including any offset, and its standard errors."""
        values = (
            self._compute_contribution(rows.x, None, rows.rounding_errors) + rows.offset
            if rows.is_newdata
            else self._eta
        )
        eta = self._label_predictions(rows, values)
        if not include_errors:
            return eta, None
        variances = self.dispersion * self._compute_contribution_variance(
            rows.x, None, rows.rounding_errors
        )
        return eta, self._label_predictions(rows, np.sqrt(variances))

    def _resolve_term_indices(self, terms: Any) -> list[int]:
        """Convert a term label or index, a sequence of them, or None for all, to term indices."""
        labels = self._response_data.terms.labels
        requested = labels if terms is None else [terms] if np.ndim(terms) == 0 else terms
        return [input_validation.resolve_column_index("term", term, labels) for term in requested]

    def _predict_terms(
        self, rows: PredictionRows, include_errors: bool, terms: Any
    ) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        """Return the contribution of each term and its standard errors.

        All contributions, `attrs["constant"]` and any offset sum to the linear predictor.
        """
        term_indices = self._resolve_term_indices(terms)
        names = [self._response_data.terms.labels[term] for term in term_indices]

        def build_table(function: Callable[[Floats, int, Floats | None], Floats]) -> pd.DataFrame:
            columns = [function(rows.x, term, rows.rounding_errors) for term in term_indices]
            values = np.reshape(columns, (len(term_indices), len(rows.x)))
            return self._label_predictions(rows, values.T, names)

        fit, training = build_table(self._compute_contribution), self._regression_design
        means = (
            self._column_means
            if training.basis is None
            else training.working_x.mean(axis=0) * training.design.intercept
        )
        fit.attrs["constant"] = float(means @ self._fit.coef)
        if not include_errors:
            return fit, None
        return fit, (self.dispersion * build_table(self._compute_contribution_variance)) ** 0.5

    def _predict_by_type(
        self, newdata: Any, type: str, se_fit: bool, terms: Any, rankdeficient: str | None
    ) -> pd.Series | pd.DataFrame | SimpleNamespace:
        """Implement `predict` for a model with a link function."""
        prediction_type = input_validation.match_option("type", type, ("link", "response", "terms"))
        include_errors = input_validation.validate_boolean("se_fit", se_fit)
        rows = self._build_prediction_rows(newdata, rankdeficient)
        fit, errors = (
            self._predict_terms(rows, include_errors, terms)
            if prediction_type == "terms"
            else self._convert_to_scale(prediction_type, *self._predict_link(rows, include_errors))
        )
        if not include_errors:
            return fit
        return SimpleNamespace(fit=fit, se_fit=errors, residual_scale=self.dispersion**0.5)
