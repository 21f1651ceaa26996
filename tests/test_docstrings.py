"""Every public callable has a valid numpydoc docstring, and its examples run.

A class is public if it is in an `__all__`, or if a public function or method returns it.
"""

import ast
import doctest
import importlib
import inspect
import sys
import typing
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace

import pytest
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import Validator, validate
from sklearn.base import BaseEstimator

import pysml.r
from pysml.io.r_objects import RObject

LIBRARY_PACKAGES = [
    "svm",
    "linear",
    "boosting",
    "ensemble",
    "smoothers",
    "additive",
    "metrics",
    "plots",
    "datasets",
    "io",
    "interop",
    "r",
]
R_PACKAGES = [f"r.{name}" for name in pysml.r.__all__ if inspect.ismodule(getattr(pysml.r, name))]
# Extended summaries and See Also sections are optional, and examples have their own test. The
# summary starts on the line of the opening quotes, and a one-line docstring ends there too.
IGNORED_CODES = {"ES01", "SA01", "EX01", "GL01", "GL02"}


def list_members(cls):
    """Return the public methods and properties of `cls` that pysml defines, by name."""
    members = {}
    for base in reversed(cls.__mro__):
        for name, member in vars(base).items():
            is_routine = inspect.isroutine(member) or isinstance(member, property | cached_property)
            origin = getattr(member, "__module__", None) or base.__module__
            if name[0] != "_" and is_routine:
                members[name] = member if origin.startswith("pysml") else None
    return {name: member for name, member in members.items() if member is not None}


def list_exported_objects():
    objects = {}
    for package in LIBRARY_PACKAGES + R_PACKAGES:
        module = importlib.import_module(f"pysml.{package}")
        for name in module.__all__:
            value = getattr(module, name)
            if callable(value):
                objects[f"pysml.{package}.{name}"] = value
            if inspect.isclass(value):
                members = list_members(value).items()
                objects |= {f"pysml.{package}.{name}.{key}": item for key, item in members}
    return objects


@cache
def load_annotation_namespace(module_name):
    """Return the globals of a module, including its imports under `TYPE_CHECKING`."""
    module = sys.modules[module_name]
    namespace = dict(vars(module))
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(ast.unparse(node.body), namespace)
    return namespace


def list_return_types(value):
    """Return the annotated return types of a function and its overloads, or of a property."""
    for attribute in ("fget", "func", "__func__"):
        value = getattr(value, attribute, value)
    function = inspect.unwrap(value)
    if not inspect.isfunction(function):
        return []
    namespace = load_annotation_namespace(function.__module__)
    variants = [function, *typing.get_overloads(function)]
    annotations = {i: f.__annotations__.get("return", typing.Any) for i, f in enumerate(variants)}
    holder = SimpleNamespace(__annotations__=annotations)
    alias_names = {"RObject": RObject}  # a forward reference inside the imported alias RValue
    return list(typing.get_type_hints(holder, namespace, alias_names).values())


def iterate_pysml_classes(annotation):
    """Yield the pysml classes in `annotation`, such as the members of a union."""
    if inspect.isclass(annotation) and annotation.__module__.startswith("pysml."):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from iterate_pysml_classes(argument)


def find_returned_classes(exported_objects):
    """Return the unexported classes that `exported_objects` return, transitively, by path."""
    exported_classes = {value for value in exported_objects.values() if inspect.isclass(value)}
    classes, pending = {}, list(exported_objects.values())
    while pending:
        for annotation in list_return_types(pending.pop()):
            for cls in iterate_pysml_classes(annotation):
                path = f"{cls.__module__}.{cls.__qualname__}"
                if cls not in exported_classes and path not in classes:
                    classes[path] = cls
                    pending += list_members(cls).values()
    return dict(sorted(classes.items()))


def is_fitting_callable(value):
    """Return whether `value` is an estimator, or a function that returns a fitted model."""
    if inspect.isclass(value):
        return issubclass(value, BaseEstimator)
    if not inspect.isfunction(value):
        return False
    annotation = value.__annotations__.get("return")
    takes_data = {"x", "data"} & set(inspect.signature(value).parameters)
    return bool(takes_data) and (isinstance(annotation, str) or hasattr(annotation, "to_state"))


EXPORTED_OBJECTS = list_exported_objects()
RETURNED_CLASSES = find_returned_classes(EXPORTED_OBJECTS)
RETURNED_MEMBERS = {
    f"{path}.{name}": member
    for path, cls in RETURNED_CLASSES.items()
    for name, member in list_members(cls).items()
}
OBJECTS = EXPORTED_OBJECTS | RETURNED_CLASSES | RETURNED_MEMBERS
PROPERTIES = [n for n, item in OBJECTS.items() if isinstance(item, property | cached_property)]
CALLABLES = [name for name in OBJECTS if name not in PROPERTIES]
FITTING_CALLABLES = [
    name for name in CALLABLES if name in EXPORTED_OBJECTS and is_fitting_callable(OBJECTS[name])
]
WITH_EXAMPLES = [name for name in CALLABLES if ">>>" in (OBJECTS[name].__doc__ or "")]


@pytest.mark.parametrize("name", CALLABLES)
def test_docstring_is_valid_numpydoc(name):
    # The constructor of a returned class is internal, so its parameters may be undocumented.
    ignored_codes = IGNORED_CODES | {"PR01"} if name in RETURNED_CLASSES else IGNORED_CODES
    errors = [error for error in validate(name)["errors"] if error[0] not in ignored_codes]
    assert errors == []


@pytest.mark.parametrize("name", [name for name in CALLABLES if name not in RETURNED_CLASSES])
def test_parameters_state_their_defaults(name):
    value = Validator._load_obj(name)
    sections = NumpyDocString(inspect.getdoc(value) or "")
    entries = sections["Parameters"] + sections["Other Parameters"]
    type_by_name = {key: entry.type for entry in entries for key in entry.name.split(", ")}
    if inspect.isclass(value) and issubclass(value, Exception):
        value = value.__init__  # An exception class has no signature of its own.
    for key, parameter in inspect.signature(value).parameters.items():
        default, documented_type = parameter.default, type_by_name.get(key, "")
        if default is None:
            assert "optional" in documented_type or "default=" in documented_type, key
        elif type(default) is str:
            # numpydoc collapses double spaces in a type.
            assert f'default="{default}"'.replace("  ", " ") in documented_type, key
        elif type(default) is bool:
            assert f"default={default}" in documented_type, key
        elif type(default) in (int, float):
            assert "default=" in documented_type, key
            assert float(documented_type.partition("default=")[2]) == pytest.approx(
                default, nan_ok=True
            ), key
        elif default is not parameter.empty:
            assert "default=" in documented_type or "optional" in documented_type, key


@pytest.mark.parametrize("name", PROPERTIES)
def test_property_has_a_docstring(name):
    assert OBJECTS[name].__doc__


def test_returned_classes_are_found_transitively():
    names = {cls.__name__ for cls in RETURNED_CLASSES.values()}
    assert {"LM", "LMSummary", "Loess", "LoessSummary", "FrozenRegressor", "Margins"} <= names


@pytest.mark.parametrize("name", RETURNED_CLASSES)
def test_returned_class_is_in_the_api_reference(name):
    pages = (Path(__file__).parents[1] / "docs").glob("api*.md")
    assert any(f"::: {name}\n" in page.read_text("utf-8") for page in pages)


@pytest.mark.parametrize(
    "name", [name for name in CALLABLES if "predict" in name.rpartition(".")[2]]
)
def test_predict_does_not_return_any(name):
    return_types = list_return_types(OBJECTS[name])
    assert return_types
    assert typing.Any not in return_types


@pytest.mark.parametrize("name", FITTING_CALLABLES)
def test_fitting_callable_has_an_example(name):
    assert name in WITH_EXAMPLES
    if inspect.isclass(OBJECTS[name]):
        assert NumpyDocString(inspect.getdoc(OBJECTS[name]))["Attributes"]


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_example_prints_its_documented_output(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(OBJECTS[name].__doc__, {}, name, None, None)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    assert runner.run(example, out=report.append).failed == 0, "".join(report)
