"""The types of plots and of their components, and how a plot is shown."""

from collections.abc import Callable

from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.scopes import is_call
from ...analysis.types import NULL, ValueType, make_object_type
from ...ir import Expression
from ..context import Context
from ..errors import Unsupported
from ..objects import narrow_to_model

PLOT = make_object_type("ggplot")
COMPOSITION = make_object_type("patchwork")
COMPONENT = make_object_type("ggplot component")  # A layer, a scale, a theme and so on.
# By the class of its first argument, the translation of a call such as `ggplot(train_fit)`.
PLOT_METHODS: dict[str, Callable[[Context, Call], Expression]] = {}
_NATIVE_DEVICES = ("pdf", "png", "jpeg", "svg", "postscript")
_OTHER_DEVICES = ("tiff", "bmp", "cairo_pdf")


def is_drawable(value_type: ValueType) -> bool:
    return value_type.r_class in (PLOT.r_class, COMPOSITION.r_class)


def check_native_devices(context: Context) -> None:
    """Reject a native drawing if it may belong in a file that R writes."""
    calls = map(context.facts.nodes.get, context.plan.delegated_calls)
    has_r_device = any(is_call(call, *_NATIVE_DEVICES) for call in calls)
    if has_r_device or not context.facts.called_names.isdisjoint(_OTHER_DEVICES):
        raise Unsupported("a graphics device is R's")


def build_show(context: Context, value: Expression) -> Expression | None:
    """Return the call that draws `value`, or None if that is not a native plot."""
    value_type = narrow_to_model(context, value).type
    if not is_drawable(value_type):
        return None
    check_native_devices(context)
    if value_type.r_class == COMPOSITION.r_class:
        return ir.build_call("ggplot2.show_plot", value).with_type(NULL)
    return ir.build_method(value, "show").with_type(NULL)
