"""The summary of a gam, with R's fields and layout."""

import numpy as np
import pandas as pd

from ..._core.html_display import render_html
from ..._core.number_format import format_number
from ...additive.backfitting import LocalScoringResult
from ...additive.score_tests import compute_score_tests
from .._common.coefficient_format import format_anova_table, format_named_vector
from .._common.formatting import Printable, PrintedFrame
from ..stats._anova_tables import build_sum_of_squares_table
from ..stats._linear_base import LinearModel
from ..stats._linear_summaries import format_omitted_rows


def format_rounded(value: float, decimals: int) -> str:
    return format_number(round(value, decimals))


def format_missing_note(model: LinearModel) -> str:
    """Return R's line on the rows dropped for missing values, or "" if there are none."""
    note = format_omitted_rows(model).strip(" ()\n")
    return f"{note} \n" if note else ""


def _add_heading(effect_type: str, table: pd.DataFrame) -> PrintedFrame:
    return PrintedFrame.from_frame(
        table, f"Anova for {effect_type} Effects\n{format_anova_table(table)}"
    )


def build_nonparametric_anova(
    model: LinearModel, nl_df: pd.Series, nl_chisq: pd.Series
) -> PrintedFrame:
    """Tabulate the score test of each nonlinear component. As in R, other terms have empty rows."""
    has_dispersion, terms = model.family.has_dispersion, model._response_data.terms
    test_columns = compute_score_tests(
        nl_chisq.to_numpy() / model.dispersion,
        nl_df.to_numpy(),
        model.df_residual if has_dispersion else None,
    )
    names = ["Npar F", "Pr(F)"] if has_dispersion else ["Npar Chisq", "P(Chi)"]
    columns = {"Npar Df": nl_df.round(1)}
    for name, values in zip(names, test_columns, strict=True):
        columns[name] = pd.Series(values, nl_df.index)
    row_labels = ["(Intercept)"] * terms.intercept + terms.labels
    return _add_heading("Nonparametric", pd.DataFrame(columns, row_labels))


class GamSummary(Printable):
    """The result of `Gam.summary`, which prints as in R.

    Attributes
    ----------
    parametric_anova : DataFrame
        The sequential F test of each term's linear component.
    anova : DataFrame or None
        The approximate score test of each term's nonlinear component: an F test if the dispersion
        is estimated, and otherwise a chi-square test. It is None without `s` and `lo` terms.
    dispersion : float
        The estimated dispersion, or 1 for the binomial and Poisson families.
    deviance, null_deviance : float
        The deviance of the model, and that with only the intercept and the offset.
    deviance_resid : Series
        The deviance residuals of the rows with a positive weight.
    df : ndarray of shape (2,)
        The degrees of freedom of the model and of the residuals.
    aic : float
        Akaike's information criterion.
    iter : int
        The number of local scoring iterations.
    call : str
        The call, in R's syntax.
    """

    def __init__(
        self, model: LinearModel, fit: LocalScoringResult, anova: PrintedFrame | None
    ) -> None:
        self._model, self.call, self.dispersion = model, model.call, model.dispersion
        self.deviance, self.null_deviance = model.deviance, model.null_deviance
        self.aic, self.iter = model.aic, fit.iteration_count
        self.df = np.array([model.nobs - model.df_residual, model.df_residual])
        residuals = model._get_residuals("deviance").dropna()
        self.deviance_resid = residuals[model._response_data.observations.weights > 0]
        residual_sum = float(fit.working_weights @ fit.residuals**2)
        self.parametric_anova = _add_heading(
            "Parametric", build_sum_of_squares_table(model, residual_sum)
        )
        self.anova = anova

    def _format_text(self) -> str:
        model, residuals = self._model, self.deviance_resid
        if model.df_residual > 5:
            names = ["Min", "1Q", "Median", "3Q", "Max"]
            residuals = pd.Series(np.quantile(residuals, np.arange(5) / 4), names)
        return (
            f"\nCall: {self.call}\nDeviance Residuals:\n{format_named_vector(residuals, 4)}\n"
            f"(Dispersion Parameter for {model.family.family} family taken to be "
            f"{format_rounded(self.dispersion, 4)})\n\n    Null Deviance: "
            f"{format_rounded(self.null_deviance, 4)} on {model.df_null} degrees of freedom\n"
            f"Residual Deviance: {format_rounded(self.deviance, 4)} on "
            f"{format_rounded(model.df_residual, 4)} degrees of freedom\n"
            f"AIC: {format_rounded(self.aic, 4)} \n{format_missing_note(model)}\n"
            f"Number of Local Scoring Iterations: {self.iter} \n\n{self.parametric_anova}\n\n"
            + ("" if self.anova is None else f"{self.anova}\n")
        )

    def _repr_html_(self) -> str:
        properties = {
            "Call": self.call,
            "Family": self._model.family.family,
            "Dispersion": self.dispersion,
            "Null deviance": self.null_deviance,
            "Residual deviance": self.deviance,
            "Residual degrees of freedom": self._model.df_residual,
            "AIC": self.aic,
            "Local scoring iterations": self.iter,
        }
        tables = {"Anova for parametric effects": self.parametric_anova}
        if self.anova is not None:
            tables["Anova for nonparametric effects"] = self.anova.dropna(how="all")
        return render_html("Summary of a generalized additive model (gam)", properties, tables)
