"""Conversion of a randomForest object that R saved to a `RandomForest`."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..._core.factor import Factor, FactorKind
from ..._core.types import Array, Floats, Ints
from ...ensemble.forest import Forest
from ...ensemble.node_tables import NodeTables, build_forest
from ...ensemble.parameters import MAX_LEVELS, ForestData, ForestParameters
from ...ensemble.results import Evaluation, ForestFit, PermutationImportance
from ...formula import Predictors
from ...formula.r_calls import format_call
from ...formula.r_frames import convert_row_labels
from ...formula.r_terms import convert_terms
from ...formula.terms import expand_formula
from ...formula.values import Value
from ...io.r_fields import RModelFields, read_names
from ...io.r_objects import RCall, RList, RObject, RVector
from ...io.r_vectors import decode_strings, get_dimension_names
from .._common.data_arguments import generate_column_names
from .._common.saved_models import read_row_selection
from ._encoding import PredictorEncoding
from ._fields import LEAF_STATUS
from ._model import RandomForest


def from_r_object(value: RObject) -> RandomForest:
    """Convert an object of class "randomForest"."""
    fields = RModelFields(value, "the R randomForest")
    forest_type, tree_count = fields.read_strings("type")[0], fields.read_integer("ntree", 1)
    if forest_type not in ("regression", "classification", "unsupervised"):
        fields.raise_conversion_error(f"its type {forest_type!r} is unknown")
    levels = () if forest_type == "regression" else tuple(fields.read_strings("classes"))
    trees, importance = (
        fields.read_list("forest"),
        fields.read_matrix("importance", require_finite=False),
    )
    encoding = _build_encoding(fields, trees, len(importance))
    out_of_bag, labels = _read_evaluation(fields, len(levels), tree_count)
    row_count = len(out_of_bag.predictions)
    test, test_index, test_fields = None, None, fields.read_list("test")
    if "predicted" in test_fields:
        test, test_labels = _read_evaluation(test_fields, len(levels), tree_count)
        test_index = convert_row_labels(test_labels or range(1, len(test.predictions) + 1))
    y = _read_values(fields, "y", len(levels), row_count) if "y" in fields and row_count else None
    has_cutoffs = bool(levels) and "cutoff" in trees
    fit = ForestFit(
        ForestParameters(
            tree_count,
            fields.read_integer("mtry", 1),
            cutoffs=trees.read_numbers("cutoff", len(levels)) if has_cutoffs else None,
        ),
        _read_forest(trees, encoding.level_counts, len(levels), tree_count)
        if "forest" in fields
        else None,
        out_of_bag,
        test,
        importance[:, -1],
        _read_permutation_importance(fields, importance, len(levels), row_count),
        _read_optional_matrix(fields, "proximity", row_count, row_count),
        _read_optional_matrix(test_fields, "proximity", None, None),
        _read_optional_matrix(fields, "inbag", row_count, tree_count),
        trees.read_numbers("pid") if "pid" in trees else None,
        0.0 if levels or "coefs" not in fields else float(fields.read_numbers("y").mean()),
        fields.read_numbers("coefs", 2) if "coefs" in fields else None,
        0,
    )
    no_rows = np.empty((len(importance), 0))
    data = ForestData(no_rows, encoding.level_counts, y, len(levels))
    classes = Factor(np.empty(0, np.int64), levels) if forest_type == "classification" else None
    rows = read_row_selection(fields, labels, row_count) if row_count else None
    model = RandomForest(fit, data, encoding, classes, rows, test_index)
    model.call = format_call(fields.get("call")) if "call" in fields else None
    call = fields.get("call")
    model._call_length = 1 + len(call.arguments) if isinstance(call, RCall) else 0
    model.terms = encoding.terms if "terms" in fields else None
    model._has_normalized_votes = _are_fractions(_read_votes(fields, len(levels)))
    if "rsq" in test_fields:
        model._saved_test_fields = {"rsq": test_fields.read_numbers("rsq", tree_count, False)}
    if "confusion" in test_fields:
        counts = test_fields.read_matrix("confusion", (len(levels), len(levels) + 1), False)
        confusion = pd.DataFrame(counts, levels, [*levels, "class.error"])
        model._saved_test_fields = {"confusion": confusion}
    return model


def _build_encoding(fields: RModelFields, trees: RModelFields, count: int) -> PredictorEncoding:
    templates = _read_templates(trees, count)
    if "terms" not in fields:
        names = get_dimension_names(fields.require_field("importance"), 0, None) or []
        has_names = bool(names) and names != [str(index + 1) for index in range(count)]
        names = names if has_names else generate_column_names(count)
        terms = expand_formula("~ .", names)
        if len(terms.terms) != count:
            fields.raise_conversion_error("its predictors do not have distinct names")
        predictors = Predictors(terms, {}, dict(enumerate(templates)), untyped_columns=tuple(names))
        return PredictorEncoding.from_predictors(predictors, has_names)
    r_terms = fields.require_field("terms")
    predictors = convert_terms(
        r_terms, None, term_templates=templates, splits_interactions=True
    ).predictors
    attributes = RModelFields.from_attributes(r_terms, "the terms object")
    names = read_names(attributes.require_field("dataClasses"))
    class_by_name = dict(zip(names, attributes.read_strings("dataClasses"), strict=True))
    encoding = PredictorEncoding.from_predictors(predictors)
    unlabeled = [
        name
        for name, factor in zip(encoding.names, encoding.factors, strict=True)
        if factor is None and class_by_name.get(name) in ("ordered", "character")
    ]
    return replace(encoding, unlabeled_columns=tuple(unlabeled))


def _read_templates(trees: RModelFields, count: int) -> list[Value]:
    """Return the type of each predictor. Those of a model without trees are never used."""
    if "ncat" not in trees:
        return [np.empty(0)] * count
    level_counts, xlevels = trees.read_integers("ncat", count, 1, MAX_LEVELS), trees.get("xlevels")
    if not isinstance(xlevels, RList) or len(xlevels) != count:
        trees.raise_conversion_error("its field 'xlevels' does not have an entry per predictor")
    templates: list[Value] = []
    for item, level_count in zip(xlevels.values, level_counts, strict=True):
        levels: tuple[str, ...] = ()
        if isinstance(item, RVector) and item.type == "character":
            levels = tuple(decode_strings(item.values, None).tolist())
        if level_count not in (1, len(levels)):
            trees.raise_conversion_error("its field 'ncat' does not match its field 'xlevels'")
        kind: FactorKind = "factor" if level_count == len(levels) else "ordered"
        templates.append(Factor(np.empty(0, np.int64), levels, kind) if levels else np.empty(0))
    return templates


def _read_forest(
    trees: RModelFields, level_counts: Ints, class_count: int, tree_count: int
) -> Forest:
    """Compiled code follows the indices without bounds checks, so each one is validated here."""
    status = trees.read_matrix("nodestatus", (None, tree_count))
    node_counts = trees.read_integers("ndbigtree", tree_count, 1, len(status))
    if class_count:
        children = trees.read_integers("treemap", 2 * status.size).astype(float)
        left, right = children.reshape((len(status), 2, tree_count), order="F").transpose(1, 0, 2)
    else:
        left, right = (
            trees.read_matrix(f"{side}Daughter", status.shape) for side in ("left", "right")
        )
    features, split_points, values = (
        trees.read_matrix(name, status.shape) for name in ("bestvar", "xbestsplit", "nodepred")
    )
    numbers = np.arange(1, len(status) + 1)[:, None]
    is_node = numbers <= node_counts
    is_split = is_node & (status != LEAF_STATUS)
    has_children = (left > numbers) & (left % 1 == 0) & (right == left + 1) & (right <= node_counts)
    if not has_children[is_split].all():
        trees.raise_conversion_error("the nodes of a tree do not form a tree")
    if class_count and not np.isin(values[is_node & ~is_split] - 1, range(class_count)).all():
        trees.raise_conversion_error("a leaf predicts an unknown class")
    left, features = ((column * is_split).astype(np.int64) for column in (left, features))
    tables = NodeTables(node_counts, left, features, split_points, values)
    return build_forest(tables, level_counts, class_count)


def _read_evaluation(
    fields: RModelFields, class_count: int, tree_count: int
) -> tuple[Evaluation, list[str]]:
    """Return the out-of-bag or test results, and the row labels. Removed fields give no rows."""
    errors = _read_optional_matrix(fields, "err.rate", None, class_count + 1)
    if not class_count and "mse" in fields:
        errors = fields.read_numbers("mse", tree_count, require_finite=False)
    votes = _read_votes(fields, class_count)
    if "predicted" in fields and (votes is not None or not class_count):
        predictions = _read_values(
            fields, "predicted", class_count, None if votes is None else len(votes)
        )
        labels = read_names(fields.require_field("predicted"))
    else:
        predictions, labels = np.full(0 if votes is None else len(votes), -1), []
    if votes is not None:
        labels = get_dimension_names(fields.require_field("votes"), 0, None) or labels
    counts = np.full(len(predictions), tree_count)
    if "oob.times" in fields and len(predictions):
        counts = fields.read_integers("oob.times", len(predictions))
    if votes is not None and _are_fractions(votes):
        votes = np.nan_to_num(votes) * counts[:, None]
        votes = np.rint(votes) if np.allclose(votes, np.rint(votes)) else votes
    elif votes is None and class_count:
        votes = np.empty((0, class_count))
    return Evaluation(predictions, counts, votes, errors), labels


def _read_votes(fields: RModelFields, class_count: int) -> Floats | None:
    return _read_optional_matrix(fields, "votes", None, class_count) if class_count else None


def _are_fractions(votes: Floats | None) -> bool:
    return votes is not None and bool(np.allclose(np.nan_to_num(votes.sum(axis=1), nan=1), 1))


def _read_values(fields: RModelFields, name: str, class_count: int, length: int | None) -> Array:
    """Read numbers, or zero-based class codes with -1 for NA."""
    values = fields.read_numbers(name, length, require_finite=False)
    if not class_count:
        return values
    codes = np.nan_to_num(values) - 1
    if not np.isin(codes, range(-(name == "predicted"), class_count)).all():
        fields.raise_conversion_error(f"its field {name!r} has an unknown class")
    return codes.astype(np.int64)


def _read_optional_matrix(
    fields: RModelFields, name: str, row_count: int | None, column_count: int | None
) -> Floats | None:
    if name not in fields or row_count == 0:
        return None
    return fields.read_matrix(name, (row_count, column_count), require_finite=False)


def _read_permutation_importance(
    fields: RModelFields, importance: Floats, class_count: int, row_count: int
) -> PermutationImportance | None:
    if "importanceSD" not in fields or importance.shape[1] == 1:
        return None
    shape = (len(importance), class_count + 1)
    if importance.shape[1] != shape[1] + 1:
        fields.raise_conversion_error("its field 'importance' has the wrong number of columns")
    errors = fields.read_matrix("importanceSD", shape, require_finite=False)
    local = _read_optional_matrix(
        fields, "localImportance", shape[0] if row_count else 0, row_count
    )
    return PermutationImportance(importance[:, :-1], errors, local)
