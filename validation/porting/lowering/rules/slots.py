"""The slots of S4 objects, which are the attributes of pysml's objects."""

from pysml._rlang.syntax import Call, Name, Node

from ...analysis.scopes import get_string
from ...analysis.types import Form
from ...ir import Expression
from ..context import Context
from ..errors import Unsupported
from ..objects import OBJECT_CLASSES, get_object_field, narrow_to_model
from ..registry import SPECIAL_FORMS, match_call, register


def is_s4_object(value: Expression) -> bool:
    """Return whether `value` is pysml's form of an S4 object."""
    object_class = OBJECT_CLASSES.get(value.type.r_class)
    return value.type.form is Form.OBJECT and object_class is not None and object_class.is_s4


def lower_slot(context: Context, owner_node: Node, name: str | None) -> Expression:
    """Return the slot `name`, which must be constant and, unlike a field, complete."""
    owner = narrow_to_model(context, context.lower(owner_node))
    if not is_s4_object(owner):
        raise Unsupported("the object is not one of pysml's S4 objects")
    if name is None or name not in OBJECT_CLASSES[owner.type.r_class].fields:
        raise Unsupported(f"pysml has no slot {name}")
    return get_object_field(context, owner, name)


@register(SPECIAL_FORMS, "@")
def lower_at_sign(context: Context, node: Call) -> Expression:
    owner, name = node.arguments
    return lower_slot(context, owner, name.name if isinstance(name, Name) else get_string(name))


@register(SPECIAL_FORMS, "slot")
def lower_slot_call(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "object", "name")
    return lower_slot(context, matched["object"], get_string(matched.get("name")))
