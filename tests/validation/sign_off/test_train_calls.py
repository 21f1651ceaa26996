"""`pysml compare` replays a call of caret's `train` with its grid and its control."""

import pytest

pytestmark = [pytest.mark.needs_r, pytest.mark.slow]

FILES = ("--data", "complete.csv", "--newdata", "new.csv")
ROC = 'trainControl("cv", 2, classProbs = TRUE, summaryFunction = twoClassSummary)'


@pytest.mark.parametrize(
    "call",
    [
        f'train(churn ~ age + w, ntree = 4, tuneLength = 1, metric = "ROC", trControl = {ROC})',
        'train(train[c("age", "w")], y, "knn", "scale", tuneGrid = data.frame(k = c(3, 8)))',
        'train(y ~ `Monthly Spend` + region, method = "rpart", trControl = trainControl("cv", 2))',
    ],
)
def test_resampled_measures_and_predictions_are_compared(sign_off, call):
    outcome = sign_off(call, *FILES)
    assert outcome.exit_code == 0, outcome.output
    assert {"result_numbers", "new_predictions"} <= outcome.case["values"].keys()


def test_a_call_with_its_own_resamples_is_not_reported_as_verified(sign_off):
    control = "trainControl(index = createFolds(y, 2))"
    outcome = sign_off(f'train(y ~ age, method = "lm", trControl = {control})', *FILES)
    assert outcome.exit_code == 1
    assert "own resamples" in outcome.output
