"""The translation of R's mvtnorm package."""

from ...porting.analysis.types import NATIVE, Form, ValueType, make_type
from ...porting.lowering.objects import NUMBER_MATRIX, NUMBERS, Arguments
from ...porting.lowering.rules.models import register_function


def _infer_draws(first: ValueType, arguments: Arguments) -> ValueType:
    """The columns have the names of the mean, if it has any."""
    mean = arguments["mean"].type if "mean" in arguments else None
    if mean and mean.form not in (Form.SCALAR, Form.ARRAY, Form.MATRIX):
        return NATIVE
    count = arguments["n"].type.value if "n" in arguments else None
    width = mean.length if mean and mean.form is not Form.MATRIX else None
    return NUMBER_MATRIX.update(
        length=count, width=width, is_nullable=bool(mean and mean.is_nullable)
    )


def _infer_densities(first: ValueType, arguments: Arguments) -> ValueType:
    """They have the row names of `x`, if it has any."""
    x = arguments["x"].type if "x" in arguments else NATIVE
    return NUMBERS if x.is_vector or x.form is Form.MATRIX else make_type(Form.VECTOR, "double")


register_function("mvtnorm::rmvnorm", "mvtnorm.rmvnorm", _infer_draws)
register_function("mvtnorm::dmvnorm", "mvtnorm.dmvnorm", _infer_densities)
