"""The registry of the classes and functions that a state may refer to. A tag never changes."""

import pkgutil
from importlib import import_module
from typing import Any

from .._core.errors import InputError
from . import _schemas
from ._schema import Fields, Schema

SCHEMAS: dict[str, Schema] = {
    tag: schema
    for module in pkgutil.iter_modules(_schemas.__path__, f"{_schemas.__name__}.")
    for tag, schema in import_module(module.name).SCHEMAS.items()
}
_TAGS = {schema.location: tag for tag, schema in SCHEMAS.items()}


def find_tag(definition: Any) -> str | None:
    """Return the tag of a class or function, or None if it has none."""
    module = definition.__module__ or ""
    if module.startswith("sklearn."):
        module = module.partition("._")[0]
    return _TAGS.get(f"{module}:{definition.__qualname__}")


def import_stored_type(tag: str) -> Any:
    """Return the class or function that has `tag`."""
    if tag not in SCHEMAS:
        raise InputError(f"The stored type {tag!r} is unknown to this release. Upgrade pysml.")
    module, _, name = SCHEMAS[tag].location.partition(":")
    return getattr(import_module(module), name)


def get_schema_version(tag: str) -> int:
    """Return the version in which this release stores the type that has `tag`."""
    return SCHEMAS[tag].version


def migrate_fields(tag: str, version: int, fields: Fields) -> Fields:
    """Return `fields`, which have schema `version`, in the current schema of `tag`."""
    schema = SCHEMAS[tag]
    if version > schema.version:
        raise InputError(
            f"The stored {tag} has schema version {version}, but this release of pysml reads "
            f"versions up to {schema.version}. Upgrade pysml."
        )
    return schema.migrate_fields(version, fields)
