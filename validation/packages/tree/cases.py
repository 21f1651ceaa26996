"""The cases of tree: growth, pruning, cross-validation and predictions."""

from ...adapters.values import build_value_adapter
from ...core.case import Case, ModelAdapter
from ...core.case_data import CaseData, use_dataset
from .adapters import build_sequence_adapter, build_tree_adapter
from .tolerances import NODE_SUMS

_REGRESSION = build_tree_adapter("tree: regression")
_CLASSIFICATION = build_tree_adapter("tree: classes")
_SUBTREES = build_tree_adapter("tree: subtrees")
_SEQUENCES = build_sequence_adapter("tree: pruning and cross-validation")
_VALUES = build_value_adapter("tree: other functions", "tree", NODE_SUMS)
INVALID_INPUT = build_value_adapter("tree: invalid input", "tree", NODE_SUMS)

BOSTON, OJ, IRIS, SEATS, AIR = (
    use_dataset(name).split_rows() for name in ("Boston", "OJ", "iris", "Carseats", "airquality")
)
ESOPH = use_dataset("esoph").split_rows(8)
_GAPS = (
    use_dataset("Carseats").insert_missing("Price", 6).insert_missing("ShelveLoc", 7).split_rows()
)
_GLASS, _HITTERS, _VEHICLE, _CANCER, _AUTO = (
    use_dataset(name).split_rows()
    for name in ("Glass", "Hitters", "Vehicle", "BreastCancer", "Auto")
)
_WAGE = use_dataset("Wage").take_every(4).split_rows()

_HIGH_SALES = "factor(Sales > 8) ~ ."
_BOSTON_TREE = "tree(medv ~ ., train, model = TRUE)"
_GLASS_TREE = "tree(Type ~ ., train, model = TRUE)"
_OJ_TREE = "tree(Purchase ~ ., train, model = TRUE)"
_GAPS_TREE = "tree(US ~ . - Advertising, train, na.action = na.pass, model = TRUE)"
_LOSS = "loss = matrix(c(0, 1, 3, 0), 2)"

_CALLS: dict[ModelAdapter, dict[str, tuple[CaseData, str]]] = {
    _REGRESSION: {
        "boston": (BOSTON, _BOSTON_TREE),
        "boston-full-depth": (BOSTON, "tree(medv ~ rm + ptratio + tax + rad + age, train, minsize = 2, mindev = 0)"),
        "carseats": (SEATS, "tree(Sales ~ ., train, model = TRUE)"),
        "hitters-incomplete-response": (_HITTERS, "tree(log(Salary) ~ Years + Hits, train, model = TRUE)"),
        "incomplete-rows-omitted": (AIR, "tree(Ozone ~ ., train, model = TRUE)"),
        "incomplete-rows-kept": (_GAPS, "tree(Sales ~ ., train, na.action = na.pass, model = TRUE)"),
        "subset": (BOSTON, "tree(medv ~ ., train, subset = lstat < 20)"),
        "control": (SEATS, "tree(Sales ~ ., train, control = tree.control(300, mincut = 12, mindev = 0.002))"),
        "factors": (_WAGE, "tree(wage ~ maritl + race + education + jobclass + health, train, mindev = 0.0005)"),
        "weighted-factors": (_WAGE, "tree(wage ~ maritl + race + education, train, weights = age / 40, mindev = 0.001)"),
        "equal-weights": (BOSTON, "tree(medv ~ ., train, weights = 0.7 + 0 * rm)"),
        "logical-variables": (_AUTO, "tree(mpg > 25 ~ I(origin == 1) + I(year > 78) + cylinders, train)"),
        "root-only": (SEATS, "tree(Sales ~ Population, train, mindev = 0.2)"),
    },
    _CLASSIFICATION: {
        "iris": (IRIS, "tree(Species ~ ., train, model = TRUE)"),
        "oj": (OJ, _OJ_TREE),
        "high-sales": (SEATS, f"tree({_HIGH_SALES}, train, model = TRUE)"),
        "six-classes": (_GLASS, _GLASS_TREE),
        "tied-classes": (_VEHICLE, "tree(Class ~ ., train, mincut = 2, minsize = 4, mindev = 0.001)"),
        "classes-by-factors": (_WAGE, "tree(education ~ maritl + race + factor(year) + jobclass, train, mindev = 0.001)"),
        "classes-with-incomplete-rows": (_GAPS, _GAPS_TREE),
        "ordered-factors": (ESOPH, "tree(tobgp ~ agegp + alcgp + ncontrols + ncases, train, mindev = 0.002)"),
        "gini-factors": (_CANCER, "tree(Class ~ Bare.nuclei + Bl.cromatin + Mitoses, train, split = \"gini\")"),
        "gini-many-classes": (_WAGE, 'tree(education ~ maritl + race + health + jobclass, train, split = "gini")'),
    },
    _SUBTREES: {
        "best": (BOSTON, "prune.tree(tree(medv ~ ., train), best = 5)"),
        "best-between-sizes": (_GLASS, "prune.misclass(tree(Type ~ ., train), best = 8)"),
        "penalty": (OJ, "prune.tree(tree(Purchase ~ ., train), k = 30)"),
        "snip": (_GAPS, "snip.tree(tree(Sales ~ ., train, na.action = na.pass), c(3, 4, 9))"),
    },
    _SEQUENCES: {
        "sequence-at-penalties": (BOSTON, f"prune.tree({_BOSTON_TREE}, k = c(2000, 0, 500))"),
        "sequence-on-weighted-rows": (_GLASS, f"prune.tree({_GLASS_TREE}, newdata = test, nwts = test$Na, eps = 0.01)"),
        "sequence-with-loss": (OJ, f"prune.misclass({_OJ_TREE}, {_LOSS})"),
        "cv": (BOSTON, f"cv.tree({_BOSTON_TREE})"),
        "cv-misclass": (_GLASS, f"cv.tree({_GLASS_TREE}, FUN = prune.misclass)"),
        "cv-with-loss": (OJ, f"cv.tree({_OJ_TREE}, FUN = prune.misclass, K = 5, {_LOSS})"),
        "cv-given-folds": (SEATS, "cv.tree(tree(Sales ~ ., train, model = TRUE), train$Education)"),
        "cv-of-subtree": (_GLASS, f"cv.tree(prune.tree({_GLASS_TREE}, best = 6), K = 4)"),
    },
    _VALUES: {
        "deviance": (_GAPS, f"deviance({_GAPS_TREE})"),
        "pearson-residuals": (_GLASS, f'residuals({_GLASS_TREE}, type = "pearson")'),
        "deviance-residuals": (_GLASS, f'residuals({_GLASS_TREE}, type = "deviance")'),
        "training-classes": (_VEHICLE, 'predict(tree(Class ~ ., train, mindev = 0.002, model = TRUE), type = "class")'),
        "deviance-of-new-rows": (_GLASS, f'deviance(predict({_GLASS_TREE}, test, type = "tree", nwts = test$Na), detail = TRUE)'),
        "sizes-of-new-rows": (_GAPS, f'predict({_GAPS_TREE}, test, type = "tree")$frame$n'),
    },
}  # fmt: skip
_INVALID_CALLS = {
    "interaction": (SEATS, "tree(Sales ~ Price * Age, train)", "Remove the term Price:Age"),
    "matrix-response": (SEATS, "tree(cbind(Sales, Age) ~ Price, train)", "must be one column"),
    "too-many-levels": (SEATS, "tree(Sales ~ factor(Age), train)", "the limit is 32"),
    "mincut-above-half": (SEATS, "tree(Sales ~ ., train, mincut = 6, minsize = 10)", "half of minsize"),
    "too-many-rows": (SEATS, "tree(Sales ~ ., train, control = tree.control(100))", "nobs = 100"),
    "offset-with-classes": (SEATS, "tree(US ~ Price + offset(Age), train)", "has no offset"),
    "gini-with-missing-values": (_GAPS, 'tree(US ~ Price, train, na.action = na.pass, split = "gini")', "missing values of 'Price'"),
    "misclass-of-regression": (BOSTON, f"prune.misclass({_BOSTON_TREE})", "require a classification tree"),
    "too-deep": (BOSTON, 'tree(factor(age %% 0.2 < 0.1) ~ I(rm * 0 + lstat), train, minsize = 2, mindev = 0)', "maximum depth of 30"),
}  # fmt: skip

CASES = [
    *(
        Case(f"tree/{name}", adapter, data, call)
        for adapter, calls in _CALLS.items()
        for name, (data, call) in calls.items()
    ),
    Case(
        "tree/cv-rounding-sampler",
        _SEQUENCES,
        SEATS,
        f"cv.tree(tree({_HIGH_SALES}, train, model = TRUE), FUN = prune.misclass)",
        seed=3,
        sample_kind="Rounding",
    ),
    *(
        Case(f"tree/{name}", INVALID_INPUT, data, f"deviance({call})", expected_error=pattern)
        for name, (data, call, pattern) in _INVALID_CALLS.items()
    ),
]
