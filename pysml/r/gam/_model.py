"""The fitted additive model: a linear model plus a nonlinear component per smoothed term."""

from types import SimpleNamespace
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from ..._core.blas import limit_blas_threads
from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.types import Floats
from ...additive.backfitting import LocalScoringResult
from ...additive.terms import NonlinearTerm
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import PrintedFrame
from .._common.regression.design import RegressionDesign
from ..stats._linear_base import LinearModel
from ._plot import plot_Gam
from ._summary import GamSummary, build_nonparametric_anova, format_missing_note, format_rounded


class Gam(LinearModel):
    """A generalized additive model fitted by `gam`.

    Each `s` or `lo` term is the sum of a linear component, whose coefficients are in
    `coefficients`, and a nonlinear component, which is in `smooth`. The constructor is internal.

    Parameters
    ----------
    regression_design : RegressionDesign
        The design matrix of the linear components, and the response.
    fit : LocalScoringResult
        The result of local scoring.
    nonlinear_terms : dict
        The fitted nonlinear components, by term index.
    call : str
        The call, in R's syntax.

    Attributes
    ----------
    coefficients : Series
        The coefficients of the linear components and of the parametric terms.
    deviance : float
        The residual deviance.
    df_residual : float
        The number of observations minus `rank` and the sum of `nl_df`.
    df_null : int
        The residual degrees of freedom of the null model.
    rank : int
        The number of linearly independent columns in the design matrix.
    nobs : int
        The number of rows with a positive weight.
    family : Family
        The response distribution and link.
    iter : int
        The number of local scoring iterations.
    converged : bool
        Whether local scoring converged.
    call : str
        The call, in R's syntax.
    """

    _fit: LocalScoringResult

    def __init__(
        self,
        regression_design: RegressionDesign,
        fit: LocalScoringResult,
        nonlinear_terms: dict[int, NonlinearTerm],
        call: str,
    ) -> None:
        super().__init__(regression_design, fit, call)
        self.iter, self.converged = fit.iteration_count, fit.converged
        self._nonlinear_terms = nonlinear_terms
        self._nonlinear_labels = [term.name for term in nonlinear_terms.values()]
        self.df_residual -= sum(term.df for term in nonlinear_terms.values())

    @property
    def nl_df(self) -> pd.Series:
        """The degrees of freedom of each term's nonlinear component."""
        df = [term.df for term in self._nonlinear_terms.values()]
        return pd.Series(df, self._nonlinear_labels, float)

    @property
    def nl_chisq(self) -> pd.Series:
        """The score statistic of each term's nonlinear component."""
        return pd.Series(self._fit.score_statistics, self._nonlinear_labels, float)

    @property
    def smooth(self) -> pd.DataFrame:
        """Each term's nonlinear component at the training rows."""
        row_labels = self._response_data.rows.labels
        return pd.DataFrame(self._fit.curves.T, row_labels, self._nonlinear_labels, copy=True)

    @property
    def var(self) -> pd.DataFrame:
        """The approximate variances of `smooth`, divided by the dispersion."""
        variances = {term.name: term.variances for term in self._nonlinear_terms.values()}
        return pd.DataFrame(variances, self._response_data.rows.labels)

    @property
    def additive_predictors(self) -> pd.Series:
        """The fitted values on the link scale, including any offset."""
        return self.linear_predictors

    @property
    def residuals(self) -> pd.Series:
        """The working residuals of the last iteration."""
        return self._to_row_series(self._fit.residuals)

    @property
    def weights(self) -> pd.Series:
        """The working weights of the last iteration."""
        return self._to_row_series(self._fit.working_weights)

    @property
    def prior_weights(self) -> pd.Series:
        """The `weights` argument, multiplied by the number of trials of a binomial response."""
        return self._to_row_series(self._response_data.observations.weights)

    def _compute_contribution(
        self, x: Floats, term: int | None = None, rounding_errors: Floats | None = None
    ) -> Floats:
        total = super()._compute_contribution(x, term, rounding_errors)
        components = zip(self._nonlinear_terms.items(), self._fit.curves, strict=True)
        for (index, nonlinear_term), curve in components:
            if term in (None, index):
                total += curve if x is self._regression_design.x else nonlinear_term.predict(x)
        return total

    def _compute_contribution_variance(
        self, x: Floats, term: int | None = None, rounding_errors: Floats | None = None
    ) -> Floats:
        components = [
            component for index, component in self._nonlinear_terms.items() if term in (None, index)
        ]
        if components and x is not self._regression_design.x:
            raise InputError(
                f"Package gam has standard errors of {components[0].name} only at the training "
                "rows. Omit newdata, or use pysml.r.mgcv.gam."
            )
        linear_variance = super()._compute_contribution_variance(x, term, rounding_errors)
        return np.maximum(linear_variance + sum(component.variances for component in components), 0)

    @overload
    def predict(
        self,
        newdata: Any = None,
        type: Literal["link", "response"] = "link",
        se_fit: Literal[False] = False,
        terms: Any = None,
        rankdeficient: str | None = None,
    ) -> pd.Series: ...

    @overload
    def predict(
        self,
        newdata: Any = None,
        *,
        type: Literal["terms"],
        se_fit: Literal[False] = False,
        terms: Any = None,
        rankdeficient: str | None = None,
    ) -> pd.DataFrame: ...

    @overload
    def predict(
        self,
        newdata: Any = None,
        type: str = "link",
        *,
        se_fit: Literal[True],
        terms: Any = None,
        rankdeficient: str | None = None,
    ) -> SimpleNamespace: ...

    @overload
    def predict(
        self,
        newdata: Any = None,
        type: str = "link",
        se_fit: bool = False,
        terms: Any = None,
        rankdeficient: str | None = None,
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
        """Predict the additive predictor, the mean response or the individual terms.

        Outside the training range, `s` is extrapolated linearly and `lo` by its outermost cubic.

        Parameters
        ----------
        newdata : data frame or dict, optional
            The rows to predict. By default the training rows.
        type : {"link", "response", "terms"}, default="link"
            The additive predictor, the mean, or each term's centered contribution to the additive
            predictor.
        se_fit : bool, default=False
            Whether to also return standard errors. For `s` and `lo` terms they are available only
            without `newdata`.
        terms : str, int or sequence, optional
            The labels or indices of the terms for `type="terms"`. By default all terms.
        rankdeficient : str, optional
            How to handle new rows that a rank-deficient fit cannot estimate. By default they raise
            an error. "NA" and "NAwarn" give NaN. "simple", "warnif" and "non-estim" give R's
            values, which treat the aliased coefficients as zero.

        Returns
        -------
        Series, DataFrame or SimpleNamespace
            A value per row. For `type="terms"`, a column per term, with the constant in
            `attrs["constant"]`. With `se_fit`, an object with `fit`, `se_fit` and `residual_scale`.

        Raises
        ------
        InputError
            If standard errors that involve an `s` or `lo` term are requested for `newdata`.
        """
        return self._predict_by_type(newdata, type, se_fit, terms, rankdeficient)

    def plot(self, *args: Any, **options: Any) -> list[Any]:
        """Plot each term's contribution to the additive predictor.

        Parameters
        ----------
        *args : tuple
            The positional arguments of `plot_Gam` that follow the model.
        **options : dict
            The keyword arguments of `plot_Gam`, such as `se` and `residuals`.

        Returns
        -------
        list of matplotlib.axes.Axes
            One per plotted term.
        """
        return plot_Gam(self, *args, **options)

    @limit_blas_threads()
    def summary(self) -> GamSummary:
        """Test the linear and the nonlinear component of each term.

        Returns
        -------
        GamSummary
            The summary, which prints as in R. Its tables are `parametric_anova` and `anova`.
        """
        anova = self._test_nonlinear_terms() if self._nonlinear_terms else None
        return GamSummary(self, self._fit, anova)

    def _test_nonlinear_terms(self) -> PrintedFrame:
        return build_nonparametric_anova(self, self.nl_df, self.nl_chisq)

    def _get_default_test(self) -> str:
        return "Chisq"

    def _build_anova_table(self, uses_f_test: bool) -> PrintedFrame:
        if not self._nonlinear_terms:
            raise InputError(
                "anova of a single gam tests its s and lo terms, but this model has none. "
                "Use summary().parametric_anova."
            )
        return self._test_nonlinear_terms()

    def _format_text(self) -> str:
        return (
            f"Call:\n{self.call}\n\nDegrees of Freedom: {self.df_null} total; "
            f"{format_rounded(self.df_residual, 5)} Residual\n{format_missing_note(self)}"
            f"Residual Deviance: {format_rounded(self.deviance, 5)} \n"
        )

    def _repr_html_(self) -> str:
        properties = {
            "Call": self.call,
            "Family": self.family.family,
            "Link": self.family.link,
            "Observations": self.nobs,
            "Residual deviance": self.deviance,
            "Residual degrees of freedom": self.df_residual,
        }
        tables = {
            "Coefficients of the linear components": self.coefficients.rename("Estimate"),
            "Nonlinear components": self.nl_df.rename("Df"),
        }
        return render_html("Generalized additive model (gam)", properties, tables)
