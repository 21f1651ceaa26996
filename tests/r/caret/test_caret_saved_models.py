"""Train objects that R saved predict and print as they do in R."""

import numpy as np
import pytest

from pysml import datasets, interop, io
from pysml.r import base, caret

pytestmark = pytest.mark.needs_r

CALLS = {
    "rpart": 'train(Sex ~ ., cats, "rpart", trControl = control)',
    "knn": 'train(cats[-1], cats$Sex, "knn", c("center", "scale"), trControl = control)',
    "svmRadial": 'train(Sex ~ ., cats, "svmRadial", tuneLength = 1, trControl = control)',
    "lda": 'train(Sex ~ log(Bwt) + Hwt, cats, "lda", trControl = control)',
    "glm": 'train(Sex ~ ., cats, "glm", "range", trControl = control)',
    "gbm": 'train(Sex ~ ., cats, "gbm", tuneLength = 1, verbose = FALSE, trControl = control)',
    "rf": 'train(Hwt ~ ., cats, ntree = 5, trControl = trainControl("oob"))',
    "lm": 'train(Hwt ~ Sex * Bwt, cats, "lm", trControl = trainControl("cv", 2))',
}
CODE = """
cats <- MASS::cats
control <- trainControl("cv", 2, classProbs = TRUE)
set.seed(1)
invisible(capture.output(m <- {call}))
saveRDS(m, path)
is_class <- m$modelType == "Classification"
list(
  values = unname(as.matrix(predict(m, cats, if (is_class) "prob" else "raw"))),
  text = capture.output(m, if (is_class) confusionMatrix(m) else invisible())
)
"""


@pytest.fixture(scope="module")
def session():
    with interop.RSession(packages=["caret"]) as session:
        yield session


@pytest.mark.parametrize("method", CALLS)
def test_saved_model_matches_r(session, tmp_path, method):
    path = tmp_path / "model.rds"
    expected = session.evaluate(CODE.format(call=CALLS[method]), path=str(path))
    model = io.load_model(path)
    base.set_seed(1)
    actual = model.predict(datasets.load("cats"), "prob" if model.levels else "raw")
    np.testing.assert_allclose(np.reshape(actual.to_numpy(), (144, -1)), expected["values"], 1e-9)
    text = f"{model}\n{caret.confusionMatrix(model)}" if model.levels else str(model)
    assert text.split("\n") == list(expected["text"])
