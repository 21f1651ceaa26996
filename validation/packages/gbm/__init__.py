"""R's gbm package: gradient boosting."""

from ...core.package_spec import PackageSpec, PortingSpec

_FIT_FUNCTIONS = ("gbm", "gbm.fit", "gbm.more")

SPEC = PackageSpec(
    "gbm",
    position=40,
    fit_functions=_FIT_FUNCTIONS,
    porting=PortingSpec(
        random_functions=_FIT_FUNCTIONS,
        drawing_functions=("gbm.perf", "plot.gbm"),
        compared_fields={"gbm": ("train.error", "initF")},
    ),
)
