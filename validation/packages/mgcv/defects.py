"""The defects of mgcv."""

from ...adapters.values import build_value_adapter
from ...core.case_data import use_dataset
from ...core.defect import Defect, Example, Rewrite, Stage
from ...core.fit_call import FitCall
from ..stats import defects as stats
from . import rewrites
from .adapters import INVALID_INPUT, MGCV
from .cases import ARBITRARY_SHRINKAGE, FIX_SHRINKAGE, MCYCLE
from .tolerances import GAM_SELECTED

_NUMBERS = build_value_adapter("mgcv: R defects", "mgcv", GAM_SELECTED)
_SMOOTHS = "s(lstat) + s(rm) + s(crim) + s(dis)"
_UNPENALIZED_FIT = 'gam(medv ~ rm, Gamma("identity"), data = train, method = "ML")'
_KNOWN_SCALE_FIT = "gam(accel ~ s(times), data = train, scale = 500)"


def _fix_shrinkage(call: FitCall) -> FitCall | None:
    return call.wrap_code(FIX_SHRINKAGE.format("{\n{}\n}")) if '"cs"' in call.to_code() else None


DEFECTS = [
    Defect(
        "mgcv/cs-reml",
        ARBITRARY_SHRINKAGE,
        "Always the same penalty",
        rewrites=[Rewrite(_fix_shrinkage, Stage.ALTERNATIVE)],
    ),
    Defect(
        "mgcv/zero-weights",
        "R counts rows of weight zero as observations, which understates the scale.",
        "They are not counted",
        Example(
            _NUMBERS,
            stats.BOSTON,
            'gam(medv ~ rm, data = train, weights = as.numeric(age > 80), method = "REML")$scale',
            'gam(medv ~ rm, data = train, subset = age > 80, method = "REML")$scale',
        ),
        {"gam": {"count_zero_weights": True}},
    ),
    Defect(
        "mgcv/constant-column",
        "R's REML counts aliased columns, so a constant column changes the fit.",
        "They are not counted",
        Example(
            _NUMBERS,
            use_dataset("mcycle").add_step("d$year <- 2020", 'd["year"] = 2020.0').split_rows(),
            'fitted(gam(accel ~ s(times) + year, data = train, method = "REML"))',
            'fitted(gam(accel ~ s(times), data = train, method = "REML"))',
        ),
        {"gam": {"count_aliased_columns": True}},
    ),
    Defect(
        "mgcv/predict-with-offset",
        "R's `predict` silently omits an `offset` argument.",
        "`include_offset` is required",
        Example(
            INVALID_INPUT,
            use_dataset("Hitters").split_rows(),
            "predict(gam(HmRun ~ s(Years), poisson, train, offset = log(AtBat)), test)",
        ),
        {"predict": {"include_offset": False}},
        error_pattern="was fitted with offset=",
    ),
    Defect(
        "mgcv/not-estimable",
        stats.NOT_ESTIMABLE,
        "An error",
        Example(
            INVALID_INPUT,
            stats.BOSTON,
            "predict(gam(medv ~ s(rm) + chas, data = train, subset = chas == 0), test)",
        ),
        {"predict": {"rankdeficient": "simple"}},
        error_pattern="the training data do not determine the coefficient",
    ),
    Defect(
        "mgcv/separated",
        "R returns a fit of completely separated classes, or one that has not converged.",
        "An error",
        Example(
            INVALID_INPUT,
            stats.IRIS,
            'fitted(gam(I(Species == "setosa") ~ s(Petal.Length), binomial, train))',
        ),
        {"gam": stats.ALLOW_NONCONVERGENCE},
        error_pattern="The classes are completely separated",
    ),
    Defect(
        "mgcv/small-unit",
        "R stops its search early if the response is very small or, under REML and ML, very large, so the fit depends on its unit.",
        "A unit-invariant stopping rule, where that moves a fitted value by over 0.001 sd",
        Example(
            _NUMBERS,
            stats.BOSTON,
            f"summary(gam(I(medv / 1e6) ~ {_SMOOTHS}, data = train))$edf",
            f"summary(gam(medv ~ {_SMOOTHS}, data = train))$edf",
        ),
        {"gam": {"r_stopping_rule": True}},
    ),
    Defect(
        "mgcv/small-k",
        "R warns, and increases a `k` that is below the minimum of its basis.",
        "An error",
        Example(INVALID_INPUT, stats.BOSTON, "fitted(gam(medv ~ s(rm, k = 2), data = train))"),
        {"gam": {"clip_k": True}},
        error_pattern=r"k must be at least \d+ for the basis",
    ),
    Defect(
        "mgcv/timestamp",
        "R drops the intercept if a linear term is far from zero relative to its range.",
        "The same fit as for the centered term; no argument reproduces R",
        Example(
            _NUMBERS,
            stats.WITH_TIMESTAMP,
            "fitted(gam(medv ~ stamp + s(lstat), data = train))",
            f"fitted(gam(medv ~ {stats.CENTERED_TIMESTAMP} + s(lstat), data = train))",
        ),
    ),
    Defect(
        "mgcv/known-scale",
        "With a known `scale`, R's gaussian AIC ignores the residuals.",
        "The AIC of the gaussian likelihood",
        Example(
            MGCV,
            MCYCLE,
            _KNOWN_SCALE_FIT,
            f"correct_gaussian_aic({_KNOWN_SCALE_FIT})",
        ),
        rewrites=[Rewrite(rewrites.correct_known_scale_aic)],
    ),
    Defect(
        None,
        "With weights of zero, R's gaussian AIC is infinite.",
        "The AIC of the other rows",
        rewrites=[Rewrite(rewrites.correct_zero_weight_aic)],
    ),
    Defect(
        "mgcv/ml-without-penalties",
        'R raises a LAPACK error for `method = "ML"` if the model has no penalty and its link gives a row a negative Newton weight.',
        "Fits it",
        Example(
            MGCV,
            stats.BOSTON,
            _UNPENALIZED_FIT,
            _UNPENALIZED_FIT.replace("gam(", "fit_unpenalized_ml("),
        ),
        rewrites=[Rewrite(rewrites.fit_unpenalized_ml, Stage.ALTERNATIVE, rewrites.is_unpenalized)],
    ),
    Defect(
        None,
        "R's optimizer for a gaussian GCV or UBRE score loses accuracy if the penalties or columns differ in size by a factor of about 1e9.",
        "The fit that R's optimizer for other families finds",
        rewrites=[
            Rewrite(transform, Stage.ALTERNATIVE, rewrites.may_lose_accuracy)
            for transform in rewrites.NEWTON_REWRITES
        ],
    ),
    Defect(
        None,
        "R fits with an approximation of the thin plate basis that its `predict` evaluates, so its fitted values and its predictions for the same rows differ by about 1e-8.",
        "The evaluated basis for both",
        rewrites=[
            Rewrite(rewrites.use_evaluated_basis, Stage.ALTERNATIVE, rewrites.has_fixed_thin_plate)
        ],
    ),
    Defect(
        None,
        "If a variable's values are symmetric, rounding error determines a reflection in R's thin plate basis, and with it the meaning of `sp` and a constant in the REML score.",
        "One of the bases that R builds after a change of 1e-11 in the values",
        rewrites=[
            Rewrite(transform, Stage.ALTERNATIVE, rewrites.has_arbitrary_reflection)
            for transform in rewrites.SYMMETRY_REWRITES
        ],
    ),
    Defect(
        None,
        "If two unpenalized columns are equal, rounding error determines which one R drops, and so the coefficients and the edf of each term.",
        "One of the fits that R returns after a change of 1e-11 in the scale of each column",
        rewrites=[
            Rewrite(transform, Stage.ALTERNATIVE, rewrites.is_rank_deficient)
            for transform in rewrites.SCALING_REWRITES
        ],
    ),
    Defect(
        "mgcv/mean-on-the-boundary",
        "If the link allows invalid means, R can stall on their boundary, and then returns an unconverged fit, raises an error or runs for minutes.",
        "The fit from a smoother start, or an error if that is on the boundary too",
        Example(
            INVALID_INPUT,
            use_dataset("Hitters").split_rows(),
            'fitted(gam(HmRun ~ s(CHmRun, sp = 1) + RBI, poisson("identity"), train))',
        ),
        rewrites=[
            Rewrite(
                rewrites.start_at_constant_mean, Stage.ALTERNATIVE, rewrites.may_reach_boundary
            ),
            Rewrite(rewrites.start_at_constant_mean, Stage.AFTER_CRASH),
        ],
        error_pattern="puts a mean on the boundary",
    ),
    Defect(
        "mgcv/no-residual-df",
        "If the unpenalized terms interpolate the data, R raises an error or returns a scale, a smoothness and a score that rounding error determines.",
        "An error",
        Example(
            INVALID_INPUT,
            stats.BOSTON,
            'gam(medv ~ rm + lstat, data = train, subset = 1:3, method = "ML")$scale',
        ),
        error_pattern="unpenalized coefficients interpolate the data",
    ),
    Defect(
        "mgcv/collinear-thin-plate",
        "R fits a thin plate spline of collinear variables, with a basis that rounding error determines.",
        "An error",
        Example(INVALID_INPUT, MCYCLE, "fitted(gam(accel ~ s(times, I(2 * times)), data = train))"),
        error_pattern="its variables are collinear",
    ),
    Defect(
        "mgcv/other-basis",
        "R has more bases, families and methods.",
        "An error that names the unsupported one",
        Example(INVALID_INPUT, MCYCLE, 'coef(gam(accel ~ s(times, bs = "gp"), data = train))'),
        error_pattern="pysml does not support the basis",
    ),
    Defect(
        "mgcv/odd-name",
        stats.NONSYNTACTIC_NAME,
        "Fits it",
        Example(
            _NUMBERS,
            stats.WITH_NONSYNTACTIC_NAME,
            "predict(gam(accel ~ s(`time (ms)`), data = train), test)",
            stats.RENAMING_CODE + "c(predict(gam(accel ~ s(t), data = train), test))",
        ),
        rewrites=[Rewrite(rewrites.rename_columns)],
    ),
    Defect(
        "mgcv/text-in-a-smooth",
        'R raises an error for text or a logical as `by` or in `bs = "re"`.',
        "It is a factor; a logical `by` is 0 or 1",
        Example(
            _NUMBERS,
            use_dataset("cats").convert_to_text("Sex").use_all_rows(),
            "fitted(gam(Hwt ~ Sex + s(Bwt, by = Sex, k = 5), data = train))",
            "fitted(gam(Hwt ~ Sex + s(Bwt, by = Sex, k = 5), data = transform(train, Sex = factor(Sex))))",
        ),
        rewrites=[Rewrite(rewrites.convert_smooth_variables)],
    ),
    Defect(
        "mgcv/new-level-of-a-random-effect",
        "R warns, and gives a new level of a random effect an effect of zero.",
        "An error that names the level",
        Example(
            INVALID_INPUT,
            use_dataset("iris").add_step(
                "train <- d[1:100, ]\nnew <- test <- d[101:150, ]",
                "train = d[:100]\nnew = test = d[100:]",
            ),
            'predict(gam(Sepal.Length ~ Sepal.Width + s(Species, bs = "re"), data = train), test)',
        ),
        error_pattern="has the new level",
    ),
]
NOTES = """\
`concurvity` treats all parametric columns as `para`, whereas R takes only the first. See also
[how close the fits are](gam.md#how-close-to-r).
"""
