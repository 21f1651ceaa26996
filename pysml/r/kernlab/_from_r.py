"""Conversion of a `ksvm` object that R saved to a `KSVM`."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.factor import Factor
from ..._core.types import Array, Floats, Ints
from ...formula.r_calls import format_call
from ...formula.r_terms import convert_terms
from ...io.r_fields import RModelFields, read_names
from ...io.r_objects import RCall, RList, RObject, RSymbol, RValue, RVector
from ...io.r_vectors import get_dimension_names
from ...svm.dual_problem import SVMType
from ...svm.ksvm.kernels import KernelFunction
from ...svm.ksvm.model import KSVMModel, assemble_expansions
from .._common.saved_models import read_row_selection, read_scaling, verify_values
from .._common.training_data import FeatureTransformer, TrainingData
from ._kernels import CONSTRUCTORS, to_kernel_function
from ._model import KSVM
from ._response import TYPE_NAMES, Response

_DESCRIPTION = "the R ksvm"
_CALL_WIDTH = 64
_TIE_TOLERANCE = 1e-4  # rounding may decide the sign of a smaller decision value
_VERIFIED_VECTOR_COUNT = 200


def from_r_object(value: RObject) -> KSVM:
    """Convert an object of class "ksvm"."""
    # An S4 object stores a NULL slot as a special symbol.
    slots = {key: item for key, item in value.attributes.items() if not isinstance(item, RSymbol)}
    fields = RModelFields(RList.from_mapping(slots), _DESCRIPTION)
    (type_name,) = fields.read_strings("type")
    if type_name not in TYPE_NAMES:
        fields.raise_conversion_error(f"pysml has no type {type_name!r}")
    svm_type = SVMType(TYPE_NAMES.index(type_name))
    response = _read_response(fields, svm_type)
    model = _read_probability_model(fields, _read_expansions(fields, svm_type, response))
    scaling, scaled = fields.read_list("scaling"), np.full(model.vectors.shape[1], False)
    if "scaled" in scaling:
        scaled = scaling.read_integers("scaled", len(scaled), maximum=1) == 1
        model = replace(model, x_scaling=read_scaling(scaling, "x.scale", scaled))
    if "y.scale" in scaling and svm_type.is_regression:
        model = replace(model, y_scaling=read_scaling(scaling, "y.scale", np.array([True])))
    rows = read_row_selection(RModelFields(None, _DESCRIPTION), [], len(response.target))
    training = TrainingData(model.vectors, None, rows, _build_transformer(fields, model))
    param = fields.read_list("param")
    result = KSVM(
        format_call(fields.get("kcall"), _CALL_WIDTH),
        model,
        training,
        response,
        scaled,
        {key: param.read_number(key, False) for key in read_names(fields.require_field("param"))},
        fields.read_number("cross", require_finite=False),
    )
    result._fitted = _read_fitted_values(fields, model, response)
    return result


def _read_response(fields: RModelFields, svm_type: SVMType) -> Response:
    if svm_type is SVMType.ONE_CLASS:
        name = "fitted" if "fitted" in fields else "SVindex"
        values = fields.read_integers(name, maximum=10**8)
        return Response(np.ones(len(values) if name == "fitted" else values.max()))
    if svm_type.is_regression:
        return Response(fields.read_numbers("ymatrix"))
    if fields.require_field("lev").type == "character":
        levels = tuple(fields.read_strings("lev"))
        if len(set(levels)) < len(levels):
            fields.raise_conversion_error("its levels are not distinct")
        codes = fields.read_integers("ymatrix", None, 1, len(levels)) - 1
        return Response(codes, Factor(codes[:0], levels))
    numbers, codes = np.unique(fields.read_numbers("ymatrix"), return_inverse=True)
    return Response(codes, Factor(codes[:0], tuple(numbers.tolist())), is_numeric=True)


def _list_parts(fields: RModelFields, expansion_count: int) -> list[RModelFields]:
    """Return "alphaindex", "coef" and "xmatrix" for each decision function."""
    parts: list[dict[str, RValue]] = [{} for _ in range(expansion_count)]
    for name in ("alphaindex", "coef", "xmatrix"):
        if (stored := fields.get(name)) is not None:
            items = stored.values if isinstance(stored, RList) else [stored]
            for part, item in zip(parts, items, strict=True):
                part[name] = item
    return [RModelFields(RList.from_mapping(part), _DESCRIPTION) for part in parts]


def _read_expansions(fields: RModelFields, svm_type: SVMType, response: Response) -> KSVMModel:
    classes: Ints = np.unique(response.target) if response.classes is not None else np.empty(0, int)
    row_count, count = len(response.target), max(len(classes) * (len(classes) - 1) // 2, 1)
    offsets, kernel = fields.read_numbers("b", count), _read_kernel(fields)
    parts = _list_parts(fields, count)
    rows = [part.read_integers("alphaindex", None, 1, row_count) - 1 for part in parts]
    values = [part.read_numbers("coef", len(item)) for part, item in zip(parts, rows, strict=True)]
    support, coefs, expansion_indices = assemble_expansions(classes, response.target, rows, values)
    if np.count_nonzero(coefs) != sum(map(len, rows)) or not all(map(np.any, values)):
        fields.raise_conversion_error("its coefficients do not match its support vectors")
    vectors = np.empty((len(support), parts[0].read_matrix("xmatrix").shape[1] if kernel else 0))
    for part, indices in zip(parts if kernel else [], rows, strict=False):
        shape = len(indices), vectors.shape[1]
        vectors[np.searchsorted(support, indices)] = part.read_matrix("xmatrix", shape)
    objectives = fields.read_numbers("obj", count)
    return KSVMModel(
        svm_type, kernel, classes, support, vectors, coefs, expansion_indices, offsets, objectives
    )


def _read_kernel(fields: RModelFields) -> KernelFunction | None:
    stored = fields.require_field("kernelf")
    if isinstance(stored, RVector):
        return None
    name = "".join(stored.classes[:1]).replace("kernel", "dot")
    if name not in CONSTRUCTORS:
        fields.raise_conversion_error("its kernel is an R function, which pysml cannot run")
    parameters = stored.attributes.get("kpar")
    values = RModelFields(parameters, "the kernel's parameters")
    names = read_names(parameters) if parameters else []
    return to_kernel_function(CONSTRUCTORS[name](**{key: values.read_number(key) for key in names}))


def _read_probability_model(fields: RModelFields, model: KSVMModel) -> KSVMModel:
    stored: Any = fields.get("prob.model")
    if stored is None or stored[0] is None:
        return model
    if model.svm_type.is_regression:
        return replace(model, laplace_width=float(stored[0].values[0]))
    if len(stored) != len(model.offsets) or not all(isinstance(s, RList) for s in stored.values):
        fields.raise_conversion_error("R failed to fit its probability model")
    pairs = (RModelFields(item, "its probability model") for item in stored.values)
    sigmoids = [[pair.read_number("A"), pair.read_number("B")] for pair in pairs]
    return replace(model, sigmoids=np.array(sigmoids))


def _build_transformer(fields: RModelFields, model: KSVMModel) -> FeatureTransformer:
    if (column_count := model.vectors.shape[1]) == 0:
        return FeatureTransformer(0)
    first_vectors = _list_parts(fields, len(model.offsets))[0].require_field("xmatrix")
    names = get_dimension_names(first_vectors, 1, None) or []
    if not isinstance(terms := fields.get("terms"), RCall):
        # R has changed the names that are not syntactic, so columns are matched by position.
        return FeatureTransformer(column_count)
    data_classes = RModelFields.from_attributes(terms, "the terms").read_strings("dataClasses")
    has_response = bool(terms.get_attribute_values("response")[0])
    if {"factor", "ordered", "character"} & set(data_classes[has_response:]):
        fields.raise_conversion_error(
            "ksvm does not store the levels of its factor predictors. In R, fit it to the result "
            "of model.matrix"
        )
    design = convert_terms(terms, None).build_design(None, intercept=False)
    if len(design.names) != column_count or len(names) not in (0, column_count):
        fields.raise_conversion_error("the columns of its support vectors do not match its terms")
    return FeatureTransformer(column_count, design=design)


def _read_fitted_values(fields: RModelFields, model: KSVMModel, response: Response) -> Array | None:
    """Return the stored predictions, after verifying those of some support vectors."""
    if "fitted" not in fields:
        return None
    values: Array = fields.read_numbers("fitted", len(response.target))
    if response.classes is not None and response.is_numeric:
        values = np.searchsorted(response.classes.categories, values)
    elif response.classes is not None:
        # R's codes count only the classes that have rows.
        values = model.classes[fields.read_integers("fitted", None, 1, len(model.classes)) - 1]
    elif model.svm_type is SVMType.ONE_CLASS:
        values = values == 1
    if model.kernel is not None:
        _verify_fitted_values(fields, model, values)
    return values


def _verify_fitted_values(fields: RModelFields, model: KSVMModel, values: Array) -> None:
    stride = len(model.support) // _VERIFIED_VECTOR_COUNT + 1
    decisions: Floats = model.evaluate_expansions(model.vectors[::stride])
    stored = values[model.support[::stride]]
    if model.svm_type.is_regression:
        verify_values(fields, "fitted values", decisions[:, 0], stored, 1.0)
        return
    is_decisive = np.abs(decisions).min(axis=1) > _TIE_TOLERANCE
    if (model.convert_decisions(decisions) != stored)[is_decisive].any():
        fields.raise_conversion_error("its other fields do not reproduce its stored fitted values")
