"""The defects of package stats. The GAM packages share some of them."""

from ...adapters.values import build_value_adapter
from ...core.case_data import use_dataset
from ...core.defect import Defect, Example, Rewrite, Stage
from ...core.tolerances import LINEAR_ALGEBRA
from . import rewrites
from .multivariate_adapters import T_TEST
from .multivariate_cases import SAMPLES
from .smoother_cases import BOSTON_XY, INVALID_INPUT, MCYCLE, MCYCLE_XY
from .spline_reference import FALSE_MINIMUM, LOST_DIGITS, MISSED_DF
from .tolerances import DF_SEARCH, SMOOTHERS

_LINEAR = build_value_adapter("lm and glm: R defects", "stats", LINEAR_ALGEBRA)
_REJECTED = build_value_adapter("lm and glm: invalid input", "stats", LINEAR_ALGEBRA)
_SMOOTHER = build_value_adapter("Smoothers: R defects", "stats", SMOOTHERS)
_DF_SEARCH = build_value_adapter(_SMOOTHER.title, "stats", DF_SEARCH)

BOSTON, IRIS = use_dataset("Boston").split_rows(), use_dataset("iris").split_rows()
WITH_TIMESTAMP = (
    use_dataset("Boston")
    .add_step("d$stamp <- 1.7e9 + d$age %/% 2", 'd["stamp"] = 1.7e9 + d.age // 2')
    .split_rows()
)
CENTERED_TIMESTAMP = "I(stamp - 1.7e9)"
WITH_NONSYNTACTIC_NAME = (
    use_dataset("mcycle")
    .add_step('names(d)[1] <- "time (ms)"', 'd = d.rename(columns={"times": "time (ms)"})')
    .split_rows()
)
RENAMING_CODE = 'train <- setNames(train, c("t", "accel"))\ntest <- setNames(test, names(train))\n'
NONSYNTACTIC_NAME = "R raises an error for a column name that needs backticks."
NOT_ESTIMABLE = (
    "R's `predict` returns arbitrary values for rows that a rank-deficient fit does not determine."
)
ALLOW_NONCONVERGENCE = {"allow_nonconvergence": True}
_SLOW_GLM = 'glm(crim ~ indus, gaussian("log"), train{})'
_LOESS_ERRORS = "predict(loess(accel ~ times, train, weights = {}), test, se = TRUE)$se.fit"
_FIVE_ROWS = "c(0.60, -1.00, -0.50, -0.70, -0.20), c(3.56, -1.15, -3.21, -2.96, -1.18)"

DEFECTS = [
    Defect(
        "stats/lm-timestamp",
        "R's `lm` drops a predictor that is far from zero relative to its range, such as Unix seconds.",
        "The same fit as for the centered predictor",
        Example(
            _LINEAR,
            WITH_TIMESTAMP,
            "predict(lm(medv ~ stamp * rm, train), test)",
            f"predict(lm(medv ~ {CENTERED_TIMESTAMP} * rm, train), test)",
        ),
        {"lm": {"tol": 1e-7}, "predict": {"rankdeficient": "simple"}},
    ),
    Defect(
        "stats/glm-squared-timestamp",
        "R's `glm` drops the square of a predictor that is far from zero relative to its range.",
        "The same fit as for the centered predictor",
        Example(
            _LINEAR,
            WITH_TIMESTAMP,
            "fitted(glm(rad ~ rm + I(stamp^2) + stamp, poisson, train))",
            f"fitted(glm(rad ~ rm + poly({CENTERED_TIMESTAMP}, 2), poisson, train))",
        ),
        {"glm": {"tol": 1e-11}},
    ),
    Defect(
        "stats/glm-slow-convergence",
        "R's `glm` warns, and returns the 25th iterate of a fit that has not converged.",
        "Up to 200 iterations",
        Example(
            _LINEAR,
            BOSTON,
            f"coef({_SLOW_GLM.format('')})",
            f"coef({_SLOW_GLM.format(', control = list(maxit = 200)')})",
        ),
        {"glm": ALLOW_NONCONVERGENCE},
        rewrites=[Rewrite(rewrites.raise_glm_iteration_limit, Stage.ALTERNATIVE)],
    ),
    Defect(
        "stats/glm-no-convergence",
        "R's `glm` warns, and returns the 25th iterate of a fit that oscillates.",
        "An error",
        Example(_REJECTED, BOSTON, 'coef(glm(medv ~ rm, Gamma("identity"), train))'),
        {"glm": ALLOW_NONCONVERGENCE},
        error_pattern=r"glm did not converge in \d+ iterations",
    ),
    Defect(
        "stats/glm-separated",
        "R's `glm` returns arbitrary coefficients for classes that are completely separated.",
        "An error",
        Example(
            _REJECTED, IRIS, 'fitted(glm(I(Species == "setosa") ~ Petal.Length, binomial, train))'
        ),
        {"glm": ALLOW_NONCONVERGENCE},
        error_pattern="The classes are completely separated",
    ),
    Defect(
        "stats/not-estimable",
        NOT_ESTIMABLE,
        'An error, or NaN with `rankdeficient="NA"`',
        Example(
            _REJECTED, BOSTON, "predict(lm(medv ~ rm + chas, train, subset = chas == 0), test)"
        ),
        {"predict": {"rankdeficient": "simple"}},
        error_pattern="rows of newdata cannot be predicted",
    ),
    Defect(
        "stats/weighted-prediction-interval",
        "For a weighted fit's prediction interval, R warns and gives each new row a weight of 1.",
        "`weights` is required",
        Example(
            _REJECTED,
            BOSTON,
            'predict(lm(medv ~ rm, train, weights = tax), test, interval = "prediction")',
        ),
        {"predict": {"weights": 1}},
        error_pattern="a prediction interval depends on the weight",
    ),
    Defect(
        "stats/loess-span-and-enp",
        "R's `loess` warns, and ignores `enp.target` if `span` is given too.",
        "An error",
        Example(
            INVALID_INPUT, BOSTON, "fitted(loess(medv ~ rm, train, span = 0.5, enp.target = 4))"
        ),
        {"loess": {"enp_target": None}},
        error_pattern="Specify span or enp_target, not both",
    ),
    Defect(
        "stats/glm-three-classes",
        "R's binomial `glm` silently merges all classes but the first.",
        "An error",
        Example(_REJECTED, IRIS, "deviance(glm(Species ~ Sepal.Width, binomial, train))"),
        error_pattern="binomial needs a response with two levels",
    ),
    Defect(
        None,
        "With nearly dependent columns, as under separation, the steps of R's `glm` lose digits.",
        "Each step is refined in double-double arithmetic",
        rewrites=[Rewrite(rewrites.refine_glm_steps, Stage.ALTERNATIVE, rewrites.has_r_result)],
    ),
    Defect(
        "stats/glm-zero-weights",
        "With a weight of zero, R's Gaussian `glm` has an infinite AIC, and its binomial `glm` "
        "computes that row's residuals from a response of 0.",
        "The AIC of the other rows, and residuals from the actual response",
        Example(
            _LINEAR,
            BOSTON,
            "AIC(glm(medv ~ rm, gaussian, train, weights = chas))",
            "AIC(glm(medv ~ rm, gaussian, train, subset = chas == 1))",
        ),
        rewrites=[Rewrite(rewrites.correct_glm_zero_weights, Stage.ALTERNATIVE)],
    ),
    Defect(
        "stats/loess-zero-weights",
        "With a weight of zero, the standard errors of R's `loess` are NaN.",
        "Their limit as that weight goes to zero",
        Example(
            _SMOOTHER,
            MCYCLE,
            _LOESS_ERRORS.format("floor(times) %% 4"),
            _LOESS_ERRORS.format("pmax(floor(times) %% 4, 1e-200)"),
        ),
        rewrites=[Rewrite(rewrites.replace_loess_zero_weights, Stage.ALTERNATIVE)],
    ),
    Defect(
        "stats/df-beyond-the-search",
        MISSED_DF,
        "The requested `df`",
        Example(
            _DF_SEARCH,
            BOSTON_XY,
            "smooth.spline(x, y, df = 4, all.knots = TRUE)$y",
            "smooth.spline(x, y, df = 4, all.knots = TRUE, control.spar = list(high = 2))$y",
        ),
    ),
    Defect("stats/r-fails-skewed-cv", LOST_DIGITS, "No such loss"),
    Defect(
        "stats/false-minimum",
        FALSE_MINIMUM,
        "A second search on the exact criterion",
        Example(
            _DF_SEARCH,
            MCYCLE_XY,
            f"smooth.spline({_FIVE_ROWS}, cv = TRUE)$y",
            f"smooth.spline({_FIVE_ROWS}, cv = TRUE, control.spar = list(low = -0.2))$y",
        ),
    ),
    Defect(
        "stats/df-beyond-the-knots",
        "R's `smooth.spline` silently misses a `df` that its knots cannot give.",
        "An error",
        Example(INVALID_INPUT, MCYCLE_XY, "smooth.spline(x, y, df = 90)$df"),
        error_pattern=r"df = .* cannot be reached",
    ),
    Defect(
        "stats/span-above-1",
        "R's `loess` accepts a span above 1.",
        "Not supported",
        Example(INVALID_INPUT, MCYCLE, "loess(accel ~ times, train, span = 2)$s"),
        error_pattern="span must be at most 1",
    ),
    Defect(
        "stats/robust-loess-of-six",
        'R\'s `loess` accepts `family = "symmetric"` with fewer than seven rows.',
        "Not supported",
        Example(
            INVALID_INPUT,
            MCYCLE,
            'loess(accel ~ times, train, subset = 1:6, span = 1, degree = 1, family = "symmetric")$s',
        ),
        error_pattern="A robust loess needs at least 7 rows",
    ),
    Defect(
        "stats/singular-loess",
        "R's `loess` warns, and uses a pseudoinverse where a local fit is singular.",
        "An error",
        Example(INVALID_INPUT, BOSTON, "loess(medv ~ rad, train, span = 0.3)$s"),
        error_pattern=(
            "leaves too few distinct points for a local fit|too few for a local polynomial"
            "|A predictor is constant, or constant between"
        ),
    ),
    Defect(
        "stats/loess-odd-name",
        NONSYNTACTIC_NAME.replace("R raises", "R's `loess` raises"),
        "Fits it",
        Example(
            _SMOOTHER,
            WITH_NONSYNTACTIC_NAME,
            "predict(loess(accel ~ `time (ms)`, train), test)",
            RENAMING_CODE + "predict(loess(accel ~ t, train), test)",
        ),
        rewrites=[Rewrite(rewrites.rename_loess_columns)],
    ),
    Defect(
        "stats/all-knots-on-the-boundary",
        "If ties put all knots of `bs` on the boundary, R warns and leaves them there.",
        "An error",
        Example(INVALID_INPUT, MCYCLE, "coef(lm(accel ~ bs(pmax(times, 30), df = 4), train))"),
        error_pattern="all of its knots fall on the boundary",
    ),
    Defect(
        "stats/t.test-interval",
        "The confidence interval of `t.test` loses digits if `mu` is far from the mean.",
        "The interval does not depend on `mu`",
        Example(T_TEST, SAMPLES, "t.test(x, mu = 1e12)", "correct_test_interval(x, mu = 1e12)"),
        rewrites=[Rewrite(rewrites.correct_test_interval)],
    ),
]
NOTES = """\
R warns and ignores `contrasts` for a name that is not in the formula, and drops stored contrasts of
reduced rank when a level is unused; pysml raises an error for both. R's `loess` raises an error for
a date, which pysml converts to a number. A difference of two date-times is in seconds, whereas R
selects a unit from the values. Polynomial contrasts can differ from R's in the last bits.

The `summary` of an `lm` omits rows of weight zero from the residual quartiles. Python does not know
the name of your data, so every `Call:` line shows `data = data`. Invalid parameters of `rnorm` and
the other generators are errors, whereas R returns NaN.
"""
