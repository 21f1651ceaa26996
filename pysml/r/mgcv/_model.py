"""The fitted model that `gam` returns: prediction, summary, plotting and printing."""

from collections.abc import Callable
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, overload

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Table
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.number_format import format_number, format_numbers
from ..._core.types import Bools, Floats
from ...additive.penalized.posterior import compute_errors_with_mean
from ...additive.penalized.smooths import Variables
from .._common.arguments import reject_unknown_arguments, validate_model_type
from .._common.data_arguments import build_newdata_table, evaluate_row_argument
from .._common.regression.estimability import (
    ESTIMABILITY_TOLERANCE,
    apply_rank_policy,
    read_rank_policy,
)
from .._common.saved_models import MissingField
from ._fields import GAMFields
from ._summary import GAMAnova, GAMSummary

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PREDICTION_TYPES = ("link", "response", "terms", "iterms", "lpmatrix")
_VectorType = Literal["link", "response"]
_TermType = Literal["terms", "iterms"]
_EDF_PER_LINE = 7


class _PredictOptions(TypedDict, total=False):
    """The arguments of `GAM.predict` that do not affect its return type."""

    terms: Any
    exclude: Any
    unconditional: bool
    include_offset: bool | None
    rankdeficient: str | None


class GAM(GAMFields):
    """A fitted penalized additive model, with the fields of R's class "gam".

    `mgcv.gam` and `io.load_model` create it. The constructor's parameters are internal.

    Parameters
    ----------
    response_data : ResponseData
        The response, weights, offset and labels of the training rows.
    fit : PenalizedFit
        The estimates.
    variables : mapping
        The values of the formula's variables, by index.
    columns : dict
        The training columns that the formula uses, by name.
    call : str
        The text of the fitting call.
    deviance : float, optional
        The deviance. By default it is computed from `response_data` and `fit`.

    Attributes
    ----------
    coefficients : Series
        The parametric coefficients, and then those of each smooth.
    method : str
        The smoothness selection criterion: "GCV", "UBRE", "REML" or "ML", or "fREML" for a model
        that R's `bam` fitted.
    gcv_ubre : float
        The minimized value of the criterion.
    scale, sig2 : float
        The dispersion parameter.
    scale_estimated : bool
        Whether the dispersion was estimated.
    deviance : float
        The residual deviance, without the penalty.
    df_residual : float
        The number of observations minus the total effective degrees of freedom.
    df_null : int
        The residual degrees of freedom of the null model.
    nobs : int
        The number of rows with nonzero weight.
    nsdf : int
        The number of parametric coefficients, including the intercept.
    rank : int
        The number of identifiable coefficients.
    converged : bool
        Whether the iteration for the coefficients converged.
    family : Family
        The response distribution and its link.
    call : str
        The text of the fitting call.
    """

    @cached_property
    def _column_magnitudes(self) -> Floats:
        if isinstance(self._variables, MissingField):  # the root mean squares replace the maxima
            return np.linalg.norm(self._fit.r_factor, axis=0) / self._row_count**0.5
        return np.abs(self._fit.design.build_matrix(self._variables, len(self._eta))).max(axis=0)

    def _select_terms(self, terms: Any, exclude: Any) -> dict[str, Any]:
        """Return the column indices, by label, of those `terms` that are not in `exclude`."""
        available = self._fit.design.term_columns
        if self._response_data.terms.intercept:
            available = {"(Intercept)": np.zeros(1, int)} | available

        def match_labels(argument: Any) -> list[str]:
            # A smooth's label has no spaces after its commas, although its call usually has.
            names = map(str, np.ravel(argument))
            labels = (name if name in available else name.replace(", ", ",") for name in names)
            return [
                input_validation.match_exact_option("term", name, list(available))
                for name in labels
            ]

        included = list(available) if terms is None else match_labels(terms)
        excluded = [] if exclude is None else match_labels(exclude)
        return {label: available[label] for label in included if label not in excluded}

    @overload
    def predict(
        self,
        newdata: Any = None,
        type: _VectorType = "link",
        se_fit: Literal[False] = False,
        **options: Unpack[_PredictOptions],
    ) -> pd.Series: ...
    @overload
    def predict(
        self,
        newdata: Any = None,
        type: _TermType | Literal["lpmatrix"] = ...,
        se_fit: Literal[False] = False,
        **options: Unpack[_PredictOptions],
    ) -> pd.DataFrame: ...
    @overload
    def predict(
        self,
        newdata: Any = None,
        type: _VectorType | _TermType = "link",
        se_fit: Literal[True] = ...,
        **options: Unpack[_PredictOptions],
    ) -> SimpleNamespace: ...
    @overload
    def predict(
        self,
        newdata: Any = None,
        type: str = "link",
        se_fit: bool = False,
        terms: Any = None,
        exclude: Any = None,
        unconditional: bool = False,
        include_offset: bool | None = None,
        rankdeficient: str | None = None,
    ) -> pd.Series | pd.DataFrame | SimpleNamespace: ...
    @reject_unknown_arguments
    def predict(
        self,
        newdata: Any = None,
        type: str = "link",
        se_fit: bool = False,
        terms: Any = None,
        exclude: Any = None,
        unconditional: bool = False,
        include_offset: bool | None = None,
        rankdeficient: str | None = None,
    ) -> pd.Series | pd.DataFrame | SimpleNamespace:
        """Predict the linear predictor, the mean, each term or the model matrix.

        Parameters
        ----------
        newdata : data frame or dict, optional
            The rows to predict, by default the training rows. A missing value gives NaN.
        type : {"link", "response", "terms", "iterms", "lpmatrix"}, default="link"
            "link" is the linear predictor and "response" the mean. "terms" is each term's
            contribution to the linear predictor. "iterms" is the same, but the standard errors of
            centered smooths include the uncertainty of the overall mean. "lpmatrix" is the model
            matrix, whose product with `coefficients` is the linear predictor without offsets.
        se_fit : bool, default=False
            Whether to return standard errors too. It has no effect on "lpmatrix".
        terms : str or sequence of str, optional
            The labels of the terms to include, by default all. The others count as zero.
        exclude : str or sequence of str, optional
            The labels of terms that count as zero, such as a random effect.
        unconditional : bool, default=False
            Whether the standard errors include smoothing parameter uncertainty. It needs a fit by
            REML or ML.
        include_offset : bool, optional
            Required with `newdata` if the model was fitted with `offset=`. True evaluates that
            offset on `newdata`. False omits it, as R does.
        rankdeficient : str, optional
            How to treat rows that a rank-deficient fit does not determine, as in `predict` of an
            `lm`. By default they raise an error. "simple" gives R's values, and "NA" gives NaN.

        Returns
        -------
        Series, DataFrame or SimpleNamespace
            A Series for "link" and "response", and otherwise a DataFrame. For "terms" and "iterms"
            the intercept is `attrs["constant"]`. With `se_fit`, a namespace of `fit` and `se_fit`.

        Raises
        ------
        InputError
            If `newdata` is missing a variable or has a new level, or a term label is unknown.

        Examples
        --------
        >>> from pysml import datasets
        >>> from pysml.r import mgcv
        >>> model = mgcv.gam("accel ~ s(times)", data=datasets.load("mcycle"), method="REML")
        >>> prediction = model.predict({"times": [20]}, se_fit=True)
        >>> print(prediction.fit[0].round(2), prediction.se_fit[0].round(2))
        -115.73 5.5
        """
        kind, design = (
            input_validation.match_option("type", type, _PREDICTION_TYPES),
            self._fit.design,
        )
        policy = read_rank_policy(rankdeficient)
        predictors, selected = design.parametric.predictors, self._select_terms(terms, exclude)
        variables, index = self._variables, self._response_data.rows.labels
        offset: Floats | None = self._response_data.observations.offset
        if newdata is not None:
            table = build_newdata_table(newdata, predictors.terms)
            variables, index = predictors.evaluate_variables(table), table.frame.index
            offset = predictors.sum_offsets(variables)
            if self._has_offset_argument and kind in ("link", "response"):
                argument_offset = self._evaluate_offset_argument(table, include_offset)
                offset = argument_offset if offset is None else offset + argument_offset
        restore_rows = (
            self._response_data.rows.restore_excluded_rows
            if newdata is None
            else lambda values: values
        )
        is_selected = np.zeros(design.column_count, dtype=bool)
        is_selected[np.concatenate([np.zeros(0, int), *selected.values()])] = True
        if kind == "lpmatrix":
            x = design.build_matrix(variables, len(index))
            return restore_rows(pd.DataFrame(np.where(is_selected, x, 0), index, design.names))
        se_fit = input_validation.validate_boolean("se_fit", se_fit)
        root = self._compute_covariance_root(unconditional) if se_fit else None
        if kind in ("terms", "iterms"):
            fit, errors = self._predict_terms(variables, index, selected, root, kind == "iterms")
        else:
            groups = [slice(None) if is_selected.all() else is_selected]
            values, link_errors = self._fit.predict_column_groups(
                variables, len(index), groups, root
            )
            if newdata is not None and self._fit.null_space is not None and is_selected.all():
                is_nonestimable = self._find_nonestimable_rows(variables, len(index), policy)
                values[is_nonestimable] = link_errors[is_nonestimable] = np.nan
            eta = pd.Series(values[:, 0] + (0 if offset is None else offset), index)
            fit, errors = self._convert_to_scale(kind, eta, pd.Series(link_errors[:, 0], index))
        if se_fit:
            return SimpleNamespace(fit=restore_rows(fit), se_fit=restore_rows(errors))
        return restore_rows(fit)

    def _evaluate_offset_argument(self, table: Table, include_offset: bool | None) -> Floats:
        if include_offset is None:
            report_deviation("R omits offset= from its predictions.", include_offset=False)
            raise InputError(
                "The model was fitted with offset=. Pass include_offset=True to add it to the "
                "predictions, or include_offset=False to omit it, as R does."
            )
        if not input_validation.validate_boolean("include_offset", include_offset):
            return np.zeros(len(table))
        offset = evaluate_row_argument("offset", self._offset_expression, table)
        if offset is None:
            raise InputError(
                "offset= was given as values, so it is unknown for newdata. Fit with a column name "
                "or an expression as offset=, or put offset() in the formula."
            )
        return offset

    def _find_nonestimable_rows(
        self, variables: Variables, row_count: int, policy: str | None
    ) -> Bools:
        """Flag the rows for which `policy` replaces an undetermined prediction with NaN."""
        design, null_space = self._fit.design, self._fit.null_space
        assert null_space is not None
        x = design.build_matrix(variables, row_count)
        tolerances = (
            ESTIMABILITY_TOLERANCE * (np.abs(x) + self._column_magnitudes) @ np.abs(null_space)
        )
        names = [design.names[column] for column in np.abs(null_space).argmax(axis=0)]
        return apply_rank_policy(np.abs(x @ null_space) > tolerances, names, policy)

    def _predict_terms(
        self,
        variables: Variables,
        index: pd.Index,
        selected: dict[str, Any],
        covariance_root: Floats | None,
        include_mean_error: bool,
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Predict the `selected` terms and their standard errors, with one column per term."""
        has_intercept, design = selected.pop("(Intercept)", None) is not None, self._fit.design
        labels, groups = list(selected), list(selected.values())
        values, errors = self._fit.predict_column_groups(
            variables, len(index), groups, covariance_root
        )
        if include_mean_error and covariance_root is not None:
            for label, smooth in zip(design.smooth_labels, design.smooths, strict=True):
                if label in selected and smooth.is_centered:
                    x = smooth.build_matrix(variables)
                    errors[:, labels.index(label)] = compute_errors_with_mean(
                        x, selected[label], covariance_root, self._column_means
                    )
        is_missing = np.isnan(values).any(axis=1)
        values[is_missing] = errors[is_missing] = np.nan
        fit = pd.DataFrame(values, index, labels)
        fit.attrs["constant"] = float(self._fit.coef[0]) if has_intercept else 0.0
        return fit, pd.DataFrame(errors, index, labels)

    def summary(self) -> GAMSummary:
        """Compute the significance tests of the coefficients and of the smooths.

        Returns
        -------
        GAMSummary
            It prints as in R. `p_table` tests the parametric coefficients, `pTerms_table` the
            parametric terms and `s_table` the smooths. `edf` has each smooth's effective degrees
            of freedom, `r_sq` the adjusted R-squared, and `dev_expl` the fraction of the null
            deviance that the model explains.
        """
        return GAMSummary(self)

    def _build_anova_table(self, uses_f_test: bool) -> GAMAnova:
        return GAMAnova(self)

    @reject_unknown_arguments
    def plot(
        self,
        residuals: bool = False,
        rug: bool | None = None,
        se: float = True,
        pages: int = 0,
        select: Any = None,
        scale: int = -1,
        n: int = 100,
        n2: int = 40,
        too_far: float = 0.1,
        all_terms: bool = False,
        shade: bool = True,
        shift: float = 0,
        trans: Callable[[Floats], Floats] = np.asarray,
        seWithMean: bool = False,
        unconditional: bool = False,
        scheme: int = 0,
        xlab: str | None = None,
        ylab: str | None = None,
        main: str | None = None,
        xlim: Any = None,
        ylim: Any = None,
        col: Any = None,
        ax: Any = None,
    ) -> list["Axes"]:
        """Plot each smooth in its own panel, on the link scale.

        A smooth of one variable is a curve with a confidence band, one of several variables is a
        surface, and a random effect is a normal quantile plot.

        Parameters
        ----------
        residuals : bool, default=False
            Whether to add partial residuals to the curves of smooths.
        rug : bool, optional
            Whether to mark the training values. By default, if there are at most 10,000 rows.
        se : bool or float, default=True
            The half-width of the band in standard errors. True means 2, and False omits the band.
        pages : int, default=0
            Accepted for compatibility with R. All panels are in one figure.
        select : int or sequence of int, optional
            The zero-based indices of the terms to plot, by default all.
        scale : int, default=-1
            With 0, each curve has its own y limits. Otherwise the smooths' curves share them.
        n : int, default=100
            The number of points on a curve.
        n2 : int, default=40
            The number of grid points along each axis of a surface.
        too_far : float, default=0.1
            Hides the parts of a surface that are farther than this from the data, with the grid
            scaled to the unit square. 0 hides nothing.
        all_terms : bool, default=False
            Whether to also plot the parametric terms of one variable, after the smooths.
        shade : bool, default=True
            Accepted for compatibility with R. Bands are always shaded.
        shift : float, default=0
            A constant that is added to each term before `trans`, such as the intercept.
        trans : callable, default=numpy.asarray
            A monotonic function that is applied to the plotted values, such as the inverse link.
        seWithMean : bool, default=False
            Whether the band of a centered smooth includes the uncertainty of the overall mean.
        unconditional : bool, default=False
            Whether the bands include smoothing parameter uncertainty. It needs REML or ML.
        scheme : int, default=0
            1 draws surfaces in perspective. Any other value draws contours.
        xlab, ylab, main : str, optional
            The axis labels and the title of every panel.
        xlim, ylim : sequence of two floats, optional
            The axis limits of every panel.
        col : color, optional
            The color of the curves and of the random effects.
        ax : Axes or sequence of Axes, optional
            One Axes for each plotted term. By default a new figure is created.

        Returns
        -------
        list of Axes
            One for each plotted term.

        Raises
        ------
        InputError
            If there is no term to plot, or `ax` has the wrong length.
        """
        options = {name: value for name, value in locals().items() if name != "self"}
        del options["pages"], options["shade"]
        from ._plot import plot_terms

        return plot_terms(self, **options)

    def _format_text(self) -> str:
        fit, total_edf = self._fit, self._fit.edf.sum()
        body = f"Total model degrees of freedom {format_number(total_edf)} \n"
        if fit.design.smooths:
            texts = format_numbers([round(edf, 4) for edf in fit.smooth_edf], 3)
            width = max(map(len, texts))
            cells = (
                f"{text:>{width}} " + "\n" * (count % _EDF_PER_LINE == 0)
                for count, text in enumerate(texts, 1)
            )
            body = (
                f"\nEstimated degrees of freedom:\n{''.join(cells)}"
                f" total = {format_number(round(total_edf, 2))} \n"
            )
        rank = f"rank: {fit.rank}/{len(fit.coef)}" if fit.rank < len(fit.coef) else ""
        score = f"{self.method} score: {format_number(fit.score)}"
        return f"{self._format_heading()}{body}\n{score}     {rank}\n"

    def _repr_html_(self) -> str:
        fit = self._fit
        properties = self._get_display_properties() | {"Total edf": float(fit.edf.sum())}
        tables = {
            "Parametric coefficients": self.coefficients.iloc[: self.nsdf].rename("Estimate"),
            "Smooth terms": pd.Series(fit.smooth_edf, fit.design.smooth_labels, name="edf"),
        }
        return render_html("Penalized additive model (mgcv)", properties, tables)


def validate_model(model: Any) -> GAM:
    """Return `model` if it is a `GAM`, and otherwise raise an InputError."""
    return validate_model_type("mgcv.gam", GAM, model)
