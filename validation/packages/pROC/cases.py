"""The cases of `roc`, `auc`, `ci.auc`, `coords` and `roc.test`."""

from ...core.case import Case
from ...core.case_data import use_dataset
from ..ROCR.cases import CATS, OJ
from .adapters import AREA, COORDINATES, CURVE, TEST, build_curve_adapter

_INVALID = build_curve_adapter("pROC: invalid input")
_MISSING = (
    use_dataset("cats")
    .insert_missing("Bwt", 7)
    .insert_missing("Hwt", 9)
    .insert_missing("Sex", 11)
    .use_all_rows()
)
_BODY, _HEART = "roc(Sex ~ Bwt, train)", "roc(Sex ~ Hwt, train)"
_PERCENT = "roc(Purchase ~ LoyalCH, train, percent = TRUE)"
_CURVES = {
    "vectors": (CATS, "roc(train$Sex, train$Bwt)"),
    "missing": (_MISSING, _HEART),
    "reversed": (OJ, _PERCENT),
    "direction": (OJ, 'roc(train$Purchase, train$LoyalCH, direction = "<", auc = FALSE)'),
    "levels": (OJ, "roc(train$StoreID, train$LoyalCH, levels = c(7, 2), ci = TRUE)"),
    "subset": (CATS, "roc(Sex ~ log(Hwt), data = train, subset = Bwt < 3)"),
    "groups": (CATS, "roc(controls = head(train$Hwt, 40), cases = tail(train$Hwt, 60))"),
    "partial": (CATS, "roc(Sex ~ Hwt, train, partial.auc = c(1, 0.7), ci = TRUE, boot.n = 50)"),
}
_AREAS = {
    "auc": (CATS, "auc(train$Sex, train$Hwt)"),
    "auc-partial": (OJ, f"auc({_PERCENT}, partial.auc = c(75, 95))"),
    "auc-corrected": (
        CATS,
        f'auc({_BODY}, partial.auc = c(1, 0.8), partial.auc.focus = "se", partial.auc.correct = TRUE)',
    ),
    "variance": (CATS, f"var({_BODY})"),
    "ci-delong": (CATS, f"ci.auc({_BODY})"),
    "ci-percent": (OJ, f"ci({_PERCENT}, conf.level = 0.9)"),
    "ci-bootstrap": (_MISSING, f'ci.auc({_BODY}, method = "bootstrap", boot.n = 100)'),
    "ci-unstratified": (
        OJ,
        f'ci.auc({_PERCENT}, method = "b", boot.n = 100, boot.stratified = FALSE)',
    ),
}
_COORDINATES = {
    "all": (CATS, f'coords({_BODY}, ret = "all")'),
    "percent": (OJ, f'coords({_PERCENT}, "best", ret = "all")'),
    "weights": (
        CATS,
        f'coords({_HEART}, "best", best.method = "closest.topleft", best.weights = c(3, 0.2))',
    ),
    "corners": (CATS, f'coords({_HEART}, "local maximas")'),
    "thresholds": (CATS, f'coords({_BODY}, c(1, 2.3, 2.45, 9), ret = c("t", "accuracy", "ppv"))'),
    "specificities": (CATS, f'coords({_BODY}, c(0, 0.5, 0.9, 1), "specificity")'),
    "sensitivities": (OJ, f'coords({_PERCENT}, c(0, 50, 91, 100), input = "sens")'),
}
_TESTS = {
    "paired": (CATS, f"roc.test({_BODY}, {_HEART})"),
    "missing": (
        _MISSING,
        f'roc.test({_BODY}, {_HEART}, alternative = "greater", conf.level = 0.9)',
    ),
    "unpaired": (
        OJ,
        "roc.test(roc(Purchase ~ LoyalCH, train), roc(Purchase ~ PriceDiff, head(train, 90)))",
    ),
    "bootstrap": (CATS, f'roc.test({_BODY}, {_HEART}, method = "bootstrap", boot.n = 100)'),
    "directions": (CATS, f"roc.test({_BODY}, roc(Sex ~ I(-Hwt), head(train, 120)), boot.n = 100)"),
}
_INVALID_CALLS = {
    "one-class": ("roc(Sex ~ Bwt, head(train))", "There is no case"),
    "factor-predictor": ("roc(train$Sex, train$Sex)", "must be numeric"),
    "lengths": ("roc(train$Sex, head(train$Bwt))", "response has 144 values"),
    "direction": ('roc(train$Sex, train$Bwt, direction = "up")', "Unknown direction"),
    "bounds": (f"auc({_BODY}, partial.auc = 0.9)", "two different numbers"),
    "rate": (f'coords({_BODY}, 2, "specificity")', "must be from 0 to 1"),
    "pairing": (
        f"roc.test({_BODY}, roc(Sex ~ Hwt, head(train, 99)), paired = TRUE)",
        "equal responses",
    ),
}

CASES = [
    *(Case(f"pROC/roc-{name}", CURVE, *row) for name, row in _CURVES.items()),
    *(Case(f"pROC/{name}", AREA, *row) for name, row in _AREAS.items()),
    *(Case(f"pROC/coords-{name}", COORDINATES, *row) for name, row in _COORDINATES.items()),
    *(Case(f"pROC/test-{name}", TEST, *row) for name, row in _TESTS.items()),
    *(
        Case(f"pROC/invalid-{name}", _INVALID, CATS, call, expected_error=pattern)
        for name, (call, pattern) in _INVALID_CALLS.items()
    ),
]
