import contextlib
import copy
import gc
import io
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pysml import InputError, interop
from pysml.interop import _cache, _installation
from pysml.r import base, stats

pytestmark = pytest.mark.needs_r


@pytest.fixture
def r(interop_session):
    return interop_session


def test_assignments_are_local_and_variables_are_also_global(r, cats):
    fit = r.evaluate("local_value <- 1; lm(Hwt ~ Bwt, training)", training=cats)
    assert not r.evaluate("exists('local_value')")
    assert r.evaluate("length(coef(update(fit, . ~ . + Sex)))", fit=fit) == 3
    r.evaluate("1", training=cats.head(5))
    assert r.evaluate("nrow(get('training', environment(formula(fit))))", fit=fit) == len(cats)


def test_keywords_bind_r_spellings(r):
    assert r.evaluate("test.x + lambda + `a b` # test_x", test_x=1, lambda_=2, a_b=4) == 7
    assert r.evaluate("p.q - p_q", p_q=1, **{"p.q": 5}) == 4
    assert not r.evaluate("u_v + 1; exists(deparse(quote(u.v)))", u_v=1)
    assert r.evaluate("code + self + environment", code=1, self=2, environment=3) == 6


def test_formula_has_the_environment_of_the_evaluation(r):
    formula = interop.Formula("y.obs ~ x")
    slope = r.evaluate("coef(lm(f))[[2]]", f=formula, x=np.arange(3), y_obs=np.array([1, 3, 5]))
    assert slope == pytest.approx(2)
    assert r.evaluate("identical(environment(f), environment())", f=formula)
    with pytest.raises(interop.RError, match="is not a formula"):
        r.evaluate("f", f=interop.Formula("y + x"))


def test_run_prints_visible_values_in_order(r, capsys):
    assert r.run("total <- n + 1; total; invisible(9); system('echo é'); cat('end')", n=1) is None
    assert capsys.readouterr().out == "[1] 2\né\nend"
    assert r.evaluate("5; total") == 2
    r.run("getClass('numeric')@className; function(x)   x; message('note')")
    output = capsys.readouterr()
    assert output.out.endswith("function (x) \nx\n")
    assert output.err == "note\n"


def test_output_arrives_while_r_runs(r, tmp_path):
    class Signaller(io.StringIO):
        def write(self, text):
            (tmp_path / "received").touch()

    with contextlib.redirect_stdout(Signaller()):
        r.run("cat('a'); while (!file.exists(path)) Sys.sleep(0.01)", path=tmp_path / "received")


def test_errors_and_warnings_keep_the_session(r):
    with pytest.warns(interop.RWarning, match="NAs introduced") as caught:
        assert np.isnan(r.evaluate("as.numeric('a')"))
    assert caught[0].filename == __file__
    handle = r.evaluate("ts(1)")
    for code, message in [
        ("log('a')", "non-numeric"),
        ("1 +", "unexpected end"),
        ("absent.package::f()", r'install.packages\("absent.package"\)'),
        ("f <- function() f(); f()", "too deeply|stack"),
        ("stop(simpleCondition('unusual'))", "unusual"),
    ]:
        with pytest.raises(interop.RError, match=message):
            r.evaluate(code)
    assert r.evaluate("frequency(x)", x=handle) == 1


def test_invalid_text_is_replaced(r, capsys):
    with pytest.warns(interop.RWarning, match="a\ufffd"):
        r.run(r"cat('é', '\xe9b'); message('ü'); warning('a\xe9')")
    assert tuple(capsys.readouterr()) == ("é \ufffdb", "ü\n")


def test_large_variable_is_sent_only_when_it_changes(r, monkeypatch):
    values, sizes = np.zeros(10**5), []
    process = r._get_connection().process
    send_request = process.send_request
    monkeypatch.setattr(process, "send_request", lambda x: (sizes.append(len(x)), send_request(x)))
    sums = [r.evaluate("x[1] <- x[1] + 1; sum(x)", x=values) for _ in range(2)]
    values[-1] = 5
    sums.append(r.evaluate("sum(x)", x=values))
    monkeypatch.setattr(_cache, "_CAPACITY_BYTES", 0)
    sums.append(r.evaluate("sum(x) + sum(y[[1]]) + y[[2]]()", x=values, y=[values, lambda: 1]))
    assert sums == [1, 1, 5, 11]
    assert [size > values.nbytes for size in sizes[:4]] == [True, False, True, True]


def test_working_directory_follows_python(r, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    r.run("writeLines('a', 'file.txt'); plot(1); invisible(dev.off())")
    assert [path.name for path in tmp_path.iterdir()] == ["file.txt"]


@pytest.mark.filterwarnings("ignore:non-uniform")
@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
def test_random_stream_continues_across_languages(r, kind):
    base.set_seed(3, sample_kind=kind)
    expected = [base.sample(1000, 400).tolist() for _ in range(3)]
    base.set_seed(3, sample_kind=kind)
    draws = [base.sample(1000, 400), r.evaluate("sample(1000, 400)"), base.sample(1000, 400)]
    assert [draw.tolist() for draw in draws] == expected
    base.set_seed(9, sample_kind="default")
    with pytest.raises(interop.RError):
        r.run(f"set.seed(3, sample.kind = '{kind}'); stop('after seeding')")
    assert base.sample(1000, 400).tolist() == expected[0]


def test_other_generator_stays_in_r(r):
    with pytest.warns(interop.RWarning, match="generator"):
        expected = r.evaluate('set.seed(-7, kind = "L\'Ecuyer-CMRG"); runif(2)')
    for _ in range(2):
        base.set_seed(-7)
        assert [r.evaluate("runif(1)"), r.evaluate("runif(1)")] == expected.tolist()
    r.run("set.seed(1, kind = 'default')")
    assert base.runif(1)[0] == pytest.approx(0.2655087)


def test_evaluate_copy_has_no_effects(r, capsys, recwarn):
    page_count = len(r.figures)
    handle = r.evaluate_copy("print(1); message(2); warning(3); plot(4); runif(1)")
    assert r.evaluate("x", x=handle) == base.runif(1)[0]
    assert tuple(capsys.readouterr()) == ("", "")
    assert len(r.figures) == page_count
    assert not recwarn.list


def test_paired_model_is_replaced_by_its_handle(r, cats):
    native = stats.lm("Hwt ~ Bwt", cats)
    with pytest.raises(InputError, match=r"Cannot pass fit to R.*r\.pair"):
        r.evaluate("fit", fit=native)
    assert r.pair(r.evaluate_copy("lm(Hwt ~ Bwt, d)", d=cats), native) is native
    assert r.evaluate("class(fits$a[[1]])", fits={"a": [native]}) == "lm"


def test_handle_prints_and_rejects_use_as_data(r):
    handle = r.evaluate("summary(1:3)")
    assert handle.r_class == ("summaryDefault", "table")
    assert str(handle) == "\n".join(r.evaluate("capture.output(x)", x=handle))
    assert copy.deepcopy(handle) is handle
    with pytest.raises(InputError, match="summaryDefault"):
        np.mean(handle)
    with pytest.raises(TypeError, match="saveRDS"):
        pickle.dumps(handle)


def test_handle_subscript_selects_a_component(r):
    test = r.evaluate("t.test(c(1, 2, 6))")
    assert test["estimate"].to_dict() == {"mean of x": 3}
    assert test["absent"] is None
    with pytest.raises(InputError, match="name"):
        test[0]
    with pytest.raises(TypeError):
        list(test)


def test_function_finds_its_own_call_as_at_the_top_level(r):
    code = "get_call <- function(x) deparse(sys.call(sys.parent())); get_call(1 + 2)"
    assert r.evaluate(code) == "get_call(1 + 2)"


def test_handle_is_released_when_collected(r):
    handle = r.evaluate("e <- new.env(parent = emptyenv()); reg.finalizer(e, evalq(function(e) options(released = TRUE), globalenv())); e")  # fmt: skip
    assert r.evaluate("gc(); getOption('released')") is None
    del handle
    gc.collect()
    assert r.evaluate("gc(); getOption('released')")


def test_function_handle_is_callable(r):
    function = r.evaluate("function(x, n.trees = 1, lambda = 0) x * n.trees + lambda")
    assert function(2, n_trees=3, lambda_=1) == 7
    assert r.evaluate("sum")(np.array([1, np.nan]), na_rm=True) == 1
    assert not callable(r.evaluate("y ~ x"))


def test_verifier_can_inspect_a_session(r):
    handle = r.evaluate("ts(1:4)")
    assert r in interop.list_sessions()
    assert "ts(1:4)" in r.evaluated_code
    assert interop.apply_function("function(x, k) sum(x) * k", handle, 2) == 20


def test_threads_receive_their_own_results(r):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda k: r.evaluate("k * 2", k=k), range(40))) == [*range(0, 80, 2)]


@pytest.mark.parametrize("code", ["repeat try(sqrt(1))", "Sys.sleep(60)", "repeat try(f())"])
def test_ctrl_c_interrupts_r_and_keeps_its_objects(r, code):
    handle = r.evaluate("ts(5)")

    def interrupt_soon():
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()

    with pytest.raises(KeyboardInterrupt):
        r.evaluate(f"start(); {code}", start=interrupt_soon, f=lambda: threading.Event().wait(30))
    assert r.evaluate("x[1]", x=handle) == 5
    r.run("rm(start)")


def test_packages_options_and_restart_after_a_timeout():
    base.set_seed(1)
    with interop.RSession(["splines", "MASS"], {"digits": 3}, timeout_seconds=1) as r:
        assert r.evaluate("search()[2:3]").tolist() == ["package:MASS", "package:splines"]
        assert r.evaluate("format(runif(1))") == "0.266"
        handle = r.evaluate("ts(1)")
        with pytest.raises(interop.RCrash, match="within 1 seconds"):
            r.run("repeat cat('')")
        with pytest.raises(interop.RCrash, match="exited"):
            str(handle)
        with pytest.raises(InputError, match="R has exited"):
            r.evaluate("x", x=handle)
        assert r.evaluate("format(pi)") == "3.14"


def test_missing_package_is_named():
    r = interop.RSession(packages=["MASS", "absent.package"])
    with pytest.raises(interop.RUnavailable, match=r"package 'absent.package' is not installed"):
        r.evaluate("1")


def test_missing_r_is_reported_at_the_first_call(monkeypatch):
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setattr(_installation, "get_search_path", lambda: "")
    r = interop.RSession(packages=["glmnet"])
    with pytest.raises(interop.RUnavailable, match=r'(?s)Install R.*install.packages\("glmnet"\)'):
        r.evaluate("1")


def test_exit_removes_the_temporary_directory(tmp_path):
    script = "from pysml import interop; r = interop.RSession(); r.run('plot(1); 1')"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert (result.stdout, result.stderr) == (b"[1] 1\n", b"")
    assert not list(tmp_path.iterdir())
