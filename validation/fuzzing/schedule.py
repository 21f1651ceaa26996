"""The generators of all packages, and which one generates the case at a given index."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import count, islice

from ..core.case import ModelAdapter
from ..core.package_spec import get_spec, list_specs
from ..core.verdict import CaseResult
from .generated_case import GeneratedCase
from .rng import CaseRandomGenerator

Generator = Callable[[CaseRandomGenerator], GeneratedCase]
Evaluate = Callable[[GeneratedCase], CaseResult]


@dataclass(frozen=True)
class FuzzingSpec:
    """The random cases of one package.

    Attributes
    ----------
    generators : mapping
        Each generator, with one sort key for each time that it occurs in the schedule.
    required_arguments : tuple of str
        The arguments that shrinking retains, because the call needs them or grows without them.
    invalid_input_errors : tuple of str
        Regular expressions for pysml's errors on generated input that R rejects too.
    may_corrupt_r : callable
        Whether a case may have corrupted R's memory, so that R must be restarted.
    adapters : mapping
        By `function` of a generated case, its adapter, if it is not one of the `fit_functions`.
    """

    generators: Mapping[Generator, tuple[int, ...]]
    required_arguments: tuple[str, ...] = ()
    invalid_input_errors: tuple[str, ...] = ()
    may_corrupt_r: Callable[[GeneratedCase], bool] = lambda case: False
    adapters: Mapping[str, ModelAdapter] = field(default_factory=dict)


def get_fuzzing_spec(package: str) -> FuzzingSpec:
    """Return the specification of the random cases of `package`."""
    return get_spec(package).load_attribute("generators", "FUZZING", FuzzingSpec({}))


def list_fuzzed_packages() -> list[str]:
    """Return the R packages that have generators."""
    return [spec.name for spec in list_specs() if get_fuzzing_spec(spec.name).generators]


def generate_case(seed: int, index: int) -> GeneratedCase:
    """Return the case at `index`. The schedule repeats, so a small batch covers every method."""
    rng, schedule = CaseRandomGenerator(seed, index), _build_schedule()
    return replace(schedule[index % len(schedule)](rng), seed=rng.draw_integer(1, 10**6))


def select_case_indices(pattern: str, case_count: int) -> list[int]:
    """Return the first `case_count` indices whose "package/function" contains `pattern`."""
    examples = [generate_case(0, index) for index in range(len(_build_schedule()))]
    is_selected = [
        fnmatchcase(f"{case.package}/{case.function}".lower(), f"*{pattern.lower()}*")
        for case in examples
    ]
    indices = (index for index in count() if is_selected[index % len(is_selected)])
    return list(islice(indices, case_count)) if any(is_selected) else []


@cache
def _build_schedule() -> list[Generator]:
    entries = [
        (key, generator)
        for package in list_fuzzed_packages()
        for generator, keys in get_fuzzing_spec(package).generators.items()
        for key in keys
    ]
    return [generator for _, generator in sorted(entries, key=lambda entry: entry[0])]
