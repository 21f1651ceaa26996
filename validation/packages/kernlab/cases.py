"""The cases of kernlab: every type and kernel, with factors, missing values, ties and folds."""

from ...adapters.values import build_value_adapter
from ...core.case import Case
from ...core.case_data import CaseData, use_dataset, use_mixture
from ...core.tolerances import ROUNDING
from ..e1071.tolerances import SVM
from . import KERNEL_NAMES
from .adapters import build_ksvm_adapter

_KERNELS = build_value_adapter("kernlab: kernel matrices and sigest", "kernlab", ROUNDING)
INVALID_INPUT = build_value_adapter("kernlab: invalid input", "kernlab", SVM)

IRIS, CATS = use_dataset("iris").split_rows(), use_dataset("cats").split_rows()
MIXTURE = use_mixture().split_rows()
MIXTURE_MATRIX = MIXTURE.to_matrix("y")
MCYCLE, VEHICLE = (
    use_dataset("mcycle").split_rows(),
    use_dataset("Vehicle").take_every(3).split_rows(),
)
SEATS = use_dataset("Carseats").take_every(2).split_rows()
_SONAR, _BOSTON = (
    use_dataset("Sonar").split_rows(),
    use_dataset("Boston").take_every(2).split_rows(),
)
_GLASS, _AIR = use_dataset("Glass").split_rows(), use_dataset("airquality").split_rows()
_SPAM = use_dataset("spam").take_every(5).split_rows()
_CANCER = use_dataset("BreastCancer").take_every(2).split_rows()
_AUTO = use_dataset("Auto").take_every(2).split_rows()
_IRIS_MATRIX, _MCYCLE_MATRIX = IRIS.to_matrix("Species"), MCYCLE.to_matrix("accel")
_SEPARABLE = use_dataset("iris").select_two_classes("Species", "setosa", "virginica").split_rows()
# The diagonal of a Gaussian matrix has rounding errors that depend on the platform's BLAS.
_GRAM = "kernelMatrix(laplacedot(), x)"

_Calls = dict[str, tuple[CaseData, str]]
_CLASSIFICATION: _Calls = {
    "iris": (IRIS, "Species ~ ., data = train"),
    "matrix": (_IRIS_MATRIX, "x, y, C = 10"),
    "spam": (_SPAM, "type ~ ., data = train, kpar = list(sigma = 0.05), C = 5"),
    "tied-rows": (CATS, "Sex ~ ., data = train, C = 100"),
    "six-classes": (_GLASS, "Type ~ ., data = train, C = 20"),
    "factors": (SEATS, "US ~ ., data = train"),
    "interactions": (SEATS, "ShelveLoc ~ log(Price) * US + Sales, data = train"),
    "ordered-and-missing": (_CANCER, "Class ~ Cell.size + Bare.nuclei, data = train"),
    "numeric-classes": (_AUTO, 'origin ~ mpg + weight, data = train, type = "C-svc"'),
    "class-weights": (CATS, "Sex ~ ., data = train, class.weights = c(M = 1, F = 2.5)"),
    "unscaled": (MIXTURE, "y ~ ., data = train, scaled = FALSE"),
    "partly-scaled": (_IRIS_MATRIX, "x, y, scaled = c(TRUE, FALSE, TRUE, FALSE)"),
    "no-shrinking": (MIXTURE, "y ~ ., data = train, C = 300, shrinking = FALSE"),
    "tolerance": (MIXTURE, "y ~ ., data = train, C = 300, tol = 0.1, cache = 1"),
    "hard-margin": (_SEPARABLE, 'Species ~ ., data = train, kernel = "vanilladot", C = Inf'),
    "without-fitted-values": (IRIS, "Species ~ ., data = train, fit = FALSE"),
    "nu-svc": (_SONAR, 'Class ~ ., data = train, type = "nu-svc", nu = 0.4'),
    "nu-svc-three-classes": (IRIS, 'Species ~ ., data = train, type = "nu-svc"'),
    "one-svc": (MIXTURE_MATRIX, "x, nu = 0.1"),
    "one-svc-formula": (CATS, '~ Bwt + Hwt, data = train, type = "one-svc"'),
}
_REGRESSION: _Calls = {
    "mcycle": (MCYCLE, "accel ~ times, data = train"),
    "boston": (_BOSTON, "medv ~ ., data = train, C = 10, epsilon = 0.05"),
    "regression-factors": (SEATS, 'Sales ~ ., data = train, kernel = "vanilladot"'),
    "regression-missing": (_AIR, "Ozone ~ ., data = train"),
    "regression-unscaled": (_MCYCLE_MATRIX, "x, y, scaled = FALSE, C = 50, epsilon = 5"),
    "nu-svr": (_BOSTON, 'medv ~ ., data = train, type = "nu-svr", nu = 0.5, C = 2'),
}
_KERNEL_FITS: _Calls = {
    **{name: (MIXTURE, f'y ~ ., data = train, kernel = "{name}"') for name in KERNEL_NAMES},
    "cubic": (MIXTURE, 'y ~ ., data = train, kernel = "polydot", kpar = list(degree = 3)'),
    "kernel-object": (IRIS, "Species ~ ., data = train, kernel = besseldot(0.5, 2, 2)"),
    "kernel-constructor": (
        MCYCLE,
        "accel ~ ., data = train, kernel = anovadot, kpar = list(sigma = 2, degree = 2)",
    ),
    "laplace-tied-rows": (CATS, 'Sex ~ ., data = train, kernel = "laplacedot"'),
    "kernel-matrix": (MIXTURE_MATRIX, f"{_GRAM}, y, shrinking = FALSE, C = 10"),
    "kernel-matrix-three-classes": (_IRIS_MATRIX, f"{_GRAM}, y, shrinking = FALSE"),
    "kernel-matrix-regression": (_MCYCLE_MATRIX, f'{_GRAM}, y, kernel = "matrix", cross = 3'),
}
_RESAMPLING: _Calls = {
    "cross": (_GLASS, "Type ~ ., data = train, cross = 10"),
    "cross-leave-one-out": (_SEPARABLE, "Species ~ Sepal.Width, data = train, cross = 75"),
    "cross-regression": (MCYCLE, "accel ~ times, data = train, cross = 5"),
    "cross-one-svc": (MIXTURE_MATRIX, "x, cross = 4"),
    "probabilities": (_SONAR, "Class ~ ., data = train, prob.model = TRUE"),
    "probabilities-three-classes": (
        IRIS,
        "Species ~ ., data = train, prob.model = TRUE, cross = 3",
    ),
    "probabilities-four-classes": (VEHICLE, "Class ~ ., data = train, prob.model = TRUE"),
    "probabilities-nu-svc": (
        MIXTURE,
        'y ~ ., data = train, type = "nu-svc", nu = 0.5, prob.model = TRUE',
    ),
    "probabilities-weights": (
        CATS,
        "Sex ~ ., data = train, class.weights = c(F = 2, M = 1), prob.model = TRUE, cross = 4",
    ),
    "probabilities-laplace": (
        MIXTURE,
        'y ~ ., data = train, kernel = "laplacedot", prob.model = TRUE',
    ),
}
_GROUPS = {
    "classes and novelty": _CLASSIFICATION,
    "regression": _REGRESSION,
    "kernels": _KERNEL_FITS,
    "cross-validation and probabilities": _RESAMPLING,
}
_ADAPTERS = {title: build_ksvm_adapter(f"kernlab: {title}") for title in _GROUPS}
_SMALL_MATRIX = use_mixture().take_every(8).split_rows().to_matrix("y")
_VALUE_CALLS: _Calls = {
    **{
        f"values-{kernel.partition('(')[0]}": (_SMALL_MATRIX, f"kernelMatrix({kernel}, x, new)")
        for kernel in (
            *("rbfdot(0.3)", "polydot(3, 0.5, 2)", "vanilladot()"),
            *("laplacedot(2)", "besseldot(1.5, 2.5, 2)", "anovadot(0.4, 3)", "splinedot()"),
        )
    },
    "values-tanhdot": (_SMALL_MATRIX, "kernelMatrix(tanhdot(0.2, -1), x)"),
    "values-centered": (_SMALL_MATRIX, "as.kernelMatrix(kernelMatrix(rbfdot(), x), center = TRUE)"),
    "sigest": (_IRIS_MATRIX, "sigest(x)"),
    "sigest-unscaled": (_IRIS_MATRIX, "sigest(x, scaled = FALSE, frac = 1)"),
    "sigest-factors": (SEATS, "sigest(Sales ~ ., data = train)"),
    "sigest-missing": (_AIR, "sigest(Ozone ~ ., data = train, frac = 0.8)"),
}
_INVALID_CALLS = {
    "one-class": (IRIS, "factor(0 * Sepal.Width) ~ Petal.Width, data = train", "only one class"),
    "fractional-classes": (CATS, 'Hwt ~ Bwt, data = train, type = "C-svc"', "whole numbers"),
    "unknown-kernel": (CATS, 'Sex ~ ., data = train, kernel = "radial"', "Unknown kernel 'radial'"),
    "unknown-parameter": (
        CATS,
        "Sex ~ ., data = train, kpar = list(gamma = 1)",
        "no argument 'gamma'",
    ),
    "unknown-level": (
        CATS,
        "Sex ~ ., data = train, class.weights = c(F = 1, W = 2)",
        "not a level",
    ),
    "large-nu": (CATS, 'Sex ~ ., data = train, type = "nu-svc", nu = 2', "nu must be at most 1"),
    "large-epsilon": (CATS, "Hwt ~ Bwt, data = train, epsilon = 50", "no support vectors"),
    "na-fail": (_AIR, "Ozone ~ ., data = train, na.action = na.fail", "na_action is na_fail"),
    "matrix-not-square": (MIXTURE_MATRIX, 'x, y, kernel = "matrix"', "must be square"),
}

CASES = [
    *(
        Case(f"kernlab/{name}", _ADAPTERS[title], data, f"ksvm({arguments})", seed)
        for title, group in _GROUPS.items()
        for seed, (name, (data, arguments)) in enumerate(group.items(), 1)
    ),
    Case(
        "kernlab/rounding-sampler",
        _ADAPTERS["cross-validation and probabilities"],
        MIXTURE,
        "ksvm(y ~ ., data = train, cross = 3, prob.model = TRUE)",
        sample_kind="Rounding",
    ),
    *(Case(f"kernlab/{name}", _KERNELS, data, call) for name, (data, call) in _VALUE_CALLS.items()),
    *(
        Case(f"kernlab/{name}", INVALID_INPUT, data, f"b(ksvm({arguments}))", expected_error=error)
        for name, (data, arguments, error) in _INVALID_CALLS.items()
    ),
]
