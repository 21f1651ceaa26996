"""The quantities of a model of mgcv. `extract_mgcv` in R returns the same, and their units."""

from functools import partial
from typing import Any

import numpy as np

from pysml._core.types import Floats
from pysml.formula.values import to_numeric
from pysml.r import stats

from ...adapters.values import to_array
from ...core.case import Variables
from ...core.comparison import AUXILIARY, Quantities

_MIN_P_VALUE = 1e-300  # Smaller values underflow, at different points in R and in scipy.
_SYMMETRY_TOLERANCE = 1e-8


def extract_mgcv(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a fitted model, in the units of its data."""
    predict = partial(m.predict, variables.get("new"), include_offset=False, rankdeficient="simple")
    quantities = {
        "fitted": m._mu,
        "fitted_link": m._fit.eta,
        "edf": np.append(m._fit.smooth_edf, m._fit.edf.sum()),
        "score": m.gcv_ubre,
        "scale": m.scale,
    }
    if "new" in variables:
        quantities["predictions"] = to_array(predict("response"))
    if not is_detailed:
        return quantities
    link, terms = predict("link", se_fit=True), predict("terms", se_fit=True)
    curves = {"link": link.fit, "se": link.se_fit, "terms": terms.fit, "term_se": terms.se_fit}
    quantities |= {name: to_array(values) for name, values in curves.items()}
    return quantities | _extract_coefficients(m) | _extract_tests(m)


def _extract_coefficients(m: Any) -> Quantities:
    """Return the coefficients, in a form that does not depend on arbitrary choices of a basis.

    Rounding error determines the sign of each thin plate column. With symmetric knots it also
    determines a reflection, so the smooth's values at the training rows replace its coefficients.
    """
    fit, coef = m._fit, m.coefficients.to_numpy(copy=True)
    is_unique, symmetric_terms = np.ones(len(coef), bool), list[Floats]()
    for smooth, columns in zip(fit.design.smooths, fit.design.smooth_slices, strict=True):
        margins = [margin for margin in smooth.spec.margins if margin.bs == "tp"]
        if any(_is_symmetric(m._variables[i]) for margin in margins for i in margin.variables):
            is_unique[columns] = False
            symmetric_terms.append(smooth.build_matrix(m._variables) @ coef[columns])
        elif margins:
            coef[columns] = np.abs(coef[columns])
    penalty_traces = [
        np.sum(penalty * fit.covariance[columns, columns]) / fit.scale
        for columns, penalty in fit.design.penalties
    ]
    return {
        "names": list(m.coefficients.index),
        "coefficients": coef[is_unique],
        "symmetric_terms": np.ravel(symmetric_terms),
        "parametric_se": np.sqrt(fit.covariance.diagonal()[: m.nsdf]),
        "sp_as_df": m.full_sp.to_numpy() * penalty_traces,
        AUXILIARY: {"sp": m.full_sp.to_numpy()},
    }


def _is_symmetric(values: Any) -> bool:
    knots = np.unique(to_numeric(values))
    return bool(np.ptp(knots + knots[::-1]) <= _SYMMETRY_TOLERANCE * np.ptp(knots))


def _extract_tests(m: Any) -> Quantities:
    summary = m.summary()
    p_values = np.concatenate([summary.p_pv, summary.s_pv, summary.pTerms_table["p-value"]])
    return {
        "summary_edf": summary.edf,
        "reference_df": m._fit.reference_df.sum(),
        "aic": stats.AIC(m),
        "deviance": m.deviance,
        "p_values": p_values,
        "log_p_values": np.log(np.maximum(p_values, _MIN_P_VALUE)),
    }
