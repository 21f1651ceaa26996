"""The quantities of a random forest, and their tolerances."""

from typing import Any

import numpy as np

from pysml.r import base

from ...adapters.values import to_array
from ...core.case import ModelAdapter, Variables
from ...core.comparison import Quantities
from ...core.tolerances import EXACT
from .report import build_forest_report
from .tolerances import FORESTS

EXACT_TOLERANCES = dict.fromkeys(
    ("sizes", "variables", "thresholds", "children", "oob_times", "inbag", "printed"), EXACT
)
UNREPORTED_QUANTITIES = (
    *("variables", "thresholds", "children", "values", "inbag"),
    *("localImportance", "proximity", "test_proximity"),
)
_FIELDS = (
    *("predicted", "oob_times", "votes", "err_rate", "confusion", "mse", "rsq", "coefs"),
    *("importance", "importanceSD", "localImportance", "proximity", "inbag"),
)


def _extract_trees(forest: Any) -> Quantities:
    """Return the nodes of all trees, concatenated in R's order."""
    is_node = np.arange(forest.nrnodes) < forest.ndbigtree[:, None]
    left = forest.treemap[:, 0] if hasattr(forest, "treemap") else forest.leftDaughter
    matrices = {
        "variables": forest.bestvar,
        "thresholds": forest.xbestsplit,
        "children": left,
        "values": forest.nodepred,
    }
    return {"sizes": forest.ndbigtree} | {name: m.T[is_node] for name, m in matrices.items()}


def extract_random_forest(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a fitted model. Its predictions use R's coding of new data."""
    text = str(m)
    quantities = {name: to_array(getattr(m, name)) for name in _FIELDS}
    quantities["printed"] = text[text.index("               Type of random forest") :]
    if m.test is not None:
        quantities |= {f"test_{name}": to_array(value) for name, value in vars(m.test).items()}
    if m.forest is None:
        return quantities
    quantities |= _extract_trees(m.forest)
    if "new" in variables and m.type != "unsupervised":
        options = {"r_encoding": True, "r_bias_correction": True}
        base.set_seed(1)
        quantities["predictions"] = to_array(m.predict(variables["new"], **options))
        if m.classes:
            quantities["probabilities"] = to_array(m.predict(variables["new"], "prob", **options))
    return quantities


def build_forest_adapter(title: str) -> ModelAdapter:
    """Return the adapter for a call that gives a forest."""
    return ModelAdapter(
        f"randomForest: {title}",
        "randomForest",
        "random_forest",
        extract_random_forest,
        lambda case, variables: {"importance": FORESTS},
        build_forest_report,
        get_fit_tolerances=lambda context: EXACT_TOLERANCES,
        default_tolerance=FORESTS,
        unreported_quantities=UNREPORTED_QUANTITIES,
    )
