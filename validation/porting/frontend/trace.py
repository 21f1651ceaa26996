"""What one run in R shows about each top-level statement, without instrumenting its code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Description:
    """The structure of an R value.

    Attributes
    ----------
    r_class : tuple of str
        The result of R's `class`.
    type : str
        "factor", "Date", or the result of R's `typeof`.
    is_data : bool
        Whether `pysml.interop` returns it as a Python value, and not as a handle.
    length : int
        The result of R's `length`.
    dim : tuple of int
        The dimensions of an array or data frame.
    has_names : bool
        Whether it has names or dimnames. For a data frame, whether its row names are strings.
    has_missing : bool
        Whether an atomic value has an NA, a NaN or an infinite element.
    minimum, maximum : float
        The range of the finite elements of a numeric value.
    levels : tuple of str
        The levels of a factor.
    parts : mapping
        The columns of a data frame, or the components of a named list. A list with a class has
        them only if it is no part of another value.
    group_names : tuple of str
        The keys of dplyr's grouped data frame.
    keeps_empty_groups : bool
        Whether it is grouped with `.drop = FALSE`.
    """

    r_class: tuple[str, ...]
    type: str
    is_data: bool
    length: int
    dim: tuple[int, ...] = ()
    has_names: bool = False
    has_missing: bool = True
    minimum: float = -float("inf")
    maximum: float = float("inf")
    levels: tuple[str, ...] = ()
    parts: Mapping[str, "Description"] = field(default_factory=dict)
    group_names: tuple[str, ...] = ()
    keeps_empty_groups: bool = False


@dataclass(frozen=True)
class DataSet:
    """A variable that a package provides. `content` is an .rds file, if `description.is_data`."""

    name: str
    package: str
    description: Description
    content: bytes | None


@dataclass(frozen=True)
class StatementTrace:
    """The facts about one top-level statement.

    Attributes
    ----------
    has_run : bool
        False if its chunk has `eval=FALSE`, or if R did not reach it.
    error_message : str, optional
        The message of the error that it raised.
    is_error_expected : bool
        Whether its chunk has `error=TRUE`.
    function_packages : mapping
        For each name in the statement that is a function of an attached package after the
        statement has run, the first such package. Global variables are ignored.
    data_sets : mapping
        The packages' variables that it refers to, by `name` or `package::name`, and those that it
        loads with `data`, by name.
    variables : mapping
        The global variables that it changed.
    value : Description, optional
        The statement's value.
    is_visible : bool
        Whether R printed that value.
    inline_text : str, optional
        The text that knitr substitutes for an inline statement.
    tables : tuple of Description
        The results of its calls of `read.table` and its variants, up to ten.
    attached_names : tuple of str
        The variables that it put on the search path with `attach`.
    attached_packages : tuple of str
        The packages that it attached, in order, without those that they attach themselves.
    has_random_draws : bool
        Whether it changed the RNG state.
    has_drawn : bool
        Whether it drew with base or grid graphics.
    starts_page : bool
        Whether its first drawing began a new page.
    page_count : int
        The number of pages that it began, on any device.
    """

    has_run: bool = False
    error_message: str | None = None
    is_error_expected: bool = False
    function_packages: Mapping[str, str] = field(default_factory=dict)
    data_sets: Mapping[str, DataSet] = field(default_factory=dict)
    variables: Mapping[str, Description] = field(default_factory=dict)
    value: Description | None = None
    is_visible: bool = False
    inline_text: str | None = None
    tables: tuple[Description, ...] = ()
    attached_names: tuple[str, ...] = ()
    attached_packages: tuple[str, ...] = ()
    has_random_draws: bool = False
    has_drawn: bool = False
    starts_page: bool = False
    page_count: int = 0


@dataclass(frozen=True)
class ScriptTrace:
    """A trace for each statement, and the facts about the whole run.

    Attributes
    ----------
    function_packages : mapping
        As in a `StatementTrace`, for all names at the end of the run.
    accessed_paths : tuple of str
        The paths that R opened or checked, relative to the script's directory.
    passive_packages : tuple of str
        The attached packages that register no methods and attach no other package.
    """

    statements: list[StatementTrace]
    function_packages: Mapping[str, str] = field(default_factory=dict)
    accessed_paths: tuple[str, ...] = ()
    passive_packages: tuple[str, ...] = ()


def parse_script_trace(statements: list[StatementTrace], reply: Mapping[str, Any]) -> ScriptTrace:
    """Convert the last `reply` of `run_script` in scripts.R."""
    paths, packages = _get_texts(reply, "accessed_paths"), _get_texts(reply, "passive_packages")
    return ScriptTrace(statements, parse_function_packages(reply), paths, packages)


def parse_statement_trace(
    reply: Mapping[str, Any], known_data_sets: dict[tuple[str, str], DataSet] | None = None
) -> StatementTrace:
    """Convert the result of `finish_statement_trace` in statement_trace.R.

    A run sends each data set once, and `known_data_sets` keeps them by package and name.
    """
    known_data_sets = {} if known_data_sets is None else known_data_sets
    flags = set(_get_texts(reply, "flags"))
    variables = {k: parse_description(item) for k, item in reply.get("variables", {}).items()}
    value = parse_description(reply["value"]) if "value" in reply else None
    errors, inline_texts = _get_texts(reply, "error_message"), _get_texts(reply, "inline_text")
    return StatementTrace(
        has_run="has_run" in flags,
        error_message=(errors[0].strip() or "an error") if errors else None,
        is_error_expected="is_error_expected" in flags,
        function_packages=parse_function_packages(reply),
        data_sets={
            name: _parse_data_set(item, known_data_sets)
            for name, item in reply.get("data_sets", {}).items()
        },
        variables=variables,
        value=next(iter(variables.values())) if "is_value_of_variable" in flags else value,
        is_visible="is_visible" in flags,
        inline_text=inline_texts[0] if inline_texts else None,
        tables=tuple(map(parse_description, reply.get("tables", {}).values())),
        attached_names=_get_texts(reply, "attached_names"),
        attached_packages=_get_texts(reply, "attached_packages"),
        has_random_draws="has_random_draws" in flags,
        has_drawn="has_drawn" in flags,
        starts_page="starts_page" in flags,
        page_count=int(reply.get("page_count", [0])[0]),
    )


def parse_description(reply: Mapping[str, Any]) -> Description:
    """Convert the result of `describe_value` in statement_trace.R."""
    r_type, *r_class = reply["classes"]
    is_data, length, has_names, has_missing, minimum, maximum, *dim = reply["facts"].tolist()
    return Description(
        tuple(r_class),
        r_type,
        bool(is_data),
        int(length),
        tuple(map(int, dim)),
        bool(has_names),
        bool(has_missing),
        minimum,
        maximum,
        _get_texts(reply, "levels"),
        {name: parse_description(part) for name, part in reply.get("parts", {}).items()},
        _get_texts(reply, "group_names"),
        "keeps_empty_groups" in reply,
    )


def parse_function_packages(reply: Mapping[str, Any]) -> dict[str, str]:
    """Convert the field `function_packages` of `reply`, in which names and packages alternate."""
    texts = _get_texts(reply, "function_packages")
    return dict(zip(texts[::2], texts[1::2], strict=True))


def _get_texts(reply: Mapping[str, Any], key: str) -> tuple[str, ...]:
    texts = reply.get(key)
    return () if texts is None else tuple("NA" if text is None else text for text in texts)


def _parse_data_set(reply: Mapping[str, Any], known: dict[tuple[str, str], DataSet]) -> DataSet:
    package, name = reply["package"][0], reply["name"][0]
    if "description" in reply:
        content = reply["content"].astype("uint8").tobytes() if "content" in reply else None
        description = parse_description(reply["description"])
        known[package, name] = DataSet(name, package, description, content)
    return known[package, name]
