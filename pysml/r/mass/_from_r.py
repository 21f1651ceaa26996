"""Conversion of the lda and qda objects that R saved."""

import numpy as np

from ..._core.factor import Factor
from ...discriminant.linear import LinearDiscriminant
from ...discriminant.quadratic import QuadraticDiscriminant
from ...formula.r_calls import format_call
from ...formula.r_frames import restore_numeric_levels
from ...formula.r_terms import convert_terms, have_equal_names
from ...io.r_fields import RModelFields, read_names
from ...io.r_objects import RObject
from ...io.r_vectors import get_dimension_names
from ._data import Groups, Predictors
from ._models import LDA, QDA

_CALL_WIDTH = 70


def from_r_object(value: RObject) -> LDA | QDA:
    """Convert an object of class "lda" or "qda"."""
    fields = RModelFields(value, f"the R {value.classes[0]}")
    groups = _read_groups(fields)
    group_count = len(groups.level_codes)
    means = fields.read_matrix("means", (group_count, None))
    column_count = means.shape[1]
    moments = (
        fields.read_numbers("prior", group_count),
        fields.read_integers("counts", group_count),
        means,
    )
    predictors = _read_predictors(fields, column_count)
    call = format_call(fields.get("call"), _CALL_WIDTH) if "call" in fields else ""
    if value.classes[0] == "lda":
        singular_values = fields.read_numbers("svd")
        scaling = fields.read_matrix("scaling", (column_count, len(singular_values)))
        linear = LinearDiscriminant(*moments, scaling, singular_values, column_count)
        return LDA(call, linear, predictors, groups, None)
    entries = fields.read_numbers("scaling", group_count * column_count**2)
    scaling = entries.reshape(group_count, column_count, column_count).transpose(0, 2, 1)
    quadratic = QuadraticDiscriminant(*moments, scaling, fields.read_numbers("ldet", group_count))
    return QDA(call, quadratic, predictors, groups, None)


def _read_groups(fields: RModelFields) -> Groups:
    levels, names = fields.read_strings("lev"), read_names(fields.require_field("prior"))
    if not names or not set(names) <= set(levels):
        fields.raise_conversion_error("the names of its field 'prior' are not among its levels")
    classes = restore_numeric_levels(Factor(np.empty(0, np.int64), tuple(levels)))
    return Groups(classes.categories, np.array([levels.index(name) for name in names]))


def _read_predictors(fields: RModelFields, column_count: int) -> Predictors:
    names = get_dimension_names(fields.require_field("scaling"), 0, None)
    if "terms" not in fields:
        return Predictors(column_count, names if len(names or []) == column_count else None)
    terms = convert_terms(fields.get("terms"), fields.get("xlevels"), coefficient_names=names or [])
    predictors = Predictors.from_design(terms.build_design(fields.get("contrasts")))
    if not have_equal_names(predictors.names or [], names or []):
        fields.raise_conversion_error("the rows of its field 'scaling' do not match its terms")
    return predictors
