"""The model diagnostics `concurvity`, `k_check` and `gam_check`."""

from types import SimpleNamespace
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.number_format import format_number
from ..._core.random.random_state import get_shared_rng, lock_rng
from ..._core.types import Floats, Ints
from ...additive.penalized import diagnostics
from .._common.arguments import reject_unknown_arguments
from .._common.coefficient_format import format_coefficient_table
from .._common.formatting import Printable
from ._model import GAM, validate_model

_CONCURVITY_MEASURES = ("worst", "observed", "estimate")
_K_TABLE_CAPTION = "A low p-value, with edf near k', suggests that k is too small."


@overload
def concurvity(b: GAM, full: Literal[True] = True) -> pd.DataFrame: ...
@overload
def concurvity(b: GAM, full: Literal[False]) -> SimpleNamespace: ...
@overload
def concurvity(b: GAM, full: bool) -> pd.DataFrame | SimpleNamespace: ...
@reject_unknown_arguments
def concurvity(b: GAM, full: bool = True) -> pd.DataFrame | SimpleNamespace:
    """Measure how well the other terms can approximate each term, from 0 to 1.

    Concurvity is the analog of collinearity for smooths: the fraction of a term's squared norm
    that lies in the span of other terms. "worst" is its maximum over all coefficients, "observed"
    its value at the fitted ones, and "estimate" its value over all of the term's basis functions.
    The parametric columns form one term, "para".

    Parameters
    ----------
    b : GAM
        A fitted model with at least one smooth.
    full : bool, default=True
        Whether to compare each term with all others together, or else with each one separately.

    Returns
    -------
    DataFrame or SimpleNamespace
        With `full`, a table with one row per measure and one column per term. Otherwise the
        tables `worst`, `observed` and `estimate`, in which each row's term approximates each
        column's term.

    Raises
    ------
    InputError
        If `b` has no smooth, or was loaded without its training data.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import mgcv
    >>> model = mgcv.gam("Sales ~ s(Price) + s(CompPrice)", data=datasets.load("Carseats"))
    >>> mgcv.concurvity(model).round(2)
              para  s(Price)  s(CompPrice)
    worst      0.0      0.88          0.88
    observed   0.0      0.36          0.36
    estimate   0.0      0.29          0.30
    """
    fit, row_count = validate_model(b)._fit, len(b._eta)
    design = fit.design
    if not design.smooths:
        raise InputError("concurvity needs a model with at least one smooth.")
    all_columns = np.arange(design.column_count)
    terms = {"para": all_columns[: b.nsdf]} if b.nsdf else {}
    terms |= {label: design.term_columns[label] for label in design.smooth_labels}
    r_factor = diagnostics.compute_unweighted_factor(design, b._variables, row_count)

    def compute_measures(columns: Ints, others: Ints) -> Floats:
        return diagnostics.compute_concurvity(r_factor, fit.coef, columns, others)

    if input_validation.validate_boolean("full", full):
        measures = {
            label: compute_measures(columns, np.delete(all_columns, columns))
            for label, columns in terms.items()
        }
        return pd.DataFrame(measures, _CONCURVITY_MEASURES)
    labels, groups = list(terms), terms.values()
    pairwise = np.array([[compute_measures(term, other) for term in groups] for other in groups])
    tables = (pd.DataFrame(pairwise[:, :, index], labels, labels) for index in range(3))
    return SimpleNamespace(**dict(zip(_CONCURVITY_MEASURES, tables, strict=True)))


@reject_unknown_arguments
def k_check(b: GAM, subsample: int = 5000, n_rep: int = 400) -> pd.DataFrame:
    """Test whether the basis dimension of each smooth is large enough.

    The k-index is the residual variance estimated from neighboring rows, divided by the overall
    residual variance. A value below 1 means that the residuals still depend on the smooth's
    variables. The permutation test draws from the shared generator.

    Parameters
    ----------
    b : GAM
        A fitted model.
    subsample : int, default=5000
        The maximum number of rows. A larger data set is sampled at random.
    n_rep : int, default=400
        The number of permutations for each p-value.

    Returns
    -------
    DataFrame
        For each smooth: "k'", its maximum degrees of freedom; "edf"; "k-index"; and "p-value".
        The last two are NaN for a smooth of a factor. A low p-value, with edf close to k',
        suggests that `k` is too small.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, mgcv
    >>> model = mgcv.gam("accel ~ s(times)", data=datasets.load("mcycle"))
    >>> base.set_seed(1)
    >>> mgcv.k_check(model).round(2)
               k'   edf  k-index  p-value
    s(times)  9.0  8.69     1.15     0.94
    """
    fit, rng, row_count = validate_model(b)._fit, get_shared_rng(), len(b._eta)
    sample_size = input_validation.validate_integer("subsample", subsample, 2)
    permutation_count = input_validation.validate_integer("n_rep", n_rep, 1)
    with lock_rng(rng):
        is_sampled = row_count > sample_size and fit.design.smooths
        rows = rng.draw_sample(row_count, sample_size) if is_sampled else np.arange(row_count)
        variables = {index: value[rows] for index, value in b._variables.items()}
        residuals = b._get_residuals().dropna().to_numpy()[rows]
        table = [
            [
                columns.stop - columns.start,
                fit.edf[columns].sum(),
                *diagnostics.compute_k_index(
                    fit, index, variables, residuals, rng, permutation_count
                ),
            ]
            for index, columns in enumerate(fit.design.smooth_slices)
        ]
    labels = [smooth.label for smooth in fit.design.smooths]
    return pd.DataFrame(table, labels, ["k'", "edf", "k-index", "p-value"], dtype=float)


class GAMCheck(Printable):
    """The result of `gam_check`, which prints the convergence and the basis dimension tests.

    Attributes
    ----------
    k_table : DataFrame
        The result of `k_check`.
    axes : list of Axes
        The four residual plots.
    """

    def __init__(self, model: GAM, k_table: pd.DataFrame, axes: list[Any]) -> None:
        self._model, self.k_table, self.axes = model, k_table, axes

    def _format_text(self) -> str:
        fit, convergence = self._model._fit, self._model._fit.convergence
        text = f"\nMethod: {fit.method}\n"
        if fit.is_free.any() or len(convergence.gradient):
            text += f"{convergence.status} after {convergence.iterations} iterations.\n"
        else:
            text += "Model required no smoothing parameter selection\n"
        if len(convergence.gradient):  # R does not save the derivatives of every optimizer
            gradient_range, eigenvalue_range = (
                ",".join(map(format_number, (values.min(), values.max())))
                for values in (convergence.gradient, np.linalg.eigvalsh(convergence.hessian))
            )
            text += (
                f"Gradient range [{gradient_range}]\n"
                f"(score {format_number(fit.score)} & scale {format_number(fit.scale)}).\n"
                f"Hessian {'not ' * eigenvalue_range.startswith('-')}positive definite, "
                f"eigenvalue range [{eigenvalue_range}].\n"
            )
        text += f"Model rank =  {fit.rank} / {len(fit.coef)} \n\n"
        if len(self.k_table):
            text += f"{_K_TABLE_CAPTION}\n\n{format_coefficient_table(self.k_table, digits=3)}"
        return text

    def _repr_html_(self) -> str:
        fit, properties = self._model._fit, self._model._get_display_properties()
        if fit.is_free.any():
            properties["Convergence"] = fit.convergence.status
            properties["Iterations"] = fit.convergence.iterations
        properties["Rank"] = f"{fit.rank} / {len(fit.coef)}"
        title = "Diagnostics of a penalized additive model (mgcv)"
        return render_html(title, properties, {_K_TABLE_CAPTION: self.k_table})


@reject_unknown_arguments
def gam_check(
    b: GAM, type: str = "deviance", k_sample: int = 5000, k_rep: int = 200, ax: Any = None
) -> GAMCheck:
    """Plot the residuals, and check the convergence and the basis dimensions.

    The four plots are the residuals against their expected quantiles and against the linear
    predictor, their histogram, and the response against the fitted values. The expected quantiles
    and `k_check` draw from the shared generator.

    Parameters
    ----------
    b : GAM
        A fitted model.
    type : {"deviance", "pearson", "response"}, default="deviance"
        The type of residuals to plot.
    k_sample : int, default=5000
        The maximum number of rows that `k_check` uses.
    k_rep : int, default=200
        The number of permutations for each p-value of `k_check`.
    ax : sequence of four Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    GAMCheck
        It prints the optimizer's convergence and `k_table`, the result of `k_check`. `axes` holds
        the four plots.
    """
    from ...plots.residuals import draw_residual_diagnostics

    kind = input_validation.match_option("type", type, ("deviance", "pearson", "response"))
    data = validate_model(b)._response_data.observations
    with lock_rng(get_shared_rng()):
        responses = diagnostics.simulate_quantile_responses(
            b.family, b._mu, data.weights, b.scale, get_shared_rng()
        )
        expected = np.mean([np.sort(b._compute_residuals(y, kind)) for y in responses], axis=0)
        k_table = k_check(b, k_sample, k_rep)
    axes = draw_residual_diagnostics(
        b._compute_residuals(data.y, kind), expected, b._eta, b._mu, data.y, kind, ax
    )
    return GAMCheck(b, k_table, axes)
