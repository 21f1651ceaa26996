"""Margin and kernel methods that no R package has, against r_scripts/packages/margins.R."""

from ...core.package_spec import PackageSpec

SPEC = PackageSpec("margins", position=30, is_r_package=False)
