"""Penalised additive models, as in R's mgcv."""

from typing import TYPE_CHECKING

from ..._core.lazy import lazy_attributes, lazy_listing
from ._examples import gamSim
from ._fit import gam, gam_control
from ._model import GAM

if TYPE_CHECKING:
    from ._checks import concurvity, gam_check, k_check
    from ._surface import vis_gam

__all__ = ["GAM", "concurvity", "gam", "gamSim", "gam_check", "gam_control", "k_check", "vis_gam"]
__dir__ = lazy_listing(__name__)
__getattr__ = lazy_attributes(
    __name__, {"_checks": ["concurvity", "gam_check", "k_check"], "_surface": ["vis_gam"]}
)
