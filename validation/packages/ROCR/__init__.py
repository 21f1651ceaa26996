"""R's ROCR package: measures of a scoring classifier at every cutoff."""

from ...core.package_spec import PackageSpec, PortingSpec

SPEC = PackageSpec(
    "ROCR",
    position=80,
    porting=PortingSpec(
        compared_fields={"prediction": ("tp", "fp"), "performance": ("x.values", "y.values")}
    ),
)
