"""Discriminant analyses that R saved give R's predictions and text."""

import pytest

from pysml import InputError


@pytest.mark.parametrize(
    "call",
    [
        "MASS::lda(class ~ x + log(z) + g + o, d)",
        "MASS::qda(class ~ x + poly(z, 2), d)",
        "MASS::lda(d[c('x', 'z')], d$g)",
    ],
)
def test_loaded_model_equals_r(save_in_r, call):
    saved = save_in_r(call)
    new = saved.read_frame("new")
    rows, code = (new, "new") if "~" in call else (new[["x", "z"]], "new[c('x', 'z')]")
    for model in saved.load_all_copies():
        saved.assert_equal(model.predict(rows).posterior, f"predict(m, {code})$posterior")
        saved.assert_same_text(model, "m")
    with pytest.raises(InputError, match="Pass newdata"):
        model.predict()
