"""The source of R's results in a run: a live R where possible, and recordings otherwise."""

from functools import cached_property

from ..bridge import RSession, RUnavailable
from .case import Case, Variables
from .package_spec import list_optional_packages
from .r_runner import RReference, list_required_packages, run_r
from .recordings import read_recording
from .versions import format_missing_package, get_r_versions


class ReferenceProvider:
    """Provides R's results for cases.

    Parameters
    ----------
    session : RSession
        The R process.
    live : bool, optional
        True requires R, and False never starts it. By default, R is used if it is available.

    Attributes
    ----------
    fallback_reasons : set of str
        Why recordings were used.
    """

    def __init__(self, session: RSession, live: bool | None = None) -> None:
        self._session, self._live = session, live
        self._is_installed: dict[str, bool] = {}
        self.fallback_reasons: set[str] = set()

    def __call__(self, case: Case, variables: Variables) -> RReference:
        """Return R's results for `case`."""
        reason = self.diagnose_unavailability(case)
        if reason is None:
            return RReference.from_encoded(run_r(self._session, case, variables), is_live=True)
        is_optional = case.adapter.package in list_optional_packages()
        if self._live and (self._startup_error or not is_optional):
            raise RUnavailable(reason)
        self.fallback_reasons.add(reason)
        return read_recording(case, variables)

    def diagnose_unavailability(self, case: Case) -> str | None:
        """Return why `case` cannot run in a live R, or None if it can."""
        if self._live is False:
            return "--recorded was given."
        if self._startup_error:
            return self._startup_error
        for package in list_required_packages(case):
            if package not in self._is_installed:
                self._is_installed[package] = package in get_r_versions(self._session, [package])
            if not self._is_installed[package]:
                return format_missing_package(package)
        return None

    @cached_property
    def _startup_error(self) -> str | None:
        try:
            get_r_versions(self._session, ["base"])
        except RUnavailable as error:
            return str(error)
        return None
