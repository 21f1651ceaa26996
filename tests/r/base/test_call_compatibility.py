"""The call forms of pysml 0.1.0 stay valid where R's parameters or list semantics differ."""

import numpy as np
import pandas as pd
import pytest

from pysml.r import base

ROWS = [[1.0, 2.0], [3.0, 6.0]]


def test_factor_takes_ordered_as_its_fourth_argument():
    assert base.factor(["a", "b"], ["b", "a"], None, True).ordered


def test_format_takes_digits_and_nsmall_by_position():
    assert [base.format(3.14159, digits) for digits in (1, 3)] == ["3", "3.14"]
    assert base.format(2, 7, 2) == "2.00"


def test_regex_functions_take_fixed_after_ignore_case():
    assert base.sub(".", "x", "a.b", False, True) == "axb"
    assert base.gsub(".", "x", "a.b.", False, True) == "axbx"
    assert base.grepl(".", ["a", "."], False, True).tolist() == [False, True]


def test_read_table_takes_its_options_by_position(tmp_path):
    path = tmp_path / "data.txt"
    path.write_text("title\na b c\nr 1,5 u ! comment\ns ? v\n")
    frame = base.read_table(path, True, "", ",", 0, ["k", "x y", "z"], "?", 1, False, "!", True)
    expected = pd.DataFrame({"x y": [1.5, np.nan], "z": pd.Categorical(["u", "v"])})
    assert frame.index.tolist() == ["r", "s"]
    pd.testing.assert_frame_equal(frame.reset_index(drop=True), expected, check_column_type=False)


def test_apply_and_outer_keep_their_parameter_names():
    assert base.apply(x=np.array(ROWS), axes=0, function=np.sum).tolist() == [3, 9]
    assert base.outer(x=[1, 2], y=[10, 20], function=np.add).tolist() == [[11, 21], [12, 22]]


@pytest.mark.parametrize("container", [list, tuple])
@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda x: base.rep(x, 2), [4, 5, 6, 4, 5, 6]),
        (lambda x: base.sample(x, 4, True), [4, 6, 4, 5]),
        (lambda x: base.sample(x[:1]), [4]),
        (lambda x: base.split(x, ["a", "b", "a"])["a"], [4, 6]),
        (lambda x: base.setdiff(x, [5]), [4, 6]),
        (lambda x: base.intersect(x, [5]), [5]),
    ],
)
def test_sequence_of_integers_gives_an_integer_array(container, function, expected):
    base.set_seed(1)
    np.testing.assert_array_equal(function(container([4, 5, 6])), expected, strict=True)


def test_keep_list_treats_a_list_of_scalars_as_an_r_list():
    base.set_seed(1)
    assert base.sample([1, "a", 2], 4, True, keep_list=True) == [1, 2, 1, "a"]
    assert base.rep([1, "a"], 2, keep_list=True) == [1, "a", 1, "a"]
    assert base.split([1, "a", 2], ["u", "v", "u"], keep_list=True) == {"u": [1, 2], "v": ["a"]}


def test_nested_list_is_a_matrix():
    assert base.apply(ROWS, 1, np.sum).tolist() == [4, 8]
    assert base.scale(ROWS, scale=False).tolist() == [[-1, -2], [1, 2]]
    assert base.svd(ROWS)["d"][0] == pytest.approx(50**0.5)


def test_matrix_without_data_holds_floats():
    np.testing.assert_array_equal(base.matrix(nrow=1, ncol=2), [[np.nan] * 2], strict=True)


def test_addmargins_keeps_the_integer_labels_of_pandas_tables():
    values = pd.Series([0, 0, 1])
    table = base.addmargins(pd.crosstab(values, values + 5))
    assert [axis.tolist() for axis in table.axes] == [["0", "1", "Sum"], ["5", "6", "Sum"]]
    assert base.addmargins(values.value_counts()).to_dict() == {"0": 2, "1": 1, "Sum": 3}
