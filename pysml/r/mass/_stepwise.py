"""MASS's stepwise selection, which shares its implementation with `stats.step`."""

from ..stats._stepwise import stepAIC

__all__ = ["stepAIC"]
