"""The description of the running software."""

import platform
from importlib.metadata import version

_DISTRIBUTIONS = ("pysml-r", "numpy", "pandas", "scipy", "matplotlib", "numba")


def sessionInfo() -> str:
    """Describe the platform, and the versions of Python and of the main libraries.

    Returns
    -------
    str
        The description, in three lines.
    """
    libraries = ", ".join(f"{name} {version(name)}" for name in _DISTRIBUTIONS)
    return f"Python {platform.python_version()}\nPlatform: {platform.platform()}\n{libraries}"
