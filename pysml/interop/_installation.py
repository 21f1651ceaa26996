"""Detection of R and rpy2, and instructions for installing or repairing them."""

import importlib.util
import os
import shutil
import sys
from importlib import metadata
from pathlib import Path


def get_search_path() -> str:
    """Return PATH with this Python's directory first, where a conda environment has its R."""
    return os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])


def has_rpy2() -> bool:
    """Return whether rpy2 is installed, without importing it."""
    return importlib.util.find_spec("rpy2") is not None


def diagnose_installation() -> str | None:
    """Return the reason why R cannot start and its remedy, or None."""
    home = os.environ.get("R_HOME")
    if home and not Path(home, "library", "base").is_dir():
        return f"R_HOME is {home}, which holds no R. Unset it, or set it to what `R RHOME` prints."
    if not (home or shutil.which("R", path=get_search_path())):
        next_step = "" if has_rpy2() else " Then run: pip install rpy2"
        return f"R is not on PATH. Install R, or set R_HOME.{next_step}"
    return None if has_rpy2() else "rpy2 is not installed. Run: pip install rpy2"


def suggest_repair(last_output: str) -> str:
    """Return the remedy for a worker that exited during start-up after printing `last_output`."""
    if "symbol" in last_output and not metadata.version("rpy2").startswith("3.5."):
        # From 3.6 rpy2 is three distributions, whose files would stay behind in a downgrade.
        return (
            "This R is too old for this rpy2. Run: "
            'pip uninstall -y rpy2 rpy2-rinterface rpy2-robjects && pip install "rpy2<3.6"'
        )
    return (
        "To build rpy2 for this R, run: pip uninstall -y rpy2 rpy2-rinterface rpy2-robjects "
        "&& pip install --no-cache-dir rpy2"
    )
