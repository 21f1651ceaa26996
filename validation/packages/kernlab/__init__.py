"""R's kernlab package: `ksvm` and its kernels."""

from ...core.package_spec import PackageSpec, PortingSpec

KERNEL_NAMES = (
    *("rbfdot", "polydot", "tanhdot", "vanilladot"),
    *("laplacedot", "besseldot", "anovadot", "splinedot"),
)

SPEC = PackageSpec(
    "kernlab",
    position=15,
    fit_functions=("ksvm",),
    porting=PortingSpec(
        random_functions=("ksvm", "sigest"),
        function_values=KERNEL_NAMES,
        compared_fields={"ksvm": ("alpha", "b", "obj", "error", "cross")},
    ),
)
