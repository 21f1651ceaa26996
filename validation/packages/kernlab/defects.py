"""The defects of kernlab."""

from ...adapters.values import build_value_adapter
from ...core.case_data import use_dataset, use_mixture
from ...core.defect import Defect, Example, Rewrite
from ...core.rewrites import convert_text_to_factors
from ..e1071.rewrites import has_r_error
from ..e1071.tolerances import SVM
from . import rewrites
from .cases import CATS, INVALID_INPUT, IRIS, MCYCLE, MIXTURE, MIXTURE_MATRIX, SEATS, VEHICLE

_VALUES = build_value_adapter("kernlab: R defects", "kernlab", SVM)
_R_LABELS = {"ksvm": {"r_labels": True}}

_CONSTANT = (
    use_dataset("cats").add_step("d$constant <- 1", "d = d.assign(constant=1.0)").split_rows()
)
_REVERSED_LEVELS = use_dataset("cats").add_step(
    'd$Sex <- factor(d$Sex, c("M", "F"))', 'd["Sex"] = d["Sex"].cat.reorder_categories(["M", "F"])'
)
_REVERSED_TEST_LEVELS = SEATS.add_step(
    'test$US <- factor(test$US, c("Yes", "No"))',
    'test = test.assign(US=test["US"].cat.reorder_categories(["Yes", "No"]))',
)
_ZEROS = use_dataset("Boston").take_every(4).select_columns("medv", "zn", "rm").split_rows()

_IRIS_WEIGHTS = "obj(ksvm(Species ~ ., data = train, class.weights = c({})))"
_WEIGHTED_CROSS = "ksvm(Sex ~ ., data = train, class.weights = c(M = 1, F = 2), cross = 3)"
_WEIGHTED_IRIS = (
    "ksvm(Species ~ ., data = train, prob.model = TRUE, "
    "class.weights = c(setosa = 1, versicolor = 0.2, virginica = 5))"
)
_MCYCLE_MODEL = "ksvm(accel ~ times, data = train, kpar = list(sigma = 3){})"
_LAPLACE_MODEL = _MCYCLE_MODEL.format(", prob.model = TRUE")
_VEHICLE_MODEL = "ksvm(Class ~ ., data = train, prob.model = TRUE)"
_SEATS_MODEL = "ksvm(Sales ~ Price + US, data = train)"
_ANOVA_MODEL = "ksvm(x, y, kernel = anovadot(0.5, 2), scaled = FALSE)"
_ANOVA_KERNEL, _ROOT_KERNEL = "anovadot(0.1)", "polydot(1.5, 0.1, 2)"

DEFECTS = [
    Defect(
        "kernlab/constant-column",
        "`ksvm` and `sigest` turn off all scaling if one column is constant.",
        "The other columns are scaled",
        Example(
            _VALUES,
            _CONSTANT,
            "obj(ksvm(Sex ~ ., data = train))",
            "obj(ksvm(Sex ~ Bwt + Hwt, data = train))",
        ),
        {function: {"r_scaling": True} for function in ("ksvm", "sigest")},
    ),
    Defect(
        "kernlab/unused-level",
        "If a level of the response has no rows, `ksvm` predicts every later class under the name "
        "of an earlier level, and its training error is wrong too.",
        "The right labels",
        Example(
            _VALUES,
            use_dataset("iris").add_step("d <- d[51:150, ]", "d = d.iloc[50:]").split_rows(),
            "error(ksvm(Species ~ ., data = train))",
            "error(ksvm(Species ~ ., data = droplevels(train)))",
        ),
        _R_LABELS,
    ),
    Defect(
        "kernlab/class-weights-order",
        "`ksvm` gives `class.weights` to the wrong classes for some orders of their names.",
        "Weights are matched by name",
        Example(
            _VALUES,
            IRIS,
            _IRIS_WEIGHTS.format("versicolor = 0.1, virginica = 5, setosa = 1"),
            _IRIS_WEIGHTS.format("setosa = 1, versicolor = 0.1, virginica = 5"),
        ),
        _R_LABELS,
    ),
    Defect(
        "kernlab/class-weights-incomplete",
        "`ksvm` uses a missing value as the cost of a class that `class.weights` does not name.",
        "The weight 1",
        Example(
            _VALUES,
            CATS,
            "obj(ksvm(Sex ~ ., data = train, class.weights = c(F = 2), tol = 0.5))",
            "obj(ksvm(Sex ~ ., data = train, class.weights = c(F = 2, M = 1), tol = 0.5))",
        ),
    ),
    Defect(
        "kernlab/class-weights-resampling",
        "With `class.weights` and levels that are not in alphabetical order, `cross` counts right "
        "predictions as errors, and `prob.model` swaps the probabilities of the two classes.",
        "The right classes",
        Example(
            _VALUES,
            _REVERSED_LEVELS.split_rows(),
            f"cross({_WEIGHTED_CROSS})",
            f'levels(train$Sex) <- c("a", "b")\n'
            f"cross({_WEIGHTED_CROSS.replace('M = 1, F = 2', 'a = 1, b = 2')})",
        ),
        _R_LABELS,
    ),
    Defect(
        "kernlab/coupling",
        "With four or more classes, `predict` combines the probabilities of the wrong class pairs.",
        "The method of Wu, Lin and Weng on the right pairs",
        Example(
            _VALUES,
            VEHICLE,
            f'predict({_VEHICLE_MODEL}, test, type = "probabilities")',
            f"couple_ksvm_pairs({_VEHICLE_MODEL}, test)",
        ),
        {"predict": {"r_coupling": True}},
    ),
    Defect(
        "kernlab/standardized-fitted-values",
        "`fitted`, and `predict` without new data, return a regression's standardized response.",
        "The unit of the response",
        Example(
            _VALUES,
            MCYCLE,
            f"kernlab::fitted({_MCYCLE_MODEL.format('')})",
            f"predict({_MCYCLE_MODEL.format('')}, train)",
        ),
        {"kernlab::fitted": {"r_fitted": True}},
    ),
    Defect(
        "kernlab/laplace-width",
        "`prob.model` fits the Laplace distribution of a regression's errors to its predictions.",
        "The distribution of the out-of-fold residuals",
        Example(
            _VALUES,
            MCYCLE,
            f"unlist(prob.model({_LAPLACE_MODEL}))",
            f"estimate_ksvm_laplace_width({_MCYCLE_MODEL.format('')}, train$times)",
        ),
        {"ksvm": {"r_laplace_width": True}},
    ),
    Defect(
        "kernlab/zeros",
        "`ksvm` omits terms of `anovadot` and `splinedot` in training if the data contain zeros, "
        "as dummy variables do, and so predicts with another kernel than it trained with.",
        "The same kernel in training and prediction",
        Example(
            _VALUES,
            _ZEROS.to_matrix("medv"),
            f"obj(ksvm(x, y, kernel = {_ANOVA_KERNEL}, scaled = FALSE))",
            f"obj(ksvm(kernelMatrix({_ANOVA_KERNEL}, x), y))",
        ),
        {"ksvm": {"r_kernels": True}},
    ),
    Defect(
        "kernlab/anova-degree",
        "`predict` raises each term of `anovadot` to `degree`, instead of their sum.",
        "The kernel that the model was trained with",
        Example(
            _VALUES,
            MIXTURE_MATRIX,
            f'kernlab::predict({_ANOVA_MODEL}, new, type = "decision")',
            f"m <- {_ANOVA_MODEL}\n"
            "kernelMatrix(kernelf(m), new, xmatrix(m)[[1]]) %*% coef(m)[[1]] - b(m)",
        ),
        {"ksvm": {"r_kernels": True}},
    ),
    Defect(
        "kernlab/fractional-degree",
        "`ksvm` truncates a kernel's `degree` and `order` in training, but not in prediction.",
        "The given value in both",
        Example(
            _VALUES,
            MIXTURE_MATRIX,
            f"obj(ksvm(x, y, kernel = {_ROOT_KERNEL}, scaled = FALSE, shrinking = FALSE))",
            f"obj(ksvm(kernelMatrix({_ROOT_KERNEL}, x), y, shrinking = FALSE))",
        ),
    ),
    Defect(
        "kernlab/kernel-matrix-shrinking",
        "With a kernel matrix or a user's kernel function, shrinking makes the solver of a "
        "classifier read the wrong kernel values, so that its result is not a solution.",
        "The solution, as for a built-in kernel",
        Example(
            _VALUES,
            MIXTURE_MATRIX,
            "obj(ksvm(kernelMatrix(rbfdot(), x, x), y, C = 100))",
            "obj(ksvm(x, y, kernel = rbfdot(), scaled = FALSE, C = 100))",
        ),
    ),
    Defect(
        "kernlab/levels-of-new-data",
        "`predict` codes a factor by its levels in the new data instead of the training data.",
        "Levels are matched by name",
        Example(
            _VALUES,
            _REVERSED_TEST_LEVELS,
            f"kernlab::predict({_SEATS_MODEL}, test)",
            f"predict({_SEATS_MODEL}, new)",
        ),
        rewrites=[Rewrite(convert_text_to_factors)],
    ),
    Defect(
        "kernlab/subset",
        "`ksvm` raises an error for `subset` with a formula. With `x` and `y`, it selects the rows "
        "of `x` only.",
        "A fit to the selected rows of both",
        Example(
            _VALUES,
            CATS,
            "obj(ksvm(Sex ~ ., data = train, subset = Bwt < 3))",
            "obj(ksvm(Sex ~ ., data = train[train$Bwt < 3, ]))",
        ),
        rewrites=[Rewrite(rewrites.select_subset_rows)],
    ),
    Defect(
        "kernlab/class-weights-absent-class",
        "With `class.weights`, `ksvm` raises an error if a resampling fit lacks a class, as each "
        "fit of `prob.model` does with three or more classes.",
        "The weights of the classes that remain",
        Example(
            _VALUES,
            IRIS,
            f'predict({_WEIGHTED_IRIS}, test, type = "probabilities")',
            f'predict(fit_ksvm_with_remaining_weights({_WEIGHTED_IRIS}), test, type = "probabilities")',
        ),
        rewrites=[Rewrite(rewrites.keep_remaining_weights, predicate=has_r_error)],
    ),
    Defect(
        "kernlab/tanhdot-two-matrices",
        "`kernelMatrix` raises an error for `tanhdot` with two matrices.",
        "The kernel values",
        Example(
            _VALUES,
            use_mixture().take_every(8).split_rows().to_matrix("y"),
            "kernelMatrix(tanhdot(0.2, -1), x, new)",
            "tanh(0.2 * tcrossprod(x, new) - 1)",
        ),
    ),
    Defect(
        "kernlab/infeasible-nu",
        "`ksvm` returns a model for a `nu` that is infeasible for the class sizes.",
        "An error that gives the largest feasible `nu`",
        Example(INVALID_INPUT, CATS, 'b(ksvm(Sex ~ ., data = train, type = "nu-svc", nu = 0.9))'),
        error_pattern="is infeasible for classes of sizes",
    ),
    Defect(
        "kernlab/ignored-class-weights",
        "`ksvm` ignores `class.weights` for every type but `C-svc`.",
        "An error",
        Example(
            INVALID_INPUT,
            MIXTURE,
            'b(ksvm(y ~ ., data = train, type = "nu-svc", class.weights = c(`0` = 1, `1` = 9)))',
        ),
        error_pattern="class_weights has no effect",
    ),
]

NOTES = """\
pysml's `ksvm` lacks the types `C-bsvc`, `spoc-svc`, `kbb-svc` and `eps-bsvr`, string kernels, and
the couplers `vote` and `ht`. If rounding stops the line search of Platt's method, R prints a
message and cannot predict probabilities, and pysml uses the last iterate. On unscaled values of
about 1e4 or more, R's Gaussian predictions lose digits to cancellation, which pysml avoids.
"""
