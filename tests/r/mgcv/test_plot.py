"""`GAM.plot` and `vis_gam`."""

import numpy as np
import pytest

from pysml import InputError
from pysml.r import mgcv


@pytest.fixture
def model(carseats):
    formula = (
        'Sales ~ s(Price) + te(Age, Income) + s(ShelveLoc, bs = "re") + US + poly(Advertising, 2)'
    )
    return mgcv.gam(formula, data=carseats, method="REML")


def test_plot_draws_each_transformed_term(model, carseats):
    axes = model.plot(residuals=True, all_terms=True, shift=1, trans=np.exp, seWithMean=True)
    expected_labels = ["Price", "Age", "Gaussian quantiles", "US", "Advertising"]
    assert [ax.get_xlabel() for ax in axes] == expected_labels
    x, y = axes[0].lines[0].get_data()
    term = model.predict(carseats.iloc[[0] * len(x)].assign(Price=x), "terms")["s(Price)"]
    np.testing.assert_allclose(y, np.exp(term + 1))


def test_plot_rejects_an_unknown_argument(model):
    with pytest.raises(InputError, match="no argument 'residual'"):
        model.plot(residual=True)


def test_vis_gam_holds_other_variables_at_typical_values(model):
    figure = mgcv.vis_gam(model, ["Price", "Age"], {"US": "No"}, 5, plot_type="rotatable")
    corner = {
        "Price": [24],
        "Age": 25,
        "US": "No",
        "ShelveLoc": "Medium",
        "Income": 69,
        "Advertising": 5,
    }
    assert figure.data[0].z[0][0] == pytest.approx(model.predict(corner).item())


def test_vis_gam_draws_perspective_and_contour_plots(model):
    assert mgcv.vis_gam(model, ["Price", "ShelveLoc"], se=2).name == "3d"
    assert mgcv.vis_gam(model, plot_type="contour", too_far=0.05).get_title() == "linear predictor"
