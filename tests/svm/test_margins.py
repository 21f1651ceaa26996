"""The margins and duality gaps of two-class SVMs."""

import numpy as np
import pytest

from pysml import InputError, svm
from pysml.r import e1071


@pytest.mark.parametrize(
    "model",
    [svm.SVC(C=3, class_weight={"F": 2}, tol=1e-6), svm.NuSVC(nu=0.6, tol=1e-8), svm.SVMPath(C=3)],
)
def test_binary_svm_has_small_duality_gap(cats, model):
    x = cats[["Bwt", "Hwt"]]
    margins = model.fit(x, cats.Sex).margins(x)
    assert -1e-9 < margins.gap / margins.primal < 1e-5
    assert np.sum(margins.slacks > 1) == np.sum(model.predict(x) != cats.Sex)
    with pytest.raises(InputError, match="fitted to"):
        model.margins(x[::-1])


def test_r_interface_margins_match_estimator(cats):
    x = cats[["Bwt", "Hwt"]]
    r_model = e1071.svm(x, cats.Sex, kernel="linear")
    estimator = svm.SVC(kernel="linear").fit(x, cats.Sex)
    assert r_model.margins().primal == pytest.approx(estimator.margins(x).primal)
    assert r_model.margins().width == pytest.approx(2 / np.linalg.norm(r_model.coef()[1:]))
