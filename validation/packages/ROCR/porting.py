"""The translation of R's ROCR package."""

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call
from pysml.r.rocr._measures import LABELS

from ...porting.analysis.scopes import DOTS, get_string
from ...porting.analysis.types import Form, ValueType, make_object_type, make_type
from ...porting.lowering.context import Context
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.objects import NUMBERS, OBJECT_CLASSES, TEXT, ObjectClass
from ...porting.lowering.registry import SPECIAL_FORMS, list_parameters, match_call
from ...porting.lowering.rules.graphics import lower_graphics
from ...porting.lowering.rules.models import register_function

# "prediction" alone is the class of a model's predictions with standard errors.
_PREDICTION_CLASS = "ROCR prediction"


def _make_run_type(item: ValueType) -> ValueType:
    return ValueType(Form.LIST, item=item, is_complete=True)


def _check_measures(context: Context, node: Call) -> Call:
    matched, _ = match_call(node, "prediction_obj", "measure", "x_measure", DOTS)
    if get_string(matched.get("measure")) not in (None, *LABELS):
        raise Unsupported("pysml lacks the measure")
    return node


def _is_ignored_by_performance(keyword: str) -> bool:
    """R passes on only the options that its measures have."""
    return not any(
        n.startswith(to_python_name(keyword)) for n in list_parameters("rocr.performance")
    )


register_function("ROCR::prediction", "rocr.prediction", make_object_type(_PREDICTION_CLASS))
register_function(
    "ROCR::performance",
    "rocr.performance",
    make_object_type("performance"),
    _is_ignored_by_performance,
    _check_measures,
)
SPECIAL_FORMS["ROCR::plot"] = lower_graphics  # The package exports the generic of its S4 method.
_COUNT_SLOTS = ("tp", "fp", "tn", "fn", "n.pos.pred", "n.neg.pred")
OBJECT_CLASSES |= {
    _PREDICTION_CLASS: ObjectClass(
        fields={
            **dict.fromkeys(
                ("predictions", "cutoffs", *_COUNT_SLOTS),
                _make_run_type(make_type(Form.ARRAY, "double", False)),
            ),
            **dict.fromkeys(
                ("n.pos", "n.neg"), _make_run_type(make_type(Form.SCALAR, "integer", False))
            ),
            "labels": _make_run_type(make_type(Form.ARRAY, "factor", False, level_count=2)),
        },
        is_s4=True,
    ),
    "performance": ObjectClass(
        "rocr.Performance",
        {
            **dict.fromkeys(("x.name", "y.name", "alpha.name"), TEXT),
            **dict.fromkeys(("x.values", "y.values", "alpha.values"), _make_run_type(NUMBERS)),
        },
        is_s4=True,
    ),
}
