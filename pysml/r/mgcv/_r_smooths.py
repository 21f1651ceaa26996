"""Conversion of the smooths of a model that R saved, in the coordinates of R's coefficients."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..._core.factor import Factor, format_level
from ..._core.types import Floats
from ...additive.penalized.bases import get_basis_type, load_r_class_names
from ...additive.penalized.bases.tensor_product import build_tensor_product
from ...additive.penalized.bases.validation import reject_r_feature
from ...additive.penalized.basis import Basis, FunctionsWithConstant
from ...additive.penalized.imported import compute_constraint_null_space
from ...additive.penalized.smooths import Smooth
from ...additive.penalized.specs import Margin, SmoothSpec
from ...formula.values import MatrixValue, Value, is_categorical
from ...io.r_fields import RModelFields
from ...io.r_objects import RList, RObject, RValue, RVector

# By R's class of smooth, the formula syntax that an error names if the class is unsupported.
_FORMULA_SYNTAX = {
    "t2.smooth": "t2()",
    "Bspline.smooth": 'bs = "bs"',
    "cpspline.smooth": 'bs = "cp"',
    "duchon.spline": 'bs = "ds"',
    "fs.interaction": 'bs = "fs"',
    "sz.interaction": 'bs = "sz"',
    "gp.smooth": 'bs = "gp"',
    "mrf.smooth": 'bs = "mrf"',
    "sos.smooth": 'bs = "sos"',
    "soap.film": 'bs = "so"',
}


@dataclass(frozen=True)
class SmoothConverter:
    """A converter of R's smooths. `indices` maps column names to the keys of `templates`."""

    indices: Mapping[str, int]
    templates: Mapping[int, Value]

    def convert_smooth(self, value: RValue) -> Smooth:
        """Convert one element of the model's field `smooth`."""
        label = RModelFields(value, "a smooth of the R gam").read_strings("label")[0]
        fields = RModelFields(value, f"the smooth {label}")
        assert value is not None
        for name, argument in (("id", "id"), ("point.con", "pc")):
            if name in fields:
                reject_r_feature(fields, f"argument {argument}")
        if value.classes[:1] == ("tensor.smooth",):
            kind = "ti" if fields.read_integer("inter") else "te"
            margins, basis = self._convert_tensor(fields)
        else:
            margin, basis = self._convert_margin(value, fields)
            kind, margins = "s", (margin,)
        basis = _apply_constraints(basis, value, fields)
        column_count = basis.column_count
        penalties = tuple(_read_matrices(fields, "S", (column_count, column_count)).values())
        ranks = fields.read_integers("rank", len(penalties)).tolist() if penalties else []
        nullity = fields.read_integer("null.space.dim") if penalties else column_count
        by_index, level = self._convert_by(fields)
        term_label = f"{kind}({','.join(fields.read_strings('term'))})"
        return Smooth(
            SmoothSpec(kind, term_label, margins, by_index, None),
            label,
            replace(basis, penalties=penalties, ranks=tuple(ranks), null_space_dimension=nullity),
            tuple(fields.read_numbers("S.scale").tolist()) if "S.scale" in fields else (),
            _is_constrained(value),
            level,
        )

    def _find_variable(self, fields: RModelFields, name: str) -> int:
        index = self.indices.get(name, -1)
        if index not in self.templates:
            fields.raise_conversion_error(f"its variable {name} is not among the model's terms")
        if isinstance(self.templates[index], MatrixValue):
            reject_r_feature(fields, f"smooths of a matrix, such as {name}")
        return index

    def _convert_by(self, fields: RModelFields) -> tuple[int | None, int | None]:
        """Return the index of the `by` variable, and for a factor the code of the level."""
        name = fields.read_strings("by")[0]
        if name == "NA":
            return None, None
        template = self.templates[index := self._find_variable(fields, name)]
        if not (isinstance(template, Factor) and is_categorical(template)):
            return index, None
        level = fields.read_strings("by.level")[0]
        # A computed factor names the level that R writes as "1e+05" by its digits.
        level = level if level in template.levels else format_level(float(level))
        return index, template.levels.index(level)

    def _convert_tensor(self, fields: RModelFields) -> tuple[tuple[Margin, ...], Basis]:
        margins, bases = [], []
        reparameterizations = _read_matrices(fields, "XP", (None, None))
        for index, value in enumerate(list_elements(fields, "margin")):
            margin_fields = RModelFields(value, fields.description)
            margin, basis = self._convert_margin(value, margin_fields)
            assert value is not None
            basis = _apply_constraints(basis, value, margin_fields)
            if index in reparameterizations:
                basis = basis.reparameterize_columns(reparameterizations[index])
            margins.append(margin)
            bases.append(basis)
        if not margins:
            fields.raise_conversion_error("it has no margins")
        variable_counts = [len(margin.variables) for margin in margins]
        return tuple(margins), build_tensor_product(bases, variable_counts, [True] * len(bases), 0)

    def _convert_margin(self, value: RValue, fields: RModelFields) -> tuple[Margin, Basis]:
        """Return a basis without its constraints and penalties."""
        class_name = value.classes[0] if value is not None and value.classes else ""
        supported = load_r_class_names()
        if class_name not in supported:
            syntax = _FORMULA_SYNTAX.get(class_name, f"smooth class {class_name!r}")
            syntax = 'bs = "ad"' if "ad.smooth" in class_name else syntax
            names = ", ".join(supported.values())
            reject_r_feature(fields, f"{syntax}. It converts the bases {names}")
        name, basis_type = supported[class_name], get_basis_type(supported[class_name])
        indices = tuple(self._find_variable(fields, term) for term in fields.read_strings("term"))
        templates = [self.templates[index] for index in indices]
        if any(map(is_categorical, templates)) and not basis_type.accepts_factors:
            fields.raise_conversion_error(f"its basis {name!r} needs numeric variables")
        if len(indices) > 1 and not basis_type.is_multivariate:
            reject_r_feature(fields, f"basis {name!r} of several variables")
        basis = basis_type.read_r_basis(fields, templates)
        margin = Margin(indices, name, basis.column_count, (), is_fixed="S" not in fields)
        return margin, replace(basis, penalties=(), ranks=())


def list_elements(fields: RModelFields, name: str) -> list[RValue]:
    """Return the elements of the list `name`, or an empty list if it is absent."""
    value = fields.get(name)
    if not isinstance(value, RList | None):
        fields.raise_conversion_error(f"its field {name!r} is not a list")
    return [] if value is None else value.values


def _read_matrices(
    fields: RModelFields, name: str, shape: tuple[int | None, int | None]
) -> dict[int, Floats]:
    """Read the matrices of the list `name` by index, without its NULL elements."""
    return {
        index: RModelFields(RList.from_mapping({name: value}), fields.description).read_matrix(
            name, shape
        )
        for index, value in enumerate(list_elements(fields, name))
        if value is not None
    }


def _is_constrained(smooth: RObject) -> bool:
    return any(smooth.get_attribute_values("nCons"))


def _apply_constraints(basis: Basis, smooth: RObject, fields: RModelFields) -> Basis:
    """Apply the sum-to-zero constraint, then drop the columns that earlier smooths span."""
    attributes = RModelFields.from_attributes(smooth, fields.description)
    if "diagRP" in attributes:
        reject_r_feature(fields, "diagonalized penalties")
    if _is_constrained(smooth):
        constraint = attributes.require_field("qrc")
        if "sweepDrop" in constraint.classes:
            basis = _subtract_means(basis, attributes)
        elif isinstance(constraint, RVector) or attributes.read_integer("nCons") > 1:
            reject_r_feature(fields, "constraints other than sum-to-zero")
        else:
            basis = basis.reparameterize_columns(
                _read_constraint_null_space(attributes, basis.column_count)
            )
    if "del.index" in attributes:
        dropped = attributes.read_integers("del.index", None, 1, basis.column_count) - 1
        basis = basis.reparameterize_columns(np.delete(np.eye(basis.column_count), dropped, axis=1))
    return basis


def _read_constraint_null_space(attributes: RModelFields, column_count: int) -> Floats:
    """Read the Householder reflection `qrc`, which acts on the columns `indi`, by default all."""
    columns = np.arange(column_count)
    if "indi" in attributes:
        columns = attributes.read_integers("indi", None, 1, column_count) - 1
    decomposition = attributes.read_list("qrc")
    normal = decomposition.read_numbers("qr", len(columns)).copy()
    normal[0] = decomposition.read_number("qraux")
    if normal[0] < 1:
        attributes.raise_conversion_error("its attribute 'qrc' is not a reflection")
    return compute_constraint_null_space(normal, columns, column_count)


def _subtract_means(basis: Basis, attributes: RModelFields) -> Basis:
    """Apply `bam`'s constraint: `qrc` has a column to drop, and then the means of the others."""
    values = attributes.read_numbers("qrc", basis.column_count)
    if values[0] not in range(1, basis.column_count + 1):
        attributes.raise_conversion_error("its attribute 'qrc' does not name a column")
    transform = np.vstack([np.delete(basis.transform, int(values[0]) - 1, axis=1), -values[1:]])
    return replace(basis, functions=FunctionsWithConstant(basis.functions), transform=transform)
