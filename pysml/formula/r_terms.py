"""Conversion of R's `terms` object, with its levels and contrasts, to predictors and a design."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._core.errors import InputError
from .._core.factor import Factor, format_level
from .._rlang.syntax import Call, Node, iterate_names
from ..io.r_fields import RModelFields, read_names
from ..io.r_objects import RCall, RObject, RSymbol, RValue
from ..io.r_vectors import extract_contrasts
from .design import Design
from .frame import Predictors
from .r_calls import convert_expression, format_call
from .r_frames import SCIENTIFIC_INTEGER, StoredFrame, restore_numeric_levels
from .r_recovery import TrainingColumns
from .r_variables import VariableConverter, get_base_name
from .terms import Terms, split_interactions
from .values import MatrixValue, Value, to_factor, wrap_matrix

_MATRIX_FUNCTIONS = ("", "I", "poly", "bs", "ns", "cbind")
_OFFSET_COLUMN = "(offset)"


@dataclass(frozen=True)
class ConvertedTerms:
    """The predictors of an R model, and the training data that its file contains.

    `frame` is R's model frame, or None if it was not saved. `column_names` has the name of each
    variable in it. `inputs` has the available data columns that the variables reference, for the
    rows of `frame`.
    """

    predictors: Predictors
    column_names: list[str]
    frame: StoredFrame | None
    inputs: dict[str, Value]

    def read_variables(self) -> dict[int, Value]:
        """Read the predictors and offsets of the training rows, by variable index."""
        if self.frame is None:
            raise InputError("The R model was saved without its model frame.")
        variables = {}
        for index, template in self.predictors.templates.items():
            name = self.column_names[index]
            variables[index] = _match_template(self.frame[name], template, name)
        return variables

    def read_response(self) -> Value | None:
        """Read the response of the training rows, or return None if it was not saved."""
        is_stored = self.frame is not None and self.predictors.terms.response is not None
        return self.frame[self.column_names[0]] if self.frame and is_stored else None

    def build_design(self, contrasts: RValue, intercept: bool | None = None) -> Design:
        """Build the design from the `contrasts` field of the R model."""
        fields, specifications = RModelFields(contrasts, "the contrasts"), {}
        for index, template in self.predictors.templates.items():
            stored = fields.get(self.column_names[index])
            if stored is None or not isinstance(template, Factor):
                continue
            r_factor = RObject("integer")
            r_factor.attributes["contrasts"] = stored
            specification = extract_contrasts(r_factor, list(template.levels), None)
            if specification is None:
                fields.raise_conversion_error(
                    f"those of {self.column_names[index]} do not match its levels"
                )
            if specification != ("contr.poly" if template.kind == "ordered" else "contr.treatment"):
                specifications[self.predictors.terms.variable_labels[index]] = specification
        return Design.from_predictors(self.predictors, intercept, specifications)


def convert_terms(
    terms: RValue,
    xlevels: RValue,
    frame: RValue = None,
    *,
    data: RValue = None,
    offset: RValue = None,
    subset: RValue = None,
    coefficient_names: Sequence[str] = (),
    term_templates: Sequence[Value] = (),
    requires_offset: bool = True,
    splits_interactions: bool = False,
) -> ConvertedTerms:
    """Convert a model's `terms`, with its `xlevels` and, if it was stored, its model `frame`.

    `data` is the original data frame, and `offset` and `subset` are the expressions in the call.
    Without a frame, `coefficient_names` name the columns of matrix variables. `term_templates`
    gives the type of each term, for a model that has only main effects and no `xlevels`.
    If `requires_offset` is False, the caller handles an offset argument. With
    `splits_interactions`, each variable of a term becomes a term of its own.
    """
    if not isinstance(terms, RCall) or "terms" not in terms.classes:
        raise InputError("Cannot convert the R model: its terms object is missing or malformed.")
    attributes = RModelFields.from_attributes(terms, "the terms object")
    structure = _read_structure(terms, attributes)
    expressions = _list_arguments(attributes.get("predvars") or attributes.get("variables"))
    if len(expressions) != len(structure.variables):
        attributes.raise_conversion_error("its predvars do not match its variables")
    names = [_get_column_name(value) for value in _list_arguments(attributes.get("variables"))]
    classes = dict.fromkeys(names, "")
    if "dataClasses" in attributes:
        stored_names = read_names(attributes.require_field("dataClasses"))
        classes = dict(zip(stored_names, attributes.read_strings("dataClasses"), strict=True))
        if not set(names) <= classes.keys() and len(stored_names) >= len(names):
            names = stored_names[: len(names)]
    if requires_offset and _OFFSET_COLUMN in classes and offset is None:
        raise InputError("Cannot convert the offset argument: the model's call is missing.")
    if offset is not None and (_OFFSET_COLUMN in classes or "dataClasses" not in attributes):
        structure = _add_offset(structure, offset)
        names.append(_OFFSET_COLUMN)
        expressions.append(RCall("language", [RSymbol("offset"), offset], [None, None]))
        classes[_OFFSET_COLUMN] = "numeric"
    stored_frame, levels = (
        StoredFrame.from_r_value(frame),
        RModelFields(xlevels, "the field 'xlevels'"),
    )
    converter = VariableConverter(terms.attributes.get(".Environment"))
    nodes, templates = list(structure.variables), {}
    if splits_interactions:
        structure = split_interactions(structure)
    if term_templates:
        if [len(term) for term in structure.terms] != [1] * len(term_templates):
            attributes.raise_conversion_error(
                "its terms are not the single columns that the model was fitted to"
            )
        templates = {term[0]: t for term, t in zip(structure.terms, term_templates, strict=True)}
    recovery = TrainingColumns(
        converter, stored_frame, StoredFrame.from_r_value(data), subset is not None
    )
    for index in (*structure.used_indices, *structure.offsets):
        name, label = names[index], structure.variable_labels[index]
        try:
            if index not in templates:
                columns = _find_suffixes(label, classes.get(name, ""), coefficient_names)
                templates[index] = _build_template(
                    name, classes.get(name, ""), levels, stored_frame, columns
                )
            nodes[index] = converter.convert_variable(expressions[index], templates[index])
            templates[index] = _adapt_template(templates[index], nodes[index])
            recovery.verify_variable(nodes[index], name, label)
        except InputError as error:
            raise InputError(
                f"Cannot convert the term {label[:200]}: {str(error).rstrip('.')}. In R, compute "
                "it as a column of the data, and fit the model with that column."
            ) from None
    structure = replace(structure, variables=tuple(nodes), original_variables=structure.variables)
    input_names = list(
        dict.fromkeys(name for index in templates for name in iterate_names(nodes[index]))
    )
    return ConvertedTerms(
        recovery.build_predictors(structure, templates, input_names),
        names,
        stored_frame,
        recovery.read_inputs(input_names),
    )


def select_terms(converted: ConvertedTerms, subset: RValue) -> ConvertedTerms:
    """Keep the terms of `subset`, another terms object. The other variables become auxiliary."""
    if not isinstance(subset, RCall):
        raise InputError("Cannot convert the R model: its terms object is malformed.")
    selected = _read_structure(subset, RModelFields.from_attributes(subset, "the terms object"))
    full_terms = converted.predictors.terms
    indices = [full_terms.variable_labels.index(label) for label in selected.variable_labels]
    terms = tuple(tuple(indices[variable] for variable in term) for term in selected.terms)
    full_terms = replace(
        full_terms,
        terms=terms,
        intercept=selected.intercept,
        auxiliary_indices=tuple(full_terms.used_indices),
    )
    return replace(converted, predictors=replace(converted.predictors, terms=full_terms))


def have_equal_names(names: Sequence[str], r_names: Sequence[str]) -> bool:
    """Return whether a design's column `names` are those that R stored."""

    def normalize_name(name: str) -> str:
        return SCIENTIFIC_INTEGER.sub(lambda match: format_level(float(match[0])), name)

    return list(map(normalize_name, names)) == list(map(normalize_name, r_names))


def _list_arguments(call: RValue) -> list[RValue]:
    return call.values[1:] if isinstance(call, RCall) else []


def _get_column_name(variable: RValue) -> str:
    return variable.name if isinstance(variable, RSymbol) else format_call(variable, math.inf)


def _read_structure(terms: RCall, attributes: RModelFields) -> Terms:
    variables = tuple(
        map(convert_expression, _list_arguments(attributes.require_field("variables")))
    )
    factors = np.empty((len(variables), 0))
    if "factors" in attributes:
        factors = attributes.read_matrix("factors", (len(variables), None))
    if not factors.any(axis=0).all():
        attributes.raise_conversion_error("one of its terms has no variable")
    offsets = []
    if "offset" in attributes:
        offsets = (attributes.read_integers("offset", None, 1, len(variables)) - 1).tolist()
    return Terms(
        format_call(terms, math.inf),
        variables[0] if attributes.read_integer("response", maximum=1) else None,
        variables,
        tuple(tuple(np.flatnonzero(column).tolist()) for column in factors.T),
        tuple(offsets),
        bool(attributes.read_integer("intercept", maximum=1)),
    )


def _add_offset(terms: Terms, offset: RValue) -> Terms:
    node = Call.from_arguments("offset", convert_expression(offset))
    if not any(iterate_names(node)):
        raise InputError(
            "Cannot convert the offset argument: it holds values, and not an expression for new "
            "data. In R, fit the model with an offset() term."
        )
    variables = (*terms.variables, node)
    return replace(terms, variables=variables, offsets=(*terms.offsets, len(variables) - 1))


def _find_suffixes(label: str, data_class: str, names: Sequence[str]) -> tuple[str, ...]:
    """Find the column names of a matrix variable among the `names` of the coefficients."""
    if not data_class.startswith("nmatrix."):
        return ()
    column_count = int(data_class.removeprefix("nmatrix."))
    pattern = re.compile(rf"(?:^|:){re.escape(label)}([^:]*)")
    suffixes = tuple(dict.fromkeys(m[1] for m in map(pattern.search, names) if m))[:column_count]
    return (
        suffixes
        if len(suffixes) == column_count
        else wrap_matrix(np.empty((0, column_count))).names
    )


def _build_template(
    name: str,
    data_class: str,
    levels: RModelFields,
    frame: StoredFrame | None,
    suffixes: tuple[str, ...],
) -> Value:
    empty_codes = np.empty(0, np.int64)
    if name in levels:
        kind: Any = data_class if data_class in ("ordered", "character") else "factor"
        categories = tuple(levels.read_strings(name))
        if len(set(categories)) < len(categories):
            raise InputError("its levels are not distinct")
        return Factor(empty_codes, categories, kind)
    if frame is not None:
        return frame[name][:0]
    if data_class in ("factor", "ordered", "character", ""):
        raise InputError(f"the file does not hold its {'levels' if data_class else 'type'}")
    if data_class == "logical":
        return Factor.from_booleans(np.empty(0, bool))
    return MatrixValue(np.empty((0, len(suffixes))), suffixes) if len(suffixes) > 1 else np.empty(0)


def _adapt_template(template: Value, node: Node) -> Value:
    if isinstance(template, MatrixValue) and get_base_name(node) not in _MATRIX_FUNCTIONS:
        raise InputError(f"pysml cannot apply {get_base_name(node)!r} to a matrix")
    is_computed_factor = isinstance(template, Factor) and isinstance(node, Call)
    return restore_numeric_levels(to_factor(template)) if is_computed_factor else template


def _match_template(value: Value, template: Value, name: str) -> Value:
    if not isinstance(template, Factor):
        return value
    has_numbers = any(isinstance(category, float) for category in template.categories)
    factor = to_factor(value)
    return (restore_numeric_levels(factor) if has_numbers else factor).match_levels(template, name)
