"""plotnine plots with the statistics, colors and shapes of R's ggplot2 package."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
