"""The translation of R's KernSmooth package."""

from ...porting.analysis.types import make_object_type
from ...porting.lowering.objects import NUMBER
from ...porting.lowering.rules.models import register_function

for _name in ("locpoly", "bkde"):
    register_function(f"KernSmooth::{_name}", f"kernsmooth.{_name}", make_object_type("curve"))
for _name in ("dpill", "dpik"):
    register_function(f"KernSmooth::{_name}", f"kernsmooth.{_name}", NUMBER)
