"""What the harness requires of every `PackageSpec`."""

import ast
import re
from importlib import import_module
from pathlib import Path

import pytest

from pysml._rlang.names import to_python_name
from pysml_validation.bench.benchmark import Benchmark
from pysml_validation.core.defect import list_defects
from pysml_validation.core.package_spec import ATTACHED_PACKAGES, list_specs, list_tolerances
from pysml_validation.core.recordings import get_recording_path
from pysml_validation.core.suite import list_figure_cases, list_package_cases
from pysml_validation.fuzzing.evaluator import to_comparable_case
from pysml_validation.fuzzing.rng import CaseRandomGenerator
from pysml_validation.fuzzing.schedule import get_fuzzing_spec
from pysml_validation.porting.lowering.objects import OBJECT_CLASSES
from pysml_validation.porting.lowering.registry import SPECIAL_FORMS, load_function
from pysml_validation.porting.lowering.rules import load_rules
from pysml_validation.report.differences_page import render_differences_page

ROOT = Path(__file__).parents[2]
R_SOURCE = "\n".join(path.read_text("utf-8") for path in (ROOT / "r_scripts").rglob("*.R"))


@pytest.fixture(params=list_specs(), ids=lambda spec: spec.name)
def spec(request):
    return request.param


def get_fit_adapters(spec):
    return spec.load_attribute("fit_adapters", "FIT_ADAPTERS", {})


def test_every_subpackage_is_discovered():
    directories = (ROOT / "validation" / "packages").glob("*/__init__.py")
    expected = {spec.subpackage_name for spec in list_specs()}
    assert {path.parent.name for path in directories} == expected


def test_cases_have_unique_names_and_exactly_one_recording_each(spec):
    cases = list_package_cases(spec.name)
    assert cases
    assert len({case.name for case in cases}) == len(cases)
    assert {case.name.partition("/")[0] for case in cases} == {spec.name}
    expected_paths = set(map(get_recording_path, [*cases, *list_figure_cases(cases)]))
    assert set(spec.recordings_directory.iterdir()) == expected_paths


def test_every_adapter_has_an_r_extractor(spec):
    adapters = [
        *(c.adapter for c in list_package_cases(spec.name)),
        *get_fit_adapters(spec).values(),
    ]
    for model_type in {adapter.model_type for adapter in adapters}:
        assert R_SOURCE.count(f"\nextract_{model_type} <- function(") == 1


def test_the_report_explains_every_tolerance(spec):
    case_by_title = {case.adapter.title: case for case in list_package_cases(spec.name)}
    for case in case_by_title.values():
        if "invalid input" not in case.adapter.title:
            tolerances = case.adapter.get_tolerances(case, case.build_variables())
            assert tolerances
            assert set(tolerances.values()) <= set(list_tolerances())


def test_defects_and_cases_refer_to_each_other(spec):
    cases = {case.name: case for case in list_package_cases(spec.name)}
    defects = list_defects(spec)
    documented = {defect.case_name for defect in defects if defect.case_name}
    assert documented <= set(cases)
    descriptions = {defect.description for defect in defects}
    for name, case in cases.items():
        if reason := case.workaround.description if case.workaround else case.rejection_reason:
            assert name in documented or reason in descriptions
    for defect in defects:
        assert defect.description.endswith(".")
        assert defect.resolution
        assert defect.case_name or defect.rewrites


def test_fit_functions_exist_in_pysml_and_have_adapters(spec):
    assert set(get_fit_adapters(spec)) <= set(spec.fit_functions)
    assert bool(get_fit_adapters(spec)) == bool(spec.fit_functions)
    for function in spec.fit_functions:
        assert to_python_name(function) in import_module(f"pysml.r.{spec.module_name}").__all__


def test_r_traces_exactly_the_functions_that_have_adapters(spec, r_session):
    code = """definitions <- package_registry[[name]]$traced_functions
    c("", vapply(definitions, function(item) paste(item$public_name, item$model_type), ""))"""
    traced = r_session.call("evaluate_code", code=code, variables={"name": spec.name})
    expected = {f"{name} {adapter.model_type}" for name, adapter in get_fit_adapters(spec).items()}
    assert set(traced[1:]) == expected


def test_porting_data_name_public_objects(spec):
    load_rules()
    translated_names = {key.rpartition("::")[2] for key in SPECIAL_FORMS}
    assert {*spec.porting.random_functions, *spec.porting.drawing_functions} <= translated_names
    for name in spec.porting.function_values:
        assert to_python_name(name) in import_module(f"pysml.r.{spec.module_name}").__all__


def test_every_translated_class_has_its_methods():
    load_rules()
    for object_class in OBJECT_CLASSES.values():
        for name in object_class.methods.keys() - {"coef", "fitted", "residuals"}:
            assert callable(load_function(f"{object_class.path}.{name}"))


def test_generators_give_translatable_calls_of_their_package(spec):
    generators = get_fuzzing_spec(spec.name).generators
    assert bool(generators) == bool(spec.fit_functions or get_fuzzing_spec(spec.name).adapters)
    for generator in generators:
        for index in range(5):
            case = generator(CaseRandomGenerator(0, index))
            assert case.package == spec.name
            source = to_comparable_case(case).translate_call().source
            assert source.startswith(f"{spec.module_name}.")


def test_a_package_with_models_has_benchmarks(spec):
    factories = spec.load_attribute("benchmarks", "BENCHMARKS", {})
    assert factories or (spec.is_r_package and not spec.fit_functions)
    for name in list(factories)[:1]:
        benchmark = factories[name]()
        assert isinstance(benchmark, Benchmark)
        for implementation in benchmark.pysml.values():
            implementation()


def test_the_differences_page_is_current():
    assert (ROOT / "docs" / "differences.md").read_text("utf-8") == render_differences_page()


def iterate_strings(path):
    """Yield the string literals of a Python or R file, except for docstrings."""
    text = path.read_text("utf-8")
    if path.suffix == ".R":
        yield from re.findall(r'"([^"\n]*)"', text)
        return
    nodes = list(ast.walk(ast.parse(text)))
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant) and id(node) not in docstrings:
            yield str(node.value)


PACKAGE_NAMES = {spec.name for spec in list_specs() if spec.is_r_package} - set(ATTACHED_PACKAGES)
PACKAGE_NAMES -= {"class"}  # also a function and an attribute of base R
LOWERING = ROOT / "validation" / "porting" / "lowering"
RULE_DIRECTORIES = [LOWERING / "rules", LOWERING / "tidyverse", LOWERING / "ggplot"]


def test_no_generic_module_names_a_package():
    paths = [*(ROOT / "validation").rglob("*.py"), *(ROOT / "r_scripts").glob("*.R")]
    for path in paths:
        if {ROOT / "validation" / "packages", *RULE_DIRECTORIES}.isdisjoint(path.parents):
            assert not PACKAGE_NAMES & set(iterate_strings(path)), path


def test_no_porting_rule_lists_packages():
    """The rule for one R function or class names its package, but no collection has two."""
    for path in (path for directory in RULE_DIRECTORIES for path in directory.glob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Tuple | ast.List | ast.Set | ast.Dict):
                values = {item.value for item in ast.walk(node) if isinstance(item, ast.Constant)}
                assert len(PACKAGE_NAMES & values) <= 1, f"{path}:{node.lineno}"
