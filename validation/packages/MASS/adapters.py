"""The quantities of a discriminant analysis, and their tolerances."""

from typing import Any

import numpy as np

from pysml._core.factor import format_level
from pysml._core.types import Floats
from pysml.r import base, mass

from ...adapters.values import to_array
from ...core.case import ComparisonContext, ModelAdapter, Variables
from ...core.comparison import Quantities
from ...core.report_blocks import Block
from ...core.tolerances import EXACT, LINEAR_ALGEBRA
from ...report.paired_tables import build_paired_table
from ...tracing.fit_adapter import plot_agreement

EXACT_TOLERANCES = dict.fromkeys(
    ("classes", "class_levels", "group_sizes", "printed", "runif_after_prediction"), EXACT
)
_NEGLIGIBLE_COEFFICIENT = 1e-4  # As in packages/MASS.R.
_TABLE_TITLES = {
    "prior": "Prior probabilities",
    "scaling": "Coefficients, by variable",
    "classes": "Predicted classes",
}


def extract_discriminant(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a model, of its predictions or of its cross-validation."""
    if not isinstance(m, mass.LDA | mass.QDA):
        return _describe_classification(m)
    scaling = np.asarray(m.scaling).reshape(m.means.shape[1], -1, order="F")
    signs = _find_leading_signs(scaling)
    quantities = {
        "prior": m.prior.to_numpy(),
        "group_sizes": m.counts.to_numpy(),
        "group_means": m.means.to_numpy(),
        "scaling": scaling * signs,
        "signs": signs,
        "singular_values": getattr(m, "svd", None),
        "log_determinants": getattr(m, "ldet", None),
        "printed": str(m)[str(m).index("\nPrior") + 1 :] if is_detailed else None,
    }
    if "new" in variables:
        base.set_seed(1)
        quantities |= _describe_classification(m.predict(variables["new"]), signs)
        quantities["runif_after_prediction"] = base.runif(1)
    return quantities


def _describe_classification(result: Any, signs: Any = 1) -> Quantities:
    return {
        "classes": to_array(result.class_),
        "class_levels": [*map(format_level, result.class_.categories)],
        "predictions": result.posterior.to_numpy(),
        "discriminant_scores": result.x.to_numpy() * signs if hasattr(result, "x") else None,
    }


def _find_leading_signs(scaling: Floats) -> Floats:
    """Return the sign of each column's first entry that is not negligible in its row."""
    is_large = np.abs(scaling) > _NEGLIGIBLE_COEFFICIENT * np.abs(scaling).max(axis=1)[:, None]
    leading = scaling[is_large.argmax(axis=0), np.arange(scaling.shape[1])]
    return np.where(is_large.any(axis=0), np.sign(leading), 1)


def _build_report(context: ComparisonContext) -> list[Block]:
    r, python = context.r, context.python
    tables = [
        build_paired_table(title, None, r[name], python[name], "index")
        for name, title in _TABLE_TITLES.items()
        if name in r
    ]
    return [plot_agreement(context, "predictions"), *tables] if r else []


def build_discriminant_adapter(title: str) -> ModelAdapter:
    """Return the adapter for calls whose value is a model or a classification."""
    return ModelAdapter(
        title,
        "MASS",
        "discriminant",
        extract_discriminant,
        lambda case, variables: {"predictions": LINEAR_ALGEBRA},
        _build_report,
        get_fit_tolerances=lambda context: EXACT_TOLERANCES,
        default_tolerance=LINEAR_ALGEBRA,
    )
