"""The translation of R's splines package."""

from ...porting.lowering.objects import (
    NAMED_NUMBER_MATRIX,
)
from ...porting.lowering.rules.models import (
    register_function,
)

for _name in ("bs", "ns"):
    register_function(f"splines::{_name}", f"splines.{_name}", NAMED_NUMBER_MATRIX)
