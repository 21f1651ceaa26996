from ._bootstrap import Boot, boot
from ._cross_validation import GLMCrossValidation, cv_glm
from ._intervals import boot_ci
from ._intervals_result import BootIntervals

__all__ = ["Boot", "BootIntervals", "GLMCrossValidation", "boot", "boot_ci", "cv_glm"]
