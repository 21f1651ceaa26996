"""The defects of tree."""

from pysml.r.tree import _cross_validation, _data, _fit, _prediction
from pysml.tree.deviance import growth, pruning, split_search

from ...adapters.values import build_value_adapter
from ...core.case_data import CaseData, use_dataset
from ...core.defect import Defect, Example, Rewrite, Stage
from .adapters import build_sequence_adapter, build_tree_adapter
from .cases import AIR, BOSTON, ESOPH, INVALID_INPUT, IRIS, SEATS
from .tolerances import NODE_SUMS

_TREES = build_tree_adapter("tree: R defects")
_SEQUENCES = build_sequence_adapter("tree: R defects in cross-validation")
_VALUES = build_value_adapter("tree: R defects in other functions", "tree", NODE_SUMS)
_AS_IN_R = {"tree": {"as_in_r": True}}
_USE_REFERENCE = Rewrite(
    lambda call: call.set_function("fit_reference_tree"), Stage.CORRECTED_DEFAULT, is_complete=True
)
_REPAIR_TREE = Rewrite(
    lambda call: call.set_function("fit_repaired_tree"), predicate=lambda context: not context.r
)

_REVERSED_LEVELS = SEATS.add_step(
    "new <- test <- transform(test, ShelveLoc = factor(ShelveLoc, rev(levels(ShelveLoc))))",
    "levels = test.ShelveLoc.cat.categories[::-1]\n"
    "new = test = test.assign(ShelveLoc=test.ShelveLoc.cat.reorder_categories(levels))",
)
_SPACED_NAME = (
    use_dataset("cats")
    .add_step('names(d)[2] <- "body weight"', 'd = d.rename(columns={"Bwt": "body weight"})')
    .split_rows()
)
_OFFSET_TREE = "tree(medv ~ lstat + offset(rm), train)"
_HALF_WEIGHT_TREE = "tree(US ~ ., train, weights = 0.5 + 0 * Age)"
_MISSING_RESPONSE_TREE = "tree(Ozone ~ Temp + Wind, train, na.action = na.pass)"


def _define_fit_defect(
    name: str, description: str, resolution: str, data: CaseData, call: str
) -> Defect:
    """Return a defect for which the reference confirms every quantity of pysml's default."""
    example = Example(_TREES, data, call, f"fit_reference_{call}")
    return Defect(f"tree/{name}", description, resolution, example, _AS_IN_R, [_USE_REFERENCE])


def _define_cv_defect(name: str, description: str, resolution: str, call: str) -> Defect:
    reference = f"cross_validate_reference_tree(fit_reference_{call}, K = 5)"
    example = Example(_SEQUENCES, SEATS, f"cv.tree({call}, K = 5)", reference)
    return Defect(f"tree/{name}", description, resolution, example, _AS_IN_R)


def _define_rejection(name: str, description: str, call: str, pattern: str) -> Defect:
    example = Example(INVALID_INPUT, SEATS, f"deviance({call})")
    return Defect(f"tree/{name}", description, "An error", example, error_pattern=pattern)


DEFECTS = [
    _define_fit_defect(
        "unequal-weights",
        split_search.WEIGHTS_DEFECT,
        "Each row's own weight. A row of weight 0 has no effect on the tree",
        SEATS,
        "tree(Sales ~ Price + Age + ShelveLoc, train, weights = Advertising / 5)",
    ),
    _define_fit_defect(
        "gini-first-cut",
        split_search.GINI_DEFECT,
        "The Gini index of every cut",
        IRIS,
        'tree(Species ~ ., train, split = "gini", model = TRUE)',
    ),
    _define_fit_defect(
        "ordered-flag-shifted",
        split_search.ORDERED_DEFECT,
        "An ordered factor is cut in its order, and any other factor is partitioned freely",
        ESOPH,
        "tree(ncases ~ agegp + factor(alcgp, ordered = FALSE) + tobgp, train, mindev = 0.002)",
    ),
    _define_fit_defect(
        "rounded-cut",
        growth.CUT_DEFECT,
        "As many more digits as separate the training rows",
        BOSTON,
        "tree(medv ~ I(rm + 1e5) + lstat, train, model = TRUE)",
    ),
    _define_fit_defect(
        "response-far-from-zero",
        split_search.CANCELLATION_DEFECT,
        "The search centers the response",
        SEATS,
        "tree(I(Sales + 1e8) ~ Price + Age + ShelveLoc, train)",
    ),
    _define_fit_defect(
        "text-predictor",
        _data.TEXT_DEFECT,
        "Text is a factor",
        use_dataset("Carseats").convert_to_text("ShelveLoc").split_rows(),
        "tree(Sales ~ ., train)",
    ),
    _define_fit_defect(
        "reordered-levels",
        _data.LEVEL_DEFECT,
        "Levels are matched by name",
        _REVERSED_LEVELS,
        "tree(Sales ~ ., train)",
    ),
    _define_fit_defect(
        "small-response",
        pruning.TIE_DEFECT,
        "The tolerance decreases with the root's loss",
        BOSTON,
        "tree(I(medv / 5000) ~ ., train, model = TRUE)",
    ),
    _define_cv_defect(
        "cv-ignores-control",
        _cross_validation.SETTINGS_DEFECT,
        "Each fold uses the model's settings",
        "tree(Sales ~ ., train, mindev = 0.004, model = TRUE)",
    ),
    _define_cv_defect(
        "cv-ignores-weights",
        _cross_validation.HELD_OUT_WEIGHTS_DEFECT,
        "The held-out loss is weighted",
        "tree(Sales ~ ShelveLoc + US, train, weights = Age / 50, model = TRUE)",
    ),
    Defect(
        "tree/offset",
        _data.OFFSET_DEFECT,
        "Predictions and held-out losses include the offset",
        Example(
            _VALUES,
            BOSTON,
            f"predict({_OFFSET_TREE}, test)",
            f"predict({_OFFSET_TREE}, test) + test$rm",
        ),
        _AS_IN_R,
    ),
    Defect(
        "tree/fractional-node-weights",
        _prediction.TRUNCATION_DEFECT,
        "The exact weights",
        Example(
            _VALUES,
            use_dataset("Carseats").insert_missing("Advertising", 3).split_rows(),
            f"predict({_HALF_WEIGHT_TREE}, test, split = TRUE)",
            f"m <- {_HALF_WEIGHT_TREE}\nm$frame$n <- 2 * m$frame$n\npredict(m, test, split = TRUE)",
        ),
        _AS_IN_R,
    ),
    Defect(
        "tree/missing-response",
        "With `na.pass`, R replaces a missing response with 1, and reports a residual for it.",
        "The row has no effect on the tree, and its residual is missing",
        Example(
            _VALUES,
            AIR,
            f"residuals({_MISSING_RESPONSE_TREE})",
            f"residuals(fit_reference_{_MISSING_RESPONSE_TREE}) + 0 * train$Ozone",
        ),
        _AS_IN_R,
    ),
    Defect(
        "tree/text-response",
        _data.TEXT_RESPONSE_DEFECT,
        "A classification tree",
        Example(
            _VALUES,
            use_dataset("iris").convert_to_text("Species").split_rows(),
            "deviance(tree(Species ~ ., train), detail = TRUE)",
            "deviance(tree(factor(Species) ~ ., train), detail = TRUE)",
        ),
        _AS_IN_R,
    ),
    # R writes one integer past its nodes. The example's bound is odd, so padding absorbs that.
    Defect(
        "tree/too-many-nodes",
        "R raises an error or crashes if a tree has more nodes than it estimated, and with "
        "unequal weights it can return a split without children.",
        "A complete tree, with no bound on its nodes",
        Example(
            _TREES,
            SEATS,
            "tree(Sales ~ ., train, weights = 9 + 0 * Age, mincut = 1, minsize = 19, mindev = 0)",
            "fit_repaired_tree(Sales ~ ., train, weights = 9 + 0 * Age, mincut = 1, minsize = 19, "
            "mindev = 0)",
        ),
        rewrites=[_REPAIR_TREE, Rewrite(_REPAIR_TREE.transform, Stage.AFTER_CRASH)],
    ),
    Defect(
        "tree/cv-fold-without-split",
        "R's cv.tree raises an error if the tree of a fold has no split.",
        "The root predicts that fold",
        Example(
            _SEQUENCES,
            SEATS,
            "cv.tree(tree(Sales ~ Education, train, model = TRUE))",
            "cross_validate_any_tree(tree(Sales ~ Education, train, model = TRUE))",
        ),
    ),
    Defect(
        "tree/nonsyntactic-name",
        "R raises an error if the name of a predictor needs backticks.",
        "Any name is accepted",
        Example(
            _VALUES,
            _SPACED_NAME,
            "predict(tree(Hwt ~ ., train), test)",
            "predict(tree(Hwt ~ ., data.frame(train)), data.frame(test))",
        ),
    ),
    _define_rejection(
        "control-and-mindev",
        _fit.CONTROL_DEFECT,
        "tree(Sales ~ ., train, control = tree.control(300), mindev = 0)",
        "inside control",
    ),
    _define_rejection(
        "gini-regression",
        'With `split = "gini"` and a numeric response, R splits only if the sum of squares falls '
        "below twice the number of rows.",
        'tree(Sales ~ ., train, split = "gini")',
        "requires a factor response",
    ),
    _define_rejection(
        "negative-weights",
        "R accepts negative weights, and returns negative sizes and deviances.",
        "tree(Sales ~ ., train, weights = -Age)",
        "must be finite and not negative",
    ),
    _define_rejection(
        "infinite-predictor",
        "R cuts a predictor at -Inf, and then predicts its rows from the wrong side.",
        "tree(as.numeric(US) ~ log(Advertising), train)",
        "Infinite values",
    ),
    _define_rejection(
        "loss-with-deviance",
        'R\'s prune.tree ignores `loss` unless `method` is "misclass".',
        "prune.tree(tree(US ~ ., train), best = 3, loss = matrix(c(0, 1, 3, 0), 2))",
        "loss requires",
    ),
    _define_rejection(
        "k-and-best",
        "R's prune.tree ignores `best` if the call also has `k`.",
        "prune.tree(tree(Sales ~ ., train), k = 100, best = 3)",
        "either k or best",
    ),
]

NOTES = """\
R cannot prune, cross-validate or plot a tree without splits, and pysml can. Each column of the
matrices `splits` and `yprob` in R's `frame` is a separate column, such as `splits.cutleft`.
"""
