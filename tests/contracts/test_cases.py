"""Every case of `pysml validate`, live and against its recording."""

import pytest

from pysml._core.r_json import encode_value
from pysml_validation.bridge import RSession
from pysml_validation.core.evaluation import evaluate_case
from pysml_validation.core.quantity_descriptions import describe_quantity
from pysml_validation.core.recordings import read_recording
from pysml_validation.core.reference_provider import ReferenceProvider
from pysml_validation.core.suite import list_cases
from pysml_validation.core.verdict import Verdict
from pysml_validation.packages.mgcv.cases import ARBITRARY_SHRINKAGE

CASES = list_cases()
(NONDETERMINISTIC,) = (case for case in CASES if case.name == "gbm/tree-without-a-split")
FIRST_CASE_BY_TITLE = {case.adapter.title: case for case in reversed(CASES)}


def get_expected_verdict(case):
    if case.expected_error:
        return Verdict.REFUSED
    if case.is_ill_conditioned:
        return Verdict.ILL_CONDITIONED
    if not (case.workaround or "/r-fails" in case.name):
        return Verdict.MATCH
    has_r_result = read_recording(case, case.build_variables()).result.quantities
    return Verdict.R_IS_OFF if has_r_result else Verdict.R_DECLINES


def list_expected_verdicts(case):
    """For the basis "cs", rounding error decides whether R selects pysml's penalty."""
    may_match = bool(case.workaround) and case.workaround.description == ARBITRARY_SHRINKAGE
    return [get_expected_verdict(case), *[Verdict.MATCH] * may_match]


@pytest.fixture(scope="module")
def r_session():
    """A separate R session, because a package that another test attached can hide an error."""
    with RSession() as session:
        yield session


def get_name(item):
    return item.name


@pytest.mark.parametrize("case", [c for c in CASES if c is not NONDETERMINISTIC], ids=get_name)
def test_live_verdict_is_expected(r_session, case):
    result = evaluate_case(case, ReferenceProvider(r_session, live=True))
    assert result.verdict in list_expected_verdicts(case), result.reason


@pytest.mark.needs_r
@pytest.mark.parametrize(("perturb", "verdict"), [("255", Verdict.R_IS_OFF), ("1", Verdict.MATCH)])
def test_live_verdict_follows_uninitialized_memory(monkeypatch, perturb, verdict):
    monkeypatch.setenv("MALLOC_PERTURB_", perturb)  # glibc fills new memory with its complement.
    with RSession() as session:
        result = evaluate_case(NONDETERMINISTIC, ReferenceProvider(session, live=True))
    assert result.verdict == verdict, result.reason


@pytest.mark.parametrize("case", CASES, ids=get_name)
def test_recorded_verdict_is_expected_and_quantities_are_described(case):
    result = evaluate_case(case, read_recording, once=True)
    assert result.verdict in list_expected_verdicts(case), result.reason
    names = {row.quantity for row in (*result.comparisons, *result.checks)}
    assert [name for name in names if not describe_quantity(case, name)] == []


@pytest.mark.parametrize(
    "data", list(dict.fromkeys(case.data for case in CASES if case.data.r)), ids=get_name
)
def test_r_code_builds_the_data_that_were_sent(r, data):
    is_identical = r(
        """strip_attributes <- function(x) {
          if (inherits(x, "matrix.csr")) x <- SparseM::as.matrix(x)
          if (is.list(x)) lapply(x, strip_attributes) else if (is.numeric(x)) as.double(x) else x
        }
        built <- new.env()
        eval(parse(text = code), built)
        identical(strip_attributes(mget(names(sent), built)), strip_attributes(sent))""",
        code="\n".join(data.r),
        sent=data.build_variables(),
    )
    assert is_identical[0]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "case",
    [case for case in FIRST_CASE_BY_TITLE.values() if not case.expected_error],
    ids=get_name,
)
def test_python_code_reproduces_the_compared_quantities(case):
    scope = {}
    exec(case.format_python_code(), scope)
    actual = case.adapter.extract_quantities(scope["m"], case.build_variables(), True)
    expected = evaluate_case(case, read_recording, once=True).python.quantities
    tolerances = case.adapter.get_tolerances(case, case.build_variables())
    # An adapter with a default tolerance need not name any of the model's quantities.
    name = next(name for name in (*tolerances, *actual) if name in actual)
    assert encode_value(actual[name]) == encode_value(expected[name])
