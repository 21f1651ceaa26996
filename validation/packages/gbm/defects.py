"""The defects of gbm."""

from ...adapters.values import build_value_adapter
from ...core.case_data import CaseData, use_dataset
from ...core.defect import Defect, Example, Rewrite, Stage
from . import predicates, rewrites
from .cases import (
    BOSTON,
    DEFECTIVE,
    INVALID_INPUT,
    IRIS,
    IS_MM,
    OJ,
    SEATS,
    SURVIVAL,
    WRONG_OOB_DESCRIPTIONS,
    format_gbm_call,
)
from .rewrites import build_reference_rewrite
from .tolerances import TREES

_NUMBERS = build_value_adapter(DEFECTIVE.title, "gbm", TREES)
_LAGGED_ERRORS = {"gbm": {"lagged_errors": True}}
_ODDS_START = {"gbm": {"start": "odds"}}
_SEQUENTIAL_TIES = {"gbm": {"ties": "sequential"}}

_COX = 'gbm(survival::Surv(time, status) ~ age + trt + risk, "coxph", train, n.trees = 30, bag.fraction = 1, interaction.depth = 3)'
_HUBERIZED = f'gbm({IS_MM} ~ LoyalCH + PriceDiff, "huberized", train, n.trees = {{}})'
_MULTINOMIAL = 'gbm(Species ~ ., "multinomial", train, n.trees = 20)'
_ZERO_WEIGHTS = (
    'gbm(Species ~ ., "multinomial", train, weights = as.numeric(Sepal.Length > 4.5), n.trees = 5)'
)
_UNSPLIT = 'gbm(as.numeric(medv > 30) ~ I(0 * rm), "laplace", train, n.trees = 1)$fit'
_SEATS_MODEL = format_gbm_call("Sales ~ ShelveLoc + Price", "gaussian")
_MATRIX_MODEL = 'gbm.fit(x, y, distribution = "gaussian", verbose = FALSE)'
_STRATIFIED_ARGUMENTS = f'{IS_MM} ~ LoyalCH + PriceDiff, "adaboost", train, n.trees = 20, cv.folds = 3, class.stratify.cv = TRUE, n.cores = 1'
_ONE_TREE_ARGUMENTS = 'medv ~ rm, "gaussian", train, n.trees = 1, cv.folds = 3, n.cores = 1'


def _build_example(data: CaseData, formula: str, distribution: str, options: str) -> Example:
    """Return an example in which the reference confirms every quantity of pysml's default."""
    call = format_gbm_call(formula, distribution, options)
    return Example(DEFECTIVE, data, call, f"fit_reference_{call}")


def _build_oob_defect(name: str) -> Defect:
    return Defect(
        f"gbm/r-fails-oob-{name}",
        WRONG_OOB_DESCRIPTIONS[name],
        "The decrease in out-of-bag loss",
        rewrites=[
            Rewrite(
                rewrites.correct_oob,
                Stage.ALTERNATIVE,
                lambda context: predicates.has_distribution(context, name),
            )
        ],
    )


# The first rewrite that confirms a fit names its defect, so the most specific ones are first.
DEFECTS = [
    *map(_build_oob_defect, WRONG_OOB_DESCRIPTIONS),
    Defect(
        "gbm/coxph-tied-times",
        "Under coxph, R orders tied survival times by row, so its fit depends on the order of the rows.",
        "Breslow's approximation",
        Example(
            _NUMBERS,
            use_dataset("diabetic")
            .add_step("d$time <- ceiling(d$time / 12)", 'd["time"] = np.ceil(d.time / 12)')
            .use_all_rows(),
            f"scale({_COX}$fit, scale = FALSE)",
            f"scale(fit_reference_{_COX}$fit, scale = FALSE)",
        ),
        _SEQUENTIAL_TIES,
        [rewrites.CORRECTED_DEFAULT],
    ),
    Defect(
        "gbm/huberized-start",
        "R starts the huberized loss from the odds, which do not minimize it.",
        "The constant with the smallest loss",
        Example(
            _NUMBERS,
            OJ,
            f"predict({_HUBERIZED.format(30)}, test, 30)",
            f"m <- {_HUBERIZED.format(0)}\nm$fit[] <- m$initF <- mean(2 * m$data$y - 1)\npredict(gbm.more(m, 30), test, 30)",
        ),
        _ODDS_START,
    ),
    Defect(
        "gbm/multinomial-errors",
        "R's multinomial error for k trees is that of k - 1 trees, which shifts the best iteration.",
        "The errors after each iteration",
        Example(
            _NUMBERS,
            IRIS,
            f"{_MULTINOMIAL}$train.error",
            f"""observed <- cbind(seq_len(nrow(train)), as.integer(train$Species))
apply(predict({_MULTINOMIAL}, train, 1:20, type = "response"), 3, function(p) -mean(log(p[observed])))""",
        ),
        _LAGGED_ERRORS,
    ),
    Defect(
        "gbm/stratified-adaboost",
        "R warns, and ignores `class.stratify.cv` under adaboost and huberized.",
        "Stratified folds",
        Example(
            _NUMBERS,
            OJ,
            f"gbm({_STRATIFIED_ARGUMENTS})$cv.error",
            f"fit_reference_gbm({_STRATIFIED_ARGUMENTS})$cv.error",
        ),
        {"gbm": {"class_stratify_cv": False}},
    ),
    Defect(
        "gbm/stratified-regression",
        "R warns, and ignores `class.stratify.cv` for a response without classes.",
        "An error",
        Example(
            INVALID_INPUT,
            BOSTON,
            'gbm(medv ~ rm, "gaussian", train, cv.folds = 3, class.stratify.cv = TRUE, n.cores = 1)$cv.error',
        ),
        {"gbm": {"class_stratify_cv": False}},
        error_pattern="class_stratify_cv=True requires a distribution for classes",
    ),
    Defect(
        "gbm/predict-with-offset",
        "R warns, and omits the offset from its predictions.",
        "`include_offset` is required",
        Example(
            INVALID_INPUT,
            use_dataset("Hitters").split_rows(),
            'predict(gbm(HmRun ~ RBI + Walks + offset(log(AtBat)), "poisson", train), test, 100, type = "response")',
        ),
        {"predict": {"include_offset": False}},
        error_pattern="has an offset, so predict needs include_offset",
    ),
    Defect(
        "gbm/more-trees-than-fitted",
        "R's `predict`, `summary` and `plot` accept more trees than were fitted, and use those that exist.",
        "An error",
        Example(INVALID_INPUT, BOSTON, 'predict(gbm(medv ~ ., "gaussian", train), test, 5000)'),
        {"predict": {"clip_n_trees": True}},
        error_pattern=r"but the model has only \d+ trees",
    ),
    Defect(
        "gbm/diverged",
        "R silently returns a fit whose training error has diverged.",
        "An error",
        Example(
            INVALID_INPUT,
            BOSTON,
            'gbm(medv ~ ., "gaussian", train, n.trees = 10, shrinkage = 3)$train.error',
        ),
        {"gbm": {"allow_divergence": True}},
        error_pattern="The fit diverged: its training error rose",
    ),
    Defect(
        "gbm/monotone-factor",
        "R ignores a constraint on an unordered factor.",
        "An error",
        Example(
            INVALID_INPUT,
            SEATS,
            format_gbm_call("Sales ~ ShelveLoc + Price", "gaussian", "var.monotone = c(1, 0)")
            + "$fit",
        ),
        error_pattern="cannot constrain an unordered factor",
    ),
    Defect(
        "gbm/cv-with-a-function",
        "R's cross-validation raises an error for a term such as `log(x)`.",
        "Fits it",
        Example(
            _NUMBERS,
            BOSTON,
            'gbm(medv ~ log(crim) + rm, "gaussian", train, cv.folds = 3, n.cores = 1)$cv.error',
            'gbm(medv ~ crim + rm, "gaussian", transform(train, crim = log(crim)), cv.folds = 3, n.cores = 1)$cv.error',
        ),
        rewrites=[build_reference_rewrite(predicates.has_computed_term_folds)],
    ),
    Defect(
        "gbm/cv-of-one-tree",
        "R's cross-validation raises an error for `n.trees = 1`.",
        "Fits it",
        Example(
            _NUMBERS,
            BOSTON,
            f"gbm({_ONE_TREE_ARGUMENTS})$cv.error",
            f"fit_reference_gbm({_ONE_TREE_ARGUMENTS})$cv.error",
        ),
        rewrites=[build_reference_rewrite(predicates.has_single_tree_folds)],
    ),
    Defect(
        "gbm/multinomial-fit",
        "R's multinomial `fit` has another row order than the data.",
        "The order of the data",
        Example(
            _NUMBERS,
            IRIS,
            format_gbm_call("Species ~ .", "multinomial") + "$fit",
            f"predict({format_gbm_call('Species ~ .', 'multinomial')}, train, 100)[, , 1]",
            _LAGGED_ERRORS,
        ),
    ),
    Defect(
        "gbm/r-fails-quantile-weights",
        "R raises an error for weights under the quantile distribution.",
        "Weighted quantiles",
        _build_example(
            SEATS,
            "Sales ~ .",
            'list(name = "quantile", alpha = 0.7)',
            "weights = Income, interaction.depth = 3, n.trees = 40",
        ),
        rewrites=[build_reference_rewrite(predicates.has_quantile_weights)],
    ),
    Defect(
        "gbm/coxph-offset",
        "R raises an error for an offset under coxph.",
        "Fits it",
        _build_example(
            use_dataset("diabetic").split_rows(),
            f"{SURVIVAL} + offset(age/50)",
            "coxph",
            "n.trees = 30, interaction.depth = 3",
        ),
        rewrites=[build_reference_rewrite(predicates.has_cox_offset)],
    ),
    Defect(
        None,
        "R's coxph error is NaN if the last row at risk has a weight of zero.",
        "The weighted error",
        rewrites=[build_reference_rewrite(lambda c: predicates.has_zero_weights(c, "coxph"))],
    ),
    Defect(
        "gbm/huberized-offset",
        "R's huberized leaves ignore the offset that its gradient uses.",
        "The leaves use it",
        _build_example(
            OJ, f"{IS_MM} ~ LoyalCH + PriceMM + offset(-PriceDiff)", "huberized", "n.trees = 30"
        ),
        rewrites=[build_reference_rewrite(predicates.has_huberized_offset)],
    ),
    Defect(
        "gbm/text-in-predict",
        "R's `predict` misreads a character column.",
        "It is read as the factor",
        Example(
            _NUMBERS,
            use_dataset("Carseats")
            .split_rows()
            .add_step(
                "test$ShelveLoc <- as.character(test$ShelveLoc)\nnew <- test",
                'new = test = test.astype({"ShelveLoc": str})',
            ),
            f"predict({_SEATS_MODEL}, test, 100)",
            f"predict({_SEATS_MODEL}, transform(test, ShelveLoc = factor(ShelveLoc)), 100)",
        ),
    ),
    Defect(
        "gbm/text-predictor",
        "R raises an error for a text or logical predictor.",
        "Text is a factor, and a logical is 0 or 1",
        Example(
            _NUMBERS,
            use_dataset("Carseats").convert_to_text("ShelveLoc").split_rows(),
            f"{_SEATS_MODEL}$fit",
            format_gbm_call("Sales ~ factor(ShelveLoc) + Price", "gaussian") + "$fit",
        ),
        rewrites=[Rewrite(rewrites.convert_predictors)],
    ),
    Defect(
        None,
        "Under coxph, a tree without a split can crash R.",
        "Fits it",
        rewrites=[Rewrite(rewrites.use_reference, Stage.AFTER_CRASH)],
    ),
    Defect(
        "gbm/multinomial-one-predictor",
        "R's multinomial raises an error for a single predictor.",
        "Fits it",
        Example(
            _NUMBERS,
            IRIS,
            'gbm(Species ~ Petal.Length, "multinomial", train)$train.error',
            'gbm(Species ~ Petal.Length + I(0 * Petal.Length), "multinomial", train)$train.error',
            _LAGGED_ERRORS,
        ),
        rewrites=[build_reference_rewrite(predicates.has_one_multinomial_predictor)],
    ),
    Defect(
        "gbm/multinomial-zero-weight",
        "R's multinomial error is NaN if a row has a weight of zero.",
        "The weighted error",
        Example(
            _NUMBERS,
            IRIS,
            f"{_ZERO_WEIGHTS}$train.error",
            f"""m <- {_ZERO_WEIGHTS}
used <- train[train$Sepal.Length > 4.5, ]
observed <- cbind(seq_len(nrow(used)), as.integer(used$Species))
c(log(3), apply(predict(m, used, 1:4, type = "response"), 3, function(p) -mean(log(p[observed]))))""",
            _LAGGED_ERRORS,
        ),
        rewrites=[build_reference_rewrite(lambda c: predicates.has_zero_weights(c, "multinomial"))],
    ),
    Defect(
        "gbm/cv-weights",
        "R's cross-validation reorders the rows but not their weights, and raises an error if there are validation rows too.",
        "Each row keeps its weight",
        _build_example(BOSTON, "medv ~ rm + lstat", "gaussian", "weights = age, cv.folds = 3"),
        rewrites=[build_reference_rewrite(predicates.has_weighted_folds)],
    ),
    Defect(
        "gbm/r-fails-monotone-adaboost",
        "Under adaboost and huberized, R reverses the direction of each constraint.",
        "The specified direction",
        _build_example(OJ, f"{IS_MM} ~ LoyalCH + PriceDiff", "adaboost", "var.monotone = c(-1, 1)"),
        rewrites=[build_reference_rewrite(predicates.has_reversed_constraints)],
    ),
    Defect(
        "gbm/tree-without-a-split",
        "Depending on uninitialized memory, R's tree without a split holds the mean gradient instead of the loss's step.",
        "The loss's step",
        Example(
            _NUMBERS,
            BOSTON,
            _UNSPLIT,
            f"rep(median(as.numeric(train$medv > 30)), length({_UNSPLIT}))",
        ),
        rewrites=[build_reference_rewrite(predicates.has_unsplit_tree)],
    ),
    Defect(
        "gbm/r-fails-monotone-deep",
        "R checks `var.monotone` only on the mean gradients of each split, so a tree can violate the constraint.",
        "Every tree is monotone; R's tree is retained if it is",
        _build_example(
            BOSTON,
            "medv ~ rm + lstat + dis + crim",
            "gaussian",
            "var.monotone = c(1, -1, 0, -1), interaction.depth = 6",
        ),
        rewrites=[build_reference_rewrite(predicates.has_constraints)],
    ),
    Defect(
        None,
        "Under laplace and tdist, R reads invalid memory for a leaf whose rows all have weight zero.",
        "The leaf takes no step",
        rewrites=[
            build_reference_rewrite(lambda c: predicates.has_zero_weights(c, "laplace", "tdist"))
        ],
    ),
    Defect(
        None,
        "R's errors, and its later trees, are not finite after an exponential overflows or underflows.",
        "Finite values",
        rewrites=[build_reference_rewrite(predicates.has_overflow)],
    ),
    Defect(
        None,
        "In a cross-validation fold, a tree without a split or an overflow has the same effect as in a whole fit.",
        "The error of correctly fitted folds",
        rewrites=[build_reference_rewrite(predicates.differs_only_in_folds)],
    ),
    Defect(
        "gbm/one-class",
        "With one class, R's bernoulli starts from an infinite link.",
        "An error",
        Example(INVALID_INPUT, BOSTON, 'gbm(as.numeric(medv > 0) ~ rm, "bernoulli", train)$initF'),
        error_pattern="needs both classes",
    ),
    Defect(
        "gbm/predict-matches-names",
        "After `gbm.fit`, R's `predict` matches named columns by position.",
        "Matched by name",
        Example(
            _NUMBERS,
            BOSTON.add_step(
                'x <- train[c("rm", "lstat")]\ny <- train$medv\nnew <- test[c("lstat", "rm")]',
                'x, y = train[["rm", "lstat"]], train["medv"]\nnew = test[["lstat", "rm"]]',
            ),
            f"predict({_MATRIX_MODEL}, new, 100)",
            f"predict({_MATRIX_MODEL}, new[names(x)], 100)",
        ),
    ),
]
NOTES = """\
R's multinomial fit becomes NaN once its links fall below -745, as on iris after about 7,500 trees.
pysml's stays finite.

NaN counts as missing, because pandas does not distinguish it from NA.
"""
