"""R's splines package: `bs` and `ns`."""

from ...core.package_spec import PackageSpec

SPEC = PackageSpec("splines", position=70, is_bundled=True, formula_pattern=r"\b[bn]s\(")
