"""R's tree package: classification and regression trees."""

from ...core.package_spec import PackageSpec, PortingSpec

SPEC = PackageSpec(
    "tree",
    position=34,
    fit_functions=("tree",),
    porting=PortingSpec(
        random_functions=("cv.tree", "predict.tree"),
        function_values=("prune.tree", "prune.misclass"),
        drawing_functions=("partition.tree", "plot.tree", "text.tree"),
        call_headings=("Regression tree:", "Classification tree:"),
        compared_fields={
            "tree": ("weights",),
            "singlenode": ("weights",),
            "prune": ("size", "dev", "k"),
        },
    ),
)
