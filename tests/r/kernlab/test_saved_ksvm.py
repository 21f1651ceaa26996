"""`ksvm` models that R saved load with R's predictions and printed text."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pysml import InputError, io
from pysml.r import kernlab

pytestmark = pytest.mark.needs_r

SAVING_CODE = """
x <- as.matrix(iris[1:4])
set.seed(1)
m <- {call}
saveRDS(m, path)
new <- if (is.null(m@terms)) x else iris
if (!is.function(m@kernelf)) new <- kernlab::as.kernelMatrix(tcrossprod(x, x[m@SVindex, ]))
values <- as.double(kernlab::predict(m, new, type = kind))
list(values = values, text = paste(capture.output(m), collapse = "\\n"))
"""
CALLS = {
    "Species ~ ., iris, prob.model = TRUE, cross = 3": "probabilities",
    "Species ~ log(Petal.Width) * Sepal.Width, iris[51:150, ], type = 'nu-svc'": "decision",
    "Sepal.Width ~ Petal.Width, iris, kernel = 'laplacedot', prob.model = TRUE": "response",
    "x, 2 * as.integer(iris$Species), type = 'C-svc', kernel = kernlab::polydot(2)": "response",
    "x, nu = 0.3, fit = FALSE": "decision",
    "kernlab::as.kernelMatrix(tcrossprod(x)), iris$Species, shrinking = FALSE": "votes",
}


@pytest.mark.parametrize("arguments", CALLS)
def test_a_saved_model_predicts_and_prints_as_in_r(interop_session, iris, tmp_path, arguments):
    code, path = SAVING_CODE.format(call=f"kernlab::ksvm({arguments})"), tmp_path / "model.rds"
    expected = interop_session.evaluate(code, path=str(path), kind=CALLS[arguments])
    model, x = io.load_model(path), iris.iloc[:, :4].to_numpy()
    new = x @ x[model.SVindex].T if model.kernelf is None else iris if "~" in arguments else x
    actual = np.ravel(kernlab.predict(model, new, CALLS[arguments]), "F")
    assert_allclose(actual, expected["values"], atol=1e-9)
    # R's training error is wrong if a level has no rows.
    if "51:150" in arguments:
        assert model.error < 0.2
    else:
        assert str(model) == expected["text"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Sepal.Width ~ ., iris", "does not store the levels"),
        ("Species ~ ., iris, type = 'spoc-svc'", "no type 'spoc-svc'"),
        (
            "mpg ~ wt, mtcars, kernel = structure(function(u, v) u * v, class = 'kernel')",
            "R function",
        ),
    ],
)
def test_a_model_that_cannot_be_converted_is_rejected(
    interop_session, tmp_path, arguments, message
):
    path = tmp_path / "model.rds"
    interop_session.evaluate(f"saveRDS(kernlab::ksvm({arguments}), path)", path=str(path))
    with pytest.raises(InputError, match=message):
        io.load_model(path)
