"""R's MASS package: discriminant analysis."""

from ...core.package_spec import PackageSpec, PortingSpec

SPEC = PackageSpec(
    "MASS",
    position=92,
    fit_functions=("lda", "qda"),
    porting=PortingSpec(
        random_functions=("lda", "qda"),
        compared_fields={
            "lda": ("prior", "counts", "means", "scaling", "svd"),
            "qda": ("prior", "counts", "means", "ldet"),
        },
    ),
)
