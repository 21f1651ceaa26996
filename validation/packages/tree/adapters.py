"""The quantities of a tree and of a pruning sequence, and their tolerances."""

import re
from typing import Any

import numpy as np
import pandas as pd

from pysml._rlang.syntax import iterate_names
from pysml.r import base, residuals, tree

from ...adapters.values import to_array
from ...core.case import ModelAdapter, Variables
from ...core.comparison import Quantities
from ...core.tolerances import EXACT
from .report import build_sequence_report, build_tree_report
from .tolerances import NODE_SUMS

METHODS = ("deviance", "misclass")
EXACT_TOLERANCES = dict.fromkeys(
    (
        *("node_numbers", "split_variables", "split_codes", "where", "printed", "printed_summary"),
        *("predicted_nodes", "predicted_classes", "runif_after_classes"),
        *(f"{method}_{name}" for method in METHODS for name in ("sizes", "subtree_nodes")),
    ),
    EXACT,
)
_REQUIRED_QUANTITIES = (
    *("node_deviances", "node_weights", "node_values", "node_numbers", "split_variables"),
    *("split_codes", "where", "predictions", "predicted_nodes"),
)
_MIN_CROSS_VALIDATED_ROWS = 10


def extract_tree(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a tree. One that keeps its model frame is also cross-validated."""
    frame = m.frame
    quantities = {
        "node_numbers": frame.index.to_numpy(np.int64),
        "split_variables": frame["var"].cat.codes.to_numpy() - 1,
        "split_codes": np.array([*frame["splits.cutleft"], *frame["splits.cutright"]], object),
        "node_weights": frame["n"].to_numpy(),
        "node_deviances": frame["dev"].to_numpy(),
        "node_values": to_array(frame["yval"].cat.codes + 1 if m.ylevels else frame["yval"]),
        "node_probabilities": _flatten_columns(frame.iloc[:, 6:]),
        "where": m.where.to_numpy() + 1,
    }
    if np.isfinite(frame["dev"]).all():
        quantities["printed"] = str(m)
        if m.y is not None and m.weights is not None:
            quantities |= _extract_training_errors(m)
            quantities |= _extract_pruning(m, variables.get("new")) if len(frame) > 1 else {}
    return quantities | (_extract_predictions(m, variables["new"]) if "new" in variables else {})


def _flatten_columns(values: Any) -> Any:
    return np.ravel(to_array(values), order="F")


def _extract_training_errors(m: Any) -> Quantities:
    summary = re.search("^(Variables actually|Number of terminal).*", str(m.summary()), re.M | re.S)
    return {
        "printed_summary": summary and summary[0],
        "residuals": to_array(residuals(m)),
        "node_errors": to_array(tree.misclass_tree(m, detail=True)) if m.ylevels else None,
    }


def _extract_predictions(m: Any, new: Any) -> Quantities:
    quantities = {
        "predicted_nodes": m.predict(new, type="where").to_numpy() + 1,
        "predictions": _flatten_columns(m.predict(new)),
    }
    if m.ylevels:
        base.set_seed(1, sample_kind="default")
        quantities["predicted_classes"] = to_array(m.predict(new, type="class"))
        quantities["runif_after_classes"] = base.runif(1)
        if not (m.frame["n"] % 1).any():
            quantities["split_predictions"] = _flatten_columns(m.predict(new, split=True))
    return quantities


def _extract_pruning(m: Any, new: pd.DataFrame | None) -> Quantities:
    names = list(iterate_names(m.terms.response))
    has_response = new is not None and set(names) <= set(new) and new[names].notna().all(axis=None)
    quantities: dict[str, Any] = {}
    for method in METHODS[: 2 if m.ylevels else 1]:
        sequence = tree.prune_tree(m, method=method)
        subtree = tree.prune_tree(m, best=(sequence.size[0] + 1) // 2, method=method)
        values = {
            "sizes": sequence.size,
            "losses": sequence.dev,
            "penalties": sequence.k[1:],
            "subtree_nodes": subtree.frame.index.to_numpy(np.int64)[subtree.where],
        }
        if has_response:
            values["test_losses"] = tree.prune_tree(m, newdata=new, method=method).dev
        if m.model is not None and len(m.y) >= _MIN_CROSS_VALIDATED_ROWS and m.weights.all():
            base.set_seed(1, sample_kind="default")
            values["cv_losses"] = tree.cv_tree(m, K=3, method=method).dev
        quantities |= {f"{method}_{name}": value for name, value in values.items()}
    return quantities


def _extract_sequence(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    return {"sizes": m.size, "losses": m.dev, "penalties": np.maximum(m.k, 0), "printed": str(m)}


def build_tree_adapter(title: str) -> ModelAdapter:
    """Return the adapter for a call whose value is a tree."""
    tolerances = {name: EXACT_TOLERANCES.get(name, NODE_SUMS) for name in _REQUIRED_QUANTITIES}
    return ModelAdapter(
        title,
        "tree",
        "tree",
        extract_tree,
        lambda case, variables: tolerances,
        build_tree_report,
        get_fit_tolerances=lambda context: EXACT_TOLERANCES,
        default_tolerance=NODE_SUMS,
        unreported_quantities=("where", "residuals", *(f"{m}_subtree_nodes" for m in METHODS)),
    )


def build_sequence_adapter(title: str) -> ModelAdapter:
    """Return the adapter for a call whose value is a pruning sequence."""
    tolerances = {"losses": NODE_SUMS, "penalties": NODE_SUMS, "sizes": EXACT, "printed": EXACT}
    return ModelAdapter(
        title,
        "tree",
        "tree_sequence",
        _extract_sequence,
        lambda case, variables: tolerances,
        build_sequence_report,
    )
