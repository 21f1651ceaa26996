"""Conversion of an `svm` object that R saved to an `SVM`."""

from typing import Any

import numpy as np

from ..._core.dataframes import to_csr
from ..._core.factor import Factor
from ..._core.types import Floats, Matrix
from ...formula import Design
from ...formula.r_calls import format_call
from ...formula.r_terms import convert_terms, have_equal_names
from ...io.r_fields import RModelFields, read_names
from ...io.r_objects import RObject
from ...io.r_vectors import get_dimension_names
from ...svm.dual_problem import SVMParameters, SVMType
from ...svm.fitted_model import SVMModel
from ...svm.kernels import KERNEL_NAMES, Kernel
from ...svm.scaled_model import ScaledSVMModel
from .._common.row_selection import RowSelection
from .._common.saved_models import (
    MAXIMUM_ROW_COUNT,
    MissingField,
    read_row_selection,
    read_scaling,
    verify_values,
)
from .._common.training_data import FeatureTransformer, TrainingData
from ._model import SVM

_CALL_WIDTH = 64
_CROSS_VALIDATION_FIELDS = {"accuracies": ["tot.accuracy"], "MSE": ["tot.MSE", "scorrcoeff"]}
_VERIFIED_VECTOR_COUNT = 200


def from_r_object(value: RObject) -> SVM:
    """Convert an object of class "svm"."""
    fields = RModelFields(value, "the R svm")
    svm, classes = _read_svm_model(fields)
    scaled = fields.read_integers("scaled", None, maximum=1) == 1
    column_count = svm.support_vectors.shape[1]
    scaled = np.resize(scaled, column_count) if len(scaled) == 1 else scaled
    if len(scaled) != column_count:
        fields.raise_conversion_error(
            f"its field 'scaled' has {len(scaled)} values, not {column_count}"
        )
    scales_response = svm.parameters.svm_type.is_regression and "y.scale" in fields
    model = ScaledSVMModel(
        svm,
        read_scaling(fields, "x.scale", scaled) if scaled.any() else None,
        read_scaling(fields, "y.scale", np.array([True])) if scales_response else None,
    )
    rows = _read_training_rows(fields, svm)
    training = TrainingData(svm.support_vectors, None, rows, _build_reader(fields, model))
    call, is_calibrated = format_call(fields.get("call"), _CALL_WIDTH), _is_calibrated(fields)
    weights: Any = MissingField("class weights")
    result = SVM(call, model, training, classes, weights, scaled, is_calibrated)
    _restore_fitted_values(result, fields)
    for fold_field, total_fields in _CROSS_VALIDATION_FIELDS.items():
        if fold_field in fields:
            setattr(result, fold_field, fields.read_numbers(fold_field, require_finite=False))
            for name in total_fields:
                setattr(
                    result, name.replace(".", "_"), fields.read_number(name, require_finite=False)
                )
    return result


def _is_calibrated(fields: RModelFields) -> bool:
    return "compprob" in fields and bool(fields.read_number("compprob"))


def _read_svm_model(fields: RModelFields) -> tuple[SVMModel, Factor | None]:
    svm_type = SVMType(fields.read_integer("type", maximum=len(SVMType) - 1))
    kernel = Kernel.from_arguments(
        fields.read_integer("kernel", maximum=len(KERNEL_NAMES) - 1),
        fields.read_number("gamma"),
        fields.read_number("coef0"),
        int(fields.read_number("degree")),
    )
    cost, nu, epsilon = map(fields.read_number, ("cost", "nu", "epsilon"))
    vectors = _read_vectors(fields)
    vector_count, class_count = vectors.shape[0], 2
    classes, codes, support_counts = None, np.empty(0, np.int64), np.empty(0, np.int64)
    if svm_type.is_classification:
        classes = Factor(codes, tuple(fields.read_strings("levels")))
        class_count = fields.read_integer("nclasses", 2, len(classes.levels))
        codes = fields.read_integers("labels", class_count, 1, len(classes.levels)) - 1
        support_counts = fields.read_integers("nSV", class_count)
        if len(set(classes.levels)) < len(classes.levels) or len(set(codes)) < class_count:
            fields.raise_conversion_error("its classes are not distinct")
        if support_counts.sum() != vector_count:
            fields.raise_conversion_error(
                "the counts in its field 'nSV' do not match its support vectors"
            )
    pair_count = class_count * (class_count - 1) // 2
    sigmoid_parameters, sigma = None, None
    if _is_calibrated(fields) and svm_type.is_classification:
        sigmoid_parameters = np.column_stack(
            [fields.read_numbers(name, pair_count) for name in ("probA", "probB")]
        )
    elif _is_calibrated(fields) and svm_type.is_regression:
        sigma = fields.read_number("sigma")
    svm = SVMModel(
        SVMParameters(svm_type, kernel, cost, nu, epsilon),
        codes,
        support_counts,
        fields.read_integers("index", vector_count, minimum=1, maximum=MAXIMUM_ROW_COUNT) - 1,
        vectors,
        fields.read_matrix("coefs", (vector_count, class_count - 1)),
        fields.read_numbers("rho", pair_count),
        np.zeros(pair_count, np.int64),
        np.full(pair_count, cost),
        sigmoid_parameters,
        sigma,
    )
    return svm, classes


def _read_vectors(fields: RModelFields) -> Matrix:
    stored = fields.require_field("SV")
    if "matrix.csr" not in stored.classes:
        return fields.read_matrix("SV")
    from scipy.sparse import csr_array

    slots = RModelFields.from_attributes(stored, "the sparse support vectors of the R svm")
    row_count, column_count = slots.read_integers("dimension", 2, minimum=1).tolist()
    values = slots.read_numbers("ra")
    columns = slots.read_integers("ja", len(values), 1, column_count) - 1
    indptr = slots.read_integers("ia", row_count + 1, 1, len(values) + 1) - 1
    if indptr[0] or (np.diff(indptr) < 0).any():
        slots.raise_conversion_error("their row pointers do not ascend from 1")
    return to_csr(csr_array((values, columns, indptr), shape=(row_count, column_count)))


def _read_training_rows(fields: RModelFields, svm: SVMModel) -> RowSelection:
    row_count = int(svm.support.max()) + 1
    # Without "fitted" the row count is unknown, so use the last row that the model references.
    if "fitted" not in fields:
        if "na.action" in fields:
            omitted = fields.read_integers("na.action", None, 1, MAXIMUM_ROW_COUNT)
            row_count = max(row_count, int(omitted.max()) - len(omitted))
        return read_row_selection(fields, [], row_count)
    is_present = ~np.isnan(fields.read_numbers("fitted", require_finite=False))
    if row_count > is_present.sum():
        fields.raise_conversion_error("its field 'index' exceeds the number of its fitted values")
    labels = read_names(fields.require_field("fitted"))
    labels = [label for label, has_value in zip(labels, is_present, strict=False) if has_value]
    return read_row_selection(fields, labels, int(is_present.sum()))


def _build_reader(fields: RModelFields, model: ScaledSVMModel) -> FeatureTransformer:
    column_count = model.svm.support_vectors.shape[1]
    names = get_dimension_names(fields.require_field("SV"), 1, None) or []
    if "terms" not in fields:
        if "svm.formula" in fields.classes:
            fields.require_field("terms")
        # R numbers the columns of a matrix that has no names.
        is_numbered = all(
            name.removeprefix("X") == str(column_number)
            for column_number, name in enumerate(names, 1)
        )
        is_named = len(set(names)) == column_count and not is_numbered
        return FeatureTransformer(column_count, names if is_named else None)
    converted = convert_terms(fields.get("terms"), fields.get("xlevels"), coefficient_names=names)
    design = converted.build_design(None, intercept=False)
    if not (have_equal_names(design.names, names) and _has_default_coding(design, model)):
        fields.raise_conversion_error(
            "the columns of its support vectors do not match its terms. Its factors may have had "
            "other contrasts than the default ones, which svm does not store"
        )
    return FeatureTransformer(column_count, design=design)


def _has_default_coding(design: Design, model: ScaledSVMModel) -> bool:
    """Return whether each factor's main effect in the support vectors matches a level's codes."""
    vectors = model.svm.support_vectors[:_VERIFIED_VECTOR_COUNT]
    vectors = model.x_scaling.inverse_transform(vectors) if model.x_scaling else vectors
    for term_number, ((variable, uses_contrasts), *others) in enumerate(design.coding, 1):
        template = design.predictors.templates[variable]
        if isinstance(template, Factor) and not others:
            all_levels = Factor(np.arange(len(template.levels)), template.categories, template.kind)
            codes = design.encode_variable(variable, all_levels, uses_contrasts)
            for row in np.unique(vectors[:, design.assign == term_number], axis=0):
                if np.abs(codes - row).max(axis=1).min() > 1e-6:
                    return False
    return True


def _restore_fitted_values(result: SVM, fields: RModelFields) -> None:
    svm, scaling = result._model.svm, result._model.y_scaling
    name = "fitted" if result._svm_type.is_regression else "decision.values"
    if "fitted" not in fields:
        return
    if name not in fields:
        codes = _read_complete_rows(fields, "fitted", len(result._rows.fitted_indices), 1)[:, 0]
        is_classification = result._svm_type.is_classification
        if not np.isin(codes, svm.classes + 1 if is_classification else (0, 1)).all():
            fields.raise_conversion_error("its fitted values are not among its classes")
        result._r_predictions = codes.astype(np.int64) - 1 if is_classification else codes == 1
        return
    decisions = _read_complete_rows(fields, name, len(result._rows.fitted_indices), len(svm.rho))
    target: Any = MissingField("response")
    if result._svm_type.is_regression and "residuals" in fields:
        target = (decisions + _read_complete_rows(fields, "residuals", len(decisions), 1))[:, 0]
    decisions = scaling.transform(decisions) if scaling else decisions
    stride = len(svm.support) // _VERIFIED_VECTOR_COUNT + 1
    actual = svm.compute_decision_values(svm.support_vectors[::stride])
    verify_values(fields, "decision values", actual, decisions[svm.support[::stride]], 1.0)
    result._set_fitted_values(decisions, target)


def _read_complete_rows(
    fields: RModelFields, name: str, row_count: int, column_count: int
) -> Floats:
    values = fields.read_matrix(name, (None, column_count), require_finite=False)
    values = values[~np.isnan(values).any(axis=1)]
    if len(values) != row_count:
        fields.raise_conversion_error(
            f"its field {name!r} has {len(values)} complete rows, not {row_count}"
        )
    return values
