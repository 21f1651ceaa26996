"""The optional dependency plotnine."""

try:
    import plotnine
except ModuleNotFoundError as error:
    if error.name != "plotnine":
        raise
    raise ModuleNotFoundError(
        "pysml.r.ggplot2 needs plotnine. Install it with: pip install 'pysml-r[ggplot]'",
        name="plotnine",
    ) from None

__all__ = ["plotnine"]
