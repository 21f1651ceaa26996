"""R's package gam: additive models by backfitting, with `s` and `lo` terms."""

from ._fit import gam, gam_control
from ._model import Gam
from ._plot import plot_Gam

__all__ = ["Gam", "gam", "gam_control", "plot_Gam"]
