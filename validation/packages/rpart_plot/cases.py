"""The cases of `rpart.plot`, `prp` and `rpart.rules`."""

from ...core.case import Case, ModelAdapter
from ...core.case_data import use_dataset
from .adapters import build_plot_adapter, build_rules_adapter

_PLOTS = build_plot_adapter("rpart.plot: labels")
_RULES = build_rules_adapter("rpart.plot: rules")
_INVALID = build_plot_adapter("rpart.plot: invalid input")
CARSEATS = use_dataset("Carseats").use_all_rows()
_OJ = use_dataset("OJ").take_every(2).insert_missing("LoyalCH", 7).use_all_rows()
_WAGE = use_dataset("Wage").take_every(5).use_all_rows()
# By name, the data and the arguments of rpart.
_MODELS = {
    "regression": (CARSEATS, "Sales ~ ., train"),
    "two-classes": (_OJ, "Purchase ~ ., train, cp = 0.004"),
    "priors": (_OJ, "Purchase ~ ., train, parms = list(prior = c(0.3, 0.7))"),
    "six-classes": (use_dataset("Glass").use_all_rows(), "Type ~ ., train"),
    "long-levels": (_WAGE, "wage ~ education + maritl + race + health_ins + age, train, cp = 0.004"),
    "long-classes": (_WAGE, "education ~ wage + age + jobclass, train"),
    "large-values": (CARSEATS, "I(Sales * 5000) ~ I(Price * 200) + I(Age / 1e5) + I(US == 'Yes'), train, cp = 0.005"),
    "poisson": (use_dataset("esoph").use_all_rows(), 'ncases ~ agegp + alcgp, train, method = "poisson", cp = 0.1'),
    "root": (_OJ, "Purchase ~ ., train, cp = 1"),
}  # fmt: skip


def _build_case(adapter: ModelAdapter, function: str, model: str, name: str, options: str) -> Case:
    data, arguments = _MODELS[model]
    call = f"{function}(rpart::rpart({arguments}){options and ', '}{options})"
    return Case("-".join(filter(None, [f"rpart.plot/{model}", name])), adapter, data, call)


_PLOT_OPTIONS = [
    *((model, "", "") for model in _MODELS),
    *(("regression", f"type-{k}", f"type = {k}, extra = 101") for k in (0, 1, 3, 4, 5)),
    *(("two-classes", f"extra-{k}", f"extra = {k}") for k in (1, 102, 3, 105, 7, 108, 10, 111)),
    ("priors", "extra-9", "extra = 9, digits = 3"),
    ("six-classes", "under", "extra = 108, under = TRUE"),
    ("poisson", "under", "extra = 102, under = TRUE"),
    ("large-values", "digits", "digits = -4, roundint = FALSE"),
    ("long-levels", "clipped", "type = 4, clip.facs = TRUE, clip.right.labs = FALSE, faclen = -5"),
    ("long-levels", "letters", 'faclen = 1, varlen = 4, left = FALSE, prefix = "$", eq = ": "'),
]
_PRP_OPTIONS = [
    *((model, "prp", "") for model in ("long-levels", "long-classes")),
    ("two-classes", "prp", 'extra = 1, xsep = "/", box.palette = "Reds", tweak = 1.2'),
]
_RULE_OPTIONS = [
    *((model, "rules", "") for model in _MODELS),
    ("regression", "rules-tall", 'style = "tall", cover = TRUE, digits = 4'),
    ("six-classes", "rules-tallw", 'style = "tallw", nn = TRUE'),
    ("two-classes", "rules-extra", 'extra = 9, cover = TRUE, nn = TRUE, varorder = "PriceD"'),
    ("long-levels", "rules-short", 'clip.facs = TRUE, varlen = 4, faclen = 5, and = " and "'),
]
_INVALID_CALLS = {
    "extra": ("rpart.plot(rpart::rpart(Sales ~ ., train), extra = 4)", "extra must be"),
    "type": ("prp(rpart::rpart(Sales ~ ., train), type = 6)", "type must be at most 5"),
    "model": ("prp(lm(Sales ~ Price, train))", "Expected a model from rpart"),
}

CASES = [
    *(_build_case(_PLOTS, "rpart.plot", *row) for row in _PLOT_OPTIONS),
    *(_build_case(_PLOTS, "prp", *row) for row in _PRP_OPTIONS),
    *(_build_case(_RULES, "rpart.rules", *row) for row in _RULE_OPTIONS),
    *(
        Case(f"rpart.plot/invalid-{name}", _INVALID, CARSEATS, call, expected_error=pattern)
        for name, (call, pattern) in _INVALID_CALLS.items()
    ),
]
