"""R's randomForest package."""

from ...core.package_spec import PackageSpec, PortingSpec

_COMPARED_FIELDS = ("mse", "err.rate", "oob.times", "importance", "ntree", "mtry")

SPEC = PackageSpec(
    "randomForest",
    position=38,
    fit_functions=("randomForest",),
    porting=PortingSpec(
        random_functions=("randomForest", "grow", "combine", "tuneRF", "rfcv"),
        drawing_functions=("varImpPlot", "partialPlot", "tuneRF", "plot.randomForest"),
        function_values=("na.roughfix",),
        compared_fields=dict.fromkeys(("randomForest", "randomForest.formula"), _COMPARED_FIELDS),
    ),
)
