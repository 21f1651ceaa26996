"""Every class that release c0bf735 could pickle loads with all its fields and methods."""

import gzip
import importlib
import json
import pickle
import runpy
from pathlib import Path

import pytest

from pysml import io
from pysml.io._released_names import RELEASED_NAMES
from pysml.io._stored_types import find_tag

DIRECTORY = Path(__file__).parent
OBJECTS = runpy.run_path(str(DIRECTORY / "stored_objects.py"))
PICKLES = pickle.loads(gzip.decompress((DIRECTORY / "c0bf735/pickles.pickle.gz").read_bytes()))
RECORDS = json.loads(gzip.decompress((DIRECTORY / "c0bf735/observations.json.gz").read_bytes()))
SCOPE = OBJECTS["build_scope"]()


def list_differences(actual, expected, path=""):
    """List the paths at which `actual` differs from `expected`. Added fields are allowed."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        pairs = [(key, actual.get(key, "<absent>"), item) for key, item in expected.items()]
    elif isinstance(expected, list) and isinstance(actual, list) and len(actual) == len(expected):
        pairs = zip(range(len(actual)), actual, expected, strict=True)
    else:
        if isinstance(expected, float):
            expected = pytest.approx(expected, rel=1e-8, abs=1e-10, nan_ok=True)
        return [] if actual == expected else [f"{path}: {actual!r:.300} != {expected!r:.300}"]
    return [row for key, a, b in pairs for row in list_differences(a, b, f"{path}/{key}")]


@pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")
@pytest.mark.parametrize("expression", PICKLES)
def test_fields_text_and_methods_are_unchanged(expression):
    record = RECORDS[expression]
    observed = OBJECTS["record_outputs"](pickle.loads(PICKLES[expression]), record["calls"], SCOPE)
    assert list_differences(observed, record["observed"]) == []


def collect_field_names(node, names_by_tag):
    if isinstance(node, dict) and "fields" in node:
        names_by_tag.setdefault(node["type"], set()).update(node["fields"])
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    for child in children:
        collect_field_names(child, names_by_tag)
    return names_by_tag


@pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")
def test_every_released_field_migrates_to_a_current_name():
    current_names = {}
    for path in (DIRECTORY / "schemas").glob("*.json"):
        for key, names in json.loads(path.read_text("utf-8")).items():
            current_names[key.split()[0]] = set(names.split())
    states = [io.to_state(pickle.loads(content)) for content in PICKLES.values()]
    unknown_fields = {
        f"{tag}.{name}"
        for tag, names in collect_field_names(states, {}).items()
        if not tag.startswith("sklearn.")
        for name in names - current_names[tag]
    }
    assert unknown_fields == set()


@pytest.mark.parametrize("module_name", RELEASED_NAMES)
def test_released_names_resolve_to_their_stored_types(module_name):
    module = importlib.import_module(module_name)
    tags = RELEASED_NAMES[module_name]
    assert {name: find_tag(getattr(module, name)) for name in tags} == tags
