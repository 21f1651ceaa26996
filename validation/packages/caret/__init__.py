"""R's caret package: resampling, tuning and the evaluation of predictions."""

from ...core.package_spec import PackageSpec, PortingSpec

SPEC = PackageSpec(
    "caret",
    position=96,
    fit_functions=("train",),
    porting=PortingSpec(
        random_functions=(
            *("train", "createDataPartition", "createFolds", "createMultiFolds", "createResample"),
            *("featurePlot", "update"),
        ),
        drawing_functions=("bwplot", "dotplot", "featurePlot"),
        function_values=("defaultSummary", "twoClassSummary", "mnLogLoss"),
        compared_fields={
            "train": ("results", "bestTune"),
            "confusionMatrix": ("overall", "byClass"),
            "varImp.train": ("importance",),
            "resamples": ("values",),
            "diff.resamples": ("difs",),
            "preProcess": ("std", "ranges"),
            "TrainControl": ("number", "classProbs"),
        },
    ),
)
