"""The translation of ggplot2 to plotnine, through a specification of each plot."""
