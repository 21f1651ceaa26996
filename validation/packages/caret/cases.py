"""The cases of caret: every method and resampling scheme, and the functions around `train`."""

from ...core.case import Case
from ...core.case_data import CaseData, use_dataset
from ..gam.tolerances import BACKFITTING
from .adapters import build_result_adapter, build_train_adapter


def to_frames(data: CaseData, response: str) -> CaseData:
    """Define `x` and `new` as data frames of the predictors, and `y` as the response."""
    return data.add_step(
        f'x <- train[names(train) != "{response}"]\ny <- train${response}\nnew <- test[names(x)]',
        f'x = train.drop(columns="{response}")\ny = train["{response}"]\nnew = test[x.columns]',
    )


def format_train_call(
    formula: str, method: str, options: str = "", control: str = '"cv", 5'
) -> str:
    """Return a call of `train` on the data frame `train`, or on `x` and `y` without a formula."""
    data = f"{formula}, data = train" if formula else "x, y"
    options = options and f", {options}"
    return f'train({data}, method = "{method}"{options}, trControl = trainControl({control}))'


IRIS = to_frames(use_dataset("iris").split_rows(), "Species")
BOSTON = to_frames(use_dataset("Boston").take_every(3).split_rows(), "medv")
SEATS = to_frames(use_dataset("Carseats").take_every(2).split_rows(), "Sales")
_URBAN = to_frames(use_dataset("Carseats").take_every(2).split_rows(), "US")
_CATS = to_frames(use_dataset("cats").split_rows(), "Sex")
_SMALL = to_frames(use_dataset("cats").take_every(4).split_rows(), "Sex")
GLASS = to_frames(use_dataset("Glass").split_rows(), "Type")
_INCOMPLETE = to_frames(
    use_dataset("Carseats").insert_missing("Price", 7).take_every(2).split_rows(), "Sales"
)
_TEXT = use_dataset("Carseats").convert_to_text("ShelveLoc").convert_to_text("US").split_rows()

_CV, _QUIET = '"cv", 5', "verbose = FALSE"
_PROBABILITIES = '"cv", 5, classProbs = TRUE, savePredictions = TRUE'
_ROC = '"cv", 5, classProbs = TRUE, summaryFunction = twoClassSummary, savePredictions = "final"'
_STANDARDIZED = 'preProcess = c("center", "scale")'
_BOOSTING_GRID = (
    "tuneGrid = expand.grid(n.trees = c(20, 60, 40), interaction.depth = c(2, 1), "
    "shrinkage = c(0.1, 0.05), n.minobsinnode = 5)"
)
_Settings = dict[str, tuple[CaseData, str, str, str, str]]
_METHODS: _Settings = {
    "svmRadial": (_URBAN, "US ~ .", "svmRadial", "", _CV),
    "svmRadial-regression": (BOSTON, "medv ~ .", "svmRadial", _STANDARDIZED, _CV),
    "svmRadial-roc": (_URBAN, "US ~ .", "svmRadial", 'metric = "ROC"', _ROC),
    "svmRadial-three-classes": (IRIS, "", "svmRadial", "tuneLength = 2", _PROBABILITIES),
    "svmRadial-options": (_CATS, "", "svmRadial", "scaled = FALSE, tol = 0.01", _CV),
    "svmLinear": (_URBAN, "US ~ .", "svmLinear", "", _CV),
    "svmLinear-costs": (IRIS, "", "svmLinear", "tuneGrid = data.frame(C = c(4, 0.01, 1))", _CV),
    "svmLinear2": (IRIS, "Species ~ .", "svmLinear2", "", _CV),
    "svmLinear2-roc": (_CATS, "", "svmLinear2", 'metric = "ROC"', _ROC),
    "svmPoly": (IRIS, "Species ~ .", "svmPoly", "tuneLength = 2", _CV),
    "svmRadialCost": (_CATS, "", "svmRadialCost", "", _CV),
    "svmRadialSigma": (BOSTON, "medv ~ rm + lstat", "svmRadialSigma", "", _CV),
    "rpart": (_URBAN, "US ~ .", "rpart", "", _PROBABILITIES),
    "rpart-regression": (SEATS, "Sales ~ .", "rpart", "tuneLength = 8", _CV),
    "rpart-long-grid": (IRIS, "", "rpart", 'tuneLength = 6, parms = list(split = "info")', _CV),
    "rpart-factors-and-missing": (_INCOMPLETE, "", "rpart", "tuneLength = 5", _CV),
    "rpart-weights": (SEATS, "Sales ~ . - Age", "rpart", "weights = Age", _CV),
    "rpart-control": (BOSTON, "", "rpart", "control = list(minsplit = 4, minbucket = 2)", _CV),
    "rpart1SE": (SEATS, "Sales ~ .", "rpart1SE", "", _CV),
    "rpart2": (BOSTON, "medv ~ .", "rpart2", "tuneGrid = data.frame(maxdepth = 3)", _CV),
    "rf": (_URBAN, "US ~ .", "rf", "ntree = 30", _PROBABILITIES),
    "rf-regression": (BOSTON, "medv ~ .", "rf", "ntree = 20, importance = TRUE", _CV),
    "rf-factors": (SEATS, "", "rf", "ntree = 20, tuneLength = 1", _CV),
    "gbm": (_URBAN, "US ~ .", "gbm", _QUIET, _CV),
    "gbm-regression": (SEATS, "", "gbm", f"{_QUIET}, {_BOOSTING_GRID}", _CV),
    "gbm-three-classes": (IRIS, "", "gbm", f"{_QUIET}, tuneLength = 2", _PROBABILITIES),
    "gbm-one-candidate": (_CATS, "", "gbm", f'{_QUIET}, tuneLength = 1, metric = "ROC"', _ROC),
    "gbm-weights": (SEATS, "Sales ~ Price + US", "gbm", f"{_QUIET}, weights = Age", _CV),
    "knn": (IRIS, "Species ~ .", "knn", _STANDARDIZED, _PROBABILITIES),
    "knn-ties": (_CATS, "", "knn", "tuneGrid = data.frame(k = c(2, 4, 1, 10))", _CV),
    "knn-regression": (BOSTON, "", "knn", 'preProcess = c("range", "nzv"), tuneLength = 5', _CV),
    "glm": (_URBAN, "US ~ Price + Advertising + ShelveLoc", "glm", 'metric = "ROC"', _ROC),
    "glm-factors": (SEATS, "", "glm", "", _CV),
    "glm-family": (_CATS, "Sex ~ .", "glm", 'family = binomial("probit")', _PROBABILITIES),
    "lm": (SEATS, "log(Price) ~ poly(Age, 2) + US * Income", "lm", "weights = Education", _CV),
    "lm-intercept": (BOSTON, "", "lm", "tuneGrid = data.frame(intercept = c(TRUE, FALSE))", _CV),
    "lda": (IRIS, "Species ~ .", "lda", "", _PROBABILITIES),
    "lda-prior": (_CATS, "", "lda", 'prior = c(0.5, 0.5), metric = "ROC"', _ROC),
    "qda": (IRIS, "Species ~ .", "qda", "", _PROBABILITIES),
    "gam": (BOSTON, "medv ~ rm + lstat + chas", "gam", "", '"cv", 3'),
    "gam-classes": (_CATS, "Sex ~ .", "gam", "tuneLength = 1", '"cv", 3'),
}
_BACKFITTING_METHODS: _Settings = {
    "gamLoess": (BOSTON, "medv ~ rm + lstat + chas", "gamLoess", "", '"cv", 3'),
    "gamSpline": (_CATS, "Sex ~ .", "gamSpline", "", '"cv", 3'),
}
_LOG_LOSS = '"cv", 3, classProbs = TRUE, summaryFunction = mnLogLoss'
_SCHEMES: _Settings = {
    "bootstrap": (IRIS, "", "knn", "", ""),
    "repeated": (SEATS, "Sales ~ .", "rpart", "", '"repeatedcv", 4, 3, returnResamp = "all"'),
    "all-resamples": (_CATS, "", "knn", 'metric = "Kappa"', '"CV", returnResamp = "all"'),
    "leave-one-out": (_SMALL, "", "knn", "", '"LOOCV", classProbs = TRUE'),
    "leave-one-out-submodels": (_SMALL, "Hwt ~ Bwt", "rpart", "tuneLength = 2", '"LOOCV"'),
    "splits": (BOSTON, "", "lm", 'metric = "MAE"', '"LGOCV", 6, p = 0.6'),
    "out-of-bag": (IRIS, "", "rf", "ntree = 30", '"oob"'),
    "out-of-bag-regression": (BOSTON, "", "rf", "ntree = 30, tuneLength = 2", '"oob"'),
    "none": (_CATS, "", "rf", "ntree = 10", '"none", classProbs = TRUE'),
    "none-regression": (SEATS, "Sales ~ Price", "gbm", f"{_QUIET}, weights = Age", '"none"'),
    "seeds": (IRIS, "", "knn", "", '"cv", 2, seeds = list(1:3, 4:6, 7)'),
    "one-standard-error": (SEATS, "", "rpart", "tuneLength = 9", 'selectionFunction = "oneSE"'),
    "tolerance": (BOSTON, "", "knn", "", '"cv", 5, selectionFunction = "tolerance"'),
    "log-loss": (IRIS, "", "knn", 'metric = "logLoss"', _LOG_LOSS),
    "omitted-rows": (_INCOMPLETE, "Sales ~ .", "lm", "na.action = na.omit, subset = Age > 30", _CV),
    "text-columns": (_TEXT, "US ~ ShelveLoc + Advertising", "lda", "", _CV),
    "undefined-measure": (BOSTON, "", "rpart", "tuneGrid = data.frame(cp = c(0.01, 0.9))", _CV),
}

_TREE, _FOREST = (
    format_train_call("", method, "ntree = 9" * (method == "rf")) for method in ("rpart", "rf")
)
_NEIGHBORS, _CLASSES = format_train_call("", "knn"), 'predict(knn3(x, y, 9), new, type = "class")'
_COMPARISON = f"resamples(list(tree = {_TREE}, forest = {_FOREST}))"
_THREE_MODELS = f"resamples(list(tree = {_TREE}, forest = {_FOREST}, knn = {_NEIGHBORS}))"
_IMPORTANCE_MODELS = {
    "rpart": (SEATS, _TREE),
    "rf": (IRIS, format_train_call("", "rf", "ntree = 20, importance = TRUE")),
    "rf-two-classes": (_CATS, format_train_call("", "rf", "ntree = 20, importance = TRUE")),
    "glm": (_CATS, format_train_call("", "glm")),
    "lm": (SEATS, format_train_call("Sales ~ . * US", "lm")),
    "roc": (IRIS, _NEIGHBORS),
    "loess": (BOSTON, _NEIGHBORS),
}
_RESULTS = {
    "folds": (GLASS, "createFolds(y, 12, list = FALSE)"),
    "numeric-folds": (BOSTON, "createFolds(y, 5, list = FALSE)"),
    "near-zero-variance": (GLASS, "nearZeroVar(x, 5, 30, saveMetrics = TRUE)"),
    "correlation": (BOSTON, "findCorrelation(cor(x), 0.5, names = TRUE)"),
    "correlation-fast": (BOSTON, "findCorrelation(cor(x), 0.5, names = TRUE, exact = FALSE)"),
    "preprocessing": (SEATS, 'preProcess(x, c("scale", "center", "corr"), cutoff = 0.5)'),
    "preprocessed": (_INCOMPLETE, "predict(preProcess(x), new)"),
    "preprocessed-range": (BOSTON, 'predict(preProcess(x, "range", rangeBounds = c(-1, 2)), new)'),
    "confusion": (_CATS, f"confusionMatrix({_CLASSES}, test$Sex)"),
    "confusion-positive": (
        _CATS,
        f'confusionMatrix({_CLASSES}, test$Sex, "M", prevalence = 0.2, mode = "everything")',
    ),
    "confusion-six-classes": (
        GLASS,
        f'confusionMatrix({_CLASSES}, test$Type, mode = "everything")',
    ),
    "confusion-table": (IRIS, f"confusionMatrix(table(p = {_CLASSES}, o = test$Species))"),
    "confusion-average": (_CATS, f'confusionMatrix({_NEIGHBORS}, norm = "average")'),
    "sensitivity": (_CATS, f'sensitivity({_CLASSES}, test$Sex, "M")'),
    "specificity": (_CATS, f"specificity({_CLASSES}, test$Sex)"),
    "class-measures": (GLASS, f"postResample({_CLASSES}, test$Type)"),
    "numeric-measures": (_INCOMPLETE, "postResample(test$Price, test$CompPrice)"),
    "root-mean-squared-error": (_INCOMPLETE, "RMSE(test$Price, test$CompPrice, na.rm = TRUE)"),
    "mean-absolute-error": (SEATS, "MAE(test$Price, test$CompPrice)"),
    "r-squared": (SEATS, 'R2(test$Price, test$CompPrice, "traditional")'),
    "knn3": (GLASS, "knn3(Type ~ ., train, k = 3)"),
    "knn3-probabilities": (_URBAN, "predict(knn3(US ~ ., data = train, k = 4), test)"),
    "knnreg": (SEATS, "predict(knnreg(Sales ~ Age + ShelveLoc, train, k = 3), test)"),
    "comparison": (_CATS, _COMPARISON),
    "comparison-summary": (IRIS, f"summary({_COMPARISON})"),
    "differences": (IRIS, f"diff({_THREE_MODELS})"),
    "differences-unadjusted": (_CATS, f'summary(diff({_COMPARISON}, adjustment = "none"))'),
    "update": (BOSTON, f"RMSE(predict(update({_FOREST}, list(mtry = 3)), new), test$medv)"),
    "precision": (_CATS, f"precision({_CLASSES}, test$Sex)"),
    "recall": (_CATS, f'recall(table({_CLASSES}, test$Sex), "M")'),
    "f-measure": (_CATS, f'F_meas({_CLASSES}, test$Sex, "M", beta = 2)'),
    "performance": (IRIS, f"getTrainPerf({_NEIGHBORS})"),
    "lookup": (IRIS, 'modelLookup("gbm")'),
    "filter-importance": (SEATS, "filterVarImp(x, y)"),
    "unscaled-importance": (BOSTON, f"varImp({_TREE}, scale = FALSE, surrogates = TRUE)"),
    **{
        f"importance-{k}": (data, f"varImp({call})")
        for k, (data, call) in _IMPORTANCE_MODELS.items()
    },
}
_PARTITIONS = {
    "classes": (GLASS, "createDataPartition(y, 3, 0.7)"),
    "numbers": (BOSTON, "createDataPartition(y, 2, 0.8, list = FALSE, groups = 8)"),
    "text": (_TEXT, "createDataPartition(train$ShelveLoc)"),
    "training-folds": (SEATS, "createFolds(y, returnTrain = TRUE)"),
    "repeated-folds": (GLASS, "createMultiFolds(y, 4, 2)"),
    "bootstrap": (IRIS, "createResample(y, 3, list = FALSE)"),
}
_INVALID_CALLS = {
    "unknown-method": (IRIS, format_train_call("", "svm"), "has no method 'svm'"),
    "wrong-grid": (
        IRIS,
        format_train_call("", "knn", "tuneGrid = data.frame(n = 3)"),
        "columns 'k'",
    ),
    "wrong-metric": (IRIS, format_train_call("", "knn", 'metric = "RMSE"'), "does not apply"),
    "roc-without-probabilities": (
        _CATS,
        format_train_call("", "lda", 'metric = "ROC"'),
        "classProbs",
    ),
    "missing-values": (_INCOMPLETE, format_train_call("Sales ~ .", "lm"), "Missing values"),
    "wrong-model-type": (BOSTON, format_train_call("", "lda"), "requires classes"),
    "three-classes": (IRIS, format_train_call("", "glm"), "exactly 2 classes"),
    "no-out-of-bag": (IRIS, format_train_call("", "knn", "", '"oob"'), "no out-of-bag estimate"),
    "short-seeds": (
        IRIS,
        format_train_call("", "knn", "", "seeds = list(1, 2)"),
        "seeds must have",
    ),
    "every-fit-fails": (SEATS, format_train_call("", "knn"), "Every resampled fit failed"),
    "numeric-confusion": (BOSTON, "confusionMatrix(y, y)", "must be a factor"),
    "range-and-scale": (BOSTON, 'preProcess(x, c("range", "scale"))', "cannot combine"),
}

_GROUPS = {"caret: methods": _METHODS, "caret: resampling and selection": _SCHEMES}
_ADAPTERS = {title: build_train_adapter(title) for title in _GROUPS}
_GROUPS["caret: backfitting"] = _BACKFITTING_METHODS
_ADAPTERS["caret: backfitting"] = build_train_adapter("caret: backfitting", BACKFITTING)
_OTHER_FUNCTIONS = build_result_adapter("caret: other functions")
_ROWS = build_result_adapter("caret: partitions", shifts_rows=True)
INVALID_INPUT = build_result_adapter("caret: invalid input")

CASES = [
    *(
        Case(f"caret/{name}", _ADAPTERS[title], data, format_train_call(*arguments), seed)
        for title, group in _GROUPS.items()
        for seed, (name, (data, *arguments)) in enumerate(group.items(), 1)
    ),
    Case(
        "caret/rounding-sampler",
        _ADAPTERS["caret: resampling and selection"],
        _CATS,
        format_train_call("", "knn", "tuneGrid = data.frame(k = c(2, 6))"),
        sample_kind="Rounding",
    ),
    Case(
        "caret/differences-summary",
        _OTHER_FUNCTIONS,
        BOSTON,
        f"summary(diff({_THREE_MODELS}))",
        r_arguments={"train": {"r_empty_leaves": True}},
    ),
    *(
        Case(f"caret/partition-{name}", _ROWS, *arguments)
        for name, arguments in _PARTITIONS.items()
    ),
    *(Case(f"caret/{name}", _OTHER_FUNCTIONS, *arguments) for name, arguments in _RESULTS.items()),
    *(
        Case(f"caret/{name}", INVALID_INPUT, data, call, expected_error=pattern)
        for name, (data, call, pattern) in _INVALID_CALLS.items()
    ),
]
