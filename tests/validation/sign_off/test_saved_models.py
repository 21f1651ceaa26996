import numpy as np
import pytest

from pysml import io
from pysml.io.r_fields import RModelFields

pytestmark = pytest.mark.needs_r

MODELS = {
    "svm": ("e1071::svm(churn ~ age + region, d, probability = TRUE)", "new_probabilities"),
    "svm-matrix": ("e1071::svm(cbind(w = d$w, b = d$b), d$y)", "support_coefficients"),
    "ksvm": ("kernlab::ksvm(churn ~ age + w, d, prob.model = TRUE)", "new_probabilities"),
    "lda": ("MASS::lda(churn ~ age + region, d)", "new_probabilities"),
    "gbm": ('gbm::gbm(b ~ age + region, "bernoulli", d, n.trees = 5)', "new_link"),
    "rpart": ("rpart::rpart(y ~ age + region, d, minsplit = 8)", "importance"),
    "forest": (
        "randomForest::randomForest(y ~ age + region, na.omit(d), ntree = 5)",
        "impurity_importance",
    ),
    "gam": ("mgcv::gam(y ~ s(age, k = 4) + region, data = d)", "new_standard_errors"),
    "lm": ("lm(y ~ poly(Monthly.Spend, 2) + b, transform(d, b = factor(b)))", "coefficients"),
    "glm": ("glm(churn ~ age + region, binomial, d)", "coefficient_errors"),
}
TABLES = ("--data", "train.csv", "--newdata", "new.csv")


@pytest.fixture
def save_model(sign_off, run_r):
    reading = 'd <- read.csv("train.csv", stringsAsFactors = TRUE)'
    return lambda code: run_r(f'{reading}\nm <- {code}\nsaveRDS(m, "m.rds")')


@pytest.mark.parametrize("name", MODELS)
def test_saved_model_matches(sign_off, save_model, name):
    code, quantity = MODELS[name]
    save_model(code)
    outcome = sign_off("--model", "m.rds", *TABLES)
    assert outcome.exit_code == 0, outcome.output
    assert quantity in outcome.case["values"]
    assert outcome.get_rows("Files")[0][:2] == ["--model", "m.rds"]
    actual = np.asarray(outcome.run_pasted_code()["predictions"]).tolist()
    assert actual == pytest.approx(outcome.case["values"]["new_predictions"]["r"])


def test_misread_parameter_fails(sign_off, save_model, monkeypatch):
    save_model(MODELS["svm"][0])
    read_numbers = RModelFields.read_numbers

    def read_wrongly(self, name, *arguments, **options):
        return read_numbers(self, name, *arguments, **options) * (1.001 if name == "probA" else 1)

    monkeypatch.setattr(RModelFields, "read_numbers", read_wrongly)
    outcome = sign_off("--model", "m.rds", "--newdata", "new.csv")
    assert outcome.exit_code == 1
    assert outcome.list_failed_quantities() == ["new_probabilities"]


def test_workspace_model_is_selected_by_name(sign_off, run_r, monkeypatch):
    run_r(
        """d <- read.csv("train.csv"); first <- lm(y ~ age, d); second <- lm(y ~ w, d)
           save(d, first, second, file = "w.RData")"""
    )
    arguments = ("--model", "w.RData", "--data", "train.csv")
    outcome = sign_off(*arguments)
    assert (outcome.exit_code, "--model-name" in outcome.output) == (2, True)
    assert sign_off(*arguments, "--model-name", "secnd").exit_code == 2
    assert sign_off(*arguments, "--model-name", "second").exit_code == 0
    load_model = io.load_model
    monkeypatch.setattr(io, "load_model", lambda path, name: load_model(path, "first"))
    assert sign_off(*arguments, "--model-name", "second").output.startswith("differs")


@pytest.mark.parametrize(
    ("code", "exit_code", "message"),
    [
        ("loess(y ~ age, d)", 1, "refused: the loess in m.rds\nR loads this model"),
        ('mgcv::gam(y ~ s(age, bs = "gp"), data = d)', 1, 'bs = "gp"'),
        ("d", 2, "holds no model"),
        ("lm(y ~ z, transform(d, z = w))", 2, "lacks columns that the model uses: 'z'"),
    ],
)
def test_model_that_is_not_compared_fails(sign_off, save_model, code, exit_code, message):
    save_model(code)
    outcome = sign_off("--model", "m.rds", *TABLES)
    assert outcome.exit_code == exit_code
    assert message in outcome.output


@pytest.mark.parametrize(
    "arguments",
    [
        TABLES,
        ("lm(y ~ w)", "--model", "m.rds", *TABLES),
        ("lm(y ~ w)", "--newdata", "new.csv"),
        ("--model", "m.rds"),
        ("--model", "absent.rds", *TABLES),
        ("--model", "train.csv", *TABLES),
    ],
)
def test_invalid_arguments_are_bad_input(sign_off, arguments):
    assert sign_off(*arguments).exit_code == 2
