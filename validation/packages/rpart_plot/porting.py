"""The translation of R's rpart.plot package."""

from pysml._rlang.syntax import Call

from ...porting.analysis.types import NULL, Form, make_object_type
from ...porting.lowering.context import Context
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.objects import OBJECT_CLASSES, ObjectClass
from ...porting.lowering.rules.graphics import is_result_used
from ...porting.lowering.rules.models import get_receiver_type, register_function

_CALLBACK_ARGUMENTS = {"node.fun", "split.fun", "FUN"}


def _check_model(context: Context, node: Call) -> Call:
    model = get_receiver_type(context, node)
    if model.r_class != "rpart" and model.form is not Form.NATIVE:
        raise Unsupported("the model is not pysml's")
    return node


def _check_plot(context: Context, node: Call) -> Call:
    if not _CALLBACK_ARGUMENTS.isdisjoint(node.keywords):
        raise Unsupported("the labels come from a function of R's model")
    if is_result_used(context, node):
        raise Unsupported("the script uses R's result")
    return _check_model(context, node)


register_function("rpart.plot::rpart.plot", "rpart_plot.rpart_plot", NULL, rewrite=_check_plot)
register_function("rpart.plot::prp", "rpart_plot.prp", NULL, rewrite=_check_plot)
register_function(
    "rpart.plot::rpart.rules",
    "rpart_plot.rpart_rules",
    make_object_type("rpart.rules"),
    rewrite=_check_model,
)
OBJECT_CLASSES["rpart.rules"] = ObjectClass()
