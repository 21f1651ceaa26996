"""R's KernSmooth package: binned kernel smoothers and plug-in bandwidths."""

from ...core.package_spec import PackageSpec

SPEC = PackageSpec("KernSmooth", position=94)
