from ._normal import dmvnorm, rmvnorm

__all__ = ["dmvnorm", "rmvnorm"]
