"""`gam_check`, `concurvity` and the fields that they use."""

import numpy as np

from pysml.r import base, mgcv, residuals, stats


def test_fields_and_diagnostics_match_r(r, carseats):
    formula = "Price ~ s(Sales) + s(CompPrice) + US"
    model = mgcv.gam(formula, stats.Gamma("log"), carseats, method="REML")
    base.set_seed(3)
    check, next_draw = mgcv.gam_check(model, k_rep=20), base.runif(1)
    expected = r(
        f"""m <- mgcv::gam({formula}, Gamma("log"), d, method = "REML")
        pdf(NULL); set.seed(3); capture.output(mgcv::gam.check(m, k.rep = 20)); dev.off()
        c(list(next_draw = runif(1), pairs = mgcv::concurvity(m, FALSE)$worst[-1, -1]),
          m[c("hat", "edf", "edf1", "edf2", "Ve", "Vc", "sp", "aic", "null.deviance")],
          list(scaled = residuals(m, "scaled.pearson"), loglik = c(logLik(m))))""",
        d=carseats,
    )
    assert next_draw == expected.pop("next_draw")
    assert "full convergence" in str(check)
    derived = {
        "pairs": mgcv.concurvity(model, False).worst.iloc[1:, 1:],
        "scaled": residuals(model, "scaled.pearson"),
        "loglik": stats.logLik(model),
    }
    for name, value in expected.items():
        actual = derived[name] if name in derived else getattr(model, name.replace(".", "_"))
        np.testing.assert_allclose(actual, value, atol=1e-6 * np.abs(value).max(), err_msg=name)


def test_intercept_has_no_concurvity_with_centered_smooths(carseats):
    table = mgcv.concurvity(mgcv.gam("Sales ~ s(Price) + s(CompPrice)", data=carseats))
    assert table.para.max() < 1e-20 < 0.2 < table.loc["worst", "s(Price)"]
