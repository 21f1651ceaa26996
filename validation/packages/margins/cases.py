"""The cases of the margin and kernel estimators."""

from ...core.case import Case
from ...core.case_data import use_dataset, use_mixture
from .adapters import (
    FEATURE_MAP,
    HINGE,
    MAX_MARGIN,
    ONE_VS_ALL,
    ONE_VS_ONE,
    PATH_CV,
    PERCEPTRON,
    SMOOTH_LOSS,
    build_ridge_adapter,
)

_RIDGE, _TUNED_RIDGE = (
    build_ridge_adapter(selects_alpha=False),
    build_ridge_adapter(selects_alpha=True),
)
_SETOSA = use_dataset("iris").select_two_classes("Species", "setosa", "versicolor")
_SEPALS = (
    _SETOSA.select_columns("Sepal.Width", "Sepal.Length", "Species")
    .standardize_columns()
    .split_rows()
    .to_matrix("Species")
)
_SONAR = use_dataset("Sonar").take_every(2).standardize_columns().split_rows().to_matrix("Class")
_MIXTURE, _CATS = (
    use_mixture().split_rows().to_matrix("y"),
    use_dataset("cats").split_rows().to_matrix("Sex"),
)
_SMALL_MIXTURE = use_mixture().take_every(3).split_rows().to_matrix("y")
_MCYCLE = use_dataset("mcycle").split_rows().to_matrix("accel")
_BOSTON = use_dataset("Boston").take_every(4).standardize_columns().split_rows().to_matrix("medv")
_IRIS, _VEHICLE = (
    use_dataset("iris").split_rows().to_matrix("Species"),
    use_dataset("Vehicle").take_every(2).standardize_columns().split_rows().to_matrix("Class"),
)
_LOSSES = ("logistic", "squared", "squared_hinge", "huberized_hinge")

_CALLS = {
    "perceptron": (PERCEPTRON, _SEPALS, "Perceptron(x, y)"),
    "perceptron-start": (
        PERCEPTRON,
        _SETOSA.split_rows().to_matrix("Species"),
        "Perceptron(x, y, eta0 = 0.1, start = c(1, -1, 2, 0, -3))",
    ),
    "perceptron-random": (PERCEPTRON, _SONAR, 'Perceptron(x, y, order = "random")'),
    "perceptron-overlap": (PERCEPTRON, _MIXTURE, "Perceptron(x, y, max_iter = 10)"),
    "hyperplane": (
        MAX_MARGIN,
        _SETOSA.split_rows().to_matrix("Species"),
        "MaxMarginClassifier(x, y)",
    ),
    "hyperplane-sonar": (MAX_MARGIN, _SONAR, "MaxMarginClassifier(x, y)"),
    "hyperplane-radial": (
        MAX_MARGIN,
        _SMALL_MIXTURE,
        'MaxMarginClassifier(x, y, kernel = "radial", gamma = 3)',
    ),
    "hinge": (HINGE, _MIXTURE, "PenalizedClassifier(x, y, alpha = 2)"),
    "hinge-radial": (HINGE, _MIXTURE, 'PenalizedClassifier(x, y, alpha = 0.05, kernel = "radial")'),
    **{
        loss: (SMOOTH_LOSS, _CATS, f'PenalizedClassifier(x, y, loss = "{loss}")')
        for loss in _LOSSES
    },
    **{
        f"{loss}-radial": (
            SMOOTH_LOSS,
            _MIXTURE,
            f'PenalizedClassifier(x, y, loss = "{loss}", alpha = 0.1, kernel = "radial")',
        )
        for loss in _LOSSES
    },
    "logistic-is-glm": (
        SMOOTH_LOSS,
        _CATS,
        'PenalizedClassifier(x, y, loss = "logistic", alpha = 0)',
    ),
    "features-quadratic": (FEATURE_MAP, _MIXTURE, "PolynomialMap(x, y, degree = 2)"),
    "features-quartic": (FEATURE_MAP, _MIXTURE, "PolynomialMap(x, y, degree = 4)"),
    "path-cv": (PATH_CV, _MIXTURE, 'SVMPathCV(x, y, kernel = "radial", cv = 5)'),
    "ridge": (_RIDGE, _MCYCLE, 'KernelRidge(x, y, kernel = "radial", gamma = 0.02, alpha = 0.1)'),
    "ridge-polynomial": (
        _RIDGE,
        _BOSTON,
        'KernelRidge(x, y, kernel = "polynomial", degree = 2, fit_intercept = TRUE)',
    ),
    "ridge-loo": (
        _TUNED_RIDGE,
        _MCYCLE,
        'KernelRidge(x, y, kernel = "radial", gamma = 0.02, alpha = "loo", alphas = 10^(-3:1), fit_intercept = TRUE)',
    ),
    "ridge-gcv": (_TUNED_RIDGE, _BOSTON, 'KernelRidge(x, y, alpha = "gcv", alphas = 2^(-1:5))'),
    "one-vs-one": (
        ONE_VS_ONE,
        _IRIS,
        'OneVsOneClassifier(x, y, estimator = SVC(kernel = "linear"))',
    ),
    "one-vs-one-vehicle": (
        ONE_VS_ONE,
        _VEHICLE,
        "OneVsOneClassifier(x, y, estimator = SVC(C = 10))",
    ),
    "one-vs-all": (ONE_VS_ALL, _IRIS, "OneVsAllClassifier(x, y, estimator = SVC())"),
    "one-vs-all-vehicle": (
        ONE_VS_ALL,
        _VEHICLE,
        'OneVsAllClassifier(x, y, estimator = SVC(kernel = "linear"))',
    ),
}

CASES = [Case(f"margins/{name.replace('_', '-')}", *fields) for name, fields in _CALLS.items()]
