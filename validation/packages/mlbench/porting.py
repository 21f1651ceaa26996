"""The translation of R's mlbench package."""

from ...porting.analysis.types import Form, ValueType, make_type
from ...porting.lowering.rules.models import register_function
from ...porting.lowering.s3 import S3_CLASS
from . import CLASSIFICATION_PROBLEMS, REGRESSION_PROBLEMS

_POINTS = make_type(Form.MATRIX, "double", False)
_NAMED_POINTS = make_type(Form.NAMED_MATRIX, "double", False)
_CLASSES = make_type(Form.ARRAY, "factor", False)


def _register_problem(name: str, r_class: str = "", **parts: ValueType) -> None:
    result = ValueType(Form.DICT, parts=parts, is_complete=True, r_class=r_class)
    register_function(f"mlbench::mlbench.{name}", f"mlbench.mlbench_{name}", result)


for _name in CLASSIFICATION_PROBLEMS:
    _has_names = _name in ("shapes", "smiley")
    _register_problem(_name, S3_CLASS, x=_NAMED_POINTS if _has_names else _POINTS, classes=_CLASSES)
for _name in REGRESSION_PROBLEMS:
    _register_problem(_name, x=_POINTS, y=make_type(Form.ARRAY, "double", False))
register_function("mlbench::mlbench.1spiral", "mlbench.mlbench_1spiral", _POINTS)
