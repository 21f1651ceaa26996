"""The defects of rpart."""

from ...adapters.values import build_value_adapter
from ...core.case import ComparisonContext
from ...core.case_data import CaseData
from ...core.defect import Defect, Example, Rewrite, Stage
from .cases import (
    BOSTON,
    CANCER,
    DEFECTIVE,
    ESOPH,
    INVALID_INPUT,
    IRIS,
    OJ,
    SEATS,
    format_rpart_call,
)
from .tolerances import CART

_NUMBERS = build_value_adapter(DEFECTIVE.title, "rpart", CART)
_LEGACY_XERROR = {"rpart": {"legacy_xerror": True}}
_CORRECTED_DEFAULT = Rewrite(
    lambda call: call.wrap_code("correct_rpart({})"), Stage.CORRECTED_DEFAULT, is_complete=True
)

_BOSTON_MODEL = format_rpart_call("medv ~ .")
_STUMP = format_rpart_call("medv ~ .", "maxdepth = 1")
_OFFSET_MODEL = format_rpart_call("medv ~ rm + offset(lstat)")
_COST_MODEL = format_rpart_call("medv ~ rm + lstat", "cost = c(5, 1)")
_RATE_MODEL = format_rpart_call("ncases ~ agegp + alcgp", 'method = "poisson"')
_TWO_CLASS_MODEL = format_rpart_call("Species ~ Sepal.Length", "subset = 1:70")
_CODES_MODEL = format_rpart_call("Species ~ .", 'method = "anova"')
_SUBTRACTING_MODEL = format_rpart_call("Class ~ . - Id")
_FOLD_LABELS = "xval = rep({}, length.out = 113)"


def _build_corrected_example(data: CaseData, formula: str, options: str) -> Example:
    call = format_rpart_call(formula, options)
    return Example(DEFECTIVE, data, call, f"correct_rpart({call})")


def _build_rejected_example(data: CaseData, formula: str, options: str) -> Example:
    return Example(INVALID_INPUT, data, f"{format_rpart_call(formula, options)}$cptable")


def _has_empty_leaves(context: ComparisonContext) -> bool:
    return context.model.control.minbucket == 0


DEFECTS = [
    Defect(
        "rpart/xerror-transposed-loss",
        "R transposes the loss matrix in `xerror`, so pruning by it minimizes the wrong loss.",
        "The loss that the tree was grown with",
        _build_corrected_example(
            OJ, "Purchase ~ .", "parms = list(loss = matrix(c(0, 4, 1, 0), 2))"
        ),
        _LEGACY_XERROR,
        [_CORRECTED_DEFAULT],
    ),
    Defect(
        "rpart/xerror-stopped-rows",
        "With `usesurrogate` below 2, a held-out row that stops above the leaves gets the error "
        "of the previous row in `xerror`.",
        "The error of the node in which the row stops",
        _build_corrected_example(SEATS, "Sales ~ .", "usesurrogate = 0"),
        _LEGACY_XERROR,
    ),
    Defect(
        "rpart/xerror-without-splits",
        "R reports a cross-validated error of 0 for a tree without splits.",
        "The cross-validated error of the root",
        _build_corrected_example(BOSTON, "medv ~ .", "cp = 0.9"),
        _LEGACY_XERROR,
    ),
    Defect(
        "rpart/small-weights",
        "R's class probabilities are wrong if the weights of a class sum to less than 1, as "
        "normalized weights do.",
        "Probabilities that do not depend on the scale of the weights",
        _build_corrected_example(OJ, "Purchase ~ .", "weights = WeekofPurchase / 200000"),
        {"rpart": {"legacy_probabilities": True}},
    ),
    Defect(
        "rpart/information-with-weights",
        "With the information rule and fractional weights, R skips a split if rounding gives an "
        "absent class a negative weight. That is often the best split.",
        "The best split, from weights that are rounded so that their sums are exact",
        _build_corrected_example(
            IRIS, "Species ~ .", 'weights = Sepal.Width / 7, parms = list(split = "information")'
        ),
        {"rpart": {"legacy_information": True}},
    ),
    Defect(
        "rpart/minbucket-zero",
        "With `minbucket = 0`, which `minsplit = 1` implies, R divides by the weight of an empty "
        "side. A regression tree then usually has no splits.",
        "The tree of `minbucket = 1`",
        Example(
            DEFECTIVE,
            BOSTON,
            format_rpart_call("medv ~ .", "minsplit = 1"),
            format_rpart_call("medv ~ .", "minsplit = 1, minbucket = 1"),
        ),
        rewrites=[
            Rewrite(lambda call: call.wrap_code("refit_rpart({})"), predicate=_has_empty_leaves)
        ],
    ),
    Defect(
        "rpart/fold-labels-from-zero",
        "R holds out only the rows whose `xval` label is from 1 to the number of labels, so other "
        "labels make `xerror` too small.",
        "One fold per distinct label",
        Example(
            DEFECTIVE,
            IRIS,
            format_rpart_call("Species ~ .", _FOLD_LABELS.format("0:3")),
            format_rpart_call("Species ~ .", _FOLD_LABELS.format("1:4")),
        ),
    ),
    Defect(
        "rpart/infinite-predictor",
        "R fits an infinite predictor value as missing, but predicts from it as a number.",
        "An error",
        _build_rejected_example(BOSTON, "medv ~ log(zn) + rm", ""),
        {"rpart": {"allow_infinite": True}},
        error_pattern=r"Infinite values \(Inf\) in",
    ),
    Defect(
        "rpart/arguments-beside-control",
        "If `control` is given, R ignores direct arguments such as `cp`.",
        "An error",
        _build_rejected_example(BOSTON, "medv ~ .", "control = list(minsplit = 5), cp = 0.1"),
        {"rpart": {"prefer_control": True}},
        error_pattern="control has other values for",
    ),
    Defect(
        "rpart/misspelled-control",
        "`rpart.control` ignores unknown arguments, such as a misspelled `maxdepth`.",
        "An error",
        _build_rejected_example(BOSTON, "medv ~ .", "control = rpart.control(maxDepth = 2)"),
        error_pattern=r"rpart_control\(\) has no argument",
    ),
    Defect(
        "rpart/misspelled-split",
        'For an unknown splitting rule, such as "entropy", R uses the Gini index.',
        "An error",
        _build_rejected_example(IRIS, "Species ~ .", 'parms = list(split = "entropy")'),
        error_pattern="Unknown split",
    ),
    Defect(
        "rpart/prediction-offset",
        "R omits the offset from the predictions of a regression tree.",
        "Predictions with the offset",
        Example(
            _NUMBERS,
            BOSTON,
            f"predict({_OFFSET_MODEL}, test)",
            f"predict({_OFFSET_MODEL}, test) + test$lstat",
        ),
        {"predict": {"include_offset": False}},
    ),
    Defect(
        "rpart/probabilities-of-unused-class",
        "R cannot predict probabilities if the last level of the response has no training rows.",
        "The probability 0 for that level",
        Example(
            _NUMBERS,
            IRIS,
            f"predict({_TWO_CLASS_MODEL}, test)",
            f"train <- droplevels(train[1:70, ])\ncbind(predict({_TWO_CLASS_MODEL}, test), 0)",
        ),
    ),
    *(
        Defect(
            f"rpart/poisson-residuals-{kind}",
            f"R's {title} residuals of a poisson tree are infinite or NaN.",
            "Those of the Poisson family",
            Example(
                _NUMBERS,
                ESOPH,
                f'residuals({_RATE_MODEL}, type = "{kind}")',
                f"mu <- predict({_RATE_MODEL})\ny <- train$ncases\n{formula}",
            ),
        )
        for kind, title, formula in (
            ("pearson", "Pearson", "(y - mu) / sqrt(mu)"),
            ("deviance", "deviance", "sign(y - mu) * sqrt(poisson()$dev.resids(y, mu, 1))"),
        )
    ),
    Defect(
        "rpart/residuals-of-level-codes",
        "R's residuals of a regression tree on the level codes of a factor are missing.",
        "The codes less the predictions",
        Example(
            _NUMBERS,
            IRIS,
            f"residuals({_CODES_MODEL})",
            f"as.integer(train$Species) - predict({_CODES_MODEL})",
        ),
    ),
    Defect(
        "rpart/levels-of-subtracted-variable",
        "R rejects new rows that have a new level in a variable that the formula subtracts.",
        "Predictions, which do not depend on that variable",
        Example(
            _NUMBERS,
            CANCER,
            f"predict({_SUBTRACTING_MODEL}, test)",
            f"predict(drop_subtracted_levels({_SUBTRACTING_MODEL}), test)",
        ),
    ),
    Defect(
        "rpart/xpred-cost",
        "`xpred.rpart` grows its trees without the `cost` of the fit.",
        "Trees with that cost",
        Example(
            _NUMBERS,
            BOSTON,
            f"xpred.rpart({_COST_MODEL})",
            f"m <- {_COST_MODEL}\nm$call$costs <- c(5, 1)\nxpred.rpart(m)",
        ),
        {"xpred.rpart": {"ignore_cost": True}},
    ),
    Defect(
        "rpart/xpred-complexities",
        "`xpred.rpart` takes the number of complexities from the latest fit of any tree, and not "
        "from `cp`. If they differ, it leaves columns unset or writes outside its result.",
        "A column for each `cp`",
        Example(
            _NUMBERS,
            BOSTON,
            f"duplicated(t(xpred.rpart({_STUMP}, 5, c(0.9, 0.1, 0.1))))",
            f"duplicated(t(xpred.rpart({_STUMP}, 5, c(0.9, 0.1))[, c(1, 2, 2)]))",
        ),
    ),
    Defect(
        "rpart/importance-after-snip",
        "`snip.rpart` keeps the variable importance of the removed splits.",
        "The importance of the remaining splits",
        Example(
            _NUMBERS,
            BOSTON,
            f"snip.rpart({_BOSTON_MODEL}, 2:3)$variable.importance",
            f"{_STUMP}$variable.importance",
        ),
    ),
]

NOTES = """\
An rpart tree with three or more classes accepts unordered factors of at most 26 observed levels.
"""
