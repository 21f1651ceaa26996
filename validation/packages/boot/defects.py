"""The defects of boot."""

from ...core.case_data import use_dataset
from ...core.defect import Defect, Example
from .adapters import build_error_adapter, build_interval_adapter
from .cases import CARSEATS, CATS

_ERRORS = build_error_adapter("boot: R defects in cv.glm")
_TWO_STATISTICS = "boot(cbind(train$Sales, train$Price), cov, 200)"

DEFECTS = [
    Defect(
        "boot/dropped-rows",
        "If the model has dropped rows, `cv.glm` pairs predictions with the responses of other rows, and returns NA.",
        "An error",
        Example(
            _ERRORS,
            use_dataset("cats").insert_missing("Bwt", 20).use_all_rows(),
            "cv.glm(train, glm(Hwt ~ Bwt, data = train), K = 4)",
        ),
        error_pattern=r"glmfit has \d+ rows",
    ),
    Defect(
        "boot/linear-model",
        "`cv.glm` silently returns NaN for a model from `lm`.",
        "An error",
        Example(_ERRORS, CATS, "cv.glm(train, lm(Hwt ~ Bwt, train), K = 4)"),
        error_pattern="Expected a model from glm",
    ),
    Defect(
        "boot/assumed-variance",
        "By default, `boot.ci` takes the second of several statistics, such as a slope, as the variance of the first, and prints a studentized interval from it.",
        "A studentized interval only on request",
        Example(
            build_interval_adapter("boot: R defects in intervals"),
            CARSEATS,
            f"boot.ci({_TWO_STATISTICS})",
            f"boot.ci({_TWO_STATISTICS}, index = 1)",
        ),
        {"boot.ci": {"assume_variance": True}},
    ),
]

NOTES = ""
