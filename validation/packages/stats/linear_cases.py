"""The cases of `lm` and `glm`: their numbers and their printed output."""

from ...adapters.values import build_value_adapter
from ...core.case import Case
from ...core.case_data import use_dataset
from .linear_adapters import ANOVA, GLM, LM, UNPRINTED_LM
from .tolerances import LEAST_SQUARES

_VALUES = build_value_adapter("lm: intervals", "stats", LEAST_SQUARES, compares_names=True)
_INVALID_INPUT = build_value_adapter("lm and glm: invalid input", "stats", LEAST_SQUARES)
_BOSTON, _WAGE, _SEATS, _AIR, _OJ, _ESOPH, _HITTERS = (
    use_dataset(name).split_rows()
    for name in ("Boston", "Wage", "Carseats", "airquality", "OJ", "esoph", "Hitters")
)
_DATED = (
    use_dataset("airquality")
    .add_step(
        'd$day <- as.Date(sprintf("1973-%d-%d", d$Month, d$Day))',
        'd["day"] = pd.to_datetime(d[["Month", "Day"]].assign(year=1973))',
    )
    .split_rows()
)
_SUM_CODED = (
    use_dataset("Carseats")
    .add_step(
        'contrasts(d$ShelveLoc) <- "contr.sum"', 'd.attrs["contrasts"] = {"ShelveLoc": "contr.sum"}'
    )
    .split_rows()
)

_LM = {
    "simple": (_BOSTON, "medv ~ lstat, train"),
    "all": (_BOSTON, "medv ~ ., train"),
    "factors": (_SEATS, "Sales ~ ShelveLoc * Price + US, train"),
    "splines": (_WAGE, "wage ~ splines::ns(age, 4) + poly(year, 2) + education, train"),
    "weights": (_SEATS, "log(Price) ~ CompPrice + Urban, train, weights = Income"),
    "missing": (_AIR, "Ozone ~ Solar.R + Wind, train, na.action = na.exclude"),
    "aliased": (_BOSTON, "medv ~ rm + lstat + I(rm - lstat) + dis, train"),
    "no-intercept": (_SEATS, "Sales ~ 0 + ShelveLoc + Age, train, subset = Age > 40"),
    "mixed-scales": (_BOSTON, "I(1000 * medv) ~ I(rm / 1000) + tax + age, train"),
    "dates": (_DATED, 'Temp ~ day + I(day > "1973-08-01") + Wind, train'),
    "contrasts": (
        _SEATS,
        "Sales ~ ShelveLoc * US + Urban, train, contrasts = "
        'list(ShelveLoc = contr.helmert, US = "contr.sum", Urban = contr.SAS(2))',
    ),
    "stored-contrasts": (_SUM_CODED, "Sales ~ ShelveLoc * Price, train"),
    "intercept": (_BOSTON, "medv ~ 1, train"),
}
_GLM = {
    "logistic": (_OJ, "Purchase ~ LoyalCH + PriceDiff + Store7, binomial, train"),
    "logical": (_WAGE, "I(wage > 250) ~ poly(age, 4), binomial, train"),
    "probit": (_SEATS, 'US ~ Advertising + Price, binomial("probit"), train'),
    "cloglog": (_SEATS, 'Urban ~ Sales + ShelveLoc, binomial("cloglog"), train'),
    "counts": (_ESOPH, "cbind(ncases, ncontrols) ~ agegp + alcgp, binomial, train"),
    "poisson": (_HITTERS, 'HmRun ~ RBI + log(Salary) + League, "poisson", train'),
    "offset": (_HITTERS, "HmRun ~ Years + Division + offset(log(AtBat)), poisson, train"),
    "contrasts": (
        _SEATS,
        "US ~ ShelveLoc + Price, binomial, train, contrasts = list(ShelveLoc = c(1, -1, 0))",
    ),
    "gamma": (_BOSTON, "medv ~ lstat + rm, Gamma, train"),
    "gamma-log": (_BOSTON, 'medv ~ lstat + chas, Gamma("log"), train, weights = rad'),
    "gaussian": (_SEATS, "Sales ~ Price + ShelveLoc, gaussian, train"),
    "gaussian-log": (_BOSTON, 'medv ~ lstat + dis, gaussian("log"), train'),
}
_NESTED = ", ".join(f"lm(wage ~ poly(age, {degree}), train)" for degree in range(1, 6))
_LOGISTIC = ", ".join(
    f"glm(Purchase ~ {terms}, binomial, train)" for terms in ("LoyalCH", "LoyalCH + Store7")
)
_SIMPLE = "lm(medv ~ lstat, train)"

CASES = [
    *(Case(f"stats/lm-{name}", LM, data, f"lm({text})") for name, (data, text) in _LM.items()),
    *(Case(f"stats/glm-{name}", GLM, data, f"glm({text})") for name, (data, text) in _GLM.items()),
    Case(
        "stats/lm-raw-polynomial",
        UNPRINTED_LM,
        _BOSTON,
        "lm(medv ~ poly(lstat, 11, raw = TRUE), train)",
        is_ill_conditioned=True,
    ),
    Case("stats/anova-lm", ANOVA, _WAGE, f"anova({_NESTED})"),
    Case("stats/anova-glm", ANOVA, _OJ, f'anova({_LOGISTIC}, test = "Chisq")'),
    Case("stats/confint", _VALUES, _BOSTON, f"confint({_SIMPLE}, level = 0.9)"),
    Case(
        "stats/confidence", _VALUES, _BOSTON, f'predict({_SIMPLE}, test, interval = "confidence")'
    ),
    Case(
        "stats/prediction",
        _VALUES,
        _BOSTON,
        f'predict({_SIMPLE}, test, interval = "pred", level = 0.8)',
    ),
    Case(
        "stats/glm-range",
        _INVALID_INPUT,
        _BOSTON,
        "deviance(glm(medv ~ rm, binomial, train))",
        expected_error="needs a response from 0 to 1, but it has 24",
    ),
]
