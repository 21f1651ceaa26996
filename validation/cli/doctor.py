"""`pysml doctor`: what is installed, what is broken, and how to fix it."""

import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path
from typing import Literal, NamedTuple

_MODULE_NAMES = {"pillow": "PIL", "scikit-learn": "sklearn", "scikit-misc": "skmisc.loess"}


class Diagnostic(NamedTuple):
    """The status of one component. "note" is a limitation with a fallback; "fix" is a failure."""

    status: Literal["ok", "note", "fix"]
    subject: str
    detail: str


def run_doctor() -> int:
    """Print the diagnostics. The exit code is 1 if anything needs a fix."""
    diagnostics = list(_check_python())
    # The other checks import these libraries.
    if all(diagnostic.status == "ok" for diagnostic in diagnostics):
        diagnostics += [_check_numba_cache(), _check_recordings(), _check_isolation(), *_check_r()]
    for status, subject, detail in diagnostics:
        print(f"{status:<5} {subject:<16} {detail}")
    return int(any(diagnostic.status == "fix" for diagnostic in diagnostics))


def _check_python() -> Iterator[Diagnostic]:
    yield Diagnostic("ok", "Python", platform.python_version())
    yield Diagnostic("ok", "pysml", metadata.version("pysml-r"))
    for requirement in metadata.requires("pysml-r") or []:
        if "extra ==" not in requirement:
            yield _check_library(re.split(r"[^\w.-]", requirement)[0])


def _check_library(name: str) -> Diagnostic:
    try:
        import_module(_MODULE_NAMES.get(name, name.replace("-", "_")))
        if name == "ruff":  # Its module only starts an executable.
            subprocess.run([sys.executable, "-m", "ruff", "-V"], capture_output=True, check=True)
        return Diagnostic("ok", name, metadata.version(name))
    except Exception as error:  # A broken binary raises other errors than ImportError.
        cause = str(error).rstrip(".")
        return Diagnostic("fix", name, f"{cause}. Run: pip install --force-reinstall {name}")


def _check_numba_cache() -> Diagnostic:
    from pysml._core.jit.decorators import jit_entry

    def probe_cache() -> None:
        """Do nothing. numba selects the cache directory when a function is decorated."""

    if jit_entry(probe_cache).stats.cache_path:  # type: ignore[attr-defined]
        return Diagnostic("ok", "numba cache", "writable")
    hint = "Set NUMBA_CACHE_DIR to a writable directory."
    return Diagnostic("note", "numba cache", f"not writable, so every run compiles again. {hint}")


def _check_recordings() -> Diagnostic:
    from ..core.recordings import RecordingError, read_recording
    from ..core.suite import list_cases

    cases, errors = list_cases(), []
    for case in cases:
        try:
            read_recording(case, case.build_variables())
        except RecordingError as error:
            errors.append(str(error))
    if errors:
        return Diagnostic(
            "fix", "recordings", f"{len(errors)} of {len(cases)} unusable. {errors[0]}"
        )
    return Diagnostic("ok", "recordings", f"{len(cases)} cases")


def _check_isolation() -> Diagnostic:
    from ..porting.verify.workspace import diagnose_isolation

    with tempfile.TemporaryDirectory() as directory:
        problem = diagnose_isolation(Path(directory))
    if problem is None:
        return Diagnostic("ok", "isolation", "bubblewrap")
    hint = " Install bubblewrap 0.11 or later." if sys.platform == "linux" else ""
    consequence = "`check` and `port` run code in a temporary copy of its directory"
    return Diagnostic("note", "isolation", f"{problem.rstrip('.')}, so {consequence}.{hint}")


def _check_r() -> Iterator[Diagnostic]:
    from ..bridge import RSession, RUnavailable, has_rpy2
    from ..core.r_runner import list_required_packages
    from ..core.suite import list_cases
    from ..core.versions import get_r_versions, get_target_versions

    packages = sorted({name for case in list_cases() for name in list_required_packages(case)})
    try:
        with RSession() as session:
            installed = get_r_versions(session, packages)
    except RUnavailable as error:
        yield Diagnostic("fix" if has_rpy2() else "note", "R", str(error))
        yield Diagnostic("note", "validate", "uses recorded R results until then")
        return
    yield Diagnostic("ok", "rpy2", metadata.version("rpy2"))
    targets = get_target_versions()
    for name in ("R", *packages):
        if name not in installed:
            hint = f'Its cases use recordings. In R, run: install.packages("{name}")'
            yield Diagnostic("note", name, f"not installed. {hint}")
        elif targets.get(name, installed[name]) != installed[name]:
            yield Diagnostic("note", name, f"{installed[name]}; pysml follows {targets[name]}")
        else:
            yield Diagnostic("ok", name, installed[name])
