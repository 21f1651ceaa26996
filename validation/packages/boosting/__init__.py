"""Residual boosting, AdaBoost and bagging, against r_scripts/packages/boosting.R."""

from ...core.package_spec import PackageSpec

SPEC = PackageSpec("boosting", position=50, is_r_package=False)
