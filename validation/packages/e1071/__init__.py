"""R's e1071 package: `svm` and `tune`."""

from ...core.package_spec import PackageSpec, PortingSpec

_SVM_CLASSES = ("svm", "svm.formula")
_FIT_FUNCTIONS = ("svm", "tune", "tune.svm", "best.svm", "best.tune")

SPEC = PackageSpec(
    "e1071",
    position=10,
    fit_functions=_FIT_FUNCTIONS,
    porting=PortingSpec(
        random_functions=_FIT_FUNCTIONS,
        function_values=("svm",),
        compared_fields={
            **dict.fromkeys(_SVM_CLASSES, ("coefs", "rho", "fitted")),
            "tune": ("performances", "best.performance"),
        },
    ),
)
