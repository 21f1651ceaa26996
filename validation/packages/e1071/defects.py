"""The defects of e1071."""

from dataclasses import replace

from ...adapters.values import build_value_adapter
from ...core.case_data import use_dataset
from ...core.defect import Defect, Example, Rewrite, Stage
from ...core.tolerances import EXACT
from . import rewrites
from .adapters import TUNE, build_svm_adapter
from .cases import AIR, CANCER, CATS, INVALID_INPUT, IRIS, MCYCLE, SEATS
from .tolerances import SVM

_TITLE = "svm: R defects"
_MODEL = build_svm_adapter(_TITLE)
_LABELS = build_value_adapter(_TITLE, "e1071", EXACT)
_NUMBERS = build_value_adapter(_TITLE, "e1071", SVM)
_PREDICTIONS = replace(_NUMBERS, model_type="svm_predictions")
_REJECTED = build_value_adapter(INVALID_INPUT.title, "e1071", SVM)

_SPLIT_CATS, _ALL_CATS = use_dataset("cats").split_rows(), use_dataset("cats").use_all_rows()
_AIR_MATRIX = (
    use_dataset("airquality")
    .select_columns("Ozone", "Wind", "Temp")
    .split_rows()
    .to_matrix("Ozone")
)
_TUNE_RARE = "tune.svm(medv ~ rm + lstat + rare, data = train, cost = 1:2)$performances$error"
_TUNE_ERRORS = "tune(svm, {}, ranges = list(cost = 1:2){})$performances$error"
_PRECISE_NU = 'type = "nu-classification", nu = 0.2, scale = FALSE, tolerance = 1e-12'
_NU_FIT = 'svm(Species ~ ., data = train, type = "nu-classification", nu = {})'
_INVERSE_FIT = '{}(Species ~ ., data = train, class.weights = "inverse")'

DEFECTS = [
    Defect(
        "e1071/constant-column-ignored",
        "One constant column turns off all of R's scaling.",
        "The column is ignored, and not counted in `gamma`",
        Example(
            _PREDICTIONS,
            use_dataset("Boston").add_step("d$year <- 2020", 'd["year"] = 2020.0').split_rows(),
            "predict(svm(medv ~ ., data = train), test)",
            "predict(svm(medv ~ . - year, data = train), test)",
        ),
        {"svm": {"scale": False}},
        # On unscaled data, R can exceed its timeout.
        [Rewrite(rewrites.correct_scaling, Stage.AFTER_CRASH)],
    ),
    Defect(
        "e1071/constant-column-in-a-fold",
        "A column that is constant in one fold of `tune` turns off all of R's scaling in that fold.",
        "The column is ignored in that fold",
        Example(
            _NUMBERS,
            use_dataset("Boston")
            .add_step(
                "d$rare <- as.numeric(d$crim == max(d$crim))",
                'd["rare"] = 1.0 * (d.crim == d.crim.max())',
            )
            .use_all_rows(),
            _TUNE_RARE,
            f"with(build_corrected_e1071(), {_TUNE_RARE})",
        ),
        {"tune.svm": {"r_scaling": True}},
        [Rewrite(rewrites.correct_scaling, Stage.CORRECTED_DEFAULT)],
    ),
    Defect(
        "e1071/factor-with-backticks",
        "R scales the dummies of a factor whose name needs backticks.",
        "Dummies are never scaled",
        Example(
            _PREDICTIONS,
            use_dataset("cats")
            .add_step('names(d)[1] <- "sex of cat"', 'd = d.rename(columns={"Sex": "sex of cat"})')
            .split_rows(),
            "predict(svm(Hwt ~ ., data = train), test)",
            'names(train)[1] <- names(test)[1] <- "Sex"\npredict(svm(Hwt ~ ., data = train), test)',
        ),
        {"svm": {"r_scaling": True}},
    ),
    Defect(
        "e1071/response-with-only-factors",
        "With only factors as predictors, R does not scale the response, so `cost` and `epsilon` depend on its unit.",
        "The response is scaled",
        Example(
            _PREDICTIONS,
            use_dataset("Wage").take_every(5).split_rows(),
            "predict(svm(wage ~ education + maritl, data = train), test)",
            "mean(train$wage) + sd(train$wage) * predict(svm(c(scale(wage)) ~ education + maritl, data = train), test)",
        ),
        {"svm": {"scale": False}},
    ),
    Defect(
        "e1071/nu-class-weights",
        "R ignores class weights in nu-classification.",
        "A weight of 2 counts each row twice",
        Example(
            _NUMBERS,
            use_dataset("iris")
            .select_two_classes("Species", "versicolor", "virginica")
            .split_rows(),
            f"svm(Species ~ ., data = train, class.weights = c(virginica = 2), {_PRECISE_NU})$rho",
            f'svm(Species ~ ., data = rbind(train, train[train$Species == "virginica", ]), {_PRECISE_NU})$rho',
        ),
        {"svm": {"class_weights": None}},
    ),
    Defect(
        "e1071/regression-class-weights",
        "R ignores class weights in regression and one-classification.",
        "An error",
        Example(
            _REJECTED,
            _SPLIT_CATS,
            "svm(as.numeric(Sex) ~ ., data = train, class.weights = c(`1` = 2))$rho",
        ),
        {"svm": {"class_weights": None}},
        error_pattern="class_weights do not apply to",
    ),
    Defect(
        "e1071/iteration-limit",
        "R prints a warning, and returns a fit that has not converged in 10 million iterations.",
        "An error",
        Example(
            _REJECTED,
            use_dataset("cats").take_every(6).use_all_rows(),
            'svm(Sex ~ I(100 * Bwt) + Hwt, data = train, kernel = "linear", scale = FALSE, cost = 10000)$rho',
        ),
        {"svm": {"max_iter": 10_000_000}},
        error_pattern="The SVM solver did not converge in 10,000,000 iterations",
    ),
    Defect(
        "e1071/unknown-argument",
        "R ignores an unknown argument, such as `C = 100` or `newx`.",
        "An error that suggests the correct name",
        Example(INVALID_INPUT, CATS, "svm(Sex ~ ., data = train, C = 100)"),
        error_pattern=r"svm\(\) has no argument 'C'. Did you mean 'cost'",
    ),
    Defect(
        "e1071/predict-keeps-rows",
        "R's `predict` drops rows with NA, even in a column that the model does not use.",
        "One result per row, missing only where a used predictor is",
        Example(
            _LABELS,
            use_dataset("iris")
            .insert_missing("Sepal.Width", 8)
            .insert_missing("Sepal.Width", 3)
            .split_rows(),
            "predict(svm(Species ~ Petal.Length + Petal.Width, data = train), test)",
            "predict(svm(Species ~ Petal.Length + Petal.Width, data = train), test[3:4])",
        ),
    ),
    Defect(
        "e1071/index-counts-all-rows",
        "By convention, R's `index` counts only the rows that remain after `subset` and NA removal.",
        "Indices into the original data",
    ),
    Defect(
        "e1071/predict-matches-names",
        "R's `predict` matches a matrix's named columns by position.",
        "Matched by name; pass an array to match by position",
        Example(
            _LABELS,
            IRIS.add_step(
                "x <- train[1:4]\ny <- train$Species\nnew <- test[4:1]",
                'x, y = train.iloc[:, :4], train["Species"]\nnew = test.iloc[:, 3::-1]',
            ),
            "predict(svm(x, y), new)",
            "predict(svm(x, y), new[names(x)])",
        ),
    ),
    Defect(
        "e1071/coef-names",
        "R's `coef` names the weights after the terms, although a factor has several columns.",
        "Named after the columns",
        Example(
            build_value_adapter(_TITLE, "e1071", SVM, compares_names=True),
            SEATS,
            'coef(svm(Sales ~ ShelveLoc + Price, data = train, kernel = "linear"))',
            'm <- svm(Sales ~ ShelveLoc + Price, data = train, kernel = "linear")\nsetNames(coef(m), c("(Intercept)", colnames(m$SV)))',
        ),
    ),
    Defect(
        "e1071/training-mean-is-kept",
        "R recomputes `mean(x)` in a formula on the new data, so each prediction depends on the other rows.",
        "The training value is used",
        Example(
            _PREDICTIONS,
            MCYCLE,
            "predict(svm(accel ~ I(times - mean(times)), data = train), test)",
            "center <- mean(train$times)\npredict(svm(accel ~ I(times - center), data = train), test)",
        ),
    ),
    Defect(
        "e1071/scale-of-wrong-length",
        "R applies a `scale` vector of the wrong length to other columns than intended.",
        "An error",
        Example(
            INVALID_INPUT,
            SEATS,
            "svm(Sales ~ ShelveLoc + Price, data = train, scale = c(FALSE, FALSE, FALSE, TRUE))",
        ),
        error_pattern="scale needs one flag, or one for each term",
    ),
    Defect(
        "e1071/exclude-keeps-decision-values",
        "Under `na.exclude`, R loses the model's `decision.values`.",
        "They are retained",
        Example(
            _MODEL,
            AIR,
            "svm(Ozone ~ ., data = train, na.action = na.exclude)",
            "svm(Ozone ~ ., data = train, na.action = na.omit)",
        ),
    ),
    Defect(
        "e1071/nu-infeasible-in-a-fold",
        "R computes `cross` and `probability` from NaN if nu is infeasible in a fold.",
        "An error",
        Example(
            INVALID_INPUT,
            CATS,
            'svm(Sex ~ ., data = train, type = "nu-classification", nu = 0.65, probability = TRUE)',
        ),
        error_pattern=r"is infeasible .* in a resampling fold",
    ),
    Defect(
        "e1071/probability-not-fitted",
        "R warns and returns no probabilities if the model has none.",
        "An error",
        Example(_REJECTED, CATS, "predict(svm(Sex ~ ., data = train), test, probability = TRUE)"),
        error_pattern="Probabilities need a classifier fitted with probability=True",
    ),
    Defect(
        "e1071/validation-set-with-cross",
        "R's `tune` discards `validation.x` under cross-validation.",
        "An error",
        Example(
            TUNE,
            IRIS,
            "tune(svm, Species ~ ., data = train, validation.x = test, ranges = list(cost = 1:2))",
        ),
        error_pattern="validation_x needs tunecontrol=",
    ),
    Defect(
        "e1071/text-response",
        "R raises an error for a text or logical response.",
        "Its values are the classes",
        Example(
            _MODEL,
            use_dataset("cats").convert_to_text("Sex").split_rows(),
            "svm(Sex ~ ., data = train)",
            "svm(factor(Sex) ~ ., data = train)",
        ),
    ),
    Defect(
        "e1071/one-class-with-missing",
        "R raises an error for NA in a formula without a response.",
        "The incomplete rows are omitted",
        Example(
            _MODEL,
            AIR,
            "svm(~ Ozone + Temp + Wind, data = train)",
            "svm(~ Ozone + Temp + Wind, data = train, subset = !is.na(Ozone))",
        ),
        rewrites=[Rewrite(rewrites.omit_unsupervised_missing_rows)],
    ),
    Defect(
        "e1071/subtracted-identifier",
        "R's `predict` raises an error for new values of a column that the formula subtracts.",
        "The column is ignored",
        Example(
            _MODEL, CANCER, "svm(Class ~ . - Id, data = train)", "svm(Class ~ ., data = train[-1])"
        ),
    ),
    Defect(
        "e1071/nu-at-its-limit",
        "At the largest feasible nu, R's intercept is not finite, so it raises an error or returns NaN.",
        "The limit from below",
        Example(
            _MODEL,
            use_dataset("iris")
            .add_step("d <- d[c(41:80), ]", "d = d.iloc[40:80]")
            .shift_test_rows("Petal.Length", 0.05),
            _NU_FIT.format(0.5),
            _NU_FIT.format("0.5 * (1 - 1e-14)"),
        ),
        rewrites=[Rewrite(rewrites.decrease_limiting_nu, Stage.ALTERNATIVE)],
    ),
    Defect(
        "e1071/nu-at-its-limit-in-a-fold",
        "If nu is the largest feasible one in a fold, R computes `cross` and `probability` from NaN.",
        "The limit from below, in that fold",
        Example(
            _MODEL,
            use_dataset("iris")
            .add_step("d <- d[c(93:117), ]", "d = d.iloc[92:117]")
            .shift_test_rows("Petal.Length", 0.05),
            _NU_FIT.format("0.5, probability = TRUE, cross = 4"),
            "resample_nu_svm(function(type, nu) svm(Species ~ ., data = train, type = type, nu = nu), list(train = train), 0.5, cross = 4, probability = TRUE)",
        ),
        rewrites=[Rewrite(rewrites.resample_in_r, Stage.ALTERNATIVE)],
    ),
    Defect(
        "e1071/offset",
        "R silently ignores `offset()` in a formula.",
        "An error",
        Example(_REJECTED, _ALL_CATS, "svm(Hwt ~ Sex + offset(Bwt), data = train)$rho"),
        error_pattern="An SVM has no offset",
    ),
    Defect(
        "e1071/nu-without-a-margin",
        "If nu gives the classes a margin of zero, R divides its coefficients by zero.",
        "An error",
        Example(
            _REJECTED,
            _ALL_CATS,
            'svm(Sex ~ I(0 * Bwt), data = train, type = "nu-classification", scale = FALSE, fitted = FALSE)$coefs',
        ),
        error_pattern="the classes have no margin at all",
    ),
    Defect(
        "e1071/inverse-weights-unused-level",
        "R's inverse class weights raise an error for a class without rows, also in a fold of `tune`.",
        "The classes that occur are weighted",
        Example(
            _MODEL,
            use_dataset("iris").add_step("d <- d[51:150, ]", "d = d.iloc[50:]").split_rows(),
            _INVERSE_FIT.format("svm"),
            _INVERSE_FIT.format("fit_svm_with_empty_classes"),
        ),
        rewrites=[Rewrite(rewrites.allow_empty_classes, predicate=rewrites.has_r_error)],
    ),
    Defect(
        "e1071/fitted-without-a-response",
        "For a matrix, R's `fitted` includes rows that it omitted for a missing response.",
        "Only the rows that were fitted",
        Example(
            _NUMBERS, _AIR_MATRIX, "svm(x, y)$fitted", "svm(x[!is.na(y), ], y[!is.na(y)])$fitted"
        ),
        rewrites=[Rewrite(rewrites.mask_rows_without_response)],
    ),
    Defect(
        "e1071/tune-with-missing",
        "With NA, R's `tune` returns NA, raises an error, or compares predictions with other rows' responses.",
        "The error over the complete rows",
        Example(
            _NUMBERS,
            _AIR_MATRIX,
            _TUNE_ERRORS.format("x, y", ""),
            _TUNE_ERRORS.format(
                "x, y", ", tunecontrol = tune.control(error.fun = compute_error_without_na)"
            ),
        ),
        rewrites=[Rewrite(rewrites.align_tuning_predictions)],
    ),
    Defect(
        "e1071/tune-with-text",
        "R's `tune` raises an error for a text value that a fold lacks.",
        "The column is a factor",
        Example(
            _NUMBERS,
            use_dataset("cats")
            .convert_to_text("Sex")
            .add_step('d$Sex[1] <- "unknown"', 'd.loc[d.index[0], "Sex"] = "unknown"')
            .use_all_rows(),
            _TUNE_ERRORS.format("Hwt ~ ., data = train", ""),
            _TUNE_ERRORS.format("Hwt ~ ., data = transform(train, Sex = factor(Sex))", ""),
        ),
        rewrites=[Rewrite(rewrites.convert_tuning_text, predicate=rewrites.has_r_error)],
    ),
]
NOTES = """\
Plots are matplotlib's, with other colors and a finer grid. R draws nothing for a regression SVM;
pysml draws its curve and tube.
"""
