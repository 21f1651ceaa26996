"""The cases of randomForest: every argument, on data with factors, ties, NA and many classes."""

from ...adapters.values import build_value_adapter
from ...core.case import Case
from ...core.case_data import CaseData, use_dataset
from .adapters import build_forest_adapter
from .tolerances import FORESTS

_REGRESSION_ADAPTER = build_forest_adapter("regression")
_CLASSIFICATION_ADAPTER = build_forest_adapter("classification")
_UNSUPERVISED_ADAPTER = build_forest_adapter("unsupervised")
_VALUES = build_value_adapter("randomForest: other functions", "randomForest", FORESTS)
_TABLES = build_value_adapter("randomForest: other functions", "randomForest", FORESTS, True)
INVALID_INPUT = build_value_adapter("randomForest: invalid input", "randomForest", FORESTS)

BOSTON, IRIS = use_dataset("Boston").split_rows(), use_dataset("iris").split_rows()
SEATS = use_dataset("Carseats").take_every(2).split_rows()
CATS = use_dataset("cats").split_rows()
_OJ = use_dataset("OJ").take_every(3).split_rows()
_GLASS, _ESOPH = use_dataset("Glass").split_rows(), use_dataset("esoph").split_rows()
_CANCER = (
    use_dataset("BreastCancer")
    .take_every(2)
    .select_columns("Cl.thickness", "Cell.size", "Bare.nuclei", "Bl.cromatin", "Class")
    .split_rows()
)
_AIR = use_dataset("airquality").split_rows()
_SEATS_WITH_NA = (
    use_dataset("Carseats").insert_missing("Price", 6).insert_missing("ShelveLoc", 7).split_rows()
)
_TEXT = use_dataset("Carseats").take_every(2).convert_to_text("ShelveLoc").split_rows()
_YEARS = (
    use_dataset("Auto")
    .select_columns("mpg", "weight", "cylinders", "year")
    .add_step(
        "d$year <- factor(d$year)\nd$thrifty <- factor(d$mpg > 23)",
        'd = d.assign(year=d.year.astype(int).astype("category"), thrifty=pd.Categorical(d.mpg > 23))',
    )
    .split_rows()
)
SMALL_BOSTON = use_dataset("Boston").take_every(6).split_rows()
BOSTON_MATRIX, IRIS_MATRIX = SMALL_BOSTON.to_matrix("medv"), IRIS.to_matrix("Species")


def format_forest_call(formula: str, options: str = "", tree_count: int = 15) -> str:
    """Return a call of `randomForest` on `train`."""
    return f"randomForest({formula}, data = train, ntree = {tree_count}{options and ', '}{options})"


_REGRESSION: dict[str, tuple[CaseData, str, str]] = {
    "boston": (BOSTON, "medv ~ .", "mtry = 6, importance = TRUE"),
    "bagging": (BOSTON, "medv ~ .", "mtry = 12, subset = 1:200"),
    "factors": (SEATS, "Sales ~ .", "importance = TRUE, nPerm = 2"),
    "ordered-factors": (_ESOPH, "ncontrols ~ agegp + alcgp + tobgp", "mtry = 2"),
    "many-levels": (_YEARS, "mpg ~ year + weight + cylinders", "mtry = 2"),
    "text": (_TEXT, "Sales ~ ShelveLoc + Price + US", "mtry = 2"),
    "interaction": (SEATS, "log(Price) ~ Sales * ShelveLoc + Age:US", ""),
    "limits": (BOSTON, "medv ~ .", "nodesize = 20, maxnodes = 9"),
    "subsample": (SEATS, "Sales ~ .", "replace = FALSE, sampsize = 70, keep.inbag = TRUE"),
    "weights": (SEATS, "Sales ~ .", "weights = train$Age"),
    "proximity": (SMALL_BOSTON, "medv ~ .", "proximity = TRUE, localImp = TRUE"),
    "bias": (SEATS, "Sales ~ .", "corr.bias = TRUE"),
    "omit": (_AIR, "Ozone ~ .", "na.action = na.omit"),
    "roughfix": (_SEATS_WITH_NA, "Sales ~ .", "na.action = na.roughfix"),
    "mtry-too-large": (SMALL_BOSTON, "medv ~ .", "mtry = 13"),
}
_CLASSIFICATION: dict[str, tuple[CaseData, str, str]] = {
    "iris": (IRIS, "Species ~ .", "importance = TRUE"),
    "two-classes": (_OJ, "Purchase ~ .", "mtry = 6, nodesize = 3"),
    "six-classes": (_GLASS, "Type ~ .", "importance = TRUE"),
    "thirteen-classes": (_YEARS, "year ~ .", "maxnodes = 30"),
    "class-factors": (SEATS, "ShelveLoc ~ .", "norm.votes = FALSE"),
    "class-many-levels": (_YEARS, "thrifty ~ year + cylinders", "mtry = 2"),
    "exclude": (_CANCER, "Class ~ .", "na.action = na.exclude"),
    "classwt": (IRIS, "Species ~ .", "classwt = c(virginica = 5, setosa = 1, versicolor = 2)"),
    "cutoff": (_OJ, "Purchase ~ .", "cutoff = c(0.7, 0.3)"),
    "class-sampsize": (_OJ, "Purchase ~ .", "sampsize = c(40, 30), keep.inbag = TRUE"),
    "strata": (SEATS, "US ~ .", "strata = train$ShelveLoc, sampsize = c(20, 15, 30)"),
    "class-weights": (SEATS, "Urban ~ .", "weights = train$Age, replace = FALSE"),
    "class-proximity": (SEATS, "US ~ .", "proximity = TRUE, oob.prox = FALSE, localImp = TRUE"),
}
# These have leaves without rows, whose values are a defect of R.
_NAMES_WITH_EMPTY_LEAVES = (
    "boston",
    "bagging",
    "factors",
    "ordered-factors",
    "many-levels",
    "omit",
)
_R_EMPTY_LEAVES = {"randomForest": {"r_empty_leaves": True}}
_TEST_ARGUMENTS = "xtest = new, ntree = 15, keep.forest = TRUE"
REGRESSOR = format_forest_call("Sales ~ .", "importance = TRUE")
CLASSIFIER = format_forest_call("ShelveLoc ~ .", "importance = TRUE", 10)
_VALUE_CALLS = {
    "votes": f'predict({CLASSIFIER}, test, type = "vote", norm.votes = FALSE)',
    "ties": f"predict({CLASSIFIER}, test)",
    "new-cutoff": f"predict({CLASSIFIER}, test, cutoff = c(0.2, 0.2, 0.6))",
    "oob-probabilities": f'predict({CLASSIFIER}, type = "prob")',
    "individual": f"predict({REGRESSOR}, test, predict.all = TRUE)$individual",
    "new-proximity": f"predict({REGRESSOR}, test, proximity = TRUE)$proximity",
    "new-class-proximity": f"predict({CLASSIFIER}, test, proximity = TRUE)$proximity",
    "dependence": f'partialPlot({REGRESSOR}, train, "Price", plot = FALSE)$y',
    "factor-dependence": f'partialPlot({REGRESSOR}, test, "ShelveLoc", w = test$Age, plot = FALSE)$y',
    "class-dependence": f'partialPlot({CLASSIFIER}, train, "Sales", "Good", plot = FALSE)$y',
    "tree-sizes": f"treesize({REGRESSOR})",
    "usage": f"varUsed({CLASSIFIER}, by.tree = TRUE)",
    "margin": f"margin({format_forest_call('ShelveLoc ~ .', tree_count=40)})",
}
_TABLE_CALLS = {
    "importance": (SEATS, f"importance({REGRESSOR})"),
    "class-importance": (SEATS, f"importance({CLASSIFIER})"),
    "importance-for-a-class": (SEATS, f'importance({CLASSIFIER}, 1, "Good", scale = FALSE)'),
    "tree": (SEATS, f"getTree({REGRESSOR}, 3)"),
    "class-tree": (SEATS, f"getTree({CLASSIFIER}, 10)"),
    "tuning": (BOSTON_MATRIX, "tuneRF(x, y, stepFactor = 1.5, improve = 0.01, plot = FALSE)"),
    "class-tuning": (IRIS_MATRIX, "tuneRF(x, y, ntreeTry = 20, plot = FALSE)"),
    "cross-validation": (BOSTON_MATRIX, "rfcv(x, y, ntree = 10)$error.cv"),
    "class-cross-validation": (
        IRIS_MATRIX,
        'rfcv(x, y, cv.fold = 3, scale = "linear", step = -1, ntree = 10)$error.cv',
    ),
}
_INVALID_CALLS = {
    "missing-values": (_AIR, "Ozone ~ .", "", "na_action is na_fail"),
    "too-many-levels": (use_dataset("Auto").split_rows(), "mpg ~ name", "", "53"),
    "cutoff-too-large": (IRIS, "Species ~ .", "cutoff = c(0.5, 0.5, 0.5)", "sum of cutoff"),
    "classwt-too-short": (IRIS, "Species ~ .", "classwt = c(1, 2)", "classwt has 2 values"),
    "sample-too-large": (IRIS, "Species ~ .", "replace = FALSE, sampsize = 200", "sampsize"),
    "one-class": (IRIS, "Species ~ .", "subset = 1:30", "only one class"),
}

CASES = [
    *(
        Case(
            f"randomForest/{name}",
            adapter,
            data,
            format_forest_call(formula, options),
            seed,
            r_arguments=_R_EMPTY_LEAVES if name in _NAMES_WITH_EMPTY_LEAVES else {},
        )
        for adapter, group in (
            (_REGRESSION_ADAPTER, _REGRESSION),
            (_CLASSIFICATION_ADAPTER, _CLASSIFICATION),
        )
        for seed, (name, (data, formula, options)) in enumerate(group.items(), 1)
    ),
    Case(
        "randomForest/oj",
        _CLASSIFICATION_ADAPTER,
        _OJ,
        format_forest_call("Purchase ~ .", tree_count=100),
    ),
    Case(
        "randomForest/rounding-sampler",
        _REGRESSION_ADAPTER,
        SMALL_BOSTON,
        format_forest_call("medv ~ ."),
        sample_kind="Rounding",
    ),
    Case(
        "randomForest/test-rows",
        _REGRESSION_ADAPTER,
        BOSTON_MATRIX,
        "randomForest(x, y, xtest = x, ytest = y, ntree = 15)",
    ),
    Case(
        "randomForest/class-test-rows",
        _CLASSIFICATION_ADAPTER,
        IRIS_MATRIX,
        f"randomForest(x, y, ytest = test$Species, proximity = TRUE, {_TEST_ARGUMENTS})",
    ),
    Case(
        "randomForest/unsupervised",
        _UNSUPERVISED_ADAPTER,
        IRIS_MATRIX,
        "randomForest(x, ntree = 15, importance = TRUE, keep.forest = TRUE)",
    ),
    *(Case(f"randomForest/{name}", _VALUES, SEATS, call) for name, call in _VALUE_CALLS.items()),
    *(Case(f"randomForest/{name}", _TABLES, *item) for name, item in _TABLE_CALLS.items()),
    *(
        Case(
            f"randomForest/{name}",
            INVALID_INPUT,
            data,
            f"{format_forest_call(formula, options)}$oob.times",
            expected_error=pattern,
        )
        for name, (data, formula, options, pattern) in _INVALID_CALLS.items()
    ),
]
