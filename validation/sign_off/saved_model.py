"""The sign-off for a model that R saved: each side loads the file and predicts the user's rows."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from pysml import InputError, io
from pysml._core.errors import quote_names, suggest_name

from ..bridge import RError, RSession
from ..core.call_translation import CallTranslation
from ..core.case import RunResult, Variables
from ..core.case_data import CaseData
from ..core.comparison import AUXILIARY, Quantities
from ..core.evaluation import evaluate_case
from ..core.package_spec import list_specs
from ..core.r_runner import RReference
from ..core.r_sources import list_library_calls
from ..core.tolerances import LINEAR_ALGEBRA
from ..core.versions import get_r_versions
from ..tracing.evaluation import evaluate_fit
from ..tracing.fit_adapter import build_fit_adapter
from .outcome import (
    SignOff,
    SignOffCase,
    add_reading_checks,
    prepare_report,
    require_r_versions,
    run_data_code,
)
from .predictor import PARAMETERS, PARTS, Predictor, list_predictors, predict_tables
from .request import Request
from .row_usage import RowUsage, fetch_from_r
from .user_tables import UserTable, compute_file_sha256, format_literal, load_conforming_table

_PARTS_BY_ROLE = {"train": "training", "new": "new"}


class _Loading(CallTranslation):
    """The Python expression `source`, which loads a model and has no R call to translate."""

    def __init__(self, source: str) -> None:
        self.source, self.imports = source, {"pysml": {"io"}}


@dataclass(frozen=True)
class _SavedModel(SignOffCase):
    """A case whose Python call is `loading_code`."""

    loading_code: str = ""

    def translate_call(self) -> CallTranslation:
        return _Loading(self.loading_code)


def compare_saved_model(session: RSession, request: Request) -> SignOff:
    """Compare the predictions and parameters of R's saved model with those of its Python form."""
    assert request.model is not None
    path = request.model
    types_by_class = {
        r_class: (spec.name, model_type)
        for spec in list_specs()
        for model_type, predictor in list_predictors(spec.name).items()
        for r_class in predictor.saved_classes
    }
    index, name, r_class, r_loading = _find_model(session, request, list(types_by_class))
    option = f", name={format_literal(name)}" if name else ""
    title = f"the {r_class} {f'{name} ' if name else ''}in {path}"
    package, model_type = types_by_class.get(r_class, ("stats", r_class))
    predictor = list_predictors(package)[model_type] if r_class in types_by_class else None
    extract = partial(_extract_in_python, predictor)
    adapter = build_fit_adapter(r_class, package, model_type, extract, LINEAR_ALGEBRA)
    case = _SavedModel(
        "compare",
        replace(adapter, build_report=lambda context: []),
        CaseData(str(path)),
        title,
        r_code=(f"m <- {r_loading}",),
        loading_code=f"io.load_model({format_literal(str(path))}{option})",
    )
    model_file = (str(path), compute_file_sha256(path))
    try:
        io.load_model(path, name or None)
    except InputError as error:
        case = replace(case, unsupported_reason=str(error))
    if predictor is None or case.unsupported_reason:
        result = evaluate_fit(session, case, get_r_versions(session, [package]))
        return SignOff(title, result, [], model_file=model_file)
    versions = require_r_versions(session, package)
    description = session.call(
        "select_saved_model", index=index + 1, package=package, model_type=model_type
    )
    tables = _load_tables(session, request, description)
    case, usages = _predict_in_r(session, case, tables, description)
    reference = RReference(case.r_result, None, versions, is_live=True)
    result = evaluate_case(case, lambda case, variables: reference, once=True)
    if python := result.python:
        # The time of loading is not that of a fit.
        reason = python.error_message or result.reason
        result = replace(result, reason=reason, python=replace(python, seconds=None))
    result = prepare_report(result, tables[-1].role)
    return SignOff(title, add_reading_checks(result, tables), tables, predictor, usages, model_file)


def _find_model(
    session: RSession, request: Request, supported_classes: list[str]
) -> tuple[int, str, str, str]:
    """Have R read the file. Return the model's index, name and class, and R code to load it."""
    path, name = request.model, request.model_name
    assert path is not None
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        content = session.call(
            "list_saved_models", path=str(path.resolve()), supported_classes=supported_classes
        )
    except RError as error:
        raise InputError(f"R cannot read {path} as an .rds or .RData file: {error}") from None
    names, classes = content["names"].tolist(), content["classes"].tolist()
    if name is not None and name not in names:
        raise InputError(f"{path} has no model named {name!r}. {suggest_name(name, names)}")
    indices = [index for index, other in enumerate(names) if name in (None, other)]
    indices = [index for index in indices if classes[index] in supported_classes] or indices[:1]
    if not indices:
        raise InputError(f"{path} holds no model.")
    if len(indices) > 1:
        choices = quote_names([names[index] for index in indices])
        raise InputError(f"{path} holds the models {choices}. Choose one with --model-name.")
    index, literal = indices[0], format_literal(str(path))
    elements = "".join(f"[[{format_literal(key)}]]" for key in names[index].split("$") if key)
    reading = f"mget(load({literal}))" if content["is_workspace"].item() else f"readRDS({literal})"
    return index, names[index], classes[index], reading + elements


def _load_tables(
    session: RSession, request: Request, description: dict[str, Any]
) -> list[UserTable]:
    columns, factors, tables = [*description["columns"]], [*description["factors"]], []
    for role in _PARTS_BY_ROLE:
        if (source := request.get_source(role)) is None:
            continue
        with request.attribute_errors(role):
            options = request.get_options(role)
            table = load_conforming_table(session, role, source, options, columns, factors)
        absent = [name for name in description["predictors"] if name not in table.frame]
        # A model of a matrix without column names takes the columns in their order.
        if (
            not description["has_terms"].item()
            and len(absent) == len(columns) == table.frame.shape[1]
        ):
            table = table.rename_columns(session, dict(zip(table.frame, columns, strict=True)))
        elif absent:
            raise InputError(f"{source} lacks columns that the model uses: {quote_names(absent)}.")
        tables.append(table)
    return tables


def _predict_in_r(
    session: RSession, case: _SavedModel, tables: list[UserTable], description: dict[str, Any]
) -> tuple[_SavedModel, dict[str, RowUsage]]:
    """Return `case` with R's quantities and with pysml's variables, and the rows of `tables`."""
    columns = None if description["has_terms"].item() else description["predictors"].tolist()
    try:
        outcome = fetch_from_r(
            session, "predict_saved_model", model_type=case.adapter.model_type, columns=columns
        )
    except RError as error:
        sources = " and ".join(table.source for table in tables)
        raise InputError(f"Cannot predict {sources}: {error}.") from None
    usages, lines = {}, []
    for table in tables:
        part = _PARTS_BY_ROLE[table.role]
        usages[part] = RowUsage.from_r(table, outcome[part])
        lines += usages[part].format_selection()
        lines += [f"{table.role} = {table.role}[{format_literal(columns)}]"] if columns else []
    scope, package = run_data_code(tables, lines), case.adapter.package
    r_error = outcome["error"].item() if "error" in outcome else None
    library = list_library_calls(package, description["call"].item())
    case = replace(
        case,
        r_result=RunResult(
            outcome.get("value", {}), None, r_error, (*outcome.get("warnings", ()),)
        ),
        python_inputs={table.role: scope[table.role] for table in tables},
        data_code=(*(line for table in tables for line in table.python_code), *lines),
        r_code=(*library, *(line for table in tables for line in table.r_code), *case.r_code),
    )
    return case, usages


def _extract_in_python(
    predictor: Predictor | None, model: Any, variables: Variables, is_detailed: bool
) -> Quantities:
    assert predictor
    tables = {_PARTS_BY_ROLE[role]: table for role, table in variables.items()}
    predictions = predict_tables(predictor, model, tables, PARTS)
    parameters = predictor.get_parameters(model, True)
    predictions[AUXILIARY][PARAMETERS] = parameters
    return predictions | {name: np.asarray(values) for name, values in parameters.items()}
