"""R's base package: random number generation."""

from ...core.package_spec import PackageSpec, PortingSpec

SPEC = PackageSpec(
    "base",
    position=100,
    porting=PortingSpec(
        compared_fields={
            "histogram": ("breaks", "counts"),
            "density": ("x", "y"),
            "eigen": ("values", "vectors"),
        },
    ),
)
