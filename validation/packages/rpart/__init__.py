"""R's rpart package: classification and regression trees."""

from ...core.package_spec import PackageSpec, PortingSpec

SPEC = PackageSpec(
    "rpart",
    position=32,
    fit_functions=("rpart",),
    porting=PortingSpec(
        random_functions=("rpart", "xpred.rpart"),
        drawing_functions=("plotcp", "rsq.rpart", "plot.rpart", "text.rpart"),
        function_values=("na.rpart",),
        compared_fields={"rpart": ("cptable",)},
        call_headings=tuple(
            f"{kind} tree:"
            for kind in ("Regression", "Classification", "Rates regression", "Survival regression")
        ),
    ),
)
