from ._contrasts import contr_helmert, contr_poly, contr_SAS, contr_sum, contr_treatment
from ._families import Gamma, binomial, gaussian, poisson
from ._inference import AIC, BIC, anova, confint, criteria, deviance, logLik, vcov
from ._influence import hatvalues
from ._ksmooth import ksmooth
from ._linear_fit import glm, lm
from ._loess import loess
from ._model_matrix import model_matrix
from ._na_actions import na_exclude, na_fail, na_omit, na_pass
from ._smooth_spline import smooth_spline
from ._variates import rbinom, rexp, rnorm, runif

__all__ = [
    "AIC",
    "BIC",
    "Gamma",
    "anova",
    "binomial",
    "confint",
    "contr_SAS",
    "contr_helmert",
    "contr_poly",
    "contr_sum",
    "contr_treatment",
    "criteria",
    "deviance",
    "gaussian",
    "glm",
    "hatvalues",
    "ksmooth",
    "lm",
    "loess",
    "logLik",
    "model_matrix",
    "na_exclude",
    "na_fail",
    "na_omit",
    "na_pass",
    "poisson",
    "rbinom",
    "rexp",
    "rnorm",
    "runif",
    "smooth_spline",
    "vcov",
]
