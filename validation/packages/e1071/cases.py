"""The cases of `svm` and `tune`."""

from dataclasses import replace

from ...core.case import Case, ModelAdapter
from ...core.case_data import CaseData, use_dataset, use_mixture
from . import errors
from .adapters import TUNE, build_svm_adapter

C_CLASSES, NU_CLASSES = (
    build_svm_adapter("svm: C-classification"),
    build_svm_adapter("svm: nu-classification"),
)
EPS_REGRESSION, NU_REGRESSION = (
    build_svm_adapter("svm: eps-regression"),
    build_svm_adapter("svm: nu-regression"),
)
ONE_CLASS, RESAMPLED = (
    build_svm_adapter("svm: one-class"),
    build_svm_adapter("svm: cross and probability"),
)
INVALID_INPUT = build_svm_adapter("svm: invalid input")

CATS = use_dataset("cats").shift_test_rows("Bwt", 0.05)
IRIS, OJ, SPAM = (
    use_dataset("iris").split_rows(),
    use_dataset("OJ").split_rows(),
    use_dataset("spam").split_rows(),
)
GLASS, SONAR, VEHICLE = (
    use_dataset("Glass").split_rows(),
    use_dataset("Sonar").split_rows(),
    use_dataset("Vehicle").split_rows(),
)
KYPHOSIS, MIXTURE, MCYCLE = (
    use_dataset("kyphosis").split_rows(),
    use_mixture().split_rows(),
    use_dataset("mcycle").split_rows(),
)
BOSTON, WAGE, AIR = (
    use_dataset("Boston").split_rows(),
    use_dataset("Wage").take_every(3).split_rows(),
    use_dataset("airquality").split_rows(),
)
SEATS, HITTERS, AUTO = (
    use_dataset("Carseats").split_rows(),
    use_dataset("Hitters").split_rows(),
    use_dataset("Auto").split_rows(),
)
CANCER, ESOPH = use_dataset("BreastCancer").split_rows(), use_dataset("esoph").split_rows()
CANCER_WITHOUT_ID = use_dataset("BreastCancer").add_step("d$Id <- NULL", 'del d["Id"]').split_rows()
SPARSE_SPAM = use_dataset("spam").take_every(3).split_rows().to_sparse("type")
SPARSE_GLASS, SPARSE_BOSTON = GLASS.to_sparse("Type"), BOSTON.to_sparse("medv")
IRIS_WITH_NA = (
    use_dataset("iris").insert_missing("Sepal.Width", 7).insert_missing("Species", 25).split_rows()
)


def build_case(
    adapter: ModelAdapter,
    name: str,
    data: CaseData,
    arguments: str,
    seed: int = 1,
    **r_arguments: object,
) -> Case:
    """Call `svm` on x and y if `data` is a matrix, and else on the formula before a semicolon."""
    if data.response:
        call = f"svm(x, y, {arguments})" if arguments else "svm(x, y)"
    else:
        formula, comma, other_arguments = arguments.partition("; ")
        call = f"svm({formula}, data = train{', ' if comma else ''}{other_arguments})"
    return Case(f"e1071/{name}", adapter, data, call, seed, r_arguments={"svm": r_arguments})


def build_kernel_cases(
    adapter: ModelAdapter, name: str, data: CaseData, formula: str, other_arguments: str = ""
) -> list[Case]:
    """Return one case for each kernel."""
    prefix = f"{formula}; " if formula else ""
    return [
        build_case(
            adapter,
            f"{name}-{kernel}",
            data,
            f'{prefix}kernel = "{kernel}"{other_arguments and ", "}{other_arguments}',
        )
        for kernel in ("radial", "linear", "polynomial", "sigmoid")
    ]


_NU_C, _NU_R, _ONE = (
    'type = "nu-classification"',
    'type = "nu-regression"',
    'type = "one-classification"',
)

CLASSIFICATION = [
    build_case(C_CLASSES, "cats", CATS, "Sex ~ ."),
    *build_kernel_cases(C_CLASSES, "cats", CATS, "Sex ~ .", "cost = 10"),
    *build_kernel_cases(C_CLASSES, "iris", IRIS, "Species ~ ."),
    *build_kernel_cases(C_CLASSES, "oj", OJ, "Purchase ~ ."),
    *build_kernel_cases(C_CLASSES, "sparse-glass", SPARSE_GLASS, "", "gamma = 0.0002"),
    build_case(
        C_CLASSES, "cats-reversed", use_dataset("cats").reverse_rows().split_rows(), "Sex ~ ."
    ),
    build_case(C_CLASSES, "cats-weights", CATS, "Sex ~ .; class.weights = c(F = 2)"),
    build_case(C_CLASSES, "cats-unscaled", CATS, "Sex ~ .; scale = FALSE, gamma = 2"),
    build_case(C_CLASSES, "cats-interaction", CATS, "Sex ~ log(Bwt) * Hwt"),
    build_case(C_CLASSES, "cats-subset", CATS, "Sex ~ .; subset = 20:120"),
    build_case(C_CLASSES, "iris-petals", IRIS, "Species ~ Petal.Width + Petal.Length; cost = 100"),
    build_case(C_CLASSES, "iris-missing", IRIS_WITH_NA, "Species ~ ."),
    build_case(C_CLASSES, "index-counts-all-rows", IRIS_WITH_NA, "Species ~ .; subset = 10:100"),
    build_case(C_CLASSES, "iris-unused-level", IRIS, 'Species ~ .; subset = Species != "setosa"'),
    build_case(
        C_CLASSES, "iris-matrix", IRIS.to_matrix("Species"), "scale = c(TRUE, FALSE, TRUE, FALSE)"
    ),
    build_case(C_CLASSES, "oj-low-cost", OJ, 'Purchase ~ .; kernel = "linear", cost = 0.01'),
    build_case(C_CLASSES, "oj-high-cost", OJ, 'Purchase ~ .; kernel = "linear", cost = 20'),
    build_case(C_CLASSES, "oj-unscaled", OJ, "Purchase ~ .; scale = FALSE"),
    build_case(C_CLASSES, "oj-no-shrinking", OJ, "Purchase ~ .; cost = 10, shrinking = FALSE"),
    build_case(C_CLASSES, "oj-small-cache", OJ, "Purchase ~ .; cost = 300, cachesize = 0.1"),
    build_case(C_CLASSES, "spam", SPAM, "type ~ ."),
    build_case(C_CLASSES, "sparse-spam", SPARSE_SPAM, "gamma = 0.001, cost = 10"),
    build_case(
        C_CLASSES, "glass-inverse-weights", GLASS, 'Type ~ .; class.weights = "inverse", cost = 50'
    ),
    build_case(
        C_CLASSES, "glass-weights", GLASS, 'Type ~ .; class.weights = c("3" = 4, "6" = 2.5)'
    ),
    build_case(C_CLASSES, "vehicle", VEHICLE, "Class ~ .; cost = 10, tolerance = 1e-05"),
    build_case(
        C_CLASSES, "sonar", SONAR, 'Class ~ .; kernel = "polynomial", degree = 2, coef0 = 1'
    ),
    build_case(C_CLASSES, "kyphosis", KYPHOSIS, "Kyphosis ~ .; class.weights = c(present = 3)"),
    build_case(C_CLASSES, "cancer-ordered-missing", CANCER_WITHOUT_ID, "Class ~ ."),
    build_case(
        C_CLASSES, "wage-factors", WAGE, "education ~ age + wage + maritl + jobclass + region"
    ),
    build_case(
        C_CLASSES, "auto-numeric-classes", AUTO, 'origin ~ mpg + weight; type = "C-classification"'
    ),
    build_case(C_CLASSES, "seats-computed-response", SEATS, "factor(Sales > 8) ~ . + Price:US"),
    build_case(C_CLASSES, "mixture", MIXTURE, "y ~ .; gamma = 1, scale = FALSE"),
    build_case(C_CLASSES, "mixture-high-cost", MIXTURE, 'y ~ .; kernel = "linear", cost = 10000'),
    build_case(
        C_CLASSES,
        "constant-column",
        use_dataset("cats").add_step("d$legs <- 4", 'd["legs"] = 4.0').split_rows(),
        "Sex ~ .",
        r_scaling=True,
    ),
    *build_kernel_cases(NU_CLASSES, "nu-cats", CATS, "Sex ~ .", _NU_C),
    *build_kernel_cases(NU_CLASSES, "nu-vehicle", VEHICLE, "Class ~ .", f"{_NU_C}, nu = 0.6"),
    build_case(NU_CLASSES, "nu-oj", OJ, f"Purchase ~ .; {_NU_C}, nu = 0.4"),
    build_case(NU_CLASSES, "nu-iris-missing", IRIS_WITH_NA, f"Species ~ .; {_NU_C}, nu = 0.2"),
    build_case(NU_CLASSES, "nu-sparse-spam", SPARSE_SPAM, f"{_NU_C}, nu = 0.3, gamma = 0.001"),
    build_case(
        NU_CLASSES,
        "nu-weights-ignored",
        KYPHOSIS,
        f"Kyphosis ~ .; {_NU_C}, nu = 0.3, class.weights = c(present = 3)",
        class_weights=None,
    ),
    *build_kernel_cases(ONE_CLASS, "one-cats", CATS, "~ Bwt + Hwt"),
    *build_kernel_cases(ONE_CLASS, "one-boston", BOSTON, "~ .", "nu = 0.1, coef0 = 1"),
    build_case(
        ONE_CLASS, "one-air", AIR, "~ Ozone + Temp + Wind; nu = 0.2, subset = !is.na(Ozone)"
    ),
    build_case(ONE_CLASS, "one-sparse-spam", SPARSE_SPAM, f"{_ONE}, nu = 0.1, gamma = 0.0001"),
]

REGRESSION = [
    *build_kernel_cases(EPS_REGRESSION, "eps-cats", CATS, "Hwt ~ Bwt"),
    *build_kernel_cases(EPS_REGRESSION, "eps-boston", BOSTON, "medv ~ ."),
    build_case(
        EPS_REGRESSION, "eps-mcycle", MCYCLE, "accel ~ times; gamma = 5, cost = 10, epsilon = 0.3"
    ),
    build_case(
        EPS_REGRESSION,
        "eps-mcycle-unscaled",
        MCYCLE,
        "accel ~ times; scale = FALSE, gamma = 0.02, cost = 100, epsilon = 10",
    ),
    build_case(EPS_REGRESSION, "eps-air-missing", AIR, "Ozone ~ ."),
    build_case(EPS_REGRESSION, "eps-hitters-log", HITTERS, "log(Salary) ~ ."),
    build_case(
        EPS_REGRESSION, "eps-wage", WAGE, "wage ~ age + I(age^2) + factor(year) + education"
    ),
    build_case(EPS_REGRESSION, "eps-auto-poly", AUTO, "mpg ~ poly(horsepower, 2) + weight"),
    build_case(
        EPS_REGRESSION,
        "eps-seats-scale-by-term",
        SEATS,
        "Sales ~ ShelveLoc + Price + Age; scale = c(TRUE, TRUE, FALSE)",
    ),
    build_case(
        EPS_REGRESSION,
        "eps-esoph-only-factors",
        ESOPH,
        "ncases ~ agegp + alcgp + tobgp",
        r_scaling=True,
    ),
    build_case(EPS_REGRESSION, "eps-sparse-boston", SPARSE_BOSTON, "gamma = 0.0001, cost = 30"),
    build_case(EPS_REGRESSION, "eps-small-cache", BOSTON, "medv ~ .; cost = 100, cachesize = 0.1"),
    *build_kernel_cases(NU_REGRESSION, "nu-hearts", CATS, "Hwt ~ Bwt", _NU_R),
    *build_kernel_cases(NU_REGRESSION, "nu-seats", SEATS, "Sales ~ .", f"{_NU_R}, nu = 0.3"),
    build_case(
        NU_REGRESSION, "nu-mcycle", MCYCLE, f"accel ~ times; {_NU_R}, gamma = 4, cost = 7.3"
    ),
    build_case(NU_REGRESSION, "nu-hitters-missing", HITTERS, f"Salary ~ .; {_NU_R}, nu = 0.8"),
    build_case(
        NU_REGRESSION, "nu-sparse-boston", SPARSE_BOSTON, f"{_NU_R}, gamma = 0.0001, cost = 30"
    ),
]

RESAMPLING = [
    build_case(RESAMPLED, "cross-cats", CATS, "Sex ~ .; cross = 10"),
    build_case(
        RESAMPLED,
        "cross-glass",
        GLASS,
        'Type ~ .; cross = 7, class.weights = "inverse", cost = 30',
        2,
    ),
    build_case(RESAMPLED, "cross-leave-one-out", KYPHOSIS, "Kyphosis ~ .; cross = 61", 3),
    build_case(RESAMPLED, "cross-hearts", CATS, "Hwt ~ Bwt; cross = 10"),
    build_case(RESAMPLED, "cross-nu-regression", BOSTON, f"medv ~ .; {_NU_R}, cross = 3", 4),
    build_case(RESAMPLED, "cross-one-class", CATS, "~ Bwt + Hwt; cross = 5", 5),
    build_case(RESAMPLED, "cross-sparse", SPARSE_SPAM, "gamma = 0.001, cross = 3", 6),
    build_case(RESAMPLED, "probability-cats", CATS, "Sex ~ .; probability = TRUE"),
    build_case(RESAMPLED, "probability-iris", IRIS, "Species ~ .; probability = TRUE", 7),
    build_case(
        RESAMPLED,
        "probability-glass",
        GLASS,
        'Type ~ .; probability = TRUE, class.weights = c("3" = 3)',
        8,
    ),
    build_case(RESAMPLED, "probability-nu", SONAR, f"Class ~ .; {_NU_C}, probability = TRUE", 9),
    build_case(
        RESAMPLED,
        "probability-linear",
        OJ,
        'Purchase ~ .; kernel = "linear", probability = TRUE',
        10,
    ),
    build_case(RESAMPLED, "probability-regression", CATS, "Hwt ~ Bwt; probability = TRUE"),
    build_case(
        RESAMPLED,
        "probability-and-cross",
        IRIS_WITH_NA,
        "Species ~ .; probability = TRUE, cross = 10",
        11,
    ),
    build_case(
        RESAMPLED, "sigma-and-cross", MCYCLE, "accel ~ times; probability = TRUE, cross = 4", 12
    ),
]

_TUNE_CALLS = {
    "cats": (
        CATS,
        "tune(svm, Sex ~ ., data = train, ranges = list(cost = 10^(-1:2), gamma = c(0.5, 1, 2)))",
    ),
    "oj-linear": (
        OJ,
        'tune(svm, Purchase ~ ., data = train, kernel = "linear", ranges = list(cost = c(0.01, 0.1, 1)))',
    ),
    "svm-iris": (IRIS, "tune.svm(Species ~ ., data = train, cost = 2^(2:4), gamma = 2^(-1:1))"),
    "matrix": (
        IRIS.to_matrix("Species"),
        "tune(svm, x, y, ranges = list(cost = c(1, 10)), tunecontrol = tune.control(cross = 5))",
    ),
    "regression": (
        MCYCLE,
        "tune(svm, accel ~ times, data = train, ranges = list(epsilon = c(0.1, 0.3), gamma = c(1, 4, 16)))",
    ),
    "kernels": (
        KYPHOSIS,
        'tune(svm, Kyphosis ~ ., data = train, ranges = list(kernel = c("linear", "radial")))',
    ),
    "missing": (AIR, "tune(svm, Ozone ~ ., data = train, ranges = list(cost = c(1, 4)))"),
    "fix": (
        CATS,
        'tune.svm(Sex ~ ., data = train, cost = c(1, 10), tunecontrol = tune.control(sampling = "fix"))',
    ),
    "bootstrap": (
        SONAR,
        'tune.svm(Class ~ ., data = train, cost = c(1, 10), tunecontrol = tune.control(sampling = "bootstrap", nboot = 5))',
    ),
    "random": (
        CATS,
        "tune.svm(Sex ~ ., data = train, cost = 1:5, gamma = 1:3, tunecontrol = tune.control(random = 4))",
    ),
    "validation-set": (
        IRIS,
        'tune(svm, Species ~ ., data = train, validation.x = test, ranges = list(cost = c(0.1, 1)), tunecontrol = tune.control(sampling = "fix"))',
    ),
    "probability": (
        CATS,
        "tune(svm, Sex ~ ., data = train, probability = TRUE, ranges = list(cost = c(1, 5)), tunecontrol = tune.control(cross = 3))",
    ),
    "no-ranges": (GLASS, "tune(svm, Type ~ ., data = train)"),
}
TUNING = [
    Case(f"e1071/tune-{name}", TUNE, data, call, seed)
    for seed, (name, (data, call)) in enumerate(_TUNE_CALLS.items(), 1)
]


_INVALID_CALLS = {
    "one-class-only": ('Sex ~ .; subset = Sex == "F"', errors.SINGLE_CLASS),
    "infeasible-nu": (f"Sex ~ .; {_NU_C}, nu = 0.9", errors.INFEASIBLE_NU),
    "zero-cost": ("Sex ~ .; cost = 0", "cost must be greater than 0"),
    "infinite-value": ("Sex ~ Hwt + log(Bwt - 2)", r"Infinite values \(Inf\) in 'log"),
    "no-rows": ("Sex ~ .; subset = Bwt > 10", errors.NO_ROWS),
    "unknown-column": ("Sex ~ Bwt + Hwtt", "data has no column 'Hwtt'"),
    "unknown-level": ("Sex ~ .; class.weights = c(female = 2)", "the unknown level 'female'"),
    "no-support-vectors": ("Hwt ~ Bwt; epsilon = 10", errors.NO_SUPPORT_VECTORS),
}
REJECTIONS = [
    replace(build_case(INVALID_INPUT, name, CATS, arguments), expected_error=pattern)
    for name, (arguments, pattern) in _INVALID_CALLS.items()
]

CASES = [*CLASSIFICATION, *REGRESSION, *RESAMPLING, *TUNING, *REJECTIONS]
