"""The cases of mgcv: every basis, family and method, with fixed and selected smoothness."""

from dataclasses import replace

from ...adapters.values import build_value_adapter
from ...core.case import Case, Workaround
from ...core.case_data import CaseData, use_dataset
from .adapters import INVALID_INPUT, MGCV, MGCV_ANOVA
from .tolerances import GAM_SCORE

_VALUES = build_value_adapter(
    "mgcv: predictions and checks", "mgcv", GAM_SCORE, compares_names=True
)
MCYCLE = use_dataset("mcycle").shift_test_rows("times", 1.5)
_BOSTON, _WAGE, _SEATS, _AIR, _OJ, _HITTERS, _AUTO, _KYPHOSIS, _CATS, _ESOPH = (
    use_dataset(name).split_rows()
    for name in (
        "Boston",
        "Wage",
        "Carseats",
        "airquality",
        "OJ",
        "Hitters",
        "Auto",
        "kyphosis",
        "cats",
        "esoph",
    )
)
_SPAM = (
    use_dataset("spam")
    .select_columns("type", "capitalAve", "capitalTotal", "charExclamation")
    .split_rows()
)
_ORDERED_SEATS = (
    use_dataset("Carseats")
    .add_step(
        "d$ShelveLoc <- as.ordered(d$ShelveLoc)", 'd["ShelveLoc"] = d["ShelveLoc"].cat.as_ordered()'
    )
    .split_rows()
)
ARBITRARY_SHRINKAGE = (
    'For `bs = "cs"`, rounding error selects one of two penalties on lines, which changes the fit '
    "and its REML score."
)
FIX_SHRINKAGE = "fit_with_fixed_shrinkage({})"
_METHODS = {"gcv": "", "reml": ', method = "REML"', "ml": ', method = "ML"'}

# Each is fitted by all three methods.
_BY_EVERY_METHOD: dict[str, tuple[CaseData, str]] = {
    **{bs: (MCYCLE, f'accel ~ s(times, bs = "{bs}")') for bs in ("tp", "cr", "cs", "cc", "ps")},
    "four-terms": (_BOSTON, "medv ~ s(lstat) + s(rm) + s(crim) + s(dis)"),
    "wage": (_WAGE, "wage ~ s(age) + s(year, k = 6) + education"),
    "te": (_AUTO, "mpg ~ te(weight, horsepower)"),
    "logit": (_OJ, "Purchase ~ s(LoyalCH) + s(PriceDiff) + Store7, binomial"),
    "poisson": (_HITTERS, "HmRun ~ s(RBI) + s(Years) + offset(log(AtBat)), poisson"),
    "gamma-log": (_AUTO, 'mpg ~ s(weight) + s(year), Gamma("log")'),
    "select": (_SEATS, "Sales ~ s(Price) + s(Age) + s(Advertising) + ShelveLoc, select = TRUE"),
}
_BY_GCV_AND_REML: dict[str, tuple[CaseData, str]] = {
    "tp-2d": (_BOSTON, "medv ~ s(lstat, rm)"),
    "ti": (_BOSTON, "medv ~ s(lstat) + s(rm) + ti(lstat, rm)"),
    "nested-te": (_BOSTON, "medv ~ s(lstat) + s(rm) + te(lstat, rm)"),
    "factor-by": (_CATS, "Hwt ~ Sex + s(Bwt, by = Sex, k = 5)"),
    "ordered-by": (_ORDERED_SEATS, "Sales ~ ShelveLoc + s(Price) + s(Price, by = ShelveLoc)"),
    "numeric-by": (_BOSTON, "medv ~ s(lstat, by = rm) + dis"),
    "re": (_WAGE, 'wage ~ s(age) + s(education, bs = "re") + s(maritl, bs = "re")'),
    "weights": (_SEATS, "Sales ~ s(Price) + s(Income), weights = Population"),
    "gamma": (_BOSTON, "medv ~ s(nox) + s(age), gamma = 1.4"),
    "probit": (_KYPHOSIS, 'Kyphosis ~ s(Age, k = 5) + s(Start, k = 5), binomial("probit")'),
    "cloglog": (_SEATS, 'US ~ s(Sales) + s(Price), binomial("cloglog")'),
    "gamma-inverse": (_BOSTON, "medv ~ s(lstat) + s(rm), Gamma"),
    "gaussian-log": (_AUTO, 'mpg ~ s(horsepower) + s(acceleration), gaussian("log")'),
    "poisson-sqrt": (_HITTERS, 'Runs ~ s(Hits) + s(Walks), poisson("sqrt")'),
}
_OTHERS: dict[str, tuple[CaseData, str]] = {
    **{
        f"fixed-{bs}": (MCYCLE, f'accel ~ s(times, bs = "{bs}", k = 20), sp = 0.05')
        for bs in ("tp", "cr", "cs", "cc", "ps")
    },
    "fixed-2d": (_BOSTON, "medv ~ s(lstat, rm, sp = 0.3)"),
    "fixed-te": (_AUTO, 'mpg ~ te(weight, year, bs = c("tp", "ps")), sp = c(0.5, 20)'),
    "fixed-binomial": (_OJ, "Purchase ~ s(LoyalCH) + s(PriceDiff), binomial, sp = c(1, 0.01)"),
    "fixed-reml": (_BOSTON, 'medv ~ s(lstat) + s(dis), sp = c(0.02, 3), method = "REML"'),
    "fixed-zero": (MCYCLE, "accel ~ s(times), sp = 0"),
    "fixed-by-fx": (_BOSTON, "medv ~ s(lstat, k = 7, fx = TRUE) + chas"),
    "fixed-in-part": (_BOSTON, "medv ~ s(lstat) + s(rm) + s(dis), sp = c(-1, 0.1, -1)"),
    "no-smooth": (_SEATS, "Sales ~ Price * ShelveLoc"),
    "no-intercept": (_SEATS, "Sales ~ 0 + ShelveLoc + s(Price)"),
    "large-k": (MCYCLE, 'accel ~ s(times, k = 40), method = "REML"'),
    "third-order": (MCYCLE, "accel ~ s(times, m = 3, k = 15)"),
    "ps-orders": (MCYCLE, 'accel ~ s(times, bs = "ps", m = c(3, 1), k = 20)'),
    "knots": (
        _AIR,
        'Temp ~ s(Day, bs = "cc", k = 6) + s(Wind, bs = "cr", k = 4), knots = list(Day = c(0.5, 31.5), Wind = c(3, 8, 13, 19))',
    ),
    "drawn-knots": (
        _SPAM,
        'log(capitalTotal) ~ s(I(log(capitalAve) + capitalTotal / 10000)), method = "REML"',
    ),
    "drawn-knots-2d": (_SPAM, "type ~ s(log(capitalAve), log(capitalTotal), k = 15), binomial"),
    "tp-3d": (_AIR, "Ozone ~ s(Wind, Temp, Day, k = 20)"),
    "te-3d": (_BOSTON, "medv ~ te(lstat, rm, dis, k = 3)"),
    "te-2d-margin": (_BOSTON, "medv ~ te(lstat, rm, dis, d = c(2, 1), k = c(8, 4))"),
    "random-slopes": (_SEATS, 'Sales ~ s(Age) + s(ShelveLoc, Price, bs = "re"), method = "REML"'),
    "missing": (_AIR, "Ozone ~ s(Solar.R) + s(Wind), na.action = na.exclude"),
    "subset": (_WAGE, "wage ~ s(age) + jobclass, subset = year > 2006"),
    "counts": (_ESOPH, "cbind(ncases, ncontrols) ~ s(as.numeric(agegp), k = 5) + alcgp, binomial"),
    "unknown-scale": (_HITTERS, "HmRun ~ s(RBI), poisson, scale = -1"),
    "offset": (_HITTERS, "HmRun ~ s(Years), poisson, offset = log(AtBat)"),
    "tiny-response": (MCYCLE, 'I(accel * 1e-5) ~ s(times), method = "REML"'),
    "shifted-response": (MCYCLE, 'I(accel + 1e5) ~ s(times), method = "REML"'),
    "separated-level": (
        _KYPHOSIS,
        'Kyphosis ~ s(Age, k = 5) + I(Start > 14), binomial, method = "REML"',
    ),
    "linear-twice": (_BOSTON, "medv ~ lstat + s(lstat)"),
}
# R's own results for these move by more than the tolerances under perturbation.
_ILL_CONDITIONED = {
    *(f"gamma-log-{method}" for method in _METHODS),
    *("wage-gcv", "te-gcv", "ordered-by-gcv", "counts", "separated-level"),
}
_TWO_SMOOTHS = 'gam(medv ~ s(lstat) + s(rm) + chas, data = train, method = "REML")'
_ONE_SMOOTH = 'gam(medv ~ s(lstat) + rm + chas, data = train, method = "REML")'
_CHECKS = {
    "lpmatrix": f'predict({_TWO_SMOOTHS}, test, type = "lpmatrix")',
    "terms": f'predict({_TWO_SMOOTHS}, test, type = "terms", exclude = "s(rm)")',
    "iterms": f'predict({_TWO_SMOOTHS}, test, type = "iterms", se.fit = TRUE, unconditional = TRUE)$se.fit',
    "covariance": f"vcov({_TWO_SMOOTHS})",
    "k-check": "k.check(gam(medv ~ s(lstat) + te(rm, dis) + s(crim, age, k = 12), data = train), n.rep = 50)",
    "concurvity": "concurvity(gam(medv ~ 0 + s(lstat) + s(rm) + s(nox), data = train))",
}


def _build_fit_case(name: str, data: CaseData, arguments: str, method: str = "gcv") -> Case:
    call = f"gam({arguments}, data = train{_METHODS[method]})"
    case = Case(f"mgcv/{name}", MGCV, data, call, is_ill_conditioned=name in _ILL_CONDITIONED)
    if 'bs = "cs"' in arguments:
        return replace(case, workaround=Workaround(ARBITRARY_SHRINKAGE, FIX_SHRINKAGE.format(call)))
    return case


def _build_rejection_case(name: str, data: CaseData, arguments: str, error: str) -> Case:
    call = f"coef(gam({arguments}, data = train))"
    return Case(f"mgcv/{name}", INVALID_INPUT, data, call, expected_error=error)


CASES = [
    *(
        _build_fit_case(f"{name}-{m}", *model, m)
        for name, model in _BY_EVERY_METHOD.items()
        for m in _METHODS
    ),
    *(
        _build_fit_case(f"{name}-{m}", *model, m)
        for name, model in _BY_GCV_AND_REML.items()
        for m in ("gcv", "reml")
    ),
    *(_build_fit_case(name, *model) for name, model in _OTHERS.items()),
    *(Case(f"mgcv/{name}", _VALUES, _BOSTON, call) for name, call in _CHECKS.items()),
    Case("mgcv/anova", MGCV_ANOVA, _BOSTON, f'anova({_ONE_SMOOTH}, {_TWO_SMOOTHS}, test = "F")'),
    _build_rejection_case(
        "too-few-values", _WAGE, "wage ~ s(year)", "7 distinct values, fewer than k"
    ),
    _build_rejection_case("constant", _BOSTON, "medv ~ s(I(0 * rm))", "its variable is constant"),
    _build_rejection_case(
        "factor", _WAGE, "wage ~ s(education, k = 3)", "education is a factor or text"
    ),
    _build_rejection_case("df-of-package-gam", _WAGE, "wage ~ s(age, 5)", "are for package gam"),
]
