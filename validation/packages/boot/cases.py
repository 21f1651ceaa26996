"""The cases of `cv.glm`, `boot` and `boot.ci`.

A case has no function definitions, so its statistic is `cov`. The covariance of the data with the
resampled indices depends on every index, and not on whether they start at 0 or at 1.
"""

from ...core.case import Case
from ...core.case_data import use_dataset
from .adapters import ERRORS, INTERVALS, REPLICATES, build_error_adapter

_INVALID = build_error_adapter("boot: invalid input")
_AUTO = use_dataset("Auto").take_every(3).use_all_rows()
_WAGE = use_dataset("Wage").take_every(15).use_all_rows()
CATS = use_dataset("cats").take_every(3).use_all_rows()
CARSEATS = use_dataset("Carseats").take_every(8).use_all_rows()
_QUADRATIC = "glm(mpg ~ poly(horsepower, 2), data = train)"
_LOGISTIC = "glm(jobclass ~ age + education, binomial, train)"
_ERRORS = {
    "leave-one-out": (_AUTO, _QUADRATIC),
    "ten-folds": (_AUTO, f"{_QUADRATIC}, K = 10"),
    "adjusted-count": (_AUTO, f"{_QUADRATIC}, K = 50"),
    "cost": (_AUTO, f"{_QUADRATIC}, cor, 5"),
    "weights": (
        _AUTO,
        "glm(log(mpg) ~ weight + factor(origin) + offset(year / 50), data = train, weights = cylinders), K = 7",
    ),
    "no-intercept": (_AUTO, "glm(mpg ~ poly(horsepower, 2) - 1, data = train), K = 5"),
    "knots": (
        _WAGE,
        "glm(wage ~ splines::bs(age, df = 6) + splines::ns(year, 2), data = train), K = 5",
    ),
    "logistic": (_WAGE, f"{_LOGISTIC}, K = 10"),
    "logistic-leave-one-out": (CATS, "glm(Sex ~ Hwt, binomial, train)"),
    "counts": (
        use_dataset("esoph").use_all_rows(),
        "glm(cbind(ncases, ncontrols) ~ agegp + alcgp, binomial, train), K = 8",
    ),
    "gamma": (_AUTO, 'glm(mpg ~ weight, Gamma("log"), train), K = 4'),
}
_REPLICATES = {
    "vector": "train$Hwt, cov, 100",
    "matrix": "cbind(train$Hwt, train$Bwt), cov, R = 50",
    "strata": "train$Hwt, cor, 50, strata = train$Sex",
}
_INTERVALS = {
    "all": "boot(train$Sales, cov, 999)",
    "levels": 'boot(train$Price, cor, 60), conf = c(0.8, 0.995), type = c("norm", "basic", "perc")',
    "strata": 'boot(train$Sales, cov, 200, strata = train$US), type = "bca"',
    "studentized": 'boot(cbind(train$Sales, train$Price), cov, 200), type = "stud"',
}
_INVALID_CALLS = {
    "one-fold": (_AUTO, f"cv.glm(train, {_QUADRATIC}, K = 1)", "K must be greater than 1"),
    "too-many-folds": (_AUTO, f"cv.glm(train, {_QUADRATIC}, K = 500)", "K must be at most"),
    "single-level": (
        _AUTO,
        "cv.glm(train, glm(mpg ~ factor(horsepower), data = train))",
        "new level",
    ),
    "few-replicates": (
        CARSEATS,
        "boot.ci(boot(train$Sales, cov, 20))",
        "more replicates than rows",
    ),
}

CASES = [
    *(
        Case(f"boot/cv-{name}", ERRORS, data, f"cv.glm(train, {code})")
        for name, (data, code) in _ERRORS.items()
    ),
    *(
        Case(f"boot/replicates-{name}", REPLICATES, CATS, f"boot({code})")
        for name, code in _REPLICATES.items()
    ),
    *(
        Case(f"boot/intervals-{name}", INTERVALS, CARSEATS, f"boot.ci({code})")
        for name, code in _INTERVALS.items()
    ),
    *(
        Case(f"boot/invalid-{name}", _INVALID, data, call, expected_error=pattern)
        for name, (data, call, pattern) in _INVALID_CALLS.items()
    ),
]
