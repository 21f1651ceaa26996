"""Scripts that use caret are ported without R, unless they need a method that pysml lacks."""

import pytest

from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.porter import port_script

pytestmark = [pytest.mark.needs_r, pytest.mark.slow]

NATIVE_SCRIPT = """\
library(caret)
library(MASS)
data(iris)
set.seed(1)
inTrain <- createDataPartition(iris$Species, p = 0.7, list = FALSE)
training <- iris[inTrain, ]
testing <- iris[-inTrain, ]
ytest <- iris$Species[-inTrain]
ctrl <- trainControl(method = "cv", number = 3)
tree <- train(Species ~ ., data = training, method = "rpart", trControl = ctrl, tuneLength = 4)
tree
tree$finalModel
knn <- train(training[, 1:4], training$Species, method = "knn", preProc = c("center", "scale"),
  tuneGrid = data.frame(k = seq(3, 9, 2)), trControl = ctrl)
plot(knn)
ggplot(knn, highlight = TRUE)
knn$bestTune$k
max(knn$results$Accuracy)
pred <- predict(knn, testing)
mean(pred == ytest)
cm <- confusionMatrix(pred, testing$Species)
cm
cm$overall["Accuracy"]
cm$table
probs <- predict(tree, newdata = testing, type = "prob")
kprobs <- predict(knn, newdata = testing, type = "prob")
imp <- varImp(tree)
imp
plot(imp, top = 3)
folds <- createFolds(training$Species, k = 3, returnTrain = TRUE)
score <- function(data, lev = NULL, model = NULL) c(Error = mean(data$obs != data$pred))
forest <- train(form = Species ~ ., data = training, ntree = 5, tuneLength = 1, verbose = FALSE,
  metric = "Error", maximize = FALSE,
  trControl = trainControl(index = folds, summaryFunction = score, savePredictions = "final"))
rows <- forest$pred$rowIndex
res <- resamples(list(tree = tree, knn = knn))
summary(res)
bwplot(res)
dotplot(res, metric = "Kappa")
nzv <- nearZeroVar(Boston, freqCut = 10)
high <- findCorrelation(cor(Boston), cutoff = 0.75)
reduced <- Boston[, -high]
pp <- preProcess(reduced, method = c("center", "scale"))
scaled <- predict(pp, reduced)
rows <- createDataPartition(Boston$medv, p = 0.3)[[1]]
line <- train(medv ~ rm + lstat, Boston[rows, ], method = "lm", trControl = ctrl)
summary(line)
fitted <- predict(line, Boston[-rows, ])
postResample(fitted, Boston$medv[-rows])
RMSE(fitted, Boston$medv[-rows])
stump <- train(medv ~ ., data = Boston[rows, ], "rpart2",
  trControl = trainControl("cv", 2, verboseIter = TRUE))
steps <- predict(stump, Boston[c(3, 9), ])
near <- knn3(Species ~ ., data = training, k = 4)
votes <- predict(near, testing)
labels <- predict(near, testing, type = "class")
modelLookup("rf")
differences <- diff(res, metric = "Accuracy")
differences
summary(differences)
diff(c(1, 4, 9))
manual <- update(knn, list(k = 1))
manual
predict(manual, testing)
featurePlot(training[1:4], training$Species, "density", pch = "|", auto.key = TRUE, layout = 2:3)
is_setosa <- factor(ytest == "setosa")
F_meas(data = factor(pred != "virginica"), reference = is_setosa, relevant = "TRUE")
small <- train(training[1:3], training$Species, ntree = 3, trControl = trainControl("cv", 2))
shallow <- train(Species ~ ., training, "rpart2", tuneLength = 5, trControl = trainControl("cv", 2))
confusionMatrix(knn)
getTrainPerf(knn)
poly <- train(Species ~ ., training, method = "svmPoly", tuneLength = 2, trControl = ctrl)
ggplot(poly)
poly$finalModel
runif(1)
"""
MIXED_SCRIPT = """\
library(caret)
control <- trainControl("cv", 2)
set.seed(1)
native <- train(mpg ~ wt, mtcars, method = "lm", trControl = control)
other <- train(mpg ~ wt + hp, mtcars, method = "ppr", tuneLength = 1, trControl = control)
RMSE(predict(other, mtcars), predict(native, mtcars))
"""


def port_text(tmp_path, text):
    (path := tmp_path / "script.R").write_text(text)
    return port_script(Script.read(path), tmp_path / "port.py", 600)


def test_script_is_native_and_verified(tmp_path):
    port = port_text(tmp_path, NATIVE_SCRIPT)
    counts = port.count_statements()
    assert (counts["native"], port.passed) == (counts["statements"], True), port.format_text()


def test_another_method_runs_in_r_with_the_same_control(tmp_path):
    port = port_text(tmp_path, MIXED_SCRIPT)
    assert port.passed, port.format_text()
    assert port.content.count("caret.train(") == 1
    assert "its native translation" not in port.format_text()
