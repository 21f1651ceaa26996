"""Conversion of an rpart object that R saved to an `RPart`."""

from typing import Any

import numpy as np

from ..._core.factor import Factor
from ..._core.types import Array, Floats, Ints
from ...formula.r_calls import format_call
from ...formula.r_frames import restore_numeric_levels
from ...formula.r_terms import convert_terms
from ...io.r_fields import RModelFields, read_names
from ...io.r_objects import RObject
from ...tree.cart import methods
from ...tree.cart.fitting import CartFit
from ...tree.cart.training_data import count_levels
from ...tree.encoding import FeatureEncoder
from .._common.saved_models import MissingField, get_call_argument, read_row_selection
from ._control import CONTROL_NAMES, rpart_control
from ._data import METHODS
from ._model import RPart
from ._r_tree import read_nodes, read_tree
from ._tables import strip_backticks


def from_r_object(value: RObject) -> RPart:
    """Convert an object of class "rpart"."""
    fields = RModelFields(value, "the R rpart")
    if (method := fields.read_strings("method")[0]) not in METHODS:
        fields.raise_conversion_error(f"pysml does not have its method {method!r}")
    terms = convert_terms(fields.get("terms"), value.attributes.get("xlevels"), fields.get("model"))
    encoder, control = FeatureEncoder(terms.predictors), _read_control(fields)
    nodes, classes = read_nodes(fields), None
    if method == "class":
        levels = RModelFields.from_attributes(value, fields.description).read_strings("ylevels")
        classes = restore_numeric_levels(Factor(np.empty(0, np.int64), tuple(levels)))
    details, probabilities = _read_details(fields, method, nodes, classes)
    names, level_counts = strip_backticks(encoder.names), np.add(*count_levels(encoder))
    tree, csplit_rows = read_tree(
        fields, nodes, details, names, level_counts, control["usesurrogate"]
    )
    row_count = int(nodes["row_count"][0])
    row_nodes: Any = MissingField("field 'where'")
    labels = []
    if "where" in fields:
        row_nodes = fields.read_integers("where", row_count, 1, len(nodes)) - 1
        labels = read_names(fields.require_field("where"))
    table = fields.read_matrix("cptable", require_finite=False)
    if table.shape[1] not in (3, 5):
        fields.raise_conversion_error("its field 'cptable' has neither 3 nor 5 columns")
    response = _read_response(fields, method, row_count, details.shape[1] - 1)
    rows = read_row_selection(fields, labels, row_count)
    model = RPart(
        CartFit(tree, row_nodes, table), method, control, encoder, rows, response, classes
    )
    model.call = format_call(fields.get("call"), 70) if "call" in fields else None
    model._probabilities, model._offset = probabilities, MissingField("offset")
    model._has_x, model._has_y = "x" in fields, "y" in fields
    model._x = _read_predictors(fields, row_count, level_counts)
    if get_call_argument(fields, "cost") is not None:
        costs: Any = MissingField("argument 'cost'")
        model._costs = costs
    if len(csplit_rows):
        model._csplit_width = fields.read_matrix("csplit").shape[1]
        model._is_pruned = bool((np.diff(csplit_rows) > 0).all())
    return model


def _read_control(fields: RModelFields) -> dict[str, Any]:
    fields.require_field("control")
    control = fields.read_list("control")
    options: dict[str, Any] = {
        name: control.read_numbers(name) for name in CONTROL_NAMES if name in control
    }
    return rpart_control(**(options if "xval" in options else options | {"xval": 0}))


def _read_details(
    fields: RModelFields, method: str, nodes: Array, classes: Factor | None
) -> tuple[Floats, Floats | None]:
    """Return the details and the class probabilities, and make the classes of `nodes` 0-based."""
    if method == "anova":
        return np.empty((len(nodes), 0)), None
    frame = fields.read_list("frame")
    if classes is None:
        return frame.read_matrix("yval2", (len(nodes), 2), require_finite=False)[:, 1:], None
    values = frame.read_matrix("yval2", (len(nodes), None), require_finite=False)
    class_count, remainder = divmod(values.shape[1] - 2, 2)
    if remainder or not 0 < class_count <= len(classes.levels):
        fields.raise_conversion_error("its column 'yval2' does not match its classes")
    nodes["value"] = frame.read_integers("yval", len(nodes), 1, class_count) - 1
    node_weights = values[:, -1] * nodes["weight"][0]
    details = np.column_stack([values[:, 1 : 1 + class_count], node_weights])
    return details, values[:, 1 + class_count : -1].copy()


def _read_response(
    fields: RModelFields, method: str, row_count: int, class_count: int
) -> methods.Response:
    y: Any = MissingField("field 'y'")
    weights: Any = (
        fields.read_numbers("wt", row_count) if "wt" in fields else MissingField("weights")
    )
    if method == "anova":
        return methods.Response(
            fields.read_numbers("y", row_count) if "y" in fields else y, weights
        )
    if method == "class":
        if "y" in fields:
            y = fields.read_integers("y", row_count, 1, class_count) - 1.0
        parms = fields.read_list("parms")
        return methods.ClassResponse(
            y,
            weights,
            parms.read_numbers("prior", class_count),
            parms.read_matrix("loss", (class_count, class_count)),
            methods.SPLIT_RULES[parms.read_integer("split", 1, 2) - 1],
        )
    exposure, y = fields.read_matrix("y", (row_count, 2)).T.copy() if "y" in fields else (y, y)
    shrink, rule_number = fields.read_numbers("parms", 2).tolist()
    return methods.RateResponse(y, weights, exposure, shrink, methods.ERROR_RULES[rule_number == 2])


def _read_predictors(fields: RModelFields, row_count: int, level_counts: Ints) -> Any:
    if "x" not in fields:
        return MissingField("field 'x'")
    x = fields.read_matrix("x", (row_count, len(level_counts)), require_finite=False).T
    x = np.where(np.isfinite(x), x - (level_counts > 0)[:, None], np.nan)
    for codes, level_count in zip(x, level_counts, strict=True):
        if level_count and not np.isin(codes[~np.isnan(codes)], np.arange(level_count)).all():
            fields.raise_conversion_error("its field 'x' has codes outside the levels of a factor")
    return x
