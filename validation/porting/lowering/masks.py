"""The plain boolean forms of logical values."""

from ..analysis.types import Form, make_type
from ..ir import Expression
from .conversions import relax

BOOLEAN = make_type(Form.SCALAR, "logical", False)


def get_mask(value: Expression) -> Expression | None:
    """Return a boolean form of `value` that is false at NA, if there is a plain one."""
    return relax(value) if value.type.is_mask else value.mask
