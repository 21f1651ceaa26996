"""Each broken installation is mocked, and the doctor must name its fix."""

import sys
from dataclasses import replace

import numba
import pytest

from pysml.interop import _installation, _process
from pysml_validation import bridge
from pysml_validation.bridge import RCrash
from pysml_validation.cli import doctor, validate
from pysml_validation.core import recordings, reference_provider, suite, versions


@pytest.fixture
def run_doctor(monkeypatch, capsys):
    """Run the doctor on one case of each package, and return its exit code and output."""
    cases = list({case.adapter.package: case for case in suite.list_cases()}.values())
    monkeypatch.setattr(suite, "list_cases", lambda: cases)
    return lambda: (doctor.run_doctor(), capsys.readouterr().out)


def remove_rpy2(monkeypatch):
    for module in (bridge, _installation):
        monkeypatch.setattr(module, "has_rpy2", lambda: False)


def test_missing_r_and_rpy2_are_not_a_failure(monkeypatch, run_doctor):
    remove_rpy2(monkeypatch)
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setattr(_installation, "get_search_path", lambda: "")
    exit_code, text = run_doctor()
    assert exit_code == 0
    assert "Install R, or set R_HOME. Then run: pip install rpy2" in text


@pytest.mark.needs_r
def test_missing_rpy2_is_reported(monkeypatch, run_doctor):
    remove_rpy2(monkeypatch)
    assert "rpy2 is not installed. Run: pip install rpy2" in run_doctor()[1]


def test_invalid_r_home_is_reported(monkeypatch, run_doctor, tmp_path):
    monkeypatch.setenv("R_HOME", str(tmp_path))
    exit_code, text = run_doctor()
    assert exit_code == 1
    assert "holds no R. Unset it" in text


@pytest.mark.parametrize(
    ("last_output", "fix"),
    [
        ("undefined symbol: R_getVar", 'pip install "rpy2<3.6"'),
        ("libR.so: cannot open shared object file", "pip install --no-cache-dir rpy2"),
    ],
)
@pytest.mark.needs_r
def test_incompatible_rpy2_is_reported_with_its_fix(monkeypatch, run_doctor, last_output, fix):
    def raise_crash(self, timeout_seconds):
        self.close()
        raise RCrash(last_output)

    get_version = _installation.metadata.version
    monkeypatch.setattr(
        _installation.metadata, "version", lambda n: "3.6.0" if n == "rpy2" else get_version(n)
    )
    monkeypatch.setattr(_process.RProcess, "receive_reply", raise_crash)
    exit_code, text = run_doctor()
    assert exit_code == 1
    assert last_output in text
    assert fix in text


def test_missing_packages_and_other_versions_are_reported(monkeypatch, run_doctor):
    monkeypatch.setattr(versions, "get_r_versions", lambda session, packages: {"R": "4.2.2"})
    text = run_doctor()[1]
    for package in ("e1071", "svmpath", "gbm", "gam", "mgcv"):
        assert f'install.packages("{package}")' in text
    assert f"4.2.2; pysml follows {versions.get_target_versions()['R']}" in text


@pytest.mark.needs_r
def test_unwritable_cache_is_reported(monkeypatch, run_doctor):
    assert "NUMBA_CACHE_DIR" not in run_doctor()[1]

    def raise_permission_error(self):
        raise PermissionError

    monkeypatch.setattr(
        numba.core.caching._CacheLocator, "ensure_cache_path", raise_permission_error
    )
    assert "Set NUMBA_CACHE_DIR" in run_doctor()[1]


@pytest.mark.parametrize(("module", "name"), [("ruff", "ruff"), ("skmisc.loess", "scikit-misc")])
def test_missing_library_is_reported(monkeypatch, run_doctor, module, name):
    monkeypatch.setitem(sys.modules, module, None)
    exit_code, text = run_doctor()
    assert exit_code == 1
    assert f"pip install --force-reinstall {name}" in text


@pytest.mark.parametrize(
    ("version", "shift", "is_named"), [("0.1", 1, True), ("0.1", 0, False), (None, 1, False)]
)
def test_version_mismatch_is_reported_with_a_difference(
    monkeypatch, capsys, tmp_path, version, shift, is_named
):
    def get_reference(self, case, variables):
        reference = recordings.read_recording(case, variables)
        if "rho" in (quantities := reference.result.quantities):  # A lecture's figure has none.
            quantities["rho"] = quantities["rho"] + shift
        return replace(
            reference, versions=reference.versions | ({"e1071": version} if version else {})
        )

    monkeypatch.setattr(reference_provider.ReferenceProvider, "__call__", get_reference)
    assert validate.run_validate("e1071/cats", tmp_path, live=None) == shift
    remark = (
        f"This is e1071 {version}; pysml follows e1071 {versions.get_target_versions()['e1071']}"
    )
    for text in (capsys.readouterr().out, (tmp_path / "index.html").read_text("utf-8")):
        assert (remark in text) == is_named
        assert ("pysml follows" in text) == is_named
