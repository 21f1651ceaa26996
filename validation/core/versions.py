"""The installed versions of R and its packages, and the versions that pysml reproduces."""

import gzip
import json
import zlib
from contextlib import suppress
from functools import cache

from ..bridge import RSession
from .package_spec import list_specs


def get_r_versions(session: RSession, packages: list[str]) -> dict[str, str]:
    """Return the version of R, and of each of `packages` that is installed."""
    versions = session.call("get_versions", packages=packages)
    return {name: version[0] for name, version in versions.items() if version is not None}


def format_missing_package(package: str) -> str:
    """Return the error message for an R package that is not installed."""
    return f'R lacks {package}. In R, run: install.packages("{package}")'


@cache
def get_target_versions() -> dict[str, str]:
    """Return the versions that made the recordings. One run records all of a package's cases."""
    versions: dict[str, str] = {}
    for spec in list_specs():
        for path in sorted(spec.recordings_directory.glob("*.json.gz"))[:1]:
            # A corrupt recording is reported by its own case.
            with suppress(OSError, EOFError, ValueError, KeyError, zlib.error):
                versions |= json.loads(gzip.decompress(path.read_bytes()))["versions"]
    return versions


def describe_version_mismatch(versions: dict[str, str]) -> str:
    """Return a sentence on those of `versions` that are not the target ones, or an empty string."""
    targets = get_target_versions()
    names = [name for name, version in versions.items() if targets.get(name, version) != version]
    if not names:
        return ""
    actual, expected = (
        " and ".join(f"{name} {source[name]}" for name in names) for source in (versions, targets)
    )
    return f"This is {actual}; pysml follows {expected}."
