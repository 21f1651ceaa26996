"""The defects of svmpath."""

from ...adapters.values import build_value_adapter
from ...core.case_data import use_dataset
from ...core.defect import Defect, Example
from .cases import MIXTURE, RADIAL, to_signed_matrix
from .tolerances import PATH

_NUMBERS = build_value_adapter("svmpath: R defects", "svmpath", PATH)
_REJECTED = build_value_adapter("svmpath: invalid input", "svmpath", PATH)
_UNSCALED_OJ = (
    use_dataset("OJ")
    .take_every(4)
    .select_columns("Purchase", "WeekofPurchase", "LoyalCH", "PriceDiff")
    .split_rows()
)

DEFECTS = [
    Defect(
        "svmpath/r-fails-cats",
        "With unbalanced or tied data, R returns a path that is not optimal.",
        "The optimal path",
    ),
    Defect(
        "svmpath/r-fails-glass-cubic",
        "R never corrects its rounding error, which grows as lambda decreases.",
        "The solution is refined along the path",
    ),
    Defect(
        "svmpath/r-fails-cats-unscaled",
        "R raises an error for a singular system.",
        "The optimal path; `ridge` and `eps` have no effect",
    ),
    Defect(
        "svmpath/no-silent-truncation",
        "R stops after 3n moves or at `lambda.min`, and predicts below that with its last solution.",
        "No default limit on moves; `predict` continues the path",
        Example(
            _NUMBERS,
            MIXTURE,
            f"predict(svmpath(x, y, {RADIAL}, lambda.min = 1), new, lambda = c(0.1, 0.01))",
            f"predict(svmpath(x, y, {RADIAL}), new, lambda = c(0.1, 0.01))",
        ),
    ),
    Defect(
        "svmpath/coef-below-the-path",
        "Below the last breakpoint, R's `coef` divides by the wrong lambda.",
        "The coefficients at that lambda",
        Example(
            _NUMBERS,
            MIXTURE,
            "coef(svmpath(x, y), lambda = 0.001)$beta0",
            "m <- svmpath(x, y)\ncoef(m, lambda = min(m$lambda))$beta0",
        ),
    ),
    Defect(
        "svmpath/huge-kernel",
        "With very large kernel values, R returns a path that is dominated by rounding error.",
        "An error that says to scale the data",
        Example(
            _REJECTED,
            to_signed_matrix(_UNSCALED_OJ, "Purchase"),
            "svmpath(x, y, param.kernel = 3)$lambda",
        ),
        error_pattern="^Rounding error stops the path near lambda",
    ),
    Defect(
        "svmpath/labels-0-and-1",
        "For the labels 0 and 1, R returns a lambda of -Inf.",
        "An error",
        Example(
            _REJECTED,
            MIXTURE.add_step("y <- (y + 1) / 2", "y = (y + 1) / 2"),
            "svmpath(x, y)$lambda",
        ),
        error_pattern="^y must hold both -1 and 1 and nothing else, not '0'",
    ),
    Defect(
        "svmpath/matrix-without-its-kernel",
        "Given only `K`, R predicts with the linear kernel.",
        "`K` is used for the training rows; an error for `newx`",
        Example(
            _REJECTED, MIXTURE, "predict(svmpath(x, y, K = radial.kernel(x)), new, lambda = 1)"
        ),
        error_pattern="^K was passed without the kernel_function",
    ),
    Defect(
        "svmpath/coef-of-a-radial-fit",
        "R's `coef` of a nonlinear fit returns meaningless weights.",
        "An error",
        Example(_REJECTED, MIXTURE, f"coef(svmpath(x, y, {RADIAL}), lambda = 1)$beta"),
        error_pattern="needs the linear kernel",
    ),
]
NOTES = ""
