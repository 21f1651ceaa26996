"""Conversion of a tree object that R saved to a `Tree`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.factor import Factor
from ..._core.types import Array, Ints
from ...formula.r_calls import format_call
from ...formula.r_frames import convert_row_labels
from ...formula.r_terms import convert_terms
from ...formula.values import Value
from ...io.r_fields import RModelFields, read_names
from ...io.r_objects import RObject
from ...tree.deviance.fitted_tree import DEVIANCE_NODE_DTYPE, DevianceTree
from ...tree.deviance.training_data import MAX_LEVELS, GrowthSettings, TreeData
from ...tree.encoding import FeatureEncoder
from .._common.saved_models import MissingField, get_call_argument
from ._data import TreeEncoder, TreeInputs
from ._labels import LEVEL_CODES
from ._model import Tree


def from_r_object(value: RObject) -> Tree:
    """Convert an object of class "tree" or "singlenode"."""
    fields = RModelFields(value, "the R tree")
    encoder = _build_encoder(fields, RModelFields.from_attributes(value, "the R tree"))
    level_counts = encoder.level_counts
    tree = _read_tree(fields, level_counts, encoder.class_count)
    row_nodes: Any = MissingField("field 'where'")
    index: pd.Index = pd.RangeIndex(0)
    if "where" in fields:
        row_nodes = fields.read_integers("where", None, 1, len(tree)) - 1
        labels = read_names(fields.require_field("where"))
        has_labels = len(labels) == len(row_nodes)
        index = convert_row_labels(labels) if has_labels else pd.RangeIndex(len(row_nodes))
    y, weights = _read_response(fields, len(index), encoder.class_count)
    x: Any = MissingField("predictors")
    is_ordered = np.zeros(len(level_counts), bool)
    data = TreeData(x, y, weights, encoder.class_count, level_counts, is_ordered, is_ordered)
    offset: Any = MissingField("offset") if encoder.predictors.terms.offsets else 0.0
    call = format_call(fields.get("call")) if "call" in fields else "tree()"
    inputs = TreeInputs(encoder, data, y, offset, index)
    model = Tree(tree, row_nodes, inputs, GrowthSettings(), call)
    model._has_y, model._has_weights = (isinstance(values, np.ndarray) for values in (y, weights))
    return model


def _build_encoder(fields: RModelFields, attributes: RModelFields) -> TreeEncoder:
    terms, no_codes = fields.require_field("terms"), np.empty(0, np.int64)
    names, xlevels = (
        read_names(attributes.require_field("xlevels")),
        attributes.read_list("xlevels"),
    )
    term_attributes = RModelFields.from_attributes(terms, "the terms object")
    data_classes = {}
    if "dataClasses" in term_attributes:
        variables = read_names(term_attributes.require_field("dataClasses"))
        data_classes = dict(
            zip(variables, term_attributes.read_strings("dataClasses"), strict=True)
        )
    templates: list[Value] = []
    for name in names:
        kind: Any = data_classes.get(name)
        if name in xlevels:
            levels = tuple(xlevels.read_strings(name))
            if len(levels) > MAX_LEVELS or len(set(levels)) < len(levels):
                fields.raise_conversion_error(f"the levels of {name!r} are invalid")
            templates.append(Factor(no_codes, levels, "ordered" if kind == "ordered" else "factor"))
        else:
            templates.append(Factor(no_codes, (), kind) if kind == "character" else np.empty(0))
    predictors = convert_terms(terms, None, term_templates=templates).predictors
    classes = None
    if "ylevels" in attributes:
        classes = Factor(no_codes, tuple(attributes.read_strings("ylevels")))
        if next(iter(data_classes.values()), "") == "ordered":
            classes = replace(classes, kind="ordered")
    return TreeEncoder(FeatureEncoder(predictors), classes, coerces_text=True)


def _read_tree(fields: RModelFields, level_counts: Ints, class_count: int) -> DevianceTree:
    frame = fields.read_list("frame")
    features = frame.read_integers("var", None, 1, len(level_counts) + 1) - 2
    node_count = len(features)
    nodes = np.zeros(node_count, DEVIANCE_NODE_DTYPE)
    nodes["feature"], nodes["weight"] = features, frame.read_numbers("n", node_count)
    nodes["deviance"] = frame.read_numbers("dev", node_count, require_finite=False)
    attributes = RModelFields.from_attributes(fields.require_field("frame"), "the tree's frame")
    nodes["number"] = _read_node_numbers(attributes, node_count)
    probabilities = np.empty((node_count, 0))
    if class_count:
        nodes["value"] = frame.read_integers("yval", node_count, 1, class_count) - 1
        probabilities = frame.read_matrix("yprob", (node_count, class_count))
    else:
        nodes["value"] = frame.read_numbers("yval", node_count, require_finite=False)
    _validate_preorder(fields, nodes)
    codes = np.array(frame.read_strings("splits")).reshape(2, node_count)
    for index in np.flatnonzero(features >= 0):
        left, right = codes[:, index].tolist()
        if level_count := level_counts[features[index]]:
            level_sets = [_parse_level_set(code, level_count) for code in (left, right)]
            if not all(level_sets) or level_sets[0] & level_sets[1]:
                fields.raise_conversion_error("a split has an invalid set of levels")
            nodes["left_levels"][index], nodes["right_levels"][index] = level_sets
        else:
            nodes["threshold"][index] = float(left.removeprefix("<"))
    if np.isnan(nodes["threshold"]).any():
        fields.raise_conversion_error("a split has no cut point")
    return DevianceTree(nodes, probabilities, level_counts)


def _read_node_numbers(attributes: RModelFields, node_count: int) -> list[int]:
    """Row names are strings or integers, and R stores 1 to n as NA and a count."""
    if getattr(attributes.require_field("row.names"), "type", "") == "character":
        return [int(name) for name in attributes.read_strings("row.names")]
    numbers = attributes.read_numbers("row.names", require_finite=False)
    return [*range(1, node_count + 1)] if np.isnan(numbers[0]) else [*map(int, numbers)]


def _validate_preorder(fields: RModelFields, nodes: Array) -> None:
    pending = [1]
    for number, feature in zip(nodes["number"].tolist(), nodes["feature"].tolist(), strict=True):
        if not pending or pending.pop() != number or number >= 2**31:
            fields.raise_conversion_error("the node numbers of its frame do not form a tree")
        pending += [2 * number + 1, 2 * number] if feature >= 0 else []
    if pending:
        fields.raise_conversion_error("its frame lacks the children of a split")


def _parse_level_set(code: str, level_count: int) -> int:
    letters = set(code.removeprefix(":"))
    return sum(1 << LEVEL_CODES.index(letter, 0, level_count) for letter in letters)


def _read_response(fields: RModelFields, row_count: int, class_count: int) -> tuple[Any, Any]:
    """Return the response and the weights, each of which may be a `MissingField`."""
    y: Any = MissingField("field 'y'")
    weights: Any = MissingField("field 'weights'")
    if "where" not in fields:
        return y, weights
    if "y" in fields and class_count:
        y = fields.read_integers("y", row_count, 1, class_count) - 1.0
    elif "y" in fields:
        y = fields.read_numbers("y", row_count)
    # A tree from predict(type = "tree") has the rows of the new data, but the training weights.
    if "weights" in fields and len(fields.read_numbers("weights")) == row_count:
        weights = fields.read_numbers("weights")
    elif get_call_argument(fields, "formula") is not None:
        has_weights = get_call_argument(fields, "weights") is not None
        weights = weights if has_weights else np.ones(row_count)
    return y, weights
