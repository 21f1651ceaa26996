"""The fitted models that `lm` and `glm` return."""

from types import SimpleNamespace
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.blas import limit_blas_threads
from ..._core.dataframes import Table
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.number_format import format_number
from ..._core.types import Floats
from ...linear.inference import compute_t_critical_value
from ...linear.irls import IRLSResult, fit_glm, fit_linear_model
from ...linear.least_squares import RANK_TOLERANCE
from .._common.arguments import reject_unknown_arguments
from .._common.coefficient_format import format_named_vector
from .._common.data_arguments import evaluate_row_argument
from .._common.formatting import PrintedFrame
from .._common.regression.design import RegressionDesign
from ._anova_tables import build_deviance_table, build_variance_table
from ._linear_base import LinearModel, PredictionRows
from ._linear_summaries import GLMSummary, LMSummary, format_omitted_rows


class LM(LinearModel):
    """A linear model, as `lm` returns it.

    Attributes
    ----------
    coefficients : Series
        The least-squares estimates, with NaN for each aliased column.
    fitted_values : Series
        The fitted response of each training row, including any offset.
    residuals : Series
        The response minus the fitted values, without weighting.
    y : Series
        The response of the training rows.
    rank : int
        The number of linearly independent columns of the design matrix.
    nobs : int
        The number of training rows with positive weight.
    df_residual : int
        The residual degrees of freedom, ``nobs - rank``.
    deviance : float
        The weighted residual sum of squares.
    dispersion : float
        The estimate of the error variance, ``deviance / df_residual``.
    aic : float
        Akaike's information criterion.
    call : str
        The call, in R's syntax.
    """

    _anova_measure = "Variance"
    _ignores_aliased_columns = True

    def __init__(self, training: RegressionDesign, call: str) -> None:
        tolerance = RANK_TOLERANCE if training.tolerance is None else training.tolerance
        fit = fit_linear_model(training.working_x, training.response_data.observations, tolerance)
        super().__init__(training, fit, call)

    def _get_residuals(self, type: str = "working") -> pd.Series:
        return super()._get_residuals(type)

    @overload
    def predict(
        self,
        newdata: Any = ...,
        se_fit: Literal[False] = ...,
        interval: Literal["none"] = ...,
        level: float = ...,
        type: Literal["response"] = ...,
        terms: Any = ...,
        weights: Any = ...,
        rankdeficient: str | None = ...,
    ) -> pd.Series: ...

    @overload
    def predict(
        self,
        newdata: Any = ...,
        se_fit: Literal[False] = ...,
        *,
        interval: Literal["confidence", "prediction"],
        level: float = ...,
        type: Literal["response"] = ...,
        weights: Any = ...,
        rankdeficient: str | None = ...,
    ) -> pd.DataFrame: ...

    @overload
    def predict(
        self,
        newdata: Any = ...,
        se_fit: Literal[False] = ...,
        *,
        type: Literal["terms"],
        terms: Any = ...,
        rankdeficient: str | None = ...,
    ) -> pd.DataFrame: ...

    @overload
    def predict(
        self,
        newdata: Any = ...,
        *,
        se_fit: Literal[True],
        interval: str = ...,
        level: float = ...,
        type: str = ...,
        terms: Any = ...,
        weights: Any = ...,
        rankdeficient: str | None = ...,
    ) -> SimpleNamespace: ...

    @overload
    def predict(
        self,
        newdata: Any = ...,
        se_fit: bool = ...,
        interval: str = ...,
        level: float = ...,
        type: str = ...,
        terms: Any = ...,
        weights: Any = ...,
        rankdeficient: str | None = ...,
    ) -> pd.Series | pd.DataFrame | SimpleNamespace: ...

    @reject_unknown_arguments
    def predict(
        self,
        newdata: Any = None,
        se_fit: bool = False,
        interval: str = "none",
        level: float = 0.95,
        type: str = "response",
        terms: Any = None,
        weights: Any = None,
        rankdeficient: str | None = None,
    ) -> pd.Series | pd.DataFrame | SimpleNamespace:
        """Predict the response or the contribution of each term.

        Parameters
        ----------
        newdata : data frame or dict, optional
            The predictors. By default, the training rows. A row with a missing value gives NaN.
        se_fit : bool, default=False
            Whether to return the standard errors of the predicted means too.
        interval : {"none", "confidence", "prediction"}, default="none"
            "confidence" gives an interval for the mean, and "prediction" one for a new response.
        level : float, default=0.95
            The coverage probability of the interval.
        type : {"response", "terms"}, default="response"
            "terms" gives the contribution of each term, centered if the model has an intercept.
            The contributions, ``attrs["constant"]`` and any offset sum to the prediction.
        terms : str, int or sequence, optional
            The labels or zero-based indices of the terms for ``type="terms"``. By default, all.
        weights : float, array-like or str, optional
            The precision weights of the predicted rows. A weighted fit requires them for a
            prediction interval on `newdata`.
        rankdeficient : {"NA", "NAwarn", "simple", "warnif", "non-estim"}, optional
            The policy for new rows that a rank-deficient fit cannot estimate. By default they are
            an error. "NA" and "NAwarn" give NaN. The others give R's values, which treat the
            aliased coefficients as zero. "NAwarn" and "warnif" also warn.

        Returns
        -------
        Series, DataFrame or SimpleNamespace
            A Series by default. A DataFrame for an interval (columns fit, lwr and upr) or for
            terms. With `se_fit`, a namespace with that result as `fit`, and `se_fit`, `df` and
            `residual_scale`.

        Examples
        --------
        >>> from pysml import datasets
        >>> from pysml.r import stats
        >>> model = stats.lm("Hwt ~ Bwt", datasets.load("cats"))
        >>> model.predict({"Bwt": [2, 3]}, interval="confidence").round(2)
             fit    lwr    upr
        0   7.71   7.28   8.14
        1  11.75  11.47  12.02
        """
        interval = input_validation.match_option(
            "interval", interval, ("none", "confidence", "prediction")
        )
        include_errors = input_validation.validate_boolean("se_fit", se_fit) or interval != "none"
        rows = self._build_prediction_rows(newdata, rankdeficient)
        if input_validation.match_option("type", type, ("response", "terms")) == "response":
            fit, errors = self._predict_link(rows, include_errors)
        elif interval == "none":
            fit, errors = self._predict_terms(rows, include_errors, terms)
        else:
            raise InputError('interval is not supported with type="terms". Pass se_fit=True.')
        if errors is not None and interval != "none":
            noise_variance = 0.0
            if interval == "prediction":
                row_weights = self._read_prediction_weights(rows, newdata, weights)
                noise_variance = self.dispersion / row_weights
            critical_value = compute_t_critical_value(level, self.df_residual)
            half_width = critical_value * np.sqrt(errors**2 + noise_variance)
            fit = pd.DataFrame({"fit": fit, "lwr": fit - half_width, "upr": fit + half_width})
        if not se_fit:
            return fit
        scale = self.dispersion**0.5
        return SimpleNamespace(fit=fit, se_fit=errors, df=self.df_residual, residual_scale=scale)

    def _read_prediction_weights(
        self, rows: PredictionRows, newdata: Any, weights: Any
    ) -> pd.Series:
        training_weights = self._response_data.observations.weights
        if weights is None and not rows.is_newdata:
            return self._label_predictions(rows, training_weights)
        if weights is None and (training_weights != 1).any():
            report_deviation("R warns, and gives each new row a weight of 1.", weights=1)
            raise InputError(
                "The model was fitted with weights, so a prediction interval depends on the weight "
                "of each new row. Pass weights=; weights=1 gives R's default."
            )
        if isinstance(weights, str) and rows.is_newdata:
            weights = evaluate_row_argument("weights", weights, Table(newdata, "newdata"))
        values = input_validation.validate_positive_floats(
            "weights", 1 if weights is None else weights
        )
        if len(values) not in (1, len(rows.x)):
            raise InputError(f"weights has {len(values)} values for {len(rows.x)} rows.")
        return self._label_predictions(rows, np.resize(values, len(rows.x)))

    def _build_anova_table(self, uses_f_test: bool) -> PrintedFrame:
        return build_variance_table(self)

    @limit_blas_threads()
    def summary(self) -> LMSummary:
        """Compute the coefficient tests and the goodness of fit.

        Returns
        -------
        LMSummary
            The summary, which has R's fields and prints as in R.
        """
        return LMSummary(self)

    def _format_text(self) -> str:
        return f"\nCall:\n{self.call}\n\n{_format_coefficients(self)}\n"

    def _repr_html_(self) -> str:
        properties = {
            "Call": self.call,
            "Observations": self.nobs,
            "Residual degrees of freedom": self.df_residual,
        }
        tables = {"Coefficients": self.coefficients.rename("Estimate")}
        return render_html("Linear model", properties, tables)


class GLM(LinearModel):
    """A generalized linear model, as `glm` returns it.

    Attributes
    ----------
    coefficients : Series
        The maximum-likelihood estimates, with NaN for each aliased column.
    family : Family
        The names of the distribution (`family.family`) and the link (`family.link`).
    fitted_values : Series
        The fitted mean of each training row.
    linear_predictors : Series
        The fitted values on the scale of the link, including any offset.
    residuals : Series
        The working residuals. `pysml.r.residuals` gives the other types.
    y : Series
        The response of the training rows. For the binomial family, it is a proportion.
    deviance, null_deviance : float
        The deviance of the model, and of the model with only the intercept and the offset.
    df_residual, df_null : int
        The residual degrees of freedom of those two models.
    dispersion : float
        The Pearson estimate of the dispersion, or 1 for the binomial and Poisson families.
    aic : float
        Akaike's information criterion.
    rank : int
        The number of linearly independent columns of the design matrix.
    nobs : int
        The number of training rows with positive weight.
    iter : int
        The number of iterations of iteratively reweighted least squares.
    converged : bool
        Whether the relative change in deviance fell below `epsilon`.
    call : str
        The call, in R's syntax.
    """

    _ignores_aliased_columns = True
    # R's stored values, for a loaded model that may not have the data to recompute them.
    _r_null_deviance: float | None = None
    _r_aic: float | None = None

    def __init__(
        self, training: RegressionDesign, call: str, epsilon: float, max_iterations: int
    ) -> None:
        self._regression_design, self._control = training, (epsilon, max_iterations)
        super().__init__(training, self._fit_columns(training.working_x), call)
        self.iter, self.converged = self._fit.iteration_count, self._fit.converged

    @property
    def null_deviance(self) -> float:
        """The deviance of the model with only the intercept and the offset."""
        return super().null_deviance if self._r_null_deviance is None else self._r_null_deviance

    def _compute_log_likelihood(self, dispersion: float | None = None) -> tuple[float, float]:
        if self._r_aic is None or dispersion is not None:
            return super()._compute_log_likelihood(dispersion)
        parameter_count = self.rank + self.family.has_dispersion
        return parameter_count - self._r_aic / 2, parameter_count

    def _compute_residuals(self, y: Floats, residual_type: str) -> Floats:
        if residual_type == "deviance" and not self.df_residual:
            return np.zeros(len(y))  # The square root would amplify the convergence error.
        return super()._compute_residuals(y, residual_type)

    def _fit_columns(self, x: Floats) -> IRLSResult:
        """Fit the model's response, with its family and control values, to the matrix `x`."""
        response_data, tolerance = (
            self._regression_design.response_data,
            self._regression_design.tolerance,
        )
        return fit_glm(
            x, response_data.observations, response_data.family, *self._control, tolerance
        )

    def _build_anova_table(self, uses_f_test: bool) -> PrintedFrame:
        design, x = self._regression_design.design, self._regression_design.working_x
        term_counts = range(1, len(design.predictors.terms.labels) + 1)
        nested_fits = [self._fit_columns(x[:, design.assign <= count]) for count in term_counts]
        return build_deviance_table(self, nested_fits, uses_f_test)

    @overload
    def predict(
        self,
        newdata: Any = ...,
        type: Literal["link", "response"] = ...,
        se_fit: Literal[False] = ...,
        terms: Any = ...,
        rankdeficient: str | None = ...,
    ) -> pd.Series: ...

    @overload
    def predict(
        self,
        newdata: Any = ...,
        *,
        type: Literal["terms"],
        se_fit: Literal[False] = ...,
        terms: Any = ...,
        rankdeficient: str | None = ...,
    ) -> pd.DataFrame: ...

    @overload
    def predict(
        self,
        newdata: Any = ...,
        type: str = ...,
        *,
        se_fit: Literal[True],
        terms: Any = ...,
        rankdeficient: str | None = ...,
    ) -> SimpleNamespace: ...

    @overload
    def predict(
        self,
        newdata: Any = ...,
        type: str = ...,
        se_fit: bool = ...,
        terms: Any = ...,
        rankdeficient: str | None = ...,
    ) -> pd.Series | pd.DataFrame | SimpleNamespace: ...

    @reject_unknown_arguments
    def predict(
        self,
        newdata: Any = None,
        type: str = "link",
        se_fit: bool = False,
        terms: Any = None,
        rankdeficient: str | None = None,
    ) -> pd.Series | pd.DataFrame | SimpleNamespace:
        """Predict the linear predictor, the mean or the contribution of each term.

        Parameters
        ----------
        newdata : data frame or dict, optional
            The predictors. By default, the training rows. A row with a missing value gives NaN.
        type : {"link", "response", "terms"}, default="link"
            "link" gives the linear predictor, and "response" the mean. "terms" gives each term's
            contribution to the linear predictor, centered if the model has an intercept.
        se_fit : bool, default=False
            Whether to return standard errors too. Those of the mean use the delta method.
        terms : str, int or sequence, optional
            The labels or zero-based indices of the terms for ``type="terms"``. By default, all.
        rankdeficient : {"NA", "NAwarn", "simple", "warnif", "non-estim"}, optional
            The policy for new rows that a rank-deficient fit cannot estimate. By default they are
            an error. "NA" and "NAwarn" give NaN. The others give R's values, which treat the
            aliased coefficients as zero. "NAwarn" and "warnif" also warn.

        Returns
        -------
        Series, DataFrame or SimpleNamespace
            A Series, or a DataFrame for terms. With `se_fit`, a namespace with that result as
            `fit`, and `se_fit` and `residual_scale`.

        Examples
        --------
        >>> from pysml import datasets
        >>> from pysml.r import stats
        >>> model = stats.glm("Sex ~ Bwt", stats.binomial, datasets.load("cats"))
        >>> model.predict({"Bwt": [2, 3]}, type="response").round(3).tolist()
        [0.196, 0.903]
        """
        return self._predict_by_type(newdata, type, se_fit, terms, rankdeficient)

    @limit_blas_threads()
    def summary(self) -> GLMSummary:
        """Compute the coefficient tests and the deviances.

        Returns
        -------
        GLMSummary
            The summary, which has R's fields and prints as in R.
        """
        return GLMSummary(self)

    def _format_text(self) -> str:
        null_deviance, deviance, aic = (
            format_number(float(f"{value:.4g}"))
            for value in (self.null_deviance, self.deviance, self.aic)
        )
        return (
            f"\nCall:  {self.call}\n\n{_format_coefficients(self)}\n"
            f"Degrees of Freedom: {self.df_null} Total (i.e. Null);  {self.df_residual} Residual\n"
            f"{format_omitted_rows(self)}Null Deviance:\t    {null_deviance} \n"
            f"Residual Deviance: {deviance} \tAIC: {aic}\n"
        )

    def _repr_html_(self) -> str:
        properties = {
            "Call": self.call,
            "Family": self.family.family,
            "Link": self.family.link,
            "Observations": self.nobs,
            "Residual degrees of freedom": self.df_residual,
            "Null deviance": self.null_deviance,
            "Residual deviance": self.deviance,
            "AIC": self.aic,
        }
        tables = {"Coefficients": self.coefficients.rename("Estimate")}
        return render_html("Generalized linear model", properties, tables)


def _format_coefficients(model: LinearModel) -> str:
    return "Coefficients:\n" + format_named_vector(model.coefficients, 4, spacing=2)


def validate_lm_or_glm(caller_name: str, model: Any) -> LM | GLM:
    """Return `model` if `lm` or `glm` fitted it. Otherwise raise an error about `caller_name`."""
    if not isinstance(model, (LM, GLM)):
        raise InputError(f"{caller_name} needs a model from lm or glm, not {type(model).__name__}.")
    return model
