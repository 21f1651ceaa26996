"""The quantities of an rpart model, and their tolerances."""

import io
import re
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from pysml import InputError
from pysml.r import residuals, rpart

from ...adapters.values import to_array
from ...core.case import ModelAdapter, Variables
from ...core.comparison import Quantities
from ...core.tolerances import EXACT
from .report import build_rpart_report
from .tolerances import CART

_MAX_SUMMARIZED_NODE_COUNT = 300  # As in packages/rpart.R.
EXACT_TOLERANCES = dict.fromkeys(
    (
        *("node_numbers", "node_variables", "node_sizes", "node_split_counts", "where"),
        *("split_variables", "split_rules", "level_directions", "subtree_split_counts"),
        *("importance_order", "pruned_nodes", "printed", "printed_summary", "printed_table"),
    ),
    EXACT,
)
UNREPORTED_QUANTITIES = (
    *("where", "pruned_nodes", "residuals", "node_details", "printed_summary"),
    *("split_variables", "split_rules", "level_directions", "improvements", "adjusted_agreements"),
)
_REQUIRED_QUANTITIES = (
    *("node_weights", "node_risks", "node_values", "node_complexities"),
    *("subtree_complexities", "subtree_errors", "predictions"),
)


def extract_rpart(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a fitted tree."""
    table = m.cptable.to_numpy()
    quantities = _extract_nodes(m) | _extract_splits(m) | _extract_texts(m, is_detailed)
    quantities |= {
        "subtree_complexities": table[:, 0],
        "subtree_split_counts": table[:, 1],
        "subtree_errors": table[:, 2],
        "residuals": None if m.y is None else to_array(residuals(m)),
    }
    if table.shape[1] > 3:
        variances = np.where(np.isnan(table[:, 4]), 0, table[:, 4] ** 2)
        quantities |= {"cv_errors": table[:, 3], "cv_error_variances": variances}
    if len(table) > 1:
        pruned = rpart.prune(m, table[(len(table) - 1) // 2, 0])
        quantities["pruned_nodes"] = pruned.frame.index.to_numpy(float)[pruned.where]
        quantities["pruned_complexities"] = pruned.cptable["CP"].to_numpy()
    if "new" in variables:
        quantities["predictions"] = _predict_values(m, variables["new"])
    return quantities


def _extract_nodes(m: Any) -> Quantities:
    frame = m.frame
    return {
        "node_numbers": frame.index.to_numpy(float),
        "node_variables": frame["var"].to_numpy(object),
        "node_sizes": frame["n"].to_numpy(),
        "node_weights": frame["wt"].to_numpy(),
        "node_risks": frame["dev"].to_numpy(),
        "node_values": frame["yval"].to_numpy(),
        "node_details": None if m.yval2 is None else m.yval2.ravel("F"),
        "node_complexities": frame["complexity"].to_numpy(),
        "node_split_counts": frame[["ncompete", "nsurrogate"]].to_numpy().ravel("F"),
        "where": m.where.to_numpy() + 1,
    }


def _extract_splits(m: Any) -> Quantities:
    if (splits := m.splits) is None or splits.empty:
        return {}
    importance = m.variable_importance
    return {
        "split_variables": splits.index.to_numpy(object),
        "split_rules": splits[["count", "ncat", "index"]].to_numpy().ravel("F"),
        "level_directions": None if m.csplit is None else m.csplit.ravel("F"),
        "improvements": splits["improve"].to_numpy(),
        "adjusted_agreements": splits["adj"].to_numpy(),
        "importance": importance.to_numpy(),
        "importance_order": importance.index.to_numpy(object),
    }


def _extract_texts(m: Any, is_detailed: bool) -> Quantities:
    """Return the printed texts without the call, whose spelling differs."""
    texts = {"printed": str(m)}
    if len(risks := m.frame["dev"]) <= _MAX_SUMMARIZED_NODE_COUNT and risks.iloc[0]:
        texts["printed_summary"] = _select_lines(
            str(m.summary()), "Variable importance|Node number"
        )
    if is_detailed:
        with redirect_stdout(io.StringIO()) as output:
            rpart.printcp(m)
        texts["printed_table"] = _select_lines(output.getvalue()[:-1], "Variables actually")
    return texts


def _select_lines(text: str, pattern: str) -> str:
    match = re.search(f"^(?:{pattern})", text, re.MULTILINE)
    return text[match.start() :] if match else text


def _predict_values(m: Any, new: Any) -> Any:
    """Both sides reject a level that the training rows lack, and then have no predictions."""
    try:
        return to_array(m.predict(new, "matrix", include_offset=False)).ravel("F")
    except InputError as error:
        if "has the new level" not in str(error):
            raise
        return None


def build_rpart_adapter(title: str) -> ModelAdapter:
    """Return the adapter for calls whose value is a tree."""
    return ModelAdapter(
        title,
        "rpart",
        "rpart",
        extract_rpart,
        lambda case, variables: dict.fromkeys(_REQUIRED_QUANTITIES, CART),
        build_rpart_report,
        get_fit_tolerances=lambda context: EXACT_TOLERANCES,
        default_tolerance=CART,
        unreported_quantities=UNREPORTED_QUANTITIES,
    )
