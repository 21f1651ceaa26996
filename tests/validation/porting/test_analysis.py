"""The static analyses, which need no R."""

import itertools
import math
from random import Random

import pytest

from pysml._rlang.syntax import Call, Constant, Name
from pysml_validation.porting.analysis.effects import Effects
from pysml_validation.porting.analysis.joins import Joiner, Symbols
from pysml_validation.porting.analysis.names import Names
from pysml_validation.porting.analysis.scopes import (
    MISSING,
    list_assigned_names,
    list_modified_names,
    list_read_names,
)
from pysml_validation.porting.analysis.types import Form, Size, make_type
from pysml_validation.porting.analysis.uses import (
    find_compared_nodes,
    find_observed_nodes,
    find_receiving_functions,
)


def build_call(function, *arguments):
    nodes = (Name(item) if isinstance(item, str) else item for item in arguments)
    return Call.from_arguments(function, *nodes)


def build_function(parameters, *statements):
    body = build_call("{", *statements)
    return Call("function", (*[MISSING] * len(parameters), body), (*parameters, None))


def make_vector(length, **facts):
    return make_type(Form.ARRAY, "double", False, length=length, **facts)


def test_a_replacement_reads_and_assigns_its_variable():
    node = build_call("<-", build_call("[", build_call("$", "d", "x"), "i"), "v")
    assert (list_assigned_names(node), list_modified_names(node)) == (["d"], {"d"})
    assert {"d", "i", "v"} <= set(list_read_names(node))
    assert "x" not in list_read_names(node)


def test_a_function_hides_its_parameters_and_assignments():
    node = build_function(["a"], build_call("<-", "b", build_call("+", "a", "c")))
    assert list_assigned_names(node) == []
    assert {"a", "c"} & set(list_read_names(node)) == {"c"}


def test_a_model_module_is_reserved_only_if_its_package_is_used():
    names = Names(["class", "tree", "mass", "stats"], packages=["MASS", "e1071"])
    assert [names[n] for n in ("class", "tree", "mass", "stats")] == [
        "class_",
        "tree",
        "mass_",
        "stats_",
    ]
    assert Names(["class"], packages=["class"])["class"] == "class__"


def test_receiving_functions_distinguish_first_arguments():
    x, y, z = map(Name, "xyz")
    statements = [build_call("dplyr::filter", x, y), build_call("nrow", y), z]
    assert find_receiving_functions(statements) == {"x": {"filter"}, "y": {"nrow", ""}}


def test_python_names_are_distinct_and_do_not_hide_modules():
    r_names = ["a.b", "a_b", "np", "np_", "lambda", "len", "r"]
    names = Names(r_names)
    assert len({names[name] for name in r_names}) == len(r_names)
    assert (names["a_b"], names["np_"], names["r"]) == ("a_b", "np_", "r")
    assert not {"np", "lambda", "len"} & {names[name] for name in r_names}


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ([build_call("+", "b", "a")], ["b", "a"]),
        ([build_call("+", "a", build_call("runif", Constant(1.0))), Name("b")], ["a"]),
        ([build_call("if", "a", "b")], ["a"]),
        ([build_call("if", "a", build_call("return", Constant(None))), Name("b")], ["a"]),
        ([build_call("draw"), Name("a")], []),
    ],
)
def test_strict_parameters_are_those_evaluated_before_any_effect(statements, expected):
    draw = build_call("<-", "draw", build_function([], build_call("rnorm", Constant(1.0))))
    function = build_function(["a", "b"], *statements)
    assert Effects([draw, function]).list_strict_parameters(function) == expected


def test_a_use_reaches_the_value_of_a_variable():
    named, summed, compared = (build_call("[", "v", Constant(float(k))) for k in range(3))
    statements = [
        build_call("<-", "a", named),
        build_call("<-", "b", summed),
        build_call("<-", "c", compared),
        build_call("names", build_call("-", "a")),
        build_call("sum", "b"),
        build_call("sum", build_call(">", "v", build_call("abs", "c"))),
    ]
    nodes = (named, summed, compared)
    assert [id(node) in find_observed_nodes(statements) for node in nodes] == [True, False, False]
    assert [id(node) in find_compared_nodes(statements) for node in nodes] == [False, False, True]


def test_a_join_keeps_exactly_the_equalities_of_both_sides():
    random, symbols = Random(1), Symbols()
    sizes = [*(symbols.create_size() for _ in range(2)), Size.from_constant(3)]
    sizes += [size.shift(1) for size in sizes]
    for _ in range(200):
        first, second = (random.choices(sizes, k=4) for _ in range(2))
        joiner = Joiner(symbols)
        pairs = zip(map(make_vector, first), map(make_vector, second), strict=True)
        joined = [joiner.join_types(*pair).length for pair in pairs]
        for i, j in itertools.combinations(range(4), 2):
            expected = first[i].is_equal(first[j]) and second[i].is_equal(second[j])
            assert joined[i].is_equal(joined[j]) == expected


def test_repeated_joins_widen_a_growing_counter_to_a_fixed_point():
    symbols, pool = Symbols(), []
    history = [make_vector(Size.from_constant(100), low=5, high=5)]
    for _ in range(8):
        head = history[-1]
        grown = head.update(length=head.length.shift(1), high=head.high + 1)
        history.append(Joiner(symbols, pool).join_types(head, grown))
    assert history[-1] == history[-2]
    assert (history[-1].low, history[-1].high) == (5, math.inf)
    assert history[-1].length.symbol is not None


def test_a_join_claims_nothing_that_one_side_lacks():
    integers = make_type(Form.SCALAR, "integer", False, low=1, high=3)
    joined = Joiner(Symbols()).join_types(integers, make_type(Form.ARRAY, "double"))
    assert (joined.form, joined.element, joined.storage) == (Form.VECTOR, "numeric", "number")
    assert (joined.is_nullable, joined.is_whole, joined.low) == (True, False, -math.inf)
