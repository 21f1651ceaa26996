"""The translation of R's kernlab package.

The `item` of a model's type is the type of its predictions, or None if the SVM type is unknown.
"""

from collections.abc import Callable
from functools import partial

from pysml._rlang.syntax import Call
from pysml.r.kernlab._response import TYPE_NAMES

from ...porting import ir
from ...porting.analysis.types import NATIVE, ONE, Form, ValueType, make_object_type, make_type
from ...porting.ir import Expression
from ...porting.lowering.context import Context
from ...porting.lowering.conversions import shift_integers
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.interface_calls import InterfaceCall, infer_rows, lower_interface_call
from ...porting.lowering.objects import (
    COUNT,
    COUNTS,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
    NUMBER,
    NUMBER_MATRIX,
    NUMBERS,
    OBJECT_CLASSES,
    ROWS,
    TEXT,
    Arguments,
    ObjectClass,
    get_object_field,
    narrow_to_model,
)
from ...porting.lowering.registry import SPECIAL_FORMS, match_call
from ...porting.lowering.rules.models import register_function
from . import KERNEL_NAMES

_KERNEL = make_object_type("kernel")
_PARAMETERS = ValueType(Form.DICT, item=NUMBER)
_ROW_NUMBERS = COUNTS.update(low=1)
_FACTOR = make_type(Form.ARRAY, "factor")
_COLUMNS = {"double": NUMBER_MATRIX, "logical": make_type(Form.MATRIX, "logical")}
# With these, a prediction never has row names.
_UNNAMED_KERNELS = [name for name in KERNEL_NAMES if name != "vanilladot"]


def _get_constant(arguments: Arguments, name: str, default: str) -> str | None:
    value = arguments[name].type.constant if name in arguments else default
    return value if isinstance(value, str) else None


def _select_svm_type(call: InterfaceCall, response: ValueType | None) -> str | None:
    """Return the complete name of the SVM type, or None if it is not known."""
    if "type" not in call.arguments:
        element = response.element if response else None
        is_number = element in ("integer", "double", "numeric")
        return "C-svc" if element == "factor" else "eps-svr" if is_number else None
    if (prefix := _get_constant(call.arguments, "type", "")) is None:
        return None
    if not (names := [name for name in TYPE_NAMES if name.startswith(prefix)]):
        raise Unsupported(f"pysml's ksvm has no type {prefix}")
    return names[0]


def _infer_response(call: InterfaceCall) -> ValueType | None:
    """Return the type of the model's predictions."""
    y = call.arguments.get("y")
    response = call.model_input.response if call.model_input else y.type if y else None
    svm_type = _select_svm_type(call, response)
    if svm_type in ("C-svc", "nu-svc"):
        if response and response.element in ("logical", "character"):
            raise Unsupported("R predicts the codes of a response that is logical or text")
        return _FACTOR if response and response.element == "factor" else ValueType(Form.ARRAY)
    kernel = _get_constant(call.arguments, "kernel", "rbfdot")
    has_features = call.model_input or call.arguments["x"].type.form is Form.MATRIX
    if svm_type and has_features and kernel in _UNNAMED_KERNELS:
        return _COLUMNS["logical" if svm_type == "one-svc" else "double"].update(width=ONE)
    return NATIVE if svm_type else None


register_function("kernlab::ksvm", "kernlab.ksvm", make_object_type("ksvm"))
_lower_fit = SPECIAL_FORMS["kernlab::ksvm"]


def _lower_ksvm(context: Context, node: Call) -> Expression:
    with context.collect_block():
        call = lower_interface_call(context, node, "kernlab.ksvm")
    if "x" not in call.arguments:
        raise Unsupported("ksvm has no argument x")
    response = _infer_response(call)
    model = _lower_fit(context, node)
    if response and model.type.item:
        response = response.update(has_text_labels=model.type.item.has_text_labels)
    return model.with_type(model.type.update(item=None if "fit" in call.arguments else response))


def _is_classifier(model: ValueType) -> bool:
    return model.item is not None and model.item.form is Form.ARRAY


def _infer_prediction(model: ValueType, arguments: Arguments) -> ValueType:
    prefix = _get_constant(arguments, "type", "response")
    if not prefix or model.item is None:
        return NATIVE
    result = model.item
    if _is_classifier(model) and not "response".startswith(prefix):
        if "votes".startswith(prefix):
            return NUMBER_MATRIX
        result = NAMED_NUMBER_MATRIX if "probabilities".startswith(prefix) else NUMBER_MATRIX
    # R may omit a row that has a missing value.
    rows = infer_rows(arguments["newdata"].type) if "newdata" in arguments else model
    if rows.is_nullable or result.form is Form.NATIVE:
        return result
    return result.update(length=ROWS, is_nullable=False)


def _call_predict(context: Context, method_call: Expression, arguments: Arguments) -> Expression:
    """The function has R's shapes, and the method has pandas'."""
    method, *values = method_call.operands
    pairs = [("", method.operands[0]), *zip(method_call.detail, values, strict=True)]
    return ir.build_general_call("kernlab.predict", pairs)


def _infer_terms(model: ValueType, term: ValueType) -> ValueType:
    """A classifier has a list with one `term` per class pair."""
    if _is_classifier(model):
        return ValueType(Form.LIST, item=term, is_complete=True)
    return NATIVE if model.item is None else term


def _read_terms(name: str, term: ValueType, model: Expression) -> Expression:
    return ir.build_attribute(model, name).with_type(_infer_terms(model.type, term))


def _read_coefficients(model: Expression) -> Expression:
    return ir.build_method(model, "coef").with_type(_infer_terms(model.type, NUMBERS))


def _read_pair_indices(model: Expression) -> Expression:
    call = ir.build_general_call(
        "kernlab.alphaindex", [("", model), ("start", ir.to_expression(1))]
    )
    return call.with_type(_infer_terms(model.type, _ROW_NUMBERS))


def _read_support_indices(model: Expression) -> Expression:
    indices = shift_integers(ir.build_attribute(model, "SVindex").with_type(COUNTS), 1)
    bound = None if model.type.is_nullable else model.type.length
    return indices.with_type(indices.type.update(bound=bound, is_distinct=True))


def _read_fitted_values(model: Expression) -> Expression:
    return ir.build_call("kernlab.fitted", model).with_type(model.type.item or NATIVE)


def _read_error(model: Expression) -> Expression:
    return ir.build_attribute(model, "error").with_type(NUMBER if model.type.item else NATIVE)


_FIELD_RULES: dict[str, Callable[[Expression], Expression]] = {
    "alpha": partial(_read_terms, "alpha", NUMBERS),
    "xmatrix": partial(_read_terms, "xmatrix", NAMED_NUMBER_MATRIX),
    "coef": _read_coefficients,
    "alphaindex": _read_pair_indices,
    "SVindex": _read_support_indices,
    "fitted": _read_fitted_values,
    "error": _read_error,
}
_FIELDS = {
    **dict.fromkeys((*_FIELD_RULES, "scaling"), NATIVE),
    **dict.fromkeys(("b", "obj"), NUMBERS),
    **dict.fromkeys(("nSV", "nclass"), COUNT),
    **dict.fromkeys(("lev", "ymatrix"), ValueType(Form.ARRAY)),
    **dict.fromkeys(("prob.model", "prior"), ValueType(Form.LIST)),
    "cross": NUMBER,
    "type": TEXT,
    "param": _PARAMETERS,
    "kernelf": _KERNEL,
}
OBJECT_CLASSES |= {
    "ksvm": ObjectClass(
        "kernlab.KSVM",
        _FIELDS,
        {
            "predict": _infer_prediction,
            "coef": lambda model, arguments: _infer_terms(model, NUMBERS),
            "fitted": lambda model, arguments: model.item or NATIVE,
        },
        converters={
            "predict": _call_predict,
            "coef": lambda context, call, arguments: _read_coefficients(call.operands[1]),
            "fitted": lambda context, call, arguments: _read_fitted_values(call.operands[1]),
        },
        is_s4=True,
        field_rules=_FIELD_RULES,
    ),
    "kernel": ObjectClass(fields={"kpar": _PARAMETERS}, is_s4=True),
}


def _lower_accessor(r_class: str, name: str, context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "object")
    owner = narrow_to_model(context, context.lower(matched["object"])) if matched else None
    if owner is None or owner.type.form is not Form.OBJECT or owner.type.r_class != r_class:
        raise Unsupported(f"the object is not pysml's {r_class}")
    return get_object_field(context, owner, name)


def _lower_kernel_matrix(path: str, context: Context, node: Call) -> Expression:
    """The result must keep its Python class, so it is not converted to a `base.Matrix`."""
    call = lower_interface_call(context, node, path)
    if any(value.type.form is Form.FOREIGN for name, value in call.pairs if name != "y"):
        raise Unsupported("an argument may be an R object")
    return ir.build_general_call(path, call.pairs).with_type(NAMED_NUMBER_MATRIX)


def _lower_masked_generic(name: str, context: Context, node: Call) -> Expression:
    """kernlab's S4 generic calls the masked function for the objects of other packages."""
    return SPECIAL_FORMS[name](context, node)


register_function("kernlab::sigest", "kernlab.sigest", NAMED_NUMBERS)
for _name in KERNEL_NAMES:
    register_function(f"kernlab::{_name}", f"kernlab.{_name}", _KERNEL)
SPECIAL_FORMS |= {
    **{
        f"kernlab::{name}": partial(_lower_accessor, "ksvm", name)
        for name in _FIELDS.keys() - {"nclass"}
    },
    **{
        f"kernlab::{name}": partial(_lower_masked_generic, name)
        for name in ("predict", "coef", "fitted", "plot")
    },
    "kernlab::ksvm": _lower_ksvm,
    "kernlab::kpar": partial(_lower_accessor, "kernel", "kpar"),
    "kernlab::kernelMatrix": partial(_lower_kernel_matrix, "kernlab.kernelMatrix"),
    "kernlab::as.kernelMatrix": partial(_lower_kernel_matrix, "kernlab.as_kernelMatrix"),
}
