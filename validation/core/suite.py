"""The recorded cases of all packages."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache

from .case import Case
from .defect import list_defects
from .lecture import Lecture
from .package_spec import get_spec, list_specs


@cache
def list_package_cases(spec_name: str) -> tuple[Case, ...]:
    """Return a package's cases, followed by the examples of its defects."""
    spec = get_spec(spec_name)
    examples = (case for defect in list_defects(spec) for case in defect.build_cases())
    return (*spec.load_attribute("cases", "CASES", ()), *examples)


def list_cases() -> list[Case]:
    """Return the cases of every package."""
    return [case for spec in list_specs() for case in list_package_cases(spec.name)]


def list_lectures() -> list[Lecture]:
    """Return the lectures of every package, in the order of the course."""
    lectures = (x for spec in list_specs() for x in spec.load_attribute("lectures", "LECTURES", ()))
    return sorted(lectures, key=lambda lecture: lecture.script)


def list_figure_cases(cases: Iterable[Case]) -> list[Case]:
    """Return the cases with which R draws the lectures' figures for `cases`."""
    lectures = list_lectures()
    return [
        x.build_figure_case(case) for case in cases for x in lectures if x.case_name == case.name
    ]


def select_cases(pattern: str) -> list[Case]:
    """Return the case named `pattern`, or else all whose name contains it, with wildcards."""
    cases = list_cases()
    exact = [case for case in cases if case.name == pattern]
    return exact or [c for c in cases if fnmatchcase(c.name.lower(), f"*{pattern.lower()}*")]
