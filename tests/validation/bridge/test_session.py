import subprocess
import sys

import numpy as np
import pandas as pd
import psutil
import pytest

from pysml_validation.bridge import RCrash, RError, RSession

pytestmark = pytest.mark.needs_r


def test_data_frame_round_trips(r):
    frame = pd.DataFrame(
        {
            "double": [0.1 + 0.2, np.nan, -np.inf, 5e-324],
            "whole": [1, -2, 3, 2**31 - 1],
            "flag": [True, False, True, True],
            'odd "name"); quit(': ["é", None, "NA", "\\'\n"],
            "level": pd.Categorical(["b", None, "a", "b"], ["b", "unused", "a"], ordered=True),
        },
        index=list("wxyz"),
    )
    pd.testing.assert_frame_equal(r("d", d=frame), frame)
    assert list(r("sapply(d, function(x) class(x)[1])", d=frame)) == [
        *("numeric", "integer", "logical", "character", "ordered")
    ]
    assert not r("any(is.nan(d$double))", d=frame)[0]


def test_numeric_levels_large_integers_and_na_are_preserved(r):
    assert list(r("levels(x)", x=pd.Categorical([10, 2]))) == ["2", "10"]
    assert r("x", x=np.array([2**40]))[0] == 2**40
    assert list(r("is.na(x) & is.logical(x)", x=pd.array([True, None], "boolean"))) == [False, True]
    assert np.isnan(r("NA_integer_")[0])


def test_times_and_contrasts_round_trip(r):
    days = pd.Series(pd.to_datetime(["2021-06-01", None, "2021-06-03"]).as_unit("us"))
    frame = pd.DataFrame(
        {
            "day": days,
            "time": (days + pd.Timedelta("1500ms")).dt.tz_localize("Asia/Tokyo").dt.as_unit("us"),
            "wait": days - days[0],
            "flag": pd.array([True, None, False], "boolean"),
            "named": pd.Categorical(list("abc")),
            "coded": pd.Categorical(list("abc")),
        }
    )
    coding = {"levels": list("abc"), "names": ["trend"], "matrix": [[-1.0], [0.0], [1.0]]}
    frame.attrs["contrasts"] = {"named": "contr.sum", "coded": coding}
    returned = r("d", d=frame)
    pd.testing.assert_frame_equal(returned, frame, check_dtype=False)
    assert returned.attrs == frame.attrs
    formatted = r(
        "c(format(d$day[1]), format(d$time[1], '%H:%M:%OS1 %Z'), format(d$wait[3]))", d=frame
    )
    assert list(formatted) == ["2021-06-01", "00:00:01.5 JST", "2 days"]
    names = r("colnames(model.matrix(~ named + coded, d))", d=frame)
    assert list(names) == ["(Intercept)", "named1", "named2", "codedtrend"]


def test_r_error_is_raised_and_output_does_not_corrupt_the_session(r):
    with pytest.raises(RError, match="on purpose"):
        r("cat('noise'); system('echo noise'); readLines('stdin'); stop('on purpose')")
    assert r("1 + 1")[0] == 2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("repeat {}", "within 2 seconds"),
        ("quit('no')", "died"),
        ("tools::pskill(Sys.getpid(), 9)", "died"),
    ],
)
def test_session_restarts_after_a_timeout_or_crash(code, message):
    with RSession(timeout_seconds=2) as session:
        with pytest.raises(RCrash, match=message):
            session.call("evaluate_code", code=code)
        assert session.call("evaluate_code", code="7")[0] == 7


def test_options_are_restored_after_each_call(r):
    assert r("options(digits = 3, useFancyQuotes = FALSE); format(pi)")[0] == "3.14"
    assert r("sQuote(format(pi))")[0] == "\u20183.141593\u2019"


@pytest.mark.parametrize("locale", ["C", "sv_SE.UTF-8", "no_SUCH.locale"])
def test_r_ignores_the_system_locale(locale, monkeypatch):
    monkeypatch.setenv("LC_ALL", locale)
    monkeypatch.setenv("LANGUAGE", "de")
    with RSession() as session:
        result = session.call("evaluate_code", code='c(sQuote("x"), sort(c("z", "B", "ä", "a")))')
        assert list(result) == ["\u2018x\u2019", "a", "ä", "B", "z"]
        with pytest.raises(RError, match="not found"):
            session.call("evaluate_code", code="absent")


def test_r_exits_when_its_parent_is_killed(tmp_path, wait_until):
    script = """import sys
from pysml_validation.bridge import RSession
session = RSession()
print(session.call("evaluate_code", code="Sys.getpid()")[0], flush=True)
code = "file.create(path); repeat {}"
session.call("evaluate_code", code=code, variables={"path": sys.argv[1]})"""
    marker = tmp_path / "started"
    with subprocess.Popen([sys.executable, "-c", script, marker], stdout=subprocess.PIPE) as parent:
        r_process = psutil.Process(int(parent.stdout.readline()))
        wait_until(marker.exists)
        assert is_running(r_process)
        parent.kill()
    wait_until(lambda: not is_running(r_process), timeout_seconds=20)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
