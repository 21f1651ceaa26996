"""The quantities of a `ksvm` model, and their tolerances."""

from typing import Any

import numpy as np
import pandas as pd

from pysml.r import kernlab

from ...adapters.values import to_array
from ...core.case import ComparisonContext, ModelAdapter, Tolerances, Variables
from ...core.comparison import Quantities
from ...core.tolerances import EXACT
from ..e1071.tolerances import SVM
from .report import build_ksvm_report

UNREPORTED_QUANTITIES = ("support_vectors", "ymatrix", "dual_variables", "votes")
_EXACT_TOLERANCES = dict.fromkeys(
    ("SVindex", "alphaindex", "pair_support_counts", "prior", "votes", "printed"), EXACT
)


def extract_ksvm(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the slots of a model and its predictions, with R's coupling and fitted values."""
    indices = m.alphaindex if isinstance(m.alphaindex, list) else [m.alphaindex]
    sigmoids = [item for item in m.prob_model if isinstance(item, dict)]
    quantities = {
        "SVindex": m.SVindex,
        "alphaindex": np.concatenate(indices),
        "pair_support_counts": np.array([len(rows) for rows in indices]),
        "dual_coefficients": np.hstack(m.coef()),
        "dual_variables": np.hstack(m.alpha),
        "support_vectors": _stack_matrices(m.xmatrix),
        "ymatrix": m.ymatrix,
        "prior": np.array([count for item in m.prior if item for count in item.values()]),
        "b": m.b,
        "obj": m.obj,
        "kpar": np.array(list(m.kernelf.kpar.values()) if m.kernelf else []),
        "fitted": _flatten_values(kernlab.fitted(m, r_fitted=True)),
        "training_error": m.error,
        "cross": m.cross,
        "probA": np.array([item["A"] for item in sigmoids]),
        "probB": np.array([item["B"] for item in sigmoids]),
        "laplace_width": None if sigmoids else m.prob_model[0],
        "printed": str(m),
    }
    if "new" not in variables:
        return quantities
    return quantities | _extract_predictions(m, _build_test_input(m, variables), bool(sigmoids))


def _build_test_input(m: Any, variables: Variables) -> Any:
    """Return the complete rows of `new`, or for a kernel matrix those of `laplacedot()`."""
    new = variables["new"]
    if isinstance(new, np.ndarray):
        new = new[~np.isnan(new).any(axis=1)]
    return (
        new
        if m.kernelf
        else kernlab.kernelMatrix(kernlab.laplacedot(), new, variables["x"][m.SVindex])
    )


def _extract_predictions(m: Any, new: Any, has_probabilities: bool) -> Quantities:
    quantities = {
        "predictions": _flatten_values(kernlab.predict(m, new)),
        "decision_predictions": np.asarray(kernlab.predict(m, new, "decision")),
    }
    if isinstance(m.alpha, list):
        quantities["votes"] = kernlab.predict(m, new, "votes")
    if has_probabilities and m.nclass == len(m.lev):
        for name, coupler in (("probabilities", "minpair"), ("pkpd_probabilities", "pkpd")):
            values = kernlab.predict(m, new, "probabilities", coupler, r_coupling=True)
            quantities[name] = np.asarray(values)
    return quantities


def _stack_matrices(matrices: Any) -> Any:
    return np.vstack(matrices) if isinstance(matrices, list) else matrices.to_numpy()


def _flatten_values(values: Any) -> Any:
    if isinstance(values, pd.Categorical):
        return to_array(pd.Series(values))
    return None if values is None else np.asarray(values, float).ravel()


def select_exact_tolerances(context: ComparisonContext) -> Tolerances:
    """Return the tolerances of the indices, counts and text that either side has."""
    return {
        name: tolerance
        for name, tolerance in _EXACT_TOLERANCES.items()
        if name in context.r or np.size(context.python.get(name, ()))
    }


def build_ksvm_adapter(title: str) -> ModelAdapter:
    """Return the adapter for calls whose value is a `ksvm` model."""
    return ModelAdapter(
        title,
        "kernlab",
        "ksvm",
        extract_ksvm,
        lambda case, variables: dict.fromkeys(
            ("dual_coefficients", "b", "obj", "predictions", "decision_predictions"), SVM
        ),
        build_ksvm_report,
        get_fit_tolerances=select_exact_tolerances,
        default_tolerance=SVM,
        unreported_quantities=UNREPORTED_QUANTITIES,
    )
