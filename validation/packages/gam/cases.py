"""The cases of package gam. `lo(degree = 2)` corrupts R's memory, so only the tests cover it."""

from ...core.case import Case
from ...core.case_data import CaseData, use_dataset
from .adapters import ANOVA, GAM, INVALID_INPUT, SURFACE, VALUES

WAGE, _BOSTON, SEATS, _AIR, ESOPH, HITTERS, AUTO, _MCYCLE = (
    use_dataset(name).split_rows()
    for name in (
        *("Wage", "Boston", "Carseats", "airquality", "esoph", "Hitters"),
        *("Auto", "mcycle"),
    )
)
_FULL_WAGE = use_dataset("Wage").shift_test_rows("age", 0.5)
_GRADUATES = WAGE.add_step(
    'new <- test <- test[test$education != "1. < HS Grad", ]',
    'new = test = test[test["education"] != "1. < HS Grad"]',
)
# A parabola in x1 plus a line in x2, on a lattice. Integer arithmetic generates the noise.
_TACO = (
    CaseData("taco")
    .add_step(
        "i <- 1:400\n"
        "d <- data.frame(x1 = (i * 37) %% 101 / 50 - 1, x2 = (i * 59) %% 103 / 51 - 1)\n"
        "d$y <- 3 * (d$x1 * d$x1) + d$x2 + ((i * i * 31) %% 97 / 96 - 0.5)",
        "i = np.arange(1, 401)\n"
        'd = pd.DataFrame({"x1": i * 37 % 101 / 50 - 1, "x2": i * 59 % 103 / 51 - 1})\n'
        'd["y"] = 3 * (d.x1 * d.x1) + d.x2 + (i * i * 31 % 97 / 96 - 0.5)',
    )
    .split_rows()
)
_HIGH_WAGE_MODEL = "I(wage > 250) ~ year + s(age, df = 5) + education, binomial, train"
_FITS = {
    "islr": (_FULL_WAGE, "wage ~ s(year, 4) + s(age, 5) + education"),
    "islr-linear-year": (WAGE, "wage ~ year + s(age, 5) + education"),
    "islr-lo": (WAGE, "wage ~ s(year, df = 4) + lo(age, span = 0.7) + education"),
    "islr-lo-of-two": (_FULL_WAGE, "wage ~ lo(year, age, span = 0.5) + education"),
    "islr-natural-splines": (
        WAGE,
        "wage ~ splines::ns(year, 4) + splines::ns(age, 5) + education",
    ),
    "one-spline": (_MCYCLE, "accel ~ s(times, 10)"),
    "one-lo": (_MCYCLE, "accel ~ lo(times, span = 0.2)"),
    "spar": (_BOSTON, "medv ~ s(lstat, spar = 0.8) + s(rm, spar = 1.1)"),
    "four-splines": (_BOSTON, "medv ~ s(lstat) + s(rm) + s(dis) + s(nox)"),
    "transformed": (AUTO, "log(mpg) ~ s(log(horsepower), 3) + s(weight) + factor(origin)"),
    "straight": (AUTO, "mpg ~ s(weight, 1) + s(horsepower, 2.5)"),
    "missing": (_AIR, "Ozone ~ s(Solar.R) + lo(Wind) + s(Temp)"),
    "wide-span": (SEATS, "Sales ~ lo(Price, span = 1.5) + s(Age, 3) + ShelveLoc"),
    "small-response": (SEATS, "I(Sales * 1e-5) ~ s(Price) + lo(Age) + ShelveLoc"),
    "shifted-response": (SEATS, "I(Sales + 1e5) ~ s(Price) + lo(Age) + ShelveLoc"),
    "interaction": (SEATS, "Sales ~ s(Price) + ShelveLoc * Advertising"),
}
_INVALID_FITS = {
    "three-values": (AUTO, "mpg ~ s(origin)", "it has only 3 distinct values"),
    "factor": (SEATS, "Sales ~ s(ShelveLoc)", r"^Cannot smooth s\(ShelveLoc\).*without s or lo"),
    "mgcv-argument": (AUTO, "mpg ~ s(weight, k = 5)", "the argument k belongs to mgcv"),
    "interaction-only": (SEATS, "Sales ~ s(Age):US", "occurs only in an interaction"),
}
_GENERALIZED_FITS = {
    "weights": (SEATS, "Sales ~ s(Price) + lo(Age) + US, gaussian, train, weights = Income"),
    "islr-logistic": (WAGE, _HIGH_WAGE_MODEL),
    "islr-subset": (_GRADUATES, f'{_HIGH_WAGE_MODEL}, subset = (education != "1. < HS Grad")'),
    "logistic-lo": (SEATS, "Urban ~ lo(Price) + s(Age, 3), binomial, train"),
    "probit": (SEATS, 'US ~ s(Sales) + s(Income, 2), binomial("probit"), train'),
    "poisson": (HITTERS, "HmRun ~ s(RBI) + s(AtBat, 3) + League, poisson, train"),
    "offset": (HITTERS, "HmRun ~ s(Years) + Division + offset(log(AtBat)), poisson, train"),
    "gamma": (_BOSTON, "medv ~ s(lstat) + s(rm), Gamma, train"),
    "gamma-log": (_BOSTON, 'medv ~ lo(lstat) + s(dis) + chas, Gamma("log"), train'),
    "control": (HITTERS, "Walks ~ s(Runs), poisson, train, control = gam.control(epsilon = 1e-3)"),
}
_NESTED = ", ".join(
    f"gam(wage ~ {year}s(age, 5) + education, data = train)"
    for year in ("", "year + ", "s(year, 4) + ")
)
SPLINE_FIT = "gam(mpg ~ s(weight), data = train)"
COUNT_FIT = "gam(cbind(ncases, ncontrols) ~ s(agegp, 2) + alcgp, binomial, train)"
THREE_VARIABLE_FIT = (
    "gam(Sales ~ lo(Price, CompPrice, Income, span = 0.6) + s(Age, 2), data = train)"
)

CASES = [
    *(Case(f"gam/{name}", GAM, d, f"gam({f}, data = train)") for name, (d, f) in _FITS.items()),
    *(Case(f"gam/{name}", GAM, d, f"gam({text})") for name, (d, text) in _GENERALIZED_FITS.items()),
    Case("gam/taco", SURFACE, _TACO, "gam(y ~ s(x1) + s(x2), data = train)"),
    Case("gam/counts", VALUES, ESOPH, f'predict({COUNT_FIT}, test, type = "response")'),
    Case("gam/lo-of-three", VALUES, SEATS, f"predict({THREE_VARIABLE_FIT}, test)"),
    Case("gam/anova-islr", ANOVA, _FULL_WAGE, f'anova({_NESTED}, test = "F")'),
    Case("gam/anova-default", ANOVA, WAGE, f"anova({_NESTED})"),
    Case("gam/anova-lm", ANOVA, AUTO, f"anova(lm(mpg ~ weight, train), {SPLINE_FIT})"),
    Case("gam/anova-glm", ANOVA, AUTO, f"anova(glm(mpg ~ weight, gaussian, train), {SPLINE_FIT})"),
    Case(
        "gam/repeated-column",
        VALUES,
        AUTO,
        "coef(gam(mpg ~ s(weight) + I(2 * weight), data = train))",
    ),
    *(
        Case(f"gam/{name}", INVALID_INPUT, d, f"deviance(gam({f}, data = train))", expected_error=e)
        for name, (d, f, e) in _INVALID_FITS.items()
    ),
]
