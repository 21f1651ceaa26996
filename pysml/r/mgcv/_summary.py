"""`summary` and `anova` of one `gam`, with R's fields and printed layout."""

from functools import cached_property

import numpy as np
import pandas as pd

from ..._core.html_display import render_html
from ...additive.penalized.diagnostics import compute_adjusted_r_squared
from ...additive.penalized.term_tests import TermTest, compute_smooth_test, compute_wald_test
from .._common.coefficient_format import format_coefficient_table
from .._common.formatting import Printable
from ..stats._linear_summaries import build_coefficient_table
from ._fields import GAMFields

_SMOOTH_TABLE_TITLE = "Approximate significance of smooth terms"


class GAMSummary(Printable):
    """The significance tests and goodness of fit that `GAM.summary` returns.

    Parameters
    ----------
    model : GAM
        The fitted model.

    Attributes
    ----------
    family : Family
        The response distribution and its link.
    n, m : int
        The number of observations, and the number of smooths.
    edf, s_pv : ndarray of shape (m,)
        The effective degrees of freedom and the p-value of each smooth.
    scale, dispersion : float
        The dispersion parameter.
    residual_df : float
        The number of observations minus the total effective degrees of freedom.
    method : str
        The criterion's printed name, such as "GCV" or "-REML".
    sp_criterion : float
        The minimized value of the criterion.
    rank : int
        The number of identifiable coefficients.
    """

    def __init__(self, model: GAMFields) -> None:
        fit = model._fit
        self._model = model
        self.family = model.family
        self.n = model._row_count
        self.m = len(fit.design.smooths)
        self.scale = self.dispersion = fit.scale
        self.residual_df, self.sp_criterion, self.rank = fit.residual_df, fit.score, fit.rank
        self.method = f"-{fit.method}" if fit.method in ("REML", "ML") else fit.method
        self._standard_errors = np.sqrt(fit.covariance.diagonal())
        self.edf = fit.smooth_edf
        self._tests = [compute_smooth_test(fit, index) for index in range(self.m)]
        self.s_pv = np.array([test.p_value for test in self._tests])

    @property
    def se(self) -> pd.Series:
        """The standard errors of all coefficients."""
        return pd.Series(self._standard_errors, self._model.coefficients.index)

    @property
    def r_sq(self) -> float:
        """The adjusted R-squared on the scale of the response."""
        model = self._model
        return compute_adjusted_r_squared(
            model._response_data.observations, model._mu, self.n, self.residual_df
        )

    @property
    def dev_expl(self) -> float:
        """The fraction of the null deviance that the model explains."""
        return 1 - self._model.deviance / (self._model.null_deviance or np.nan)

    @cached_property
    def p_table(self) -> pd.DataFrame:
        """The estimate, standard error, statistic and p-value of each parametric coefficient."""
        model, count = self._model, self._model.nsdf
        coef, errors = model._fit.coef[:count], self._standard_errors[:count]
        df = self.residual_df if model.scale_estimated else None
        return build_coefficient_table(coef, errors, df, model.coefficients.index[:count])

    @property
    def p_coeff(self) -> pd.Series:
        """The parametric coefficients."""
        return self.p_table.iloc[:, 0]

    @property
    def p_t(self) -> pd.Series:
        """The t statistics of the parametric coefficients, or z if the scale is known."""
        return self.p_table.iloc[:, 2]

    @property
    def p_pv(self) -> pd.Series:
        """The p-values of the parametric coefficients."""
        return self.p_table.iloc[:, 3]

    def _tabulate_tests(
        self, tests: list[TermTest], labels: list[str], df_name: str
    ) -> pd.DataFrame:
        values, uses_f = np.reshape(tests, (-1, 3)).astype(float), self._model.scale_estimated
        if uses_f:
            values[:, 1] /= np.where(values[:, 0], values[:, 0], np.nan)
        return pd.DataFrame(values, labels, [df_name, "F" if uses_f else "Chi.sq", "p-value"])

    @cached_property
    def s_table(self) -> pd.DataFrame:
        """The edf, reference degrees of freedom, statistic and p-value of each smooth."""
        labels = [smooth.label for smooth in self._model._fit.design.smooths]
        table = self._tabulate_tests(self._tests, labels, "Ref.df")
        table.insert(0, "edf", self.edf)
        return table

    @cached_property
    def pTerms_table(self) -> pd.DataFrame:
        """The degrees of freedom, Wald statistic and p-value of each parametric term."""
        fit, labels = self._model._fit, self._model._response_data.terms.labels
        tests = [compute_wald_test(fit, fit.design.term_columns[label]) for label in labels]
        return self._tabulate_tests(tests, labels, "df")

    def _format_text(self) -> str:
        text, coef_count = self._model._format_heading(), len(self._standard_errors)
        if self._model.nsdf:
            text += "\nParametric coefficients:\n"
            text += format_coefficient_table(self.p_table, missing_text="NaN")
        text += "\n"
        if self.m:
            text += f"{_SMOOTH_TABLE_TITLE}:\n{format_coefficient_table(self.s_table, 1)}"
        r_squared = f"{self.r_sq:5.3g}" if self._model._has_responses else "   NA"
        return (
            f"{text}\n"
            + (f"Rank: {self.rank}/{coef_count}\n" if self.rank < coef_count else "")
            + f"R-sq.(adj) =  {r_squared}   Deviance explained = {100 * self.dev_expl:4.3g}%\n"
            f"{self.method} = {self.sp_criterion:6.5g}  Scale est. = {self.scale:<8.5g}"
            f"  n = {self.n}\n"
        )

    def _repr_html_(self) -> str:
        properties = self._model._get_display_properties()
        if self._model._has_responses:
            properties["Adjusted R-squared"] = self.r_sq
        properties["Deviance explained"] = f"{self.dev_expl:.1%}"
        tables = {"Parametric coefficients": self.p_table, _SMOOTH_TABLE_TITLE: self.s_table}
        return render_html("Summary of a penalized additive model (mgcv)", properties, tables)


class GAMAnova(GAMSummary):
    """The result of `stats.anova` for one `gam`: a summary that displays one test per term."""

    def _format_text(self) -> str:
        text = self._model._format_heading()
        if len(self.pTerms_table):
            table = format_coefficient_table(
                self.pTerms_table, 1, show_stars=False, missing_text="NaN"
            )
            text += f"\nParametric Terms:\n{table}"
        text += "\n"
        if self.m:
            text += f"{_SMOOTH_TABLE_TITLE}:\n"
            text += format_coefficient_table(self.s_table, show_stars=False)
        return text

    def _repr_html_(self) -> str:
        tables = {"Parametric terms": self.pTerms_table, _SMOOTH_TABLE_TITLE: self.s_table}
        title = "Term tests of a penalized additive model (mgcv)"
        return render_html(title, self._model._get_display_properties(), tables)
