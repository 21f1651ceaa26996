"""The defects of randomForest."""

from pysml._rlang.syntax import Name

from ...adapters.values import build_value_adapter
from ...core.case import ComparisonContext
from ...core.case_data import use_dataset
from ...core.defect import Defect, Example, Rewrite
from ...core.fit_call import FitCall
from ...core.rewrites import rename_nonsyntactic_columns
from .adapters import build_forest_adapter
from .cases import (
    BOSTON,
    BOSTON_MATRIX,
    CATS,
    CLASSIFIER,
    INVALID_INPUT,
    IRIS,
    SEATS,
    format_forest_call,
)
from .tolerances import FORESTS

_MODELS = build_forest_adapter("R defects")
_NUMBERS = build_value_adapter(_MODELS.title, "randomForest", FORESTS)
_R_ENCODING = {"predict": {"r_encoding": True}}
_R_STATISTICS = {"combine": {"r_statistics": True}}

_SHELVES = use_dataset("Carseats").take_every(2).select_columns("Sales", "ShelveLoc", "Price")
_REORDERED_LEVELS = _SHELVES.split_rows().add_step(
    'test$ShelveLoc <- factor(test$ShelveLoc, c("Good", "Medium", "Bad"))',
    'test = test.assign(ShelveLoc=test.ShelveLoc.cat.reorder_categories(["Good", "Medium", "Bad"]))',
)
_FEWER_TEXT_VALUES = (
    _SHELVES.convert_to_text("ShelveLoc")
    .split_rows()
    .add_step('test <- test[test$ShelveLoc != "Bad", ]', 'test = test[test.ShelveLoc != "Bad"]')
)
_FEWER_ORDERED_LEVELS = (
    use_dataset("esoph")
    .split_rows()
    .add_step(
        'test <- test[test$agegp > "35-44", ]\ntest$agegp <- droplevels(test$agegp)',
        'test = test[test.agegp > "35-44"]\n'
        "test = test.assign(agegp=test.agegp.cat.remove_unused_categories())",
    )
)
_SWAPPED_COLUMNS = SEATS.add_step('new <- test[c("Age", "Price")]', 'new = test[["Age", "Price"]]')
_TWO_SPECIES = use_dataset("iris").add_step("d <- d[51:150, ]", "d = d.iloc[50:]").split_rows()

_MODEL = format_forest_call("Sales ~ .", "mtry = 2")
_ORDERED_MODEL = format_forest_call("ncontrols ~ agegp + alcgp", "mtry = 2")
_CLASSIFIER = format_forest_call("US ~ .", "norm.votes = {}")
_CORRECTED_MODEL = format_forest_call("Sales ~ .", "corr.bias = TRUE")
_CONSTANT_NODES = format_forest_call("medv ~ .", "mtry = 12, keep.inbag = TRUE")
_TESTED_MODEL = "randomForest(x, y, new, test$medv, ntree = 15, {})"
_PART = "randomForest({} ~ ., data = train, ntree = {}, importance = TRUE, norm.votes = {})"
_ASSIGNMENTS = "a <- {}\nb <- {}\n"
_LOCAL_MODEL = format_forest_call("ShelveLoc ~ Sales + Price", "localImp = TRUE", 1)
_STRATA = "strata = train$US{}, sampsize = c(20, 30), subset = 51:150"
_RECURSIVE = "rfcv(x, y, recursive = TRUE, ntree = 10)$error.cv"


def _format_parts(template: str, response: str, norm_votes: str = "TRUE") -> str:
    """Insert the calls for a forest of 8 trees and one of 30 into `template`."""
    return template.format(*(_PART.format(response, count, norm_votes) for count in (8, 30)))


def _drop_empty_classes(call: FitCall) -> FitCall | None:
    y = call.response
    if y is None or y.dtype != "category" or y.nunique() == len(y.cat.categories):
        return None
    if not call.formula:
        return call.set_variables(y=y.cat.remove_unused_categories())
    return call.set_variables(train=call.table.assign(**{y.name: y.cat.remove_unused_categories()}))


def _drop_incomplete_rows(call: FitCall) -> FitCall | None:
    is_omitted = call.arguments.get("na.action") in (Name("na.omit"), Name("na.exclude"))
    if call.has_response or not is_omitted or "subset" in call.arguments:
        return None
    return call.set_variables(train=call.table.dropna(subset=call.list_used_columns()))


def _convert_for_imputation(call: FitCall) -> FitCall | None:
    if call.arguments.get("na.action") != Name("na.roughfix"):
        return None
    return call.wrap_code("train <- convert_for_roughfix(train)\n{}")


def _has_r_error(context: ComparisonContext) -> bool:
    return not context.r


def _build_ignored_argument(
    name: str, description: str, call: str, function: str, **defaults: object
) -> Defect:
    return Defect(
        f"randomForest/{name}",
        description,
        "An error",
        Example(_NUMBERS, SEATS, call),
        {function: defaults},
        error_pattern="has no effect",
    )


DEFECTS = [
    Defect(
        "randomForest/reordered-levels",
        "If a factor in new data has its levels in another order, `predict` can confuse them.",
        "Levels are matched by name",
        Example(
            _NUMBERS,
            _REORDERED_LEVELS,
            f"predict({_MODEL}, test)",
            f"predict({_MODEL}, transform(test, ShelveLoc = factor(ShelveLoc, levels(train$ShelveLoc))))",
        ),
        _R_ENCODING,
    ),
    Defect(
        "randomForest/recoded-text",
        "R codes a text column by the values in each data set, so a prediction depends on the other new rows.",
        "The codes of the training data",
        Example(
            _NUMBERS,
            _FEWER_TEXT_VALUES,
            f"predict({_MODEL}, test)",
            f"head(predict({_MODEL}, rbind(test, train)), nrow(test))",
        ),
        _R_ENCODING,
    ),
    Defect(
        "randomForest/recoded-ordered-factor",
        "`predict` matches the levels of an ordered factor by position.",
        "Levels are matched by name",
        Example(
            _NUMBERS,
            _FEWER_ORDERED_LEVELS,
            f"predict({_ORDERED_MODEL}, test)",
            f"predict({_ORDERED_MODEL}, transform(test, agegp = ordered(agegp, levels(train$agegp))))",
        ),
        _R_ENCODING,
    ),
    Defect(
        "randomForest/xtest-columns",
        "R matches the columns of `xtest` by position, whatever their names.",
        "Columns are matched by name",
        Example(
            _NUMBERS,
            _SWAPPED_COLUMNS,
            format_forest_call("Sales ~ Price + Age", "xtest = new") + "$test$predicted",
            format_forest_call("Sales ~ Price + Age", "xtest = new[2:1]") + "$test$predicted",
        ),
        {"randomForest": {"r_encoding": True}},
    ),
    Defect(
        "randomForest/empty-leaves",
        "In regression, R can split a node with a constant response so that one leaf has no rows, and that leaf predicts the response of an unrelated row.",
        "The mean of the leaf's parent",
        Example(
            _MODELS, BOSTON, _CONSTANT_NODES, f"correct_empty_leaves({_CONSTANT_NODES}, train)"
        ),
        {"randomForest": {"r_empty_leaves": True}},
    ),
    Defect(
        "randomForest/local-importance",
        "With three or more classes, `localImp` counts a permutation that changes one wrong class to another as an additional error.",
        "Only changes from and to the true class count, as in `importance`",
        Example(
            _NUMBERS,
            SEATS,
            f"rowMeans({_LOCAL_MODEL}$localImportance, na.rm = TRUE)",
            f'{_LOCAL_MODEL}$importance[, "MeanDecreaseAccuracy"]',
        ),
        {"randomForest": {"r_local_importance": True}},
    ),
    Defect(
        "randomForest/bias-correction",
        "With `corr.bias`, R fits the correction to centered predictions, but `predict` applies it to uncentered ones.",
        "The correction as it was fitted",
        Example(
            _NUMBERS,
            SEATS,
            f"predict({_CORRECTED_MODEL}, test)",
            format_forest_call("Sales ~ .", "corr.bias = TRUE, xtest = test[-1]")
            + "$test$predicted",
        ),
        {"predict": {"r_bias_correction": True}},
    ),
    Defect(
        "randomForest/test-rsq",
        "`test$rsq`, which R prints, divides the variance of `ytest` by a factor for the number of training rows.",
        "One minus the ratio of the squared errors to those of the test mean",
        Example(
            _NUMBERS,
            BOSTON_MATRIX,
            _TESTED_MODEL.format("mtry = 3") + "$test$rsq",
            f"1 - {_TESTED_MODEL.format('mtry = 3')}$test$mse / mean((test$medv - mean(test$medv))^2)",
        ),
        {"randomForest": {"r_test_statistics": True}},
    ),
    Defect(
        "randomForest/test-proximity",
        "In regression, R divides `test$proximity` by the number of trees twice, and its diagonal is 0.",
        "The fraction of the trees",
        Example(
            _NUMBERS,
            BOSTON_MATRIX,
            _TESTED_MODEL.format("proximity = TRUE") + "$test$proximity",
            f"m <- {_TESTED_MODEL.format('proximity = TRUE, keep.forest = TRUE')}\n"
            "head(predict(m, rbind(new, x), proximity = TRUE)$proximity, nrow(new))",
        ),
        {"randomForest": {"r_test_statistics": True}},
    ),
    Defect(
        "randomForest/combined-predictions",
        "`combine` and `grow` weight out-of-bag predictions by the size of each forest, so a row that one forest never omits is NA. `oob.times` stays that of the first forest.",
        "The mean over all trees that omit the row",
        Example(
            _NUMBERS,
            SEATS,
            _format_parts("combine({}, {})$predicted", "Sales"),
            _format_parts(_ASSIGNMENTS, "Sales")
            + "totals <- cbind(a$predicted * a$oob.times, b$predicted * b$oob.times)\n"
            "rowSums(totals, na.rm = TRUE) / (a$oob.times + b$oob.times)",
        ),
        _R_STATISTICS,
    ),
    Defect(
        "randomForest/combined-votes",
        "`combine` and `grow` add the forests' fractions of votes, so a small forest counts as much as a large one, and they ignore `cutoff`.",
        "The votes of all trees",
        Example(
            _NUMBERS,
            SEATS,
            _format_parts("combine({}, {})$votes", "US"),
            _format_parts(_ASSIGNMENTS, "US", "FALSE")
            + "unclass(a$votes + b$votes) / (a$oob.times + b$oob.times)",
        ),
        _R_STATISTICS,
    ),
    Defect(
        "randomForest/combined-importance",
        "`combine` and `grow` average the standard errors of importance, so scaled importance is too small: by half for four forests.",
        "The standard error of the mean over all trees",
        Example(
            _NUMBERS,
            SEATS,
            _format_parts("combine({}, {})$importanceSD", "US"),
            _format_parts(_ASSIGNMENTS, "US")
            + "sum_squares <- function(m) m$ntree * (m$ntree * m$importanceSD^2 + m$importance[, 1:3]^2)\n"
            "means <- (8 * a$importance + 30 * b$importance)[, 1:3] / 38\n"
            "sqrt(((sum_squares(a) + sum_squares(b)) / 38 - means^2) / 38)",
        ),
        _R_STATISTICS,
    ),
    Defect(
        "randomForest/combined-classes",
        "`combine` accepts forests with different classes or levels, and mixes up their codes.",
        "An error",
        Example(
            INVALID_INPUT,
            _FEWER_TEXT_VALUES,
            f"combine({format_forest_call('Sales ~ ShelveLoc')}, randomForest(Sales ~ ShelveLoc, data = test, ntree = 5))$ntree",
        ),
        error_pattern="The forests differ in",
    ),
    Defect(
        "randomForest/oob-cutoff",
        "Without new data, `predict` ignores `cutoff`.",
        "The classes for that cutoff",
        Example(
            _NUMBERS,
            SEATS,
            f"predict({_CLASSIFIER.format('TRUE')}, cutoff = c(0.93, 0.07))",
            f"factor({_CLASSIFIER.format('TRUE')}$votes[, 2] > 0.07, labels = levels(train$US))",
        ),
        {"predict": {"cutoff": None}},
    ),
    Defect(
        "randomForest/oob-counts",
        "Without new data, `predict` returns fractions of votes despite `norm.votes = FALSE`.",
        "Counts",
        Example(
            _NUMBERS,
            SEATS,
            f'predict({_CLASSIFIER.format("TRUE")}, type = "vote", norm.votes = FALSE)',
            f"{_CLASSIFIER.format('FALSE')}$votes",
        ),
        {"predict": {"norm_votes": True}},
    ),
    Defect(
        "randomForest/strata-with-subset",
        "R does not apply `subset` or `na.action` to `strata`, so rows get the strata of other rows.",
        "The strata of the fitted rows",
        Example(
            _MODELS,
            SEATS,
            format_forest_call("Urban ~ .", _STRATA.format("")),
            format_forest_call("Urban ~ .", _STRATA.format("[51:150]")),
        ),
    ),
    Defect(
        "randomForest/recursive-selection",
        "With `recursive = TRUE`, `rfcv` takes positions among the remaining predictors for columns of the data.",
        "The most important of the remaining predictors",
        Example(
            _NUMBERS,
            BOSTON_MATRIX,
            _RECURSIVE,
            "cross_validate_recursively(x, y, c(12, 6, 3, 1), ntree = 10)",
        ),
        {"rfcv": {"r_ranking": True}},
    ),
    _build_ignored_argument(
        "ignored-in-regression",
        "In regression, R ignores `classwt`, `cutoff` and `strata`.",
        format_forest_call("Sales ~ .", "classwt = c(1, 5)") + "$mse",
        "randomForest",
        classwt=None,
    ),
    _build_ignored_argument(
        "ignored-in-classification",
        "In classification, R ignores `corr.bias` and `nPerm`.",
        format_forest_call("US ~ .", "importance = TRUE, nPerm = 5") + "$importance",
        "randomForest",
        nPerm=1,
    ),
    _build_ignored_argument(
        "ignored-strata",
        "R ignores `strata` unless `sampsize` has a size for each stratum.",
        format_forest_call("US ~ .", "strata = train$Urban") + "$err.rate",
        "randomForest",
        strata=None,
    ),
    _build_ignored_argument(
        "ignored-class",
        "`importance` ignores `class` without `type = 1`.",
        f'importance({CLASSIFIER}, class = "Good")',
        "importance",
        class_=None,
    ),
    Defect(
        "randomForest/unknown-argument",
        "R ignores an unknown argument, such as `n.trees` or `ntrees` for `ntree`.",
        "An error",
        Example(INVALID_INPUT, CATS, "randomForest(Hwt ~ ., data = train, n.trees = 10)$ntree"),
        error_pattern="has no argument",
    ),
    Defect(
        "randomForest/offset",
        "R ignores an `offset` term.",
        "An error",
        Example(INVALID_INPUT, CATS, format_forest_call("Hwt ~ Sex + offset(Bwt)") + "$mse"),
        error_pattern="A random forest has no offset",
    ),
    Defect(
        "randomForest/empty-class",
        "R raises an error if a level of the response has no rows.",
        "The fit for the classes that occur",
        Example(
            _MODELS,
            _TWO_SPECIES,
            format_forest_call("Species ~ ."),
            f"train <- droplevels(train)\n{format_forest_call('Species ~ .')}",
        ),
        rewrites=[Rewrite(_drop_empty_classes)],
    ),
    Defect(
        "randomForest/computed-term",
        "R looks up the variables of a term such as `log(x)` outside the data. It raises an error, or fits a global variable of that name.",
        "The term is computed from the data",
        Example(
            _NUMBERS,
            IRIS,
            format_forest_call("Sepal.Length ~ log(Petal.Length)") + "$mse",
            "train$logarithm <- log(train$Petal.Length)\n"
            + format_forest_call("Sepal.Length ~ logarithm")
            + "$mse",
        ),
    ),
    Defect(
        None,
        "R raises an error for a formula if a column's name needs backticks.",
        "The fit",
        rewrites=[Rewrite(rename_nonsyntactic_columns)],
    ),
    Defect(
        None,
        "R raises an error if `na.action` omits a row from an unsupervised fit.",
        "The fit for the complete rows",
        rewrites=[Rewrite(_drop_incomplete_rows, predicate=_has_r_error)],
    ),
    Defect(
        None,
        "`na.roughfix` raises an error if the data have a text or logical column.",
        "The most frequent value is imputed",
        rewrites=[Rewrite(_convert_for_imputation, predicate=_has_r_error)],
    ),
]

NOTES = """\
R never returns from a classification with constant predictors or with `maxnodes = 1`, and pysml
raises an error. pysml accepts weights of 0, which R rejects.
"""
