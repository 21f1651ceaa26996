"""R's class package: nearest-neighbour classification."""

from ...core.package_spec import PackageSpec, PortingSpec

FUNCTIONS = ("knn", "knn.cv", "knn1")

SPEC = PackageSpec(
    "class", position=93, fit_functions=FUNCTIONS, porting=PortingSpec(random_functions=FUNCTIONS)
)
