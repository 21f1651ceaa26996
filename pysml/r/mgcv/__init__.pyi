from ._diagnostics import concurvity, gam_check, k_check
from ._fit import gam, gam_control
from ._model import GAM
from ._simulate import gamSim
from ._vis_gam import vis_gam

__all__ = ["GAM", "concurvity", "gam", "gamSim", "gam_check", "gam_control", "k_check", "vis_gam"]
