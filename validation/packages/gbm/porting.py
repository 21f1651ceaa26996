"""The translation of R's gbm package."""

from ...porting import ir
from ...porting.analysis.types import ValueType, make_object_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.objects import (
    COUNT,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
    NUMBER,
    NUMBERS,
    OBJECT_CLASSES,
    ROWS,
    TABLE,
    Arguments,
    ObjectClass,
    make_row_type,
)
from ...porting.lowering.registry import SPECIAL_FORMS
from ...porting.lowering.rules.graphics import lower_plot_method
from ...porting.lowering.rules.models import (
    lower_generic,
    register_function,
)

_MODEL = make_object_type("gbm")


def _infer_prediction(model: ValueType, arguments: Arguments) -> ValueType:
    """Several numbers of trees give a matrix."""
    tree_count = arguments.get("n_trees")
    if tree_count is None or tree_count.type.is_scalar:
        return make_row_type().update(has_names=False)
    if tree_count.type.minimum_length < 2:
        raise Unsupported("the form of the prediction is unknown")
    return NAMED_NUMBER_MATRIX.update(length=ROWS)


def _draw_influence(context: Context, summary: Expression, arguments: Arguments) -> Expression:
    """R's summary draws a figure, and names its column with a dot."""
    if "plotit" not in arguments:
        panel = ir.build_call("graphics.panel")
        pairs = [*zip(summary.detail, summary.operands[1:], strict=True), ("ax", panel)]
        summary = ir.build_general_call(summary.operands[0], pairs)
    if not {"rel.inf", "rel"}.isdisjoint(context.facts.mentioned_names):
        summary = ir.build_method(summary, "rename", columns=ir.build_dict({"rel_inf": "rel.inf"}))
    return summary


for _name in ("gbm", "gbm.fit", "gbm.more"):
    register_function(f"gbm::{_name}", f"gbm.{_name.replace('.', '_')}", _MODEL)
register_function("gbm::gbm.perf", "gbm.gbm_perf", COUNT.update(low=1))
register_function("gbm::interact.gbm", "gbm.interact_gbm", NUMBER)
register_function("gbm::relative.influence", "gbm.relative_influence", NAMED_NUMBERS)
register_function("gbm::pretty.gbm.tree", "gbm.pretty_gbm_tree", TABLE)
SPECIAL_FORMS |= dict.fromkeys(("gbm::predict.gbm", "gbm::summary.gbm"), lower_generic)
SPECIAL_FORMS["gbm::plot.gbm"] = lower_plot_method
OBJECT_CLASSES["gbm"] = ObjectClass(
    "gbm.GBM",
    {
        **dict.fromkeys(("train.error", "valid.error", "cv.error", "oobag.improve"), NUMBERS),
        **dict.fromkeys(("initF", "shrinkage", "bag.fraction", "train.fraction"), NUMBER),
        **dict.fromkeys(("n.trees", "interaction.depth", "n.minobsinnode", "nTrain"), COUNT),
        **dict.fromkeys(("fit", "cv.fitted"), make_row_type().update(has_names=False)),
    },
    {"predict": _infer_prediction, "summary": TABLE},
    lambda name: not "method".startswith(name),
    {"summary": _draw_influence},
)
