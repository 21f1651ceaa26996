"""The defects of caret."""

from ...core.case_data import use_dataset
from ...core.defect import Defect, Example, Rewrite
from ...core.fit_call import FitCall
from .adapters import build_result_adapter
from .cases import BOSTON, GLASS, INVALID_INPUT, IRIS, format_train_call, to_frames

_DEFECTIVE = build_result_adapter("caret: R defects")
_SEEDS = '"cv", 3, seeds = list(1:3, 4:6, 7:9, 10)'
_DEPTHS = format_train_call("", "rpart2", "tuneGrid = data.frame(maxdepth = 1:3)", _SEEDS)
_NEIGHBORS = format_train_call("", "knn")
_RADIAL = format_train_call("medv ~ rm + tax{}", "svmRadial") + "$results"
_FOREST = format_train_call("round(medv / 5) ~ .", "rf", "ntree = 9") + "$results"
_INFLUENCE = "varImp({})".format(format_train_call("", "gbm", "verbose = FALSE, tuneLength = 1"))
_TREE = format_train_call("medv ~ rm + {}", "rpart") + "$results"
_QUOTED_NAME = BOSTON.add_step(
    'train[["a b"]] <- train$age', 'train = train.assign(**{"a b": train["age"]})'
)
_SEPARABLE = to_frames(
    use_dataset("iris").select_two_classes("Species", "setosa", "virginica").split_rows(), "Species"
)
_NAMED_CLASSES = GLASS.add_step(
    "levels(y) <- letters[1:6]", 'y = y.cat.rename_categories([*"abcdef"])'
)
_REORDERED = BOSTON.add_step("new <- rev(new)", "new = new.iloc[:, ::-1]")

_TRANSFORMED = (
    'train(medv ~ log(lstat), data = train, method = "lm", trControl = trainControl("none"))'
)


def _use_syntactic_names(call: FitCall) -> FitCall | None:
    method = call.get_constant("method")
    if method not in ("rpart", "rpart1SE", "rpart2"):
        return None
    return call.set_arguments({"method": f'use_syntactic_names("{method}")'})


DEFECTS = [
    Defect(
        "caret/depth-as-split-count",
        'For every `maxdepth` but the largest, the method "rpart2" resamples a tree with about that '
        "many splits. The final model has that depth, so `results` describe other trees.",
        "The measures of a tree of each depth",
        Example(
            _DEFECTIVE,
            BOSTON,
            f"{_DEPTHS}$results",
            _DEPTHS.replace('"rpart2"', "refit_each_depth()") + "$results",
        ),
        {"train": {"r_depth_pruning": True}},
    ),
    Defect(
        "caret/constant-column",
        "If a column is constant in a resample, as the dummy variable of a rare level can be, the "
        "SVM of that resample is fitted without any scaling.",
        "The other columns are scaled",
        Example(_DEFECTIVE, BOSTON, _RADIAL.format(" + I(0 * rm)"), _RADIAL.format("")),
        {"train": {"r_scaling": True}},
    ),
    Defect(
        "caret/empty-leaves",
        'In regression, a tree of the method "rf" can have a leaf without rows, which predicts the '
        "response of an unrelated row.",
        "The mean of the leaf's parent",
        Example(_DEFECTIVE, BOSTON, _FOREST, _FOREST.replace('"rf"', "fill_empty_leaves()")),
        {"train": {"r_empty_leaves": True}},
    ),
    Defect(
        "caret/importance-without-gbm",
        '`varImp` of the method "gbm" fails unless that package is attached.',
        "The relative influence",
        Example(_DEFECTIVE, BOSTON, _INFLUENCE, f"evaluate_with_gbm({_INFLUENCE})"),
    ),
    Defect(
        "caret/quoted-names-in-rpart",
        'The method "rpart" fails if a variable of the formula has a name that needs backticks.',
        "The fit",
        Example(_DEFECTIVE, _QUOTED_NAME, _TREE.format("`a b`"), _TREE.format("age")),
        rewrites=[Rewrite(_use_syntactic_names, predicate=lambda context: not context.r)],
    ),
    Defect(
        "caret/update-without-formula",
        "After a fit to a formula, `update` fits the raw variables, without the formula's "
        "transformations and dummy variables. Predictions then fail.",
        "The design matrix of the formula is fitted",
        Example(
            _DEFECTIVE,
            BOSTON,
            f"RMSE(predict(update({_TRANSFORMED}, list(intercept = TRUE)), new), test$medv)",
            f"RMSE(predict({_TRANSFORMED}, new), test$medv)",
        ),
    ),
    Defect(
        "caret/unused-weights",
        '`train` ignores `weights` for most methods, including "rf", "knn" and the SVMs.',
        "An error, unless a `summaryFunction` of your own may use them",
        Example(
            INVALID_INPUT,
            BOSTON,
            format_train_call("medv ~ rm + lstat", "knn", "weights = age") + "$results",
        ),
        {"train": {"ignore_weights": True}},
        error_pattern="does not use weights",
    ),
    Defect(
        "caret/separated-classes",
        'For completely separated classes, the method "glm" returns a final model with arbitrary '
        "coefficients.",
        "An error. Separated resamples are scored as in R",
        Example(INVALID_INPUT, _SEPARABLE, format_train_call("", "glm") + "$results"),
        {"train": {"allow_nonconvergence": True}},
        error_pattern="completely separated",
    ),
    Defect(
        "caret/three-classes-in-gam",
        "With three or more classes, the additive methods fit the first class against all others, "
        "and never predict the third.",
        "An error",
        Example(
            INVALID_INPUT, IRIS, format_train_call("Species ~ Sepal.Width", "gam") + "$results"
        ),
        error_pattern="exactly 2 classes",
    ),
    Defect(
        "caret/ignored-offset",
        "`train` ignores an offset in the formula.",
        "An error",
        Example(
            INVALID_INPUT, BOSTON, format_train_call("medv ~ rm + offset(age)", "lm") + "$results"
        ),
        error_pattern="has an offset",
    ),
    Defect(
        "caret/reordered-columns",
        'After a fit to `x` and `y`, the predictions of "knn" and the SVMs match the columns of '
        "`newdata` by position, whatever their names.",
        "Columns are matched by name",
        Example(
            _DEFECTIVE,
            _REORDERED,
            f"predict({_NEIGHBORS}, new)",
            f"predict({_NEIGHBORS}, new[names(x)])",
        ),
    ),
    Defect(
        "caret/importance-of-unrelated-classes",
        "With four or more classes, the ROC importance of a class comes from pairs of classes that "
        "need not include it.",
        "The largest area among the pairs that include the class",
        Example(_DEFECTIVE, _NAMED_CLASSES, "filterVarImp(x, y)", "measure_class_pairs(x, y)"),
        {"filterVarImp": {"r_class_pairs": True}, "varImp": {"r_class_pairs": True}},
    ),
]

NOTES = """\
If the training rows of a resample lack a class, `caret.train` fits the other classes and gives that
class the probability 0. Depending on the method, R omits the resample or mislabels its predictions.
The defects of each method's own package apply inside `train` too, and `train` forwards the arguments
that reproduce them.
"""
