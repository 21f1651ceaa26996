import warnings

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose, assert_array_equal

from pysml import datasets
from pysml.r import base, e1071, gam, gbm, graphics, mgcv, stats, svmpath

R_CALLS = {
    "lm": "lm(Hwt ~ ., data = MASS::cats)",
    "glm": "glm(Sex ~ ., data = MASS::cats, family = binomial)",
}


def fit_model(function_name, cats):
    """Fit the model of `R_CALLS[function_name]` in Python."""
    if function_name == "lm":
        return stats.lm("Hwt ~ .", data=cats)
    return stats.glm("Sex ~ .", data=cats, family="binomial")


def test_many_plots_emit_no_warning_and_preserve_the_rng_state(cats):
    model, expected = fit_model("lm", cats), stats.runif(1)
    base.set_seed(2024)
    with warnings.catch_warnings(action="error"):
        for _ in range(6):
            assert graphics.plot(model) is None
        graphics.show()
    assert len(pyplot.get_fignums()) == 24
    assert stats.runif(1) == expected


@pytest.mark.parametrize(("function_name", "residual_type"), [("lm", "sd.1"), ("glm", "pearson")])
def test_leverage_plot_matches_r(r, cats, render_last_panel, function_name, residual_type):
    graphics.plot(fit_model(function_name, cats), which=5)
    leverage, residuals = render_last_panel().collections[0].get_offsets().T
    call = R_CALLS[function_name]
    assert_allclose(leverage, r(f"unname(hatvalues({call}))"), rtol=1e-6)
    assert_allclose(residuals, r(f"unname(rstandard({call}, type = '{residual_type}'))"), rtol=1e-6)


@pytest.mark.parametrize("function_name", ["lm", "glm"])
@pytest.mark.parametrize("which", [1, 3, 5])
def test_diagnostic_smooth_matches_r(r, cats, render_last_panel, function_name, which):
    graphics.plot(fit_model(function_name, cats), which=which)
    (curve,) = render_last_panel().lines
    # The default panel function calls lowess with `iter.smooth`; this one records that curve.
    expected = r(f"""local({{
        pdf(NULL)
        on.exit(dev.off())
        model <- {R_CALLS[function_name]}
        default <- formals(stats:::plot.lm)$iter.smooth
        iterations <- eval(default, list(isGlm = inherits(model, "glm")))
        curve <- NULL
        record_curve <- function(x, y, ...) curve <<- lowess(x, y, iter = iterations)
        plot(model, which = {which}, panel = record_curve)
        c(curve$x, curve$y)
    }})""")
    assert_allclose(curve.get_xydata().ravel("F"), expected, rtol=1e-6, atol=1e-9)


def test_model_plots_use_the_current_layout(cats, render_last_panel, count_panels):
    boston, x = datasets.load("Boston"), stats.rnorm(40).reshape(20, 2)
    graphics.par(mfrow=(3, 3))
    graphics.plot(e1071.svm("Sex ~ .", data=cats), cats, "Hwt ~ Bwt", pch=1, col=["gray80", 3])
    limits = graphics.par("usr")
    graphics.points(99, 99)
    assert_array_equal(render_last_panel().collections[-1].get_offsets(), [[99, 99]])
    assert_array_equal(graphics.par("usr"), limits)
    graphics.plot(e1071.tune(e1071.svm, "Sex ~ .", data=cats, ranges={"cost": [1, 2]}))
    graphics.plot(svmpath.svmpath(x, np.tile([-1, 1], 10)), step=2)
    graphics.plot(gam.gam("Hwt ~ s(Bwt) + Sex", data=cats), se=True, col="green3")
    graphics.plot_terms(stats.lm("Hwt ~ Bwt", data=cats), col=2)
    assert to_hex(render_last_panel().lines[0].get_color()).upper() == "#DF536B"
    mgcv_model = mgcv.gam("medv ~ s(rm) + s(lstat)", data=boston)
    graphics.plot(mgcv_model, shade_col="hotpink", cex=2)
    graphics.plot(mgcv_model, pages=1)
    mgcv.gam_check(mgcv_model, ax=graphics.panels(4, together=True))
    # R draws this with lattice, on a page of its own.
    gbm_model = gbm.gbm("medv ~ .", data=boston, distribution="gaussian", n_trees=5)
    graphics.plot(gbm_model, i_var="rm", ylab="price")
    ax = render_last_panel()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("rm", "price")
    assert len(graphics.plot(gbm_model, return_grid=True)) == 100
    assert count_panels() == [8, 2, 4, 1]
