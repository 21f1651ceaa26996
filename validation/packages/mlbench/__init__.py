"""R's mlbench package: generators of classification and regression problems."""

from ...core.package_spec import PackageSpec, PortingSpec

CLASSIFICATION_PROBLEMS = (
    *("2dnormals", "cassini", "circle", "cuboids", "hypercube", "ringnorm", "shapes", "simplex"),
    *("smiley", "spirals", "threenorm", "twonorm", "waveform", "xor"),
)
REGRESSION_PROBLEMS = ("friedman1", "friedman2", "friedman3", "peak")
FUNCTIONS = tuple(
    f"mlbench.{name}" for name in (*CLASSIFICATION_PROBLEMS, *REGRESSION_PROBLEMS, "1spiral")
)
SPEC = PackageSpec("mlbench", position=84, porting=PortingSpec(random_functions=FUNCTIONS))
