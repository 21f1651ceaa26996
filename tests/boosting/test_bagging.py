"""`BaggingRegressor` and `BaggingClassifier`."""

import numpy as np
from numpy.testing import assert_array_equal

from pysml import boosting


def test_oob_error_excludes_in_bag_rows(draw_sine_data):
    x, _ = draw_sine_data(400)
    noise = np.random.default_rng(0).integers(0, 2, 400)
    model = boosting.BaggingClassifier(n_estimators=60, random_state=1).fit(x, noise)
    assert model.score(x, noise) == 1
    assert 0.4 < model.oob_error_[-1] < 0.6


def test_predictions_do_not_depend_on_n_jobs(carseats):
    serial, parallel = (
        boosting.BaggingRegressor(random_state=1, n_jobs=n).fit(*carseats) for n in (1, 2)
    )
    assert_array_equal(serial.predict(carseats[0]), parallel.predict(carseats[0]))
