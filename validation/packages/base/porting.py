"""The translation of the smoothers in `pysml.r.base`."""

from ...porting.analysis.types import make_object_type
from ...porting.lowering.objects import (
    NUMBER,
    NUMBERS,
    OBJECT_CLASSES,
    ObjectClass,
)
from ...porting.lowering.rules.models import (
    register_function,
    split_scatter_formula,
)

register_function("lowess", "base.lowess", make_object_type("curve"), rewrite=split_scatter_formula)
register_function("density", "base.density", make_object_type("density"))
OBJECT_CLASSES["density"] = ObjectClass(fields={"x": NUMBERS, "y": NUMBERS, "bw": NUMBER})
