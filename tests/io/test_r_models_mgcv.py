"""Loading mgcv models that a live R session fitted and saved, compared with R's results."""

import pickle
import re

import numpy as np
import pytest

from pysml import InputError, datasets, io
from pysml.io.r_file import read_r_file
from pysml.io.r_models import load_r_model
from pysml.io.r_objects import RList, RVector
from pysml.r import fitted, mgcv, residuals, stats

TOLERANCE = 1e-6
# The new rows extend 20% beyond the training range on both sides.
SIMULATION = """
set.seed(seed)
simulate_rows <- function(n, margin) {
  draw <- function() runif(n, -margin, 1 + margin)
  d <- data.frame(x = draw(), z = draw(), u = draw(), v = draw(), w = runif(n, 0.5, 2))
  d$f <- factor(sample(c("c", "a", "b"), n, TRUE), c("c", "a", "b"))
  d$o <- ordered(sample(1:3, n, TRUE))
  d$g <- factor(sample(12, n, TRUE))
  d$text <- sample(c("p", "q"), n, TRUE)
  d$flag <- runif(n) > 0.5
  d$grid <- rep_len(-4:5 - 0.5, n)
  signal <- sin(5 * d$x) + d$z^2 + d$x * d$u + (d$f == "a") / 2 + sin(as.numeric(d$g)) / 3
  d$y <- signal + rnorm(n, sd = 0.4)
  d$positive <- rgamma(n, 20, 20 / (4 + signal))
  d$count <- rpois(n, 3 * (3 + signal))
  d$class <- factor(runif(n) < plogis(signal - 1.5), labels = c("no", "yes"))
  d$successes <- rbinom(n, 10, plogis(signal / 2 - 1.5))
  d$gaps <- replace(d$x, c(3, 7), NA)
  d
}
d <- simulate_rows(row_count, 0)
new <- simulate_rows(40, 0.2)
new$gaps <- new$x
basis_size <- 6L
"""
FIT = """
environment <- new.env(parent = asNamespace("mgcv"))
list2env(list(d = d, basis_size = basis_size), environment)
m <- eval(parse(text = call), environment)
saved <- m
eval(parse(text = edit))
saveRDS(saved, file.path(directory, "model.rds"))
saveRDS(new, file.path(directory, "new.rds"))
"""
RESULTS = """
predict_both <- function(..., f = predict) unname(unlist(f(m, new, se.fit = TRUE, ...)))
capture_text <- function(x) paste0(paste(capture.output(print(x)), collapse = "\\n"), "\\n")
excluded <- if (length(m$smooth)) m$smooth[[1]]$label
list(
  link = predict_both(), response = predict_both(type = "response"),
  terms = predict_both(type = "terms"), iterms = predict_both(type = "iterms"),
  exclude = predict_both(exclude = excluded), excluded = excluded,
  # predict.bam ignores `unconditional`, and does not pad the training rows.
  unconditional = if (!is.null(m$Vc)) predict_both(unconditional = TRUE, f = mgcv::predict.gam),
  lpmatrix = c(predict(m, new, type = "lpmatrix")), training = unname(c(mgcv::predict.gam(m))),
  fitted = unname(c(fitted(m))), residuals = unname(c(residuals(m))), aic = AIC(m),
  sp = unname(m$sp), Vp = c(m$Vp), Ve = c(m$Ve), s_table = c(summary(m)$s.table),
  printed = capture_text(m), summary = capture_text(summary(m)), anova = capture_text(anova(m))
)
"""
FAMILIES = {
    "gaussian": ("positive", ("identity", "log", "inverse")),
    "binomial": ("cbind(successes, 10 - successes)", ("logit", "probit", "cloglog", "log")),
    "poisson": ("count", ("log", "sqrt", "identity")),
    "Gamma": ("positive", ("inverse", "log", "identity")),
}
MODELS = {
    "tp": "gam(y ~ s(x) + s(z, m = 3) + s(u, m = 1, k = basis_size), data = d)",
    "tp 2d": 'gam(y ~ s(x, z) + s(u, v, m = 3, k = 15), data = d, method = "REML")',
    "tp 3d": 'gam(y ~ s(x, z, u, k = 30), data = d, method = "ML")',
    "tp symmetric": "gam(y ~ s(grid, k = 6) + s(x), data = d)",
    "large tp": "gam(y ~ s(x) + s(z, u, k = 12), data = d)",
    "knots": """gam(y ~ s(x, k = 5) + s(z, bs = "cc"), data = d, knots = list(x = c(9:1 / 10),
        z = 0:1))""",
    "splines": """gam(y ~ s(x, bs = "cr") + s(z, bs = "cc") + s(u, bs = "ps", m = c(3, 1)),
        data = d)""",
    "ps without data": 'gam(y ~ s(x, bs = "ps", k = 14), data = d, knots = list(x = c(-1, 2)))',
    "shrinkage": """gam(y ~ s(x, bs = "ts") + s(z, bs = "cs") + s(u, v, bs = "ts"), data = d,
        method = "REML")""",
    "re": """gam(y ~ s(x) + s(g, bs = "re") + s(g, z, bs = "re") + s(f, o, bs = "re"), data = d,
        method = "REML")""",
    "te": 'gam(y ~ te(x, z) + te(u, v, bs = c("ps", "tp"), k = c(5, 4)), data = d)',
    "te options": """gam(y ~ te(x, z, u, d = c(2, 1), k = c(8, 4)) +
        te(v, w, bs = "ps", np = FALSE, fx = c(TRUE, FALSE), k = 4), data = d)""",
    "te re": 'gam(y ~ te(x, f, bs = c("cr", "re")), data = d, method = "REML")',
    "ti": """gam(y ~ ti(x) + ti(u) + ti(x, u, bs = c("tp", "cc")) + ti(z, v, mc = c(TRUE, FALSE),
        k = 3), data = d, method = "REML")""",
    "nested": 'gam(y ~ s(x) + s(u) + te(x, u) + s(z) + s(z, v, k = 12), data = d, method = "REML")',
    "by": """gam(y ~ f + o + s(x, by = f) + s(z, by = o, k = 5) + s(u, by = w) +
        te(v, u, by = f, k = 3), data = d)""",
    "fixed": "gam(y ~ s(x, fx = TRUE) + s(z, sp = 0.1) + s(u), data = d)",
    "all fixed": 'gam(y ~ s(x) + s(z), data = d, sp = c(0.01, 2), method = "REML")',
    "select": 'gam(y ~ s(x) + s(v) + te(z, u, k = 3), data = d, select = TRUE, method = "REML")',
    "parametric": """gam(y ~ f * z + poly(u, 2) + splines::ns(v, 3) + scale(w) +
        text + flag + s(x), data = d)""",
    "repeated smooth": 'gam(y ~ s(x, k = 5) + s(x, bs = "cr", k = 7), data = d, method = "REML")',
    "no smooth": "gam(y ~ x + f, data = d)",
    "no intercept": "gam(y ~ 0 + f + s(x), data = d)",
    "transformed": """gam(log(positive) ~ s(exp(x)) + s(I(z^2), by = factor(text)) + s(log(w),
        bs = "cr"), data = d)""",
    "weights": 'gam(y ~ s(x), data = d, weights = w, subset = z > 0.2, gamma = 1.4, method = "ML")',
    "offset term": "gam(count ~ s(x) + offset(log(w)), poisson, d)",
    "offset argument": "gam(count ~ s(x) + offset(z / 5), poisson, d, offset = log(w))",
    "na.exclude": "gam(y ~ s(gaps), data = d, na.action = na.exclude)",
    "na.omit": "gam(y ~ s(gaps), data = d)",
    "factor response": "gam(class ~ s(x) + f, binomial, d)",
    "estimated scale": "gam(count ~ s(x), poisson, d, scale = -1)",
    "aliased": 'gam(y ~ z + I(2 * z) + s(x), data = d, method = "REML")',
    "bam": """bam(y ~ f + s(x, by = f) + s(z, bs = "cr") + te(u, v, k = 3) + s(g, bs = "re"),
        data = d)""",
    "bam poisson": "bam(count ~ s(x) + ti(z, u) + offset(log(w)), poisson, d)",
    "bam Gamma": 'bam(positive ~ s(x), Gamma("log"), d, weights = w)',
    "bam Gamma ML": 'bam(positive ~ s(x), Gamma, d, method = "ML")',
    "bam binomial": "bam(cbind(successes, 10 - successes) ~ s(x), binomial, d)",
    "bam GCV": 'bam(y ~ s(gaps), data = d, weights = w, method = "GCV.Cp", na.action = na.exclude)',
} | {
    f"{family} {link}": f"""gam({response} ~ s(x) + s(z, k = 5), {family}("{link}"), d,
        method = "{method}")"""
    for family, (response, links) in FAMILIES.items()
    for link, method in zip(links, ("REML", "GCV.Cp", "ML", "REML"), strict=False)
}
REMOVE_TRAINING_DATA = """saved[c("model", "y", "residuals", "fitted.values",
  "linear.predictors", "weights", "prior.weights", "offset", "hat", "z",
  "working.weights")] <- NULL"""


@pytest.fixture
def fit_in_r(r, tmp_path):
    """Fit `call`, apply the R code `edit` to the copy `saved`, and save that as model.rds."""

    def fit_model(call, edit="", row_count=200, results="NULL"):
        variables = {"call": call, "edit": edit, "directory": str(tmp_path)}
        code = f"loadNamespace('mgcv')\n{SIMULATION}{FIT}{results}"
        return r(code, seed=1, row_count=row_count, **variables)

    return fit_model


def assert_close(actual, expected):
    actual, expected = np.ravel(np.asarray(actual, float), "F"), np.ravel(expected)
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=TOLERANCE * min(scale, 1))


def assert_predictions_match(model, new, expected):
    options = {kind: {"type": kind} for kind in ("link", "response", "terms", "iterms")}
    # R gives a repeated smooth the same label, and pysml appends an apostrophe.
    labels, excluded = model.predict(new, "terms").columns, np.ravel(expected["excluded"])
    options["exclude"] = {"exclude": [label for label in labels if label.rstrip("'") in excluded]}
    if expected["unconditional"] is not None:
        options["unconditional"] = {"unconditional": True}
    for name, arguments in options.items():
        result = model.predict(new, se_fit=True, include_offset=False, **arguments)
        actual = [np.ravel(part, "F") for part in (result.fit, result.se_fit)]
        assert_close(np.concatenate(actual), expected[name])
    assert_close(model.predict(new, "lpmatrix"), expected["lpmatrix"])


def remove_smooth_p_values(text):
    """Remove the p-values of smooths, which are compared numerically: R's error is up to 2e-5."""
    text = re.sub("[\u2018\u2019]", "'", text)  # R's quotes depend on the locale
    head, title, table = text.partition("Approximate significance of smooth terms:\n")
    table = re.sub(r"(?m)^((?:s|te|ti)\(.*?(?: +[\d.e+-]+){3}) +<? ?[\d.e-]+[ *.]*$", r"\1", table)
    return head + title + re.sub(r" +p-value *", "", table)


@pytest.mark.parametrize("name", MODELS)
def test_results_match_r(name, fit_in_r, tmp_path):
    row_count = 2300 if name.startswith("large") else 200
    expected = fit_in_r(MODELS[name], row_count=row_count, results=RESULTS)
    loaded, new = io.load_model(tmp_path / "model.rds"), datasets.read(tmp_path / "new.rds")
    io.save_model(loaded, tmp_path / "model.pysml")
    for model in (
        loaded,
        io.load_model(tmp_path / "model.pysml"),
        pickle.loads(pickle.dumps(loaded)),
    ):
        assert type(model) is mgcv.GAM
        assert_predictions_match(model, new, expected)
        assert_close(model.predict(), expected["training"])
        assert_close(fitted(model), expected["fitted"])
        assert_close(residuals(model), expected["residuals"])
        assert_close(stats.AIC(model), expected["aic"])
        for field in ("sp", "Vp", "Ve"):
            np.testing.assert_array_equal(np.ravel(getattr(model, field), "F"), expected[field])
        assert str(model).rstrip() == expected["printed"][0].rstrip()
        for kind, result in (("summary", model.summary()), ("anova", stats.anova(model))):
            texts = [remove_smooth_p_values(t).rstrip() for t in (str(result), expected[kind][0])]
            assert texts[0] == texts[1]
        if model.smooth:
            table, r_table = (
                model.summary().s_table.to_numpy(),
                expected["s_table"].reshape(4, -1).T,
            )
            np.testing.assert_allclose(table[:, :3], r_table[:, :3], rtol=TOLERANCE, atol=TOLERANCE)
            np.testing.assert_allclose(table[:, 3], r_table[:, 3], rtol=0, atol=2e-5)


MIXED_TERMS_CALL = """gam(count ~ f + poly(v, 2) + s(x, by = o) +
  te(z, u, bs = c("ps", "cc"), k = 4) + s(g, bs = "re") + s(w, bs = "cr", k = 4) + offset(log(w)),
  poisson, d, method = "REML")"""


def test_plots_and_checks_match_r(fit_in_r, tmp_path):
    results = """pdf(NULL); panel <- plot(m, seWithMean = TRUE)[[1]]; dev.off()
    list(x = panel$x, fit = c(panel$fit), k_index = unname(mgcv::k.check(m)[, "k-index"]))"""
    expected = fit_in_r(MIXED_TERMS_CALL, results=results)
    model = io.load_model(tmp_path / "model.rds")
    axes = model.plot(residuals=True, seWithMean=True)
    assert len(axes) == 5
    curve = next(line for line in axes[0].lines if len(line.get_xdata()) == 100)
    assert_close(curve.get_xydata(), np.concatenate([expected["x"], expected["fit"]]))
    assert mgcv.vis_gam(model, ["x", "v"]).get_ylabel() == "v"
    check = mgcv.gam_check(model)
    assert "full convergence" in str(check)
    assert_close(check.k_table["k-index"].iloc[[0, 1, 4]], expected["k_index"][[0, 1, 4]])
    with pytest.raises(InputError, match="training column 'v'"):
        model.plot(all_terms=True)


def test_check_reports_iterations_without_stored_derivatives(fit_in_r, tmp_path):
    iterations = fit_in_r(MODELS["tp"], results="m$mgcv.conv$iter")[0]
    text = str(mgcv.gam_check(io.load_model(tmp_path / "model.rds")))
    assert f"full convergence after {iterations} iterations" in text


def test_estimator_predicts_r_classes(fit_in_r, tmp_path):
    expected = fit_in_r(MODELS["factor response"], results='c(predict(m, new, "response"))')
    estimator = io.load_model(tmp_path / "model.rds").to_estimator()
    new = datasets.read(tmp_path / "new.rds")
    assert list(estimator.classes_) == ["no", "yes"]
    assert_close(estimator.predict_proba(new)[:, 1], expected)


def test_offset_argument_is_evaluated_on_request(fit_in_r, tmp_path):
    expected = fit_in_r(MODELS["offset argument"], results="c(predict(m, new)) + log(new$w)")
    model, new = io.load_model(tmp_path / "model.rds"), datasets.read(tmp_path / "new.rds")
    assert_close(model.predict(new, include_offset=True), expected)
    with pytest.raises(InputError, match="include_offset"):
        model.predict(new)


@pytest.mark.parametrize("edit", ["", REMOVE_TRAINING_DATA], ids=["complete", "stripped"])
def test_nonestimable_rows_of_a_rank_deficient_fit_are_rejected(edit, fit_in_r, tmp_path):
    call = "gam(y ~ z + v + s(x), data = transform(d, v = 2 * z))"
    expected = fit_in_r(call, edit, results="c(predict(m, new))")
    model, new = io.load_model(tmp_path / "model.rds"), datasets.read(tmp_path / "new.rds")
    assert_close(model.predict(new, rankdeficient="simple"), expected)
    assert model.predict(new.assign(v=2 * new.z)).notna().all()
    with pytest.raises(InputError, match="cannot be predicted"):
        model.predict(new)


def test_predictions_match_r_when_a_timestamp_reduces_the_rank(fit_in_r, tmp_path):
    expected = fit_in_r(
        "gam(y ~ I(1.7e9 + 3600 * z) + s(x), data = d)", results="c(m$rank, predict(m, new))"
    )
    model = io.load_model(tmp_path / "model.rds")
    assert model.rank == expected[0] < len(model.coefficients)
    assert_close(model.predict(datasets.read(tmp_path / "new.rds")), expected[1:])


def test_scale_inside_a_smooth_uses_the_training_statistics(fit_in_r, tmp_path):
    results = """new$x <- (new$x - mean(d$x)) / sd(d$x)
    c(predict(mgcv::gam(y ~ s(x), data = transform(d, x = c(scale(x)))), new))"""
    expected = fit_in_r("gam(y ~ s(scale(x)), data = d)", results=results)
    with pytest.warns(UserWarning, match=r"recomputes scale\(x\)"):
        model = io.load_model(tmp_path / "model.rds")
    assert_close(model.predict(datasets.read(tmp_path / "new.rds")), expected)


def test_training_rows_have_r_row_labels(fit_in_r, tmp_path):
    expected = fit_in_r(MODELS["weights"], results="which(d$z > 0.2)")
    assert list(io.load_model(tmp_path / "model.rds").fitted_values.index + 1) == list(expected)


@pytest.mark.parametrize(
    "call", [MIXED_TERMS_CALL, MODELS["parametric"], MODELS["Gamma log"], MODELS["bam"]]
)
def test_model_without_training_data_predicts_and_prints(call, fit_in_r, tmp_path):
    expected = fit_in_r(call, REMOVE_TRAINING_DATA, results=RESULTS)
    io.save_model(io.load_model(tmp_path / "model.rds"), tmp_path / "model.pysml")
    model, new = io.load_model(tmp_path / "model.pysml"), datasets.read(tmp_path / "new.rds")
    assert_predictions_match(model, new, expected)
    assert_close(model.to_estimator().predict(new), expected["response"][: len(new)])
    assert_close(stats.AIC(model), expected["aic"])
    assert str(model).rstrip() == expected["printed"][0].rstrip()
    r_summary = re.sub(r"(?<=R-sq.\(adj\) =  ) *[\d.]+", "   NA", expected["summary"][0])
    assert (
        remove_smooth_p_values(str(model.summary())).rstrip()
        == remove_smooth_p_values(r_summary).rstrip()
    )
    for result in (model, model.summary(), stats.anova(model)):
        html = result._repr_html_()
        assert f"<th>{model.smooth[0].label}</th>" in html
        assert "R-squared" not in html
    assert mgcv.vis_gam(model, ["x", "z"]).get_xlabel() == "x"
    for function in (
        mgcv.GAM.predict,
        mgcv.GAM.plot,
        fitted,
        residuals,
        mgcv.gam_check,
        mgcv.k_check,
        mgcv.concurvity,
    ):
        with pytest.raises(InputError, match="which the file does not hold"):
            function(model)


UNSUPPORTED_CALLS = {
    'bs = "ds"': 'gam(y ~ s(x, bs = "ds"), data = d)',
    'bs = "fs"': 'gam(y ~ s(x, f, bs = "fs", k = 4), data = d)',
    'bs = "gp"': 'gam(y ~ te(x, z, bs = c("cr", "gp")), data = d)',
    'bs = "cp"': 'gam(y ~ s(x, bs = "cp"), data = d)',
    "t2()": "gam(y ~ t2(x, z), data = d)",
    "argument id": "gam(y ~ s(x, id = 1) + s(z, id = 1), data = d)",
    "argument pc": "gam(y ~ s(x, pc = 0.5), data = d)",
    "argument paraPen": "gam(y ~ x + s(z), data = d, paraPen = list(x = list(diag(1))))",
    "without its polynomials": "gam(y ~ s(x, m = c(2, 0)), data = d)",
    "smooths of a matrix": "gam(y ~ s(X), data = list(y = d$y, X = cbind(d$x, d$z)))",
    "Negative Binomial": "gam(count ~ s(x), nb(), d)",
    "quasipoisson": "gam(count ~ s(x), quasipoisson, d)",
    "gaulss": "gam(list(y ~ s(x), ~ z), gaulss(), d)",
    "GACV": 'gam(y ~ s(x), data = d, method = "GACV.Cp")',
    "lme.ML": "gamm(y ~ s(x), data = d)$gam",
    "discrete = TRUE": "bam(y ~ s(x), data = d, discrete = TRUE)",
    "argument offset": "bam(y ~ s(x), data = d, offset = z)",
    "rho": "bam(y ~ s(x), data = d, rho = 0.5)",
}


@pytest.mark.parametrize("feature", UNSUPPORTED_CALLS)
def test_unsupported_feature_is_rejected_by_name(feature, fit_in_r, tmp_path):
    fit_in_r(UNSUPPORTED_CALLS[feature])
    with pytest.raises(InputError, match=re.escape(feature)):
        io.load_model(tmp_path / "model.rds")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("saved$coefficients[3] <- saved$coefficients[3] + 1e-3", "stored linear predictor"),
        ("saved$smooth[[1]]$shift <- saved$smooth[[1]]$shift + 1e-3", "stored linear predictor"),
        ("saved$smooth[[1]]$UZ <- saved$smooth[[1]]$UZ[-1, ]", "'UZ' has the dimensions"),
        ("saved$smooth[[2]]$xp <- rev(saved$smooth[[2]]$xp)", "increasing order"),
        ("saved$smooth[[2]] <- NULL", "do not match its terms"),
        ("saved$Vp <- NULL", "'Vp' is missing"),
        ("saved$model <- saved$model[-1, ]", "do not all have 200 rows"),
    ],
)
def test_inconsistent_model_is_rejected(edit, message, fit_in_r, tmp_path):
    fit_in_r('gam(y ~ s(x) + s(z, bs = "cr"), data = d)', edit)
    with pytest.raises(InputError, match=message):
        io.load_model(tmp_path / "model.rds")


def list_slots(value):
    """List the container and key of each element and attribute that a model's lists hold."""
    slots = [(value.attributes, name) for name in value.attributes if name != ".Environment"]
    if type(value) is RList:
        slots += [(value.values, index) for index in range(len(value))]
    for container, key in slots:
        yield container, key
        if isinstance(container[key], RList):
            yield from list_slots(container[key])


def test_each_malformed_field_gives_a_model_or_an_input_error(fit_in_r, tmp_path, monkeypatch):
    call = """gam(y ~ f + s(x, by = o, k = 4) + ti(z, u, bs = c("ps", "cc"), k = 4) +
      s(f, bs = "re"), data = d, method = "REML")"""
    fit_in_r(call, "saved[c('control', 'call')] <- NULL", row_count=60)
    content, new = read_r_file(tmp_path / "model.rds"), datasets.read(tmp_path / "new.rds")
    monkeypatch.setattr("pysml.io.r_models.read_r_file", lambda path: content)
    replacements = [
        None,
        RVector("double", np.array([-1.0])),
        RVector("double", np.array([1e9, np.nan])),
        RVector("character", np.array(["text"], object)),
        RList("list", [None]),
    ]
    rejected_count = 0
    for container, key in list(list_slots(content.value)):
        original = container[key]
        for container[key] in replacements:
            try:
                model = load_r_model(tmp_path, None)
                assert len(model.predict(new, se_fit=True).fit) == len(new)
                assert "Family" in str(model.summary())
            except InputError:
                rejected_count += 1
        container[key] = original
    assert rejected_count > 500
