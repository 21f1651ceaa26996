"""The cases of `prediction` and `performance`."""

from pysml.r.rocr._measures import LABELS

from ...core.case import Case
from ...core.case_data import use_dataset
from .adapters import PERFORMANCE, PREDICTION, build_performance_adapter

_INVALID = build_performance_adapter("ROCR: invalid input")
_OJ = (
    use_dataset("OJ")
    .take_every(8)
    .select_columns("Purchase", "LoyalCH", "PriceDiff", "SpecialCH", "StoreID")
)
OJ = _OJ.use_all_rows()
CATS = use_dataset("cats").use_all_rows()
_SCORES = "prediction(train$LoyalCH, train$SpecialCH)"
_RUNS = "prediction(list(train$LoyalCH, train$PriceDiff), list(train$Purchase, train$Purchase))"
_PREDICTIONS = {
    "ties": (CATS, "prediction(train$Bwt, train$Sex)"),
    "text": (
        _OJ.convert_to_text("Purchase").use_all_rows(),
        "prediction(train$PriceDiff, train$Purchase)",
    ),
    "logical": (OJ, "prediction(train$LoyalCH, as.logical(train$SpecialCH))"),
    "ordering": (OJ, 'prediction(train$LoyalCH, train$Purchase, label.ordering = c("MM", "CH"))'),
    "ordered": (
        OJ,
        'prediction(train$LoyalCH, factor(train$Purchase, c("MM", "CH"), ordered = TRUE))',
    ),
    "factor-levels": (OJ, 'prediction(train$LoyalCH, factor(train$Purchase, c("MM", "CH")))'),
    "list": (OJ, _RUNS),
    "unequal-runs": (
        OJ,
        "prediction(list(train$LoyalCH, head(train$PriceDiff, 50)), list(train$Purchase, head(train$Purchase, 50)))",
    ),
    "matrix": (
        OJ,
        "prediction(cbind(train$LoyalCH, train$PriceDiff), cbind(train$SpecialCH, train$SpecialCH))",
    ),
}
_PERFORMANCES = {
    **{name: f'{_SCORES}, "{name}"' for name in LABELS},
    "roc": f'{_SCORES}, "tpr", "fpr"',
    "precision-recall": f'{_RUNS}, measure = "prec", x.measure = "rec"',
    "partial-areas": f'{_RUNS}, "auc", fpr.stop = 0.15',
    "weighted-f": f'{_SCORES}, "f", alpha = 0.2',
    "unequal-costs": f'{_SCORES}, "cost", cost.fp = 2, cost.fn = 7',
    "narrow-calibration": f'{_SCORES}, "cal", window.size = 15',
}
_MISSING = _OJ.insert_missing("LoyalCH", 9).use_all_rows()
_INVALID_CALLS = {
    "missing-score": (_MISSING, _SCORES, "missing values"),
    "five-classes": (OJ, "prediction(train$LoyalCH, train$StoreID)", "must have two classes"),
    "lengths": (OJ, "prediction(head(train$LoyalCH), train$Purchase)", "equal lengths"),
    "factor-score": (OJ, "prediction(train$Purchase, train$Purchase)", "must be numeric"),
    "measure": (OJ, f'performance({_SCORES}, "accuracy")', "Unknown measure"),
    "abscissa": (OJ, f'performance({_SCORES}, "tpr", "auc")', "Unknown x_measure"),
    "entropy": (CATS, 'performance(prediction(train$Bwt, train$Sex), "mxe")', "between 0 and 1"),
}

CASES = [
    *(Case(f"ROCR/prediction-{name}", PREDICTION, *row) for name, row in _PREDICTIONS.items()),
    *(
        Case(f"ROCR/{name}", PERFORMANCE, OJ, f"performance({arguments})")
        for name, arguments in _PERFORMANCES.items()
    ),
    *(
        Case(f"ROCR/invalid-{name}", _INVALID, data, call, expected_error=pattern)
        for name, (data, call, pattern) in _INVALID_CALLS.items()
    ),
]
