"""The defects of package gam."""

from ...adapters.values import build_value_adapter
from ...core.case_data import use_dataset
from ...core.defect import Defect, Example, Rewrite, Stage
from ..stats.defects import ALLOW_NONCONVERGENCE, CENTERED_TIMESTAMP, IRIS, WITH_TIMESTAMP
from . import rewrites
from .adapters import INVALID_INPUT
from .cases import (
    AUTO,
    COUNT_FIT,
    ESOPH,
    HITTERS,
    SEATS,
    SPLINE_FIT,
    THREE_VARIABLE_FIT,
    WAGE,
)
from .tolerances import BACKFITTING

_NUMBERS = build_value_adapter("gam: R defects", "gam", BACKFITTING)
_CLUSTERED_FIT = "gam(Purchase ~ s(LoyalCH{}) + s(PriceDiff) + Store7, binomial, train)"
_OFFSET_ARGUMENTS = "HmRun ~ {} + offset(log(AtBat)), poisson, train"
_COMPLETE_AIR = use_dataset("airquality").add_step("d <- na.omit(d)", "d = d.dropna()").split_rows()
_ZERO_WEIGHTS = "predict({}(Sales ~ s(Price) + lo(Age), data = train, weights = Advertising), test)"
_INVALID_STEP = 'predict({}(Ozone ~ s(Temp), Gamma("identity"), train), test)'

DEFECTS = [
    Defect(
        "gam/timestamp",
        "R drops a linear term that is far from zero relative to its range.",
        "The same fit as for the centered term",
        Example(
            _NUMBERS,
            WITH_TIMESTAMP,
            "fitted(gam(medv ~ stamp + s(lstat), data = train))",
            f"fitted(gam(medv ~ {CENTERED_TIMESTAMP} + s(lstat), data = train))",
        ),
        {"gam": {"tol": 1e-7}},
    ),
    Defect(
        "gam/separated",
        "R returns a fit of completely separated classes, or one that has not converged in 30 iterations.",
        "Up to 200 iterations, and then an error",
        Example(
            INVALID_INPUT,
            IRIS,
            'fitted(gam(I(Species == "setosa") ~ s(Petal.Length), binomial, train))',
        ),
        {"gam": ALLOW_NONCONVERGENCE},
        error_pattern="^The classes are completely separated",
    ),
    Defect(
        "gam/clustered-x",
        "On tightly clustered x, rounding misleads R's search for `df`, and local scoring silently fails to converge.",
        "The requested `df`, and convergence",
        Example(
            _NUMBERS,
            use_dataset("OJ").use_all_rows(),
            f"{_CLUSTERED_FIT.format('')}$additive.predictors",
            f"""m <- {_CLUSTERED_FIT.format(", spar = 1.76")}
for (step in 1:5) {{
  compute_df_error <- function(spar) gam.s(train$LoyalCH, m$y, m$weights, df = 0, spar = spar)$nl.df - 3
  spar <- uniroot(compute_df_error, c(1.5, 2), tol = 1e-6)$root
  m <- eval(bquote({_CLUSTERED_FIT.format(", spar = .(spar)")}))
}}
m$additive.predictors""",
        ),
    ),
    Defect(
        "gam/df-beyond-the-values",
        "If x has too few distinct values, R's `s` silently fits fewer df than requested.",
        "An error",
        Example(INVALID_INPUT, WAGE, "deviance(gam(wage ~ s(year, 10), data = train))"),
        error_pattern=r"its \d+ distinct values",
    ),
    Defect(
        "gam/span-too-small",
        "If `span` leaves `lo` too few points to determine a local polynomial, R returns one of the many solutions.",
        "An error",
        Example(INVALID_INPUT, WAGE, "deviance(gam(wage ~ lo(year, span = 0.3), data = train))"),
        error_pattern=r"too few for a local polynomial of \d+ terms",
    ),
    Defect(
        "gam/constant-in-lo",
        "If one of several variables in `lo` is constant, every local fit is singular, and R returns one of the many solutions.",
        "An error",
        Example(
            INVALID_INPUT, SEATS, "deviance(gam(Sales ~ lo(Price, I(0 * Age + 1)), data = train))"
        ),
        error_pattern="one of its variables is constant",
    ),
    Defect(
        "gam/zero-weights",
        "With both `s` and `lo`, R raises an error for a weight of zero.",
        "The fit",
        Example(
            _NUMBERS, SEATS, _ZERO_WEIGHTS.format("gam"), _ZERO_WEIGHTS.format("fit_corrected_gam")
        ),
        rewrites=[Rewrite(rewrites.allow_zero_weights)],
    ),
    Defect(
        None,
        "With `degree = 2`, R's `lo` writes beyond its workspace, which can raise an error or crash R.",
        "The fit",
        rewrites=[
            Rewrite(rewrites.enlarge_loess_workspace, stage)
            for stage in (Stage.EQUIVALENT, Stage.AFTER_CRASH)
        ],
    ),
    Defect(
        "gam/invalid-step",
        "If a step of local scoring gives means outside the range of the family, R returns them, with a deviance of NaN.",
        "The step is halved, as in `glm`; an error if the means do not become valid",
        Example(
            _NUMBERS,
            _COMPLETE_AIR,
            _INVALID_STEP.format("gam"),
            _INVALID_STEP.format("fit_corrected_gam"),
        ),
        rewrites=[
            Rewrite(rewrites.use_corrected_gam, Stage.ALTERNATIVE, rewrites.has_undefined_deviance)
        ],
        error_pattern="the fitted means are outside the valid range",
    ),
    Defect(
        "gam/far-from-zero",
        "R rounds x to six digits, however much information that loses.",
        "Rounded only if x moves by at most a thousandth of its range",
        Example(
            _NUMBERS,
            WAGE,
            "predict(gam(wage ~ s(age + 1e6), data = train), test)",
            "predict(gam(wage ~ s(age), data = train), test)",
        ),
    ),
    Defect(
        "gam/df-of-three",
        "With three variables in `lo`, R's leverages, and so its df and standard errors, are not those of its smoother.",
        "The diagonal of the smoother matrix",
        Example(
            _NUMBERS,
            SEATS,
            f"{THREE_VARIABLE_FIT}$nl.df",
            f"""m <- {THREE_VARIABLE_FIT}
x <- as.matrix(train[c("Price", "CompPrice", "Income")])
compute_leverage <- function(i) 1 - gam.lo(x, as.numeric(1:nrow(x) == i), span = 0.6)$residuals[i]
c(m$nl.df[[1]], sum(sapply(1:nrow(x), compute_leverage)))""",
        ),
    ),
    Defect(
        "gam/aic-of-counts",
        "R's binomial AIC is wrong for counts or weights.",
        "The AIC of the binomial likelihood",
        Example(
            _NUMBERS,
            ESOPH,
            f"AIC({COUNT_FIT})",
            f"""m <- {COUNT_FIT}
log_likelihoods <- with(train, dbinom(ncases, ncases + ncontrols, fitted(m), log = TRUE))
2 * (nrow(train) - m$df.residual - sum(log_likelihoods))""",
        ),
    ),
    Defect(
        "gam/bic",
        "R's `logLik` and `BIC` omit the nonlinear df from the number of parameters.",
        "They are included",
        Example(
            _NUMBERS,
            AUTO,
            f"BIC({SPLINE_FIT})",
            f"m <- {SPLINE_FIT}\nn <- nrow(train)\nAIC(m) + (log(n) - 2) * (n - m$df.residual + 1)",
        ),
    ),
    Defect(
        "gam/null-deviance-with-offset",
        "R's `null.deviance` ignores an offset.",
        "It is included",
        Example(
            _NUMBERS,
            HITTERS,
            f"gam({_OFFSET_ARGUMENTS.format('s(Years)')})$null.deviance",
            f"deviance(glm({_OFFSET_ARGUMENTS.format('1')}))",
        ),
    ),
]
NOTES = """\
R's `iter`, which `summary` prints, is NA or a count of backfitting passes; pysml's counts the
iterations of local scoring. For `se.fit` with `newdata`, R warns and returns only the fit; pysml
raises an error. R ignores `contrasts`, which pysml applies, and `spar`
together with `df`, for which pysml raises an error. Without residual degrees of freedom, R's
dispersion is negative and pysml's is NaN. R's p-values of nonlinear components are rounded to
multiples of 1.1e-16; pysml's keep their relative accuracy.
"""
