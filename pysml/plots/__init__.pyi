from .additive import convergence_plot, term_plot
from .boosting import staged_error_plot, staged_fit_plot
from .curves import cv_path_plot, fit_plot, loss_plot, path_plot, penalty_plot
from .margins import margin_plot, mixture_plot, perceptron_plot, region_plot
from .model_trees import tree_plot
from .smoothers import emptying_plot
from .surfaces import rotatable_plot, surface_plot
from .terms import curve_plot, levels_plot, term_panels

__all__ = [
    "convergence_plot",
    "curve_plot",
    "cv_path_plot",
    "emptying_plot",
    "fit_plot",
    "levels_plot",
    "loss_plot",
    "margin_plot",
    "mixture_plot",
    "path_plot",
    "penalty_plot",
    "perceptron_plot",
    "region_plot",
    "rotatable_plot",
    "staged_error_plot",
    "staged_fit_plot",
    "surface_plot",
    "term_panels",
    "term_plot",
    "tree_plot",
]
