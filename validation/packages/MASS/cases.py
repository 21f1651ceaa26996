"""The recorded cases of `lda` and `qda`."""

from ...core.case import Case
from ...core.case_data import use_dataset
from .adapters import build_discriminant_adapter

_LINEAR = build_discriminant_adapter("MASS: linear discriminant analysis")
_QUADRATIC = build_discriminant_adapter("MASS: quadratic discriminant analysis")
DEFECTIVE = build_discriminant_adapter("MASS: R defects")
INVALID_INPUT = build_discriminant_adapter("MASS: invalid input")

IRIS = use_dataset("iris").split_rows()
IRIS_FRAMES = IRIS.add_step(
    "x <- train[1:4]\ny <- train$Species\nnew <- test[4:1]",
    "x = train.iloc[:, :4]\ny = train.Species\nnew = test.iloc[:, 3::-1]",
)
_MATRIX = IRIS.to_matrix("Species")
_GAPS = use_dataset("iris").insert_missing("Sepal.Width", 7).split_rows()
_SEATS = use_dataset("Carseats").split_rows()
_OJ = use_dataset("OJ").split_rows()
_CATS = use_dataset("cats").convert_to_text("Sex").split_rows()
_AUTO = use_dataset("Auto").select_columns("cylinders", "mpg", "weight", "year").split_rows()
# The groups are mirror images, and every test row is halfway between them.
_TIES = use_dataset("cats").add_step(
    'train <- data.frame(u = c(d$Bwt, -d$Bwt), g = factor(rep(c("a", "b"), each = 144)))\n'
    "new <- data.frame(u = rep(0, 30))",
    'train = pd.DataFrame({"u": np.r_[d.Bwt, -d.Bwt], "g": pd.Categorical(np.repeat([*"ab"], 144))})\n'
    'new = pd.DataFrame({"u": np.zeros(30)})',
)

_SHARED_CALLS = {
    "iris": (IRIS, "{}(Species ~ ., train)"),
    "matrix": (_MATRIX, "{}(x, y)"),
    "text-response": (_CATS, "{}(Sex ~ Bwt, data = train)"),
    "factors": (_SEATS, "{}(US ~ Price * Urban + ShelveLoc + log(Income), train)"),
    "many-rows": (_OJ, "{}(Purchase ~ LoyalCH + PriceCH + PriceMM + DiscCH + Store7, train)"),
    "prior": (IRIS, "{}(Species ~ ., train, prior = c(0.1, 0.2, 0.7))"),
    "mle": (IRIS, '{}(Species ~ ., train, method = "mle")'),
    "missing": (_GAPS, "{}(Species ~ ., train, na.action = na.exclude)"),
    "subset": (_SEATS, "{}(ShelveLoc ~ Sales + Price, train, subset = Age > 40)"),
    "ties": (_TIES, "{}(g ~ u, train)"),
    "leave-one-out": (_GAPS, "{}(Species ~ ., train, CV = TRUE)"),
    "leave-one-out-mle": (_MATRIX, '{}(x, y, c(0.5, 0.3, 0.2), method = "mle", CV = TRUE)'),
    "predict-training-rows": (_GAPS, "predict({}(Species ~ ., train))"),
    "predict-prior": (IRIS, "predict({}(Species ~ ., train), new, prior = c(0.6, 0.1, 0.3))"),
}
_LINEAR_CALLS = {
    "five-groups": (_AUTO, "lda(cylinders ~ ., train)"),
    "collinear": (_OJ, "lda(Purchase ~ PriceCH + DiscCH + SalePriceCH + LoyalCH, train)"),
    "no-intercept": (_SEATS, "lda(US ~ ShelveLoc + Sales - 1, train)"),
    "empty-group": (IRIS, 'lda(Species ~ ., train, subset = Species != "setosa")'),
    "tolerance": (_SEATS, "lda(ShelveLoc ~ Sales + Price + CompPrice, train, tol = 0.6)"),
    "group-of-one": (IRIS, "lda(Species ~ ., train, subset = 1:76, CV = TRUE)"),
    "predict-one-dimension": (IRIS, "predict(lda(Species ~ ., train), new, dimen = 1)"),
}
_INVALID_CALLS = {
    "constant-variable": (IRIS, "lda(Species ~ I(Petal.Length < 2), train)", "constant within"),
    "one-class": (IRIS, "lda(Species ~ ., train, subset = 1:30)", "only one class"),
    "prior-sum": (IRIS, "lda(Species ~ ., train, prior = c(1, 1, 1))", "sum to 1"),
    "prior-length": (IRIS, "qda(Species ~ ., train, prior = c(0.5, 0.5))", "prior has 2 values"),
    "missing-in-matrix": (_GAPS.to_matrix("Species"), "lda(x, y)", "Missing values"),
    "small-group": (IRIS, "qda(Species ~ ., train, subset = 1:78)", "too small for qda"),
    "rank-deficiency": (IRIS, "qda(Species ~ . + I(2 * Sepal.Width), train)", "Rank deficiency"),
}

CASES = [
    *(
        Case(f"MASS/{function}-{name}", adapter, data, call.format(function))
        for function, adapter in (("lda", _LINEAR), ("qda", _QUADRATIC))
        for name, (data, call) in _SHARED_CALLS.items()
    ),
    *(Case(f"MASS/lda-{name}", _LINEAR, *example) for name, example in _LINEAR_CALLS.items()),
    *(
        Case(f"MASS/{name}", INVALID_INPUT, data, call, expected_error=error)
        for name, (data, call, error) in _INVALID_CALLS.items()
    ),
]
