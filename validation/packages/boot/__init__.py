"""R's boot package: cross-validation of a GLM, and the ordinary bootstrap."""

from ...core.package_spec import PackageSpec, PortingSpec

SPEC = PackageSpec(
    "boot",
    position=82,
    porting=PortingSpec(
        random_functions=("boot", "cv.glm"),
        compared_fields={
            "boot": ("t0", "t"),
            "bootci": ("normal", "basic", "student", "percent", "bca"),
        },
    ),
)
