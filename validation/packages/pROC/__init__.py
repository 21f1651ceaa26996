"""R's pROC package: ROC curves, their areas, confidence intervals and tests."""

from ...core.package_spec import PackageSpec, PortingSpec

SPEC = PackageSpec(
    "pROC",
    position=81,
    porting=PortingSpec(
        random_functions=("roc", "ci", "ci.auc", "roc.test", "plot.roc"),
        drawing_functions=("plot.roc", "lines.roc"),
        compared_fields={"roc": ("sensitivities", "specificities", "thresholds", "auc", "ci")},
    ),
)
