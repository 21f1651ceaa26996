"""R's mvtnorm package: `rmvnorm` and `dmvnorm`."""

from ...core.package_spec import PackageSpec, PortingSpec

SPEC = PackageSpec("mvtnorm", position=83, porting=PortingSpec(random_functions=("rmvnorm",)))
