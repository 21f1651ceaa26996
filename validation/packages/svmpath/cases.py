"""The cases of svmpath, which is reliable only on balanced data without ties."""

from ...adapters.values import build_value_adapter
from ...core.case import Case
from ...core.case_data import CaseData, use_dataset, use_mixture
from ...core.tolerances import ROUNDING
from .adapters import build_path_adapter

_BALANCED, _UNBALANCED = (
    build_path_adapter("svmpath: balanced"),
    build_path_adapter("svmpath: unbalanced or tied"),
)
RADIAL = "kernel.function = radial.kernel"


def to_signed_matrix(data: CaseData, response: str) -> CaseData:
    """Return `data` as a matrix `x` and a response `y` of -1 and 1."""
    return data.to_matrix(response).encode_signs()


MIXTURE = to_signed_matrix(use_mixture().split_rows(), "y")
_SONAR = to_signed_matrix(
    use_dataset("Sonar")
    .select_two_classes("Class", "M", "R", 60)
    .standardize_columns()
    .split_rows(),
    "Class",
)
_VEHICLE = to_signed_matrix(
    use_dataset("Vehicle")
    .select_two_classes("Class", "opel", "saab", 64)
    .standardize_columns()
    .split_rows(),
    "Class",
)
_GLASS = to_signed_matrix(
    use_dataset("Glass")
    .select_two_classes("Type", "1", "2", 36)
    .standardize_columns()
    .split_rows(),
    "Type",
)
_CATS = to_signed_matrix(
    use_dataset("cats").standardize_columns().shift_test_rows("Bwt", 0.125), "Sex"
)
_RAW_CATS = to_signed_matrix(use_dataset("cats").split_rows(), "Sex")
_IRIS = to_signed_matrix(
    use_dataset("iris")
    .select_two_classes("Species", "versicolor", "virginica")
    .shift_test_rows("Sepal.Width", 0.125),
    "Species",
)
_OJ = to_signed_matrix(
    use_dataset("OJ")
    .take_every(4)
    .select_columns("Purchase", "LoyalCH", "PriceDiff", "PriceCH")
    .standardize_columns()
    .split_rows(),
    "Purchase",
)
_KYPHOSIS = to_signed_matrix(use_dataset("kyphosis").standardize_columns().split_rows(), "Kyphosis")

_PATHS = {
    "mixture-linear": (_BALANCED, MIXTURE, ""),
    "mixture-radial": (_BALANCED, MIXTURE, RADIAL),
    "mixture-quadratic": (_BALANCED, MIXTURE, "param.kernel = 2"),
    "sonar-separable": (_BALANCED, _SONAR, ""),
    "sonar-radial": (_BALANCED, _SONAR, f"{RADIAL}, param.kernel = 0.02"),
    "vehicle-linear": (_BALANCED, _VEHICLE, ""),
    "vehicle-radial": (_BALANCED, _VEHICLE, f"{RADIAL}, param.kernel = 0.05"),
    "r-fails-glass-cubic": (_BALANCED, _GLASS, "param.kernel = 3"),
    "r-fails-cats": (_UNBALANCED, _CATS, ""),
    "r-fails-cats-radial": (_UNBALANCED, _CATS, f"{RADIAL}, ridge = 1e-08"),
    "r-fails-cats-unscaled": (_UNBALANCED, _RAW_CATS, ""),
    "r-fails-iris": (_UNBALANCED, _IRIS, ""),
    "r-fails-oj": (_UNBALANCED, _OJ, ""),
    "r-fails-oj-radial": (_UNBALANCED, _OJ, f"{RADIAL}, param.kernel = 0.3"),
    "r-fails-kyphosis": (_UNBALANCED, _KYPHOSIS, "param.kernel = 2"),
}


_KERNELS = build_value_adapter("svmpath: kernels", "svmpath", ROUNDING)

CASES = [
    *(
        Case(
            f"svmpath/{name}",
            adapter,
            data,
            f"svmpath(x, y, {options}{options and ', '}Nmoves = 5000)",
        )
        for name, (adapter, data, options) in _PATHS.items()
    ),
    Case("svmpath/poly-kernel", _KERNELS, _KYPHOSIS, "poly.kernel(new, x, 3)"),
    Case("svmpath/radial-kernel", _KERNELS, _KYPHOSIS, "radial.kernel(new)"),
]
