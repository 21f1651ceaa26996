"""The cases of gbm: every distribution, with missing values, factors, weights and offsets."""

from dataclasses import replace

from ...adapters.values import build_value_adapter
from ...core.case import Case, Workaround
from ...core.case_data import CaseData, use_dataset
from .adapters import build_gbm_adapter
from .tolerances import TREES

_REGRESSION_ADAPTER, _CLASSIFICATION_ADAPTER = (
    build_gbm_adapter("gbm: regression"),
    build_gbm_adapter("gbm: classes"),
)
_COUNT_ADAPTER, _CV_ADAPTER = (
    build_gbm_adapter("gbm: counts and survival"),
    build_gbm_adapter("gbm: cross-validation"),
)
DEFECTIVE = build_gbm_adapter("gbm: R defects")
_VALUES = build_value_adapter("gbm: other functions", "gbm", TREES)
INVALID_INPUT = build_value_adapter("gbm: invalid input", "gbm", TREES)

BOSTON, OJ, IRIS = (
    use_dataset("Boston").split_rows(),
    use_dataset("OJ").split_rows(),
    use_dataset("iris").split_rows(),
)
SEATS = (
    use_dataset("Carseats").insert_missing("Price", 6).insert_missing("ShelveLoc", 7).split_rows()
)
_CANCER, _HITTERS = use_dataset("BreastCancer").split_rows(), use_dataset("Hitters").split_rows()
_WAGE, _AUTO = use_dataset("Wage").take_every(4).split_rows(), use_dataset("Auto").split_rows()
_ESOPH, _GLASS = (
    use_dataset("esoph").split_rows(8),
    use_dataset("Glass").insert_missing("Mg", 5).split_rows(),
)
_DIABETIC = use_dataset("diabetic").insert_missing("age", 9).split_rows()
_SPAM = use_dataset("spam").take_every(3).split_rows()
IS_MM, _IS_MALIGNANT, _HAS_HIGH_SALES = (
    'as.numeric(Purchase == "MM")',
    'as.numeric(Class == "malignant")',
    "as.numeric(Sales > 8)",
)
SURVIVAL = "survival::Surv(time, status) ~ laser + age + eye + trt + risk"


def format_gbm_call(formula: str, distribution: str, options: str = "") -> str:
    """Return a call of `gbm` on `train`."""
    argument = distribution if distribution.startswith("list") else f'"{distribution}"'
    return f"gbm({formula}, distribution = {argument}, data = train{options and ', '}{options})"


_R_ARGUMENTS: dict[str, dict[str, object]] = {
    "coxph": {"ties": "sequential"},
    "huberized": {"start": "odds"},
    "multinomial": {"lagged_errors": True},
}


WRONG_OOB_DESCRIPTIONS = {
    name: f"R's `oobag.improve` is wrong under {name}." for name in _R_ARGUMENTS
}


def _avoid_r_defects(case: Case) -> Case:
    """Select R's conventions in pysml, and replace only the out-of-bag improvement in R."""
    for name, arguments in _R_ARGUMENTS.items():
        if f'"{name}"' in case.call:
            case = replace(case, r_arguments={"gbm": arguments})
            if case.adapter.model_type == "gbm" and "bag.fraction = 1" not in case.call:
                code = f"correct_gbm_oob({case.call})"
                case = replace(case, workaround=Workaround(WRONG_OOB_DESCRIPTIONS[name], code))
    return case


def _combine_settings(
    names: dict[str, str], settings: dict[str, tuple[CaseData, str, str]]
) -> dict[str, tuple[CaseData, str]]:
    return {
        f"{name}-{setting}": (data, format_gbm_call(formula, distribution, options))
        for name, distribution in names.items()
        for setting, (data, formula, options) in settings.items()
        if (name, setting)
        not in (("quantile", "weights"), ("huberized", "offset"))  # These are defects.
    }


_REGRESSION = _combine_settings(
    {
        "gaussian": "gaussian",
        "laplace": "laplace",
        "tdist": 'list(name = "tdist", df = 6)',
        "quantile": 'list(name = "quantile", alpha = 0.25)',
    },
    {
        "boston": (BOSTON, "medv ~ .", "interaction.depth = 4"),
        "missing": (SEATS, "Sales ~ .", "interaction.depth = 6, n.trees = 50, n.minobsinnode = 4"),
        "weights": (
            SEATS,
            "Sales ~ . - Income",
            "weights = Income, interaction.depth = 3, n.trees = 50, train.fraction = 0.8",
        ),
        "offset": (
            _WAGE,
            "wage ~ age + education + maritl + race + offset(year - 2000)",
            "interaction.depth = 2, n.trees = 60",
        ),
        "many-levels": (
            _AUTO,
            "mpg ~ name + weight + ordered(cylinders)",
            "interaction.depth = 3, n.trees = 30, bag.fraction = 0.8",
        ),
    },
) | {
    "stumps": (
        BOSTON,
        format_gbm_call("log(medv) ~ . - rad", "gaussian", "n.trees = 300, shrinkage = 0.05"),
    ),
    "deep": (
        BOSTON,
        format_gbm_call(
            "medv ~ .",
            "gaussian",
            "n.trees = 12, interaction.depth = 49, n.minobsinnode = 1, bag.fraction = 1",
        ),
    ),
    "monotone-stumps": (
        BOSTON,
        format_gbm_call("medv ~ rm + lstat + dis", "gaussian", "var.monotone = c(1, -1, 0)"),
    ),
    "matrix": (
        BOSTON.add_step(
            "x <- train[1:12]\ny <- train$medv\nnew <- test[1:12]",
            'x, y, new = train.iloc[:, :12], train["medv"], test.iloc[:, :12]',
        ),
        'gbm.fit(x, y, distribution = "gaussian", interaction.depth = 2, nTrain = 300, verbose = FALSE)',
    ),
}
_CLASSIFICATION = _combine_settings(
    {name: name for name in ("bernoulli", "adaboost", "huberized")},
    {
        "oj": (OJ, f"{IS_MM} ~ .", "interaction.depth = 3, n.trees = 60"),
        "ordered-missing": (
            _CANCER,
            f"{_IS_MALIGNANT} ~ . - Id",
            "interaction.depth = 2, n.trees = 60, n.minobsinnode = 5",
        ),
        "weights": (
            SEATS,
            f"{_HAS_HIGH_SALES} ~ .",
            "weights = Population, interaction.depth = 3, n.trees = 50, train.fraction = 0.7",
        ),
        "offset": (
            OJ,
            f"{IS_MM} ~ LoyalCH + Store7 + PriceMM + offset(-PriceDiff)",
            "interaction.depth = 2, n.trees = 50",
        ),
        "spam": (_SPAM, 'as.numeric(type == "spam") ~ .', "interaction.depth = 4, n.trees = 40"),
    },
) | {
    "bernoulli-missing-deep": (
        _GLASS,
        format_gbm_call(
            "as.numeric(Type == 1) ~ .",
            "bernoulli",
            "interaction.depth = 12, n.minobsinnode = 2, n.trees = 20",
        ),
    ),
    "bernoulli-monotone": (
        OJ,
        format_gbm_call(f"{IS_MM} ~ LoyalCH + PriceDiff", "bernoulli", "var.monotone = c(-1, -1)"),
    ),
    "multinomial-iris": (
        IRIS,
        format_gbm_call("Species ~ .", "multinomial", "interaction.depth = 2, n.trees = 40"),
    ),
    "multinomial-missing": (
        _GLASS,
        format_gbm_call(
            "Type ~ .", "multinomial", "interaction.depth = 3, n.trees = 20, n.minobsinnode = 5"
        ),
    ),
    "multinomial-weights": (
        _WAGE,
        format_gbm_call(
            "education ~ age + wage + maritl",
            "multinomial",
            "weights = age, n.trees = 30, train.fraction = 0.75",
        ),
    ),
    "multinomial-numbers": (
        _AUTO,
        format_gbm_call("origin ~ mpg + weight + year", "multinomial", "n.trees = 30"),
    ),
}
_COUNTS_AND_TIMES = {
    "poisson": (
        _HITTERS,
        format_gbm_call(
            "HmRun ~ AtBat + RBI + Salary + League", "poisson", "interaction.depth = 3"
        ),
    ),
    "poisson-zeros": (
        _ESOPH,
        format_gbm_call(
            "ncases ~ agegp + alcgp + tobgp",
            "poisson",
            "n.minobsinnode = 3, interaction.depth = 3, n.trees = 40",
        ),
    ),
    "poisson-offset": (
        _ESOPH,
        format_gbm_call(
            "ncases ~ agegp + alcgp + tobgp + offset(log(ncases + ncontrols))",
            "poisson",
            "n.minobsinnode = 8, bag.fraction = 0.8",
        ),
    ),
    "poisson-missing": (
        SEATS,
        format_gbm_call("Advertising ~ .", "poisson", "interaction.depth = 5, n.trees = 30"),
    ),
    "poisson-weights": (
        _HITTERS,
        format_gbm_call(
            "Errors ~ Assists + PutOuts + Division",
            "poisson",
            "weights = Years, interaction.depth = 2, train.fraction = 0.8",
        ),
    ),
    "coxph": (_DIABETIC, format_gbm_call(SURVIVAL, "coxph")),
    "coxph-deep": (
        _DIABETIC,
        format_gbm_call(SURVIVAL, "coxph", "interaction.depth = 4, n.trees = 40, shrinkage = 0.05"),
    ),
    "coxph-ties": (
        _DIABETIC,
        format_gbm_call(
            f"{SURVIVAL} + I(-age)",
            "coxph",
            "interaction.depth = 8, n.minobsinnode = 5, n.trees = 30",
        ),
    ),
    "coxph-weights": (
        _DIABETIC,
        format_gbm_call(
            SURVIVAL,
            "coxph",
            "weights = risk, interaction.depth = 2, n.trees = 50, train.fraction = 0.8",
        ),
    ),
}
_CROSS_VALIDATED = {
    "cv": (BOSTON, format_gbm_call("medv ~ .", "gaussian", "interaction.depth = 3, cv.folds = 5")),
    "cv-one-core": (SEATS, format_gbm_call("Sales ~ .", "laplace", "cv.folds = 3, n.cores = 1")),
    "cv-with-test-rows": (
        BOSTON,
        format_gbm_call(
            "medv ~ .", "tdist", "n.trees = 50, cv.folds = 4, train.fraction = 0.8, n.cores = 1"
        ),
    ),
    "cv-stratified": (
        OJ,
        format_gbm_call(
            f"{IS_MM} ~ .",
            "bernoulli",
            "n.trees = 50, cv.folds = 4, class.stratify.cv = TRUE, n.cores = 1",
        ),
    ),
    "cv-offset": (
        _WAGE,
        format_gbm_call(
            "wage ~ age + maritl + offset(year)",
            "gaussian",
            "n.trees = 30, cv.folds = 3, n.cores = 1",
        ),
    ),
    "cv-adaboost": (OJ, format_gbm_call(f"{IS_MM} ~ .", "adaboost", "n.trees = 30, cv.folds = 3")),
    "cv-poisson": (
        _HITTERS,
        format_gbm_call(
            "HmRun ~ RBI + Salary", "poisson", "n.trees = 30, cv.folds = 4, n.cores = 1"
        ),
    ),
    "cv-multinomial": (
        IRIS,
        format_gbm_call("Species ~ .", "multinomial", "n.trees = 40, cv.folds = 3, n.cores = 1"),
    ),
    "cv-coxph": (
        _DIABETIC,
        format_gbm_call(SURVIVAL, "coxph", "n.trees = 40, cv.folds = 3, n.cores = 1"),
    ),
}
_WRONG_OOB_CALLS = {
    "oob-huberized": (OJ, format_gbm_call(f"{IS_MM} ~ .", "huberized", "n.trees = 30")),
    "oob-multinomial": (IRIS, format_gbm_call("Species ~ .", "multinomial", "n.trees = 30")),
    "oob-coxph": (_DIABETIC, format_gbm_call(SURVIVAL, "coxph", "n.trees = 30")),
}
_INVALID_CALLS = {
    "response-out-of-range": (BOSTON, ("medv ~ .", "bernoulli"), "requires a response of 0 and 1"),
    "negative-count": (BOSTON, ("I(-rad) ~ .", "poisson"), "requires non-negative integer counts"),
    "too-few-rows": (
        _ESOPH,
        ("ncases ~ .", "gaussian", "n.minobsinnode = 20"),
        "Too few rows for the bag",
    ),
    "missing-response": (_HITTERS, ("Salary ~ .", "gaussian"), "response Salary is missing in"),
    "factor-response": (OJ, ("Purchase ~ .", "bernoulli"), "numeric response, not a factor"),
}

_MODEL = format_gbm_call("medv ~ .", "gaussian", "interaction.depth = 3, n.trees = 50")

_GROUPS = (
    (_REGRESSION_ADAPTER, _REGRESSION),
    (_CLASSIFICATION_ADAPTER, _CLASSIFICATION),
    (_COUNT_ADAPTER, _COUNTS_AND_TIMES),
    (_CV_ADAPTER, _CROSS_VALIDATED),
)
_CASES = [
    *(
        Case(f"gbm/{name}", adapter, data, call, seed)
        for adapter, group in _GROUPS
        for seed, (name, (data, call)) in enumerate(group.items(), 1)
    ),
    Case("gbm/more", _VALUES, BOSTON, f"predict(gbm.more({_MODEL}, 30), test, c(80, 10))"),
    Case(
        "gbm/class-only-in-validation",
        _VALUES,
        IRIS,
        format_gbm_call("Species ~ .", "multinomial", "train.fraction = 0.6, n.trees = 10")
        + "$valid.error",
    ),
    Case("gbm/single-tree", _VALUES, BOSTON, f"predict({_MODEL}, test, 7, single.tree = TRUE)"),
    Case("gbm/interaction", _VALUES, BOSTON, f'interact.gbm({_MODEL}, train, c("rm", "lstat"))'),
    Case(
        "gbm/interaction-of-three",
        _VALUES,
        BOSTON,
        f'interact.gbm({_MODEL}, train, c("rm", "lstat", "dis"))',
    ),
    Case("gbm/influence", _VALUES, BOSTON, f"summary({_MODEL}, plotit = FALSE)$rel.inf"),
    *(
        Case(f"gbm/r-fails-{name}", DEFECTIVE, data, call)
        for name, (data, call) in _WRONG_OOB_CALLS.items()
    ),
    *(
        Case(
            f"gbm/{name}",
            INVALID_INPUT,
            data,
            f"{format_gbm_call(*arguments)}$fit",
            expected_error=pattern,
        )
        for name, (data, arguments, pattern) in _INVALID_CALLS.items()
    ),
]
_UNTIED_DIABETIC = use_dataset("diabetic").add_step(
    "d$time <- d$time + seq_len(nrow(d)) / 2^20", 'd["time"] += np.arange(1, len(d) + 1) / 2**20'
)
CASES = [
    *map(_avoid_r_defects, _CASES),
    Case(
        "gbm/coxph-untied",
        _COUNT_ADAPTER,
        _UNTIED_DIABETIC.split_rows(),
        format_gbm_call(SURVIVAL, "coxph", "interaction.depth = 4, bag.fraction = 1"),
    ),
]
