"""The base class of `lm`, `glm` and `gam` models: response, fitted values and residuals."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...._core import input_validation
from ...._core.types import Floats
from ....linear.families import LINKS
from ....linear.goodness_of_fit import RESIDUAL_TYPES, compute_null_deviance, compute_residuals
from ..formatting import Printable
from ..saved_models import MissingField
from .response_data import ResponseData

if TYPE_CHECKING:
    from ..frozen_estimators import FrozenClassifier, FrozenRegressor


class FittedModel(Printable):
    """A fitted regression model with an exponential family.

    Subclasses set `coefficients` and `df_residual`, and implement the members that raise
    NotImplementedError.
    """

    coefficients: pd.Series
    df_residual: float
    _anova_measure = "Deviance"  # as in "Analysis of Deviance Table"

    def __init__(
        self, response_data: ResponseData, eta: Floats, mu: Floats, deviance: float, call: str
    ) -> None:
        self._response_data, self._eta, self._mu = response_data, eta, mu
        self.deviance, self.call, self.family = deviance, call, response_data.family
        self.nobs = response_data.fitted_count or int(
            np.count_nonzero(response_data.observations.weights)
        )
        self.df_null = self.nobs - response_data.terms.intercept

    @property
    def dispersion(self) -> float:
        """The ratio of the response's variance to the family's variance function."""
        raise NotImplementedError

    def _count_parameters(self) -> float:
        """Count the parameters for AIC, excluding the dispersion."""
        raise NotImplementedError

    def _compute_covariance(self) -> Floats:
        """Compute the covariance matrix of the coefficients."""
        raise NotImplementedError

    def _build_anova_table(self, uses_f_test: bool) -> Any:
        """Build the result of `anova` for this model alone."""
        raise NotImplementedError

    def _get_default_test(self) -> str:
        return "F" if self.family.has_dispersion else "Chisq"

    def _get_comparison_df(self) -> float:
        """Return the residual degrees of freedom that `anova` uses to compare models."""
        return self.df_residual

    def coef(self) -> pd.Series:
        """Return the estimated coefficients.

        Returns
        -------
        Series
            The attribute `coefficients`, indexed by R's coefficient names.
        """
        return self.coefficients

    def to_estimator(self) -> "FrozenClassifier | FrozenRegressor":
        """Return the fitted model as a scikit-learn estimator.

        The estimator takes the same data as `predict`. It is frozen: its `fit` has no effect.

        Returns
        -------
        FrozenClassifier or FrozenRegressor
            A classifier for a binomial response of zeros and ones, and otherwise a regressor that
            predicts the mean.
        """
        from ..frozen_estimators import FrozenBinomialClassifier, FrozenRegressor

        y = self._response_data.observations.y
        is_binary = isinstance(y, MissingField) or np.isin(y, (0, 1)).all()
        if self.family.family == "binomial" and is_binary:
            return FrozenBinomialClassifier(
                self, {}, list(self._response_data.classes or (0, 1)), True
            )
        return FrozenRegressor(self, {"type": "response"})

    def _to_row_series(self, values: Floats) -> pd.Series:
        return pd.Series(values, self._response_data.rows.labels)

    @property
    def y(self) -> pd.Series:
        """The numeric response of the fitted rows. For the binomial family, it is a proportion."""
        return self._to_row_series(self._response_data.observations.y)

    @property
    def fitted_values(self) -> pd.Series:
        """The fitted means, on the scale of the response."""
        return self._to_row_series(self._mu)

    @property
    def linear_predictors(self) -> pd.Series:
        """The fitted values on the scale of the link, including any offset."""
        return self._to_row_series(self._eta)

    @property
    def residuals(self) -> pd.Series:
        """The working residuals. With the identity link, they equal ``y - fitted_values``."""
        return self._to_row_series(
            self._compute_residuals(self._response_data.observations.y, "working")
        )

    @property
    def null_deviance(self) -> float:
        """The deviance of the model with only the intercept and the offset."""
        return compute_null_deviance(
            self._response_data.observations, self.family, self._response_data.terms.intercept
        )

    @property
    def aic(self) -> float:
        """Akaike's information criterion."""
        log_likelihood, parameter_count = self._compute_log_likelihood()
        return 2 * (parameter_count - log_likelihood)

    def _get_fitted_values(self) -> pd.Series:
        """Implement the generic `fitted`."""
        return self._response_data.rows.restore_excluded_rows(self.fitted_values)

    def _get_residuals(self, type: str = "deviance") -> pd.Series:
        """Implement the generic `residuals`."""
        residual_type = input_validation.match_option("type", type, RESIDUAL_TYPES)
        values = self._compute_residuals(self._response_data.observations.y, residual_type)
        return self._response_data.rows.restore_excluded_rows(self._to_row_series(values))

    def _compute_residuals(self, y: Floats, residual_type: str) -> Floats:
        weights = self._response_data.observations.weights
        return compute_residuals(self.family, y, weights, self._eta, self._mu, residual_type)

    def _compute_log_likelihood(self, dispersion: float | None = None) -> tuple[float, float]:
        """Return the log-likelihood and the parameter count, including any dispersion."""
        observations = self._response_data.observations
        has_weight = observations.weights > 0
        y, mu, weights, trials = (
            values[has_weight]
            for values in (
                observations.y,
                self._mu,
                observations.weights,
                self._response_data.trials,
            )
        )
        with np.errstate(divide="ignore"):
            log_likelihood = self.family.compute_log_likelihood(y, mu, weights, trials, dispersion)
        return log_likelihood, self._count_parameters() + self.family.has_dispersion

    def _convert_to_scale(
        self, type: str, fit: pd.Series, standard_errors: pd.Series | None
    ) -> tuple[pd.Series, pd.Series | None]:
        """Convert link-scale predictions to the response scale if `type` is "response".

        The `standard_errors` are converted by the delta method.
        """
        if type != "response":
            return fit, standard_errors
        link, eta = LINKS[self.family.link], fit.to_numpy()
        derivative = np.abs(link.mean_derivative(eta))
        means = pd.Series(link.inverse_link(eta), fit.index)
        return means, None if standard_errors is None else standard_errors * derivative
