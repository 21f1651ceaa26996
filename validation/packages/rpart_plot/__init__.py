"""R's rpart.plot package: plots and rules of rpart models."""

from ...core.package_spec import PackageSpec, PortingSpec

SPEC = PackageSpec(
    "rpart.plot", position=37, porting=PortingSpec(drawing_functions=("rpart.plot", "prp"))
)
