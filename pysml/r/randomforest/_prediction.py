"""The predictions of a forest for new rows and for the out-of-bag rows."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.random.random_state import borrow_unsaved_rng
from ..._core.types import Bools, Floats
from ...ensemble.proximity import compute_proximity
from ...ensemble.validation import validate_cutoffs
from ...ensemble.voting import select_classes
from .._common.row_selection import reindex_with_missing
from ._arguments import order_by_level, reject_ignored_arguments
from ._fields import ForestFields


def resolve_cutoffs(model: ForestFields, cutoff: Any) -> Floats | None:
    """Return the thresholds of the classes, or None for regression."""
    if model.classes is None:
        reject_ignored_arguments("in regression", cutoff=(cutoff, None))
        return None
    if cutoff is None:
        return model._cutoffs
    return validate_cutoffs(order_by_level("cutoff", cutoff, model.classes), len(model.classes))


def predict_means(
    model: ForestFields, x: Floats, r_bias_correction: bool, n_jobs: int | None = None
) -> Floats:
    """Return the predictions of a regression forest, with any bias correction."""
    means = model._require_forest().predict_mean(x, n_jobs)
    if model.coefs is None:
        return means
    (intercept, slope), center = model.coefs, model._fit.response_mean
    if r_bias_correction:
        return intercept + slope * means
    description = "R applies the bias correction to uncentered predictions."
    report_deviation(description, r_bias_correction=True)
    return center + intercept + slope * (means - center)


def predict_classes(
    model: ForestFields, x: Floats, cutoffs: Floats, n_jobs: int | None = None
) -> tuple[Any, Any]:
    """Return the votes and the class codes. As in R, every call breaks the ties."""
    votes = model._require_forest().count_votes(x, n_jobs)
    with borrow_unsaved_rng() as rng:
        return votes, select_classes(votes, cutoffs, rng)


def predict_out_of_bag(
    model: ForestFields, output: str, cutoffs: Floats | None, has_proximity: bool
) -> Any:
    """Return the out-of-bag `output`: "response", "fractions" or "counts"."""
    rows, votes, result = model._rows, model._fit.out_of_bag.votes, model.predicted
    if rows is None:
        raise InputError("The trees were fitted to different rows, so predict requires newdata.")
    if votes is not None and output != "response":
        if output == "counts" and model._has_normalized_votes:
            report_deviation("R returns the stored fractions of votes.", norm_votes=True)
        result = model._label_votes(votes, rows.labels, output == "fractions")
    elif votes is not None and cutoffs is not None:
        report_deviation("R ignores cutoff without newdata.", cutoff=None)
        with borrow_unsaved_rng() as rng:
            codes = select_classes(votes, cutoffs, rng)
        result = model._label_predictions(codes, rows.labels)
    result = rows.restore_excluded_rows(result)
    if not has_proximity:
        return result
    if model.proximity is None:
        raise InputError("proximity requires newdata, or a model fitted with proximity=True.")
    return SimpleNamespace(pred=result, proximity=model.proximity)


def attach_tree_results(
    model: ForestFields,
    result: Any,
    x: Floats,
    is_complete: Bools,
    index: pd.Index,
    requested: set[str],
) -> SimpleNamespace:
    """Nest `result` with the `requested` "predict_all", "proximity" and "nodes", as R does.

    `x` has the rows of `index` that are complete.
    """
    forest, labels = model._require_forest(), index[is_complete]
    leaves = forest.find_leaves(x)
    if "predict_all" in requested:
        values = forest.get_leaf_values(leaves)
        values = values if model.classes is None else np.array(model.classes, object)[values]
        individual = reindex_with_missing(pd.DataFrame(values), is_complete, index)
        result = SimpleNamespace(aggregate=result, individual=individual)
    if "proximity" in requested:
        proximity = pd.DataFrame(compute_proximity(leaves), labels, labels)
        result = SimpleNamespace(predicted=result, proximity=proximity)
    if "nodes" in requested:
        result = result if isinstance(result, SimpleNamespace) else SimpleNamespace(fit=result)
        result.nodes = pd.DataFrame(leaves + 1, labels, [*map(str, range(1, len(forest) + 1))])
    return result
