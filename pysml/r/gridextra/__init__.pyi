from ._arrangement import grid_arrange

__all__ = ["grid_arrange"]
