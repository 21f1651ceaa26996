"""The quantities of a gbm model, and their tolerances."""

from functools import partial
from typing import Any

import numpy as np

from pysml._core.types import Floats
from pysml.r import gbm

from ...adapters.values import to_array
from ...core.case import ModelAdapter, Variables
from ...core.comparison import Quantities
from ...core.tolerances import EXACT
from .checks import run_checks
from .report import DEPENDENCE_RESOLUTION, build_gbm_report, list_most_influential
from .tolerances import TREES

EXACT_TOLERANCES = dict.fromkeys(
    ("sizes", "variables", "thresholds", "c_splits", "children", "best_oob", "printed"), EXACT
)
UNREPORTED_QUANTITIES = ("children", "node_weights", "thresholds", "variables")
_FIELDS = ("initF", "train_error", "valid_error", "cv_error", "cv_fitted", "oobag_improve")
_REQUIRED_QUANTITIES = (
    *("fitted", "node_weights", "gains", "values", "initF", "train_error", "valid_error"),
    *("oobag_improve", "predictions", "staged_predictions", "response", "influence"),
    *("dependence", "dependence_2d"),
)


def _extract_tree_quantities(m: Any) -> Quantities:
    """Return the nodes of all trees, concatenated in R's order."""
    frames = m.trees
    trees = [frames.build_columns(index) for index in range(len(frames))]
    nodes = {name: np.concatenate([tree[name] for tree in trees]) for name in trees[0]}
    return {
        "sizes": [len(tree["SplitVar"]) for tree in trees],
        "variables": nodes["SplitVar"],
        "thresholds": np.where(nodes["SplitVar"] >= 0, nodes["SplitCodePred"], np.nan),
        "c_splits": np.concatenate(m.c_splits or [[np.nan]]),
        "children": np.column_stack(
            [nodes[f"{side}Node"] for side in ("Left", "Right", "Missing")]
        ),
        "gains": nodes["ErrorReduction"],
        "node_weights": nodes["Weight"],
        "values": nodes["Prediction"],
    }


def extract_gbm(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a fitted model."""
    quantities = {name: _flatten_values(getattr(m, name)) for name in _FIELDS}
    quantities |= _extract_tree_quantities(m) | {
        "fitted": _flatten_values(m.fit),
        "influence": to_array(gbm.relative_influence(m, m.n_trees)),
    }
    if "new" in variables:
        predict = partial(m.predict, variables["new"], include_offset=False)
        quantities["predictions"] = _flatten_values(predict(m.n_trees))
    if not is_detailed:
        return quantities
    predictors, text = list_most_influential(m), str(m)
    dependence = m.plot(predictors[0], None, DEPENDENCE_RESOLUTION, return_grid=True)
    surface = m.plot(predictors, None, 6, return_grid=True) if len(predictors) > 1 else None
    has_oob_estimate = m.n_trees >= 5 and m.bag_fraction < 1
    return quantities | {
        "staged_predictions": _flatten_values(
            predict(list(dict.fromkeys([1, max(1, m.n_trees // 2), m.n_trees])))
        ),
        "response": _flatten_values(predict(m.n_trees, type="response")),
        "dependence": _flatten_values(dependence.iloc[:, 1:]),
        "dependence_2d": None if surface is None else _flatten_values(surface.iloc[:, 2:]),
        "best_oob": gbm.gbm_perf(m, plot_it=False, method="OOB") if has_oob_estimate else None,
        "printed": text[text.index("A gradient") :],
    }


def _flatten_values(values: Any) -> Floats | None:
    return None if values is None else np.ravel(to_array(values), order="F")


def build_gbm_adapter(title: str) -> ModelAdapter:
    """Return the adapter for `gbm` and `gbm.fit`."""
    return ModelAdapter(
        title,
        "gbm",
        "gbm",
        extract_gbm,
        lambda case, variables: dict.fromkeys(_REQUIRED_QUANTITIES, TREES),
        build_gbm_report,
        run_checks=run_checks,
        get_fit_tolerances=lambda context: EXACT_TOLERANCES,
        default_tolerance=TREES,
        unreported_quantities=(*UNREPORTED_QUANTITIES, "fitted"),
    )
