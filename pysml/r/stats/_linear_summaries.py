"""The summaries of `lm` and `glm` models, with R's fields and text layout."""

import re
from functools import cache

import numpy as np
import pandas as pd
from scipy import special

from ..._core.html_display import render_html
from ..._core.number_format import format_number, format_numbers
from ..._core.types import Floats
from ...linear.goodness_of_fit import compute_r_squared
from ...linear.inference import compute_wald_tests
from .._common.coefficient_format import (
    format_coefficient_table,
    format_named_vector,
    format_p_values,
    round_relative_to_maximum,
)
from .._common.formatting import Printable
from .._common.regression.fitted_model import FittedModel
from ._linear_base import LinearModel


def format_omitted_rows(model: FittedModel) -> str:
    """Format R's note on the rows dropped for missing values, or return "" if there are none."""
    count = int(np.count_nonzero(~model._response_data.rows.row_mask))
    return (
        f"  ({count} observation{'s' * (count != 1)} deleted due to missingness)\n" if count else ""
    )


def _format_statistic(value: float, digits: int = 7) -> str:
    """Format NaN as "NaN": R uses it for an undefined result, and "NA" for a missing value."""
    return "NaN" if np.isnan(value) else format_number(value, digits)


def _format_padded_statistic(value: float) -> str:
    return f"{value:5.4g}" if np.isfinite(value) else f"  {_format_statistic(value)}"


@cache
def _build_column_names(statistic: str) -> pd.Index:
    return pd.Index(["Estimate", "Std. Error", f"{statistic} value", f"Pr(>|{statistic}|)"])


def build_coefficient_table(
    estimates: Floats, standard_errors: Floats, df: float | None, names: pd.Index
) -> pd.DataFrame:
    """Build a coefficient table with t tests, or with z tests if `df` is None."""
    tests = compute_wald_tests(estimates, standard_errors, df)
    values = np.column_stack([estimates, standard_errors, *tests])
    return pd.DataFrame(values, names, _build_column_names("z" if df is None else "t"))


class _LinearSummary(Printable):
    """The coefficient table that `LMSummary` and `GLMSummary` share."""

    def __init__(self, model: LinearModel) -> None:
        self._model, self.call, estimates = model, model.call, model.coefficients
        df = model.df_residual if model.family.has_dispersion else None
        standard_errors = np.sqrt(model._compute_covariance().diagonal())
        table = build_coefficient_table(estimates.to_numpy(), standard_errors, df, estimates.index)
        self._full_table = table
        self.coefficients = table[~self.aliased] if model.rank < len(estimates) else table

    @property
    def aliased(self) -> pd.Series:
        """Whether each coefficient is undefined because its column is linearly dependent."""
        return self._model.coefficients.isna()

    def coef(self) -> pd.DataFrame:
        """Return the coefficient table.

        Returns
        -------
        DataFrame
            The attribute `coefficients`: estimates, standard errors, statistics and p-values.
        """
        return self.coefficients

    def _format_coefficients(self) -> str:
        aliased_count = self.aliased.sum()
        note = f" ({aliased_count} not defined because of singularities)" if aliased_count else ""
        text = format_coefficient_table(self._full_table)
        if not self._model.df_residual and self._model.family.has_dispersion:
            # The standard errors are undefined, so they print as NaN. Aliased rows keep NA.
            text = re.sub(r"(?<=\d)( +) NA( +) NA( +) NA$", r"\1NaN\2NaN\3NaN", text, flags=re.M)
        return f"Coefficients:{note}\n{text}\n"


class LMSummary(_LinearSummary):
    """The summary of a linear model.

    R-squared and the F statistic refer to the response minus any offset.

    Attributes
    ----------
    coefficients : DataFrame
        The columns "Estimate", "Std. Error", "t value" and "Pr(>|t|)", without aliased rows.
    aliased : Series of bool
        Whether each coefficient is undefined because its column is linearly dependent.
    sigma : float
        The residual standard error.
    r_squared : float
        The fraction of the sum of squares that the terms explain. The sum is taken about the mean
        if the model has an intercept, and otherwise about zero.
    adj_r_squared : float
        R-squared adjusted for the number of coefficients.
    fstatistic : Series or None
        The F test of all terms, as "value", "numdf" and "dendf". None if there are no terms.
    residuals : Series
        The residuals, multiplied by the square roots of the weights.
    call : str
        The call, in R's syntax.
    """

    def __init__(self, model: LinearModel) -> None:
        super().__init__(model)
        intercept_count = int(model._regression_design.design.intercept)
        effects = model._fit.solution.effects[intercept_count:]
        self.sigma, self._model_df = model.dispersion**0.5, model.rank - intercept_count
        with np.errstate(all="ignore"):
            explained_sum = effects @ effects
            self._f_value = float(explained_sum / self._model_df / model.dispersion)
        self.r_squared, self.adj_r_squared = compute_r_squared(
            float(explained_sum), model.deviance, model.nobs - intercept_count, model.df_residual
        )

    @property
    def residuals(self) -> pd.Series:
        """The residuals, multiplied by the square roots of the weights."""
        return self._model.residuals * self._model._response_data.observations.weights**0.5

    @property
    def fstatistic(self) -> pd.Series | None:
        """The F statistic of all terms with its degrees of freedom, or None without terms."""
        values = {"value": self._f_value, "numdf": self._model_df, "dendf": self._model.df_residual}
        return pd.Series(values) if self._model_df else None

    def _format_f_test_p_value(self) -> str:
        p_values = special.fdtrc([self._model_df], self._model.df_residual, self._f_value)
        return format_p_values(p_values, 4)[0]

    def _format_text(self) -> str:
        model, weights = self._model, self._model._response_data.observations.weights
        residuals = self.residuals[weights > 0]
        if model.df_residual > 5:
            quartiles = round_relative_to_maximum(np.quantile(residuals, np.arange(5) / 4), 5)
            residuals = pd.Series(quartiles, ["Min", "1Q", "Median", "3Q", "Max"])
        residual_text = (
            format_named_vector(residuals, 4)
            if model.df_residual
            else f"ALL {model.rank} residuals are 0: no residual degrees of freedom!\n"
        )
        text = (
            f"\nCall:\n{self.call}\n\n{'Weighted ' * bool(np.ptp(weights))}Residuals:\n"
            f"{residual_text}\n{self._format_coefficients()}"
            f"Residual standard error: {_format_statistic(float(f'{self.sigma:.4g}'))} on "
            f"{model.df_residual} degrees of freedom\n{format_omitted_rows(model)}"
        )
        if self._model_df:
            text += (
                f"Multiple R-squared:  {_format_padded_statistic(self.r_squared)},\t"
                f"Adjusted R-squared:  {_format_padded_statistic(self.adj_r_squared)} \n"
                f"F-statistic: {_format_padded_statistic(self._f_value)} on {self._model_df:.0f} "
                f"and {model.df_residual:.0f} DF,  p-value: {self._format_f_test_p_value()}\n"
            )
        return text + "\n"

    def _repr_html_(self) -> str:
        properties = {
            "Call": self.call,
            "Residual standard error": self.sigma,
            "Residual degrees of freedom": self._model.df_residual,
        }
        if self._model_df:
            properties |= {
                "R-squared": self.r_squared,
                "Adjusted R-squared": self.adj_r_squared,
                "F statistic": self._f_value,
                "p-value": self._format_f_test_p_value(),
            }
        return render_html("Linear model summary", properties, {"Coefficients": self._full_table})


class GLMSummary(_LinearSummary):
    """The summary of a generalized linear model.

    Attributes
    ----------
    coefficients : DataFrame
        The estimates, standard errors, Wald statistics and p-values, without aliased rows. The
        tests are t tests if the dispersion is estimated, and otherwise z tests.
    aliased : Series of bool
        Whether each coefficient is undefined because its column is linearly dependent.
    dispersion : float
        The Pearson estimate of the dispersion, or 1 for the binomial and Poisson families.
    deviance, null_deviance : float
        The deviance of the model, and of the model with only the intercept and the offset.
    df_residual, df_null : int
        The residual degrees of freedom of those two models.
    aic : float
        Akaike's information criterion.
    iter : int
        The number of iterations of iteratively reweighted least squares.
    call : str
        The call, in R's syntax.
    """

    def __init__(self, model: LinearModel) -> None:
        super().__init__(model)
        self.dispersion, self.aic, self.iter = (
            model.dispersion,
            model.aic,
            model._fit.iteration_count,
        )
        self.deviance, self.null_deviance = model.deviance, model.null_deviance
        self.df_residual, self.df_null = model.df_residual, model.df_null

    def _format_text(self) -> str:
        deviances = format_numbers([self.null_deviance, self.deviance], 5)
        width, df_width = max(map(len, deviances)), len(str(self.df_null))
        rows = zip(
            ("    Null", "Residual"), deviances, (self.df_null, self.df_residual), strict=True
        )
        return (
            f"\nCall:\n{self.call}\n\n{self._format_coefficients()}"
            f"(Dispersion parameter for {self._model.family.family} family taken to be "
            f"{_format_statistic(self.dispersion)})\n\n"
            + "".join(
                f"{name} deviance: {value:>{width}}  on {df:>{df_width}}  degrees of freedom\n"
                for name, value, df in rows
            )
            + f"{format_omitted_rows(self._model)}AIC: {format_number(self.aic, 5)}\n\n"
            f"Number of Fisher Scoring iterations: {self.iter}\n\n"
        )

    def _repr_html_(self) -> str:
        properties = {
            "Call": self.call,
            "Family": self._model.family.family,
            "Link": self._model.family.link,
            "Dispersion": self.dispersion,
            "Null deviance": self.null_deviance,
            "Null degrees of freedom": self.df_null,
            "Residual deviance": self.deviance,
            "Residual degrees of freedom": self.df_residual,
            "AIC": self.aic,
            "Iterations": self.iter,
        }
        tables = {"Coefficients": self._full_table}
        return render_html("Generalized linear model summary", properties, tables)
