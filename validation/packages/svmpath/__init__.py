"""R's svmpath package: the regularization path of the binary SVM."""

from ...core.package_spec import PackageSpec, PortingSpec

_KERNELS = ("poly.kernel", "radial.kernel")

SPEC = PackageSpec(
    "svmpath",
    position=20,
    is_optional=True,
    fit_functions=("svmpath",),
    porting=PortingSpec(
        function_values=_KERNELS,
        compared_fields={"svmpath": ("lambda", "alpha0")},
    ),
)
