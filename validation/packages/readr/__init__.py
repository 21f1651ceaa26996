"""R's readr package: the readers of delimited text."""

from ...core.package_spec import PackageSpec

SPEC = PackageSpec("readr", position=102)
