"""The translation of R's e1071 package."""

from ...porting.analysis.types import ValueType, make_object_type
from ...porting.lowering.errors import Unsupported
from ...porting.lowering.objects import (
    COUNT,
    COUNTS,
    NAMED_NUMBER_MATRIX,
    NAMED_NUMBERS,
    NUMBER,
    NUMBER_MATRIX,
    NUMBERS,
    OBJECT_CLASSES,
    TABLE,
    Arguments,
    ObjectClass,
    make_row_type,
)
from ...porting.lowering.rules.models import (
    register_function,
)

_SVM, _TUNING = make_object_type("svm"), make_object_type("tune")


def _infer_labels(model: ValueType, arguments: Arguments) -> ValueType:
    """A model for a factor predicts a factor, and one for numbers predicts numbers."""
    response = model.item.element if model.item else None
    if response in ("integer", "double", "numeric"):
        return make_row_type()
    return make_row_type(response if response == "factor" else None)


def _infer_prediction(model: ValueType, arguments: Arguments) -> ValueType:
    flags = {
        arguments[name].type.constant
        for name in ("decision_values", "probability")
        if name in arguments
    }
    if None in flags:
        raise Unsupported("the form of the prediction is not constant")
    labels = _infer_labels(model, arguments)
    return make_object_type("svm prediction", parts={"fit": labels}) if True in flags else labels


register_function("e1071::svm", "e1071.svm", _SVM, lambda name: True)
register_function("e1071::best.svm", "e1071.best_svm", _SVM)
register_function("e1071::best.tune", "e1071.best_tune", _SVM)
register_function("e1071::tune", "e1071.tune", _TUNING, lambda name: name == "decision.values")
register_function("e1071::tune.svm", "e1071.tune_svm", _TUNING)
register_function("e1071::tune.control", "e1071.tune_control", make_object_type("control"))
OBJECT_CLASSES |= {
    "svm": ObjectClass(
        "e1071.SVM",
        {
            **dict.fromkeys(("index", "nSV", "labels"), COUNTS),
            **dict.fromkeys(("SV", "decision.values"), NAMED_NUMBER_MATRIX),
            **dict.fromkeys(("cost", "gamma", "degree", "coef0", "nu", "epsilon"), NUMBER),
            **dict.fromkeys(("tot.accuracy", "tot.MSE"), NUMBER),
            **dict.fromkeys(("tot.nSV", "nclasses", "kernel", "type"), COUNT),
            **dict.fromkeys(("rho", "accuracies", "MSE", "probA", "probB"), NUMBERS),
            "coefs": NUMBER_MATRIX,
            "fitted": make_row_type(None),
            "residuals": make_row_type(),
        },
        {
            "predict": _infer_prediction,
            "fitted": _infer_labels,
            "residuals": make_row_type(),
            "coef": NAMED_NUMBERS,
            "summary": make_object_type("summary.svm"),
        },
        lambda name: True,
    ),
    "svm prediction": ObjectClass(
        fields=dict.fromkeys(("decision.values", "probabilities"), NAMED_NUMBER_MATRIX)
    ),
    "tune": ObjectClass(
        "e1071._tune_result.Tuning",
        {
            "best.model": _SVM,
            "best.performance": NUMBER,
            **dict.fromkeys(("best.parameters", "performances"), TABLE),
        },
        {"summary": make_object_type("summary.tune")},
    ),
}
