"""The defects of `lda` and `qda`."""

from ...core.defect import Defect, Example, Rewrite, Stage
from ...core.fit_call import FitCall
from .cases import DEFECTIVE, INVALID_INPUT, IRIS, IRIS_FRAMES

_BY_POSITION = {"match_names": False}
_REORDERED_PRIOR = "c(virginica = 0.8, setosa = 0.15, versicolor = 0.05)"
_RARE_DUMMY_CALL = "lda(Species ~ Sepal.Width + I(Sepal.Length < 4.35), train, CV = TRUE)"


def _correct_cross_validation(call: FitCall) -> FitCall | None:
    is_affected = call.get_constant("CV") is True
    return call.wrap_code("correct_cross_validation({})") if is_affected else None


DEFECTS = [
    Defect(
        "MASS/reordered-columns",
        "Without a formula, R matches the columns of `newdata` by position, although their names "
        "show another order.",
        "The columns are matched by name",
        Example(DEFECTIVE, IRIS_FRAMES, "predict(lda(x, y), new)", "predict(lda(x, y), new[4:1])"),
        {"predict": _BY_POSITION},
    ),
    Defect(
        "MASS/reordered-prior",
        "R ignores the names of `prior`, so one in another order goes to the wrong groups.",
        "The prior is matched by name",
        Example(
            DEFECTIVE,
            IRIS,
            f"lda(Species ~ ., train, prior = {_REORDERED_PRIOR})",
            "lda(Species ~ ., train, prior = c(0.15, 0.05, 0.8))",
        ),
        {"lda": _BY_POSITION, "qda": _BY_POSITION},
    ),
    Defect(
        "MASS/prior-of-empty-group",
        "R drops an empty group without rescaling the `prior` of the others, so it centers the "
        "discriminants at the wrong point and can add a spurious one.",
        "An error",
        Example(
            INVALID_INPUT,
            IRIS,
            "lda(Species ~ ., train, prior = c(0.2, 0.3, 0.5), subset = 40:113)",
        ),
        error_pattern="prior must be 0 for the empty groups",
    ),
    Defect(
        "MASS/singular-leave-one-out",
        "With `CV = TRUE`, the posterior of an outlier underflows to NaN. If the covariance of "
        "`lda` is singular without some row, that row's posterior is noise and all can be NaN.",
        "Only the row of a singular covariance is missing",
        Example(DEFECTIVE, IRIS, _RARE_DUMMY_CALL, f"correct_cross_validation({_RARE_DUMMY_CALL})"),
        rewrites=[Rewrite(_correct_cross_validation, Stage.ALTERNATIVE)],
    ),
]
NOTES = """\
`lda` and `qda` have the methods `moment` and `mle`, and `predict` has `plug-in`. The signs of the
discriminants are R's, except where rounding decides R's own. `predict` without `newdata` uses the
stored training rows. R evaluates the call's data again.
"""
