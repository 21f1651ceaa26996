"""The cases of rpart: every method, with factors, missing values, ties, weights and folds."""

from ...adapters.values import build_value_adapter
from ...core.case import Case
from ...core.case_data import CaseData, use_dataset
from .adapters import build_rpart_adapter
from .tolerances import CART

DEFECTIVE = build_rpart_adapter("rpart: R defects")
_VALUES = build_value_adapter("rpart: other functions", "rpart", CART)
INVALID_INPUT = build_value_adapter("rpart: invalid input", "rpart", CART)

BOSTON, IRIS = use_dataset("Boston").split_rows(), use_dataset("iris").split_rows()
SEATS = (
    use_dataset("Carseats").insert_missing("Price", 6).insert_missing("ShelveLoc", 7).split_rows()
)
OJ, ESOPH = use_dataset("OJ").split_rows(), use_dataset("esoph").split_rows(8)
_AIR, _HITTERS = use_dataset("airquality").split_rows(), use_dataset("Hitters").split_rows()
CANCER, _AUTO = use_dataset("BreastCancer").split_rows(), use_dataset("Auto").split_rows()
_WAGE = use_dataset("Wage").take_every(3).insert_missing("education", 9).split_rows()
_GLASS = use_dataset("Glass").insert_missing("Mg", 5).insert_missing("RI", 7).split_rows()
_DIABETIC = use_dataset("diabetic").insert_missing("age", 9).split_rows()
_SPAM = use_dataset("spam").take_every(3).split_rows()
_TEXT = use_dataset("Carseats").convert_to_text("ShelveLoc").convert_to_text("US").split_rows()
_SEATS_CLASS = 'factor(ifelse(Sales > 8, "high", "low")) ~ . - Sales'
_ESOPH_RATE = "cbind(ncases + ncontrols, ncases) ~ agegp + alcgp + tobgp"
_SURVIVAL = "survival::Surv(time, status) ~ laser + age + eye + trt + risk"
_SYMMETRIC_LOSS = "loss = matrix(c(0, 1, 4, 1, 0, 2, 4, 2, 0), 3)"


def format_rpart_call(formula: str, options: str = "") -> str:
    """Return a call of `rpart` on `train`."""
    return f"rpart({formula}, data = train{options and ', '}{options})"


_Settings = dict[str, tuple[CaseData, str, str]]
_REGRESSION: _Settings = {
    "boston": (BOSTON, "medv ~ .", ""),
    "boston-deep": (BOSTON, "medv ~ .", "cp = 0, minsplit = 2"),
    "negative-cp": (BOSTON, "medv ~ rm + lstat + chas", "cp = -1, maxdepth = 4"),
    "missing": (SEATS, "Sales ~ .", "cp = 0.003"),
    "missing-response": (_HITTERS, "log(Salary) ~ .", "control = rpart.control(minbucket = 4)"),
    "missing-in-first-predictor": (_AIR, "Temp ~ .", "minsplit = 8, cp = 0.002"),
    "na-omit": (_AIR, "Temp ~ .", "na.action = na.omit"),
    "na-exclude": (_AIR, "Temp ~ .", "na.action = na.exclude"),
    "weights": (SEATS, "Sales ~ . - Income", "weights = Income / 7"),
    "zero-weights": (SEATS, "Sales ~ .", "weights = Advertising, cp = 0.005"),
    "cost": (SEATS, "Sales ~ Price + ShelveLoc + Age", "cost = c(3, 1.5, 1)"),
    "subset": (BOSTON, "medv ~ .", "subset = rad < 24, xval = 5"),
    "offset": (_WAGE, "wage ~ age + education + maritl + offset(year - 2000)", "cp = 0.002"),
    "many-levels": (_AUTO, "mpg ~ name + weight + ordered(cylinders)", ""),
    "ordered": (ESOPH, "ncases ~ agegp + alcgp + tobgp", "minsplit = 6, cp = 0.001"),
    "ties": (_AUTO, "cylinders ~ year + origin + I(mpg > 25)", "cp = 0, minsplit = 4"),
    "text-columns": (_TEXT, "Sales ~ .", ""),
    "factor-response": (IRIS, "Species ~ .", 'method = "anova"'),
    "constant-response": (BOSTON, "I(0 * medv) ~ rm", ""),
}
_CLASSIFICATION: _Settings = {
    "iris": (IRIS, "Species ~ .", ""),
    "oj": (OJ, "Purchase ~ .", "cp = 0.002"),
    "oj-information": (OJ, "Purchase ~ .", 'parms = list(split = "information"), cp = 0.002'),
    "spam": (_SPAM, "type ~ .", "cp = 0.001"),
    "class-missing": (SEATS, _SEATS_CLASS, "minsplit = 10"),
    "class-ordered": (CANCER, "Class ~ . - Id", "minsplit = 5, cp = 0"),
    "class-numeric-response": (_AUTO, "origin ~ . - name", 'method = "class"'),
    "class-logical-response": (SEATS, "Sales > 8 ~ Price + ShelveLoc + US", 'method = "class"'),
    "six-classes": (_GLASS, "Type ~ .", "minsplit = 6"),
    "six-classes-information": (_GLASS, "Type ~ .", 'parms = list(split = "info"), minsplit = 6'),
    "subsets-of-levels": (_WAGE, "maritl ~ education + race + factor(year) + age", "cp = 0.001"),
    "priors": (OJ, "Purchase ~ .", "parms = list(prior = c(0.25, 0.75))"),
    "symmetric-loss": (SEATS, "ShelveLoc ~ .", f"parms = list({_SYMMETRIC_LOSS})"),
    "loss": (OJ, "Purchase ~ .", "parms = list(loss = matrix(c(0, 4, 1, 0), 2)), xval = 0"),
    "class-weights": (SEATS, _SEATS_CLASS, "weights = Population / 30"),
    "unused-last-class": (IRIS, "Species ~ Sepal.Length + Sepal.Width", "subset = 1:70"),
    "unused-first-class": (IRIS, "Species ~ .", "subset = 39:113, minsplit = 4"),
}
_RATES: _Settings = {
    "poisson": (_HITTERS, "Errors ~ Assists + PutOuts + League + Salary", 'method = "poisson"'),
    "poisson-exposure": (ESOPH, _ESOPH_RATE, "minsplit = 8"),
    "poisson-shrink": (ESOPH, _ESOPH_RATE, "parms = list(shrink = 0.3)"),
    "poisson-sqrt": (ESOPH, _ESOPH_RATE, 'parms = list(method = "sqrt")'),
    "poisson-offset": (
        SEATS,
        "Advertising ~ US + ShelveLoc + Price + Sales + offset(log(Population))",
        'method = "poisson", weights = Education',
    ),
    "survival": (_DIABETIC, _SURVIVAL, ""),
}
_SURROGATES_AND_FOLDS: _Settings = {
    "no-surrogates": (SEATS, "Sales ~ .", "maxsurrogate = 0, maxcompete = 0"),
    "two-surrogates": (_GLASS, "Type ~ .", "maxsurrogate = 2, maxcompete = 1"),
    "surrogate-style": (_AIR, "Wind ~ .", "surrogatestyle = 1, minsplit = 10"),
    "ignore-surrogates": (SEATS, "Sales ~ .", "usesurrogate = 0, xval = 0"),
    "no-majority": (SEATS, _SEATS_CLASS, "usesurrogate = 1, xval = 0"),
    "fold-labels": (IRIS, "Sepal.Length ~ .", "xval = rep(1:4, length.out = 113)"),
    "one-fold": (IRIS, "Species ~ .", "xval = 1"),
    "leave-one-out": (IRIS, "Species ~ .", "xval = 200, minsplit = 5"),
}
_MODELS = {
    "regression": (SEATS, format_rpart_call("Sales ~ .")),
    "class": (_GLASS, format_rpart_call("Type ~ .")),
    "rate": (ESOPH, format_rpart_call(_ESOPH_RATE)),
}
_REGRESSION_MODEL, _CLASS_MODEL = _MODELS["regression"][1], _MODELS["class"][1]
_VALUE_CALLS = {
    **{
        f"xpred-{name}": (data, f"xpred.rpart({call}, 4)") for name, (data, call) in _MODELS.items()
    },
    "xpred-all-values": (_GLASS, f"as.vector(xpred.rpart({_CLASS_MODEL}, 3, return.all = TRUE))"),
    **{
        f"predict-{kind}": (_GLASS, f'predict({_CLASS_MODEL}, test, type = "{kind}")')
        for kind in ("class", "prob", "vector")
    },
    "predict-training-rows": (_GLASS, f"predict({_CLASS_MODEL})"),
    "predict-na-omit": (SEATS, f"predict({_REGRESSION_MODEL}, test, na.action = na.omit)"),
    **{
        f"residuals-{kind}": (_GLASS, f'residuals({_CLASS_MODEL}, type = "{kind}")')
        for kind in ("pearson", "deviance")
    },
    "snip": (SEATS, f"predict(snip.rpart({_REGRESSION_MODEL}, c(3, 4, 9)), test)"),
    "snip-splits": (SEATS, f"snip.rpart({_REGRESSION_MODEL}, 2)$splits"),
}
_INVALID_CALLS = {
    "negative-count": (BOSTON, "I(-rad) ~ .", 'method = "poisson"', "has negative values"),
    "negative-weight": (BOSTON, "medv ~ .", "weights = rm - 6", "weights must be finite and not"),
    "interaction": (BOSTON, "medv ~ rm * lstat", "", "Remove the term rm:lstat"),
    "too-deep": (BOSTON, "medv ~ .", "maxdepth = 31", "maxdepth must be at most 30"),
    "wrong-prior": (IRIS, "Species ~ .", "parms = list(prior = c(0.5, 0.5))", "prior has 2 values"),
    "loss-on-diagonal": (OJ, "Purchase ~ .", "parms = list(loss = c(1, 1, 1, 0))", "the diagonal"),
    "wrong-cost": (BOSTON, "medv ~ .", "cost = c(1, 2)", "cost has 2 values"),
    "wrong-fold-labels": (IRIS, "Species ~ .", "xval = c(1, 2, 3)", "xval has shape"),
    "one-class": (IRIS, "Species ~ .", "subset = 1:30", "only one class"),
}
_GROUPS = {
    "regression": _REGRESSION,
    "classes": _CLASSIFICATION,
    "counts and survival": _RATES,
    "surrogates and folds": _SURROGATES_AND_FOLDS,
}
_ADAPTERS = {title: build_rpart_adapter(f"rpart: {title}") for title in _GROUPS}
CASES = [
    *(
        Case(f"rpart/{name}", _ADAPTERS[title], data, format_rpart_call(*arguments), seed)
        for title, group in _GROUPS.items()
        for seed, (name, (data, *arguments)) in enumerate(group.items(), 1)
    ),
    Case(
        "rpart/pruned",
        _ADAPTERS["classes"],
        CANCER,
        f"prune({format_rpart_call('Class ~ . - Id', 'minsplit = 5, cp = 0')}, cp = 0.007)",
    ),
    Case(
        "rpart/rounding-sampler",
        _ADAPTERS["surrogates and folds"],
        OJ,
        format_rpart_call("Purchase ~ ."),
        sample_kind="Rounding",
    ),
    *(Case(f"rpart/{name}", _VALUES, data, call) for name, (data, call) in _VALUE_CALLS.items()),
    *(
        Case(
            f"rpart/{name}",
            INVALID_INPUT,
            data,
            f"{format_rpart_call(formula, options)}$cptable",
            expected_error=pattern,
        )
        for name, (data, formula, options, pattern) in _INVALID_CALLS.items()
    ),
]
