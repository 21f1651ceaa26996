"""The schema of a stored type, and the migration of its fields from earlier versions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

Fields = dict[str, Any]


@dataclass(frozen=True)
class Schema:
    """The definition and the version history of one stored type.

    Version 0 is the attributes of an object that release c0bf735 pickled.

    Attributes
    ----------
    location : str
        The class or function, as "module:name".
    renamed_fields : mapping
        By field name in version 0, the name in version 1.
    version : int
        The current version.
    migrations : mapping
        By source version, the function that returns the fields of the next version. It receives
        restored values, and runs after `renamed_fields` is applied. Version 0 needs no entry.
    """

    location: str
    renamed_fields: Mapping[str, str] = field(default_factory=dict)
    version: int = 1
    migrations: Mapping[int, Callable[[Fields], Fields]] = field(default_factory=dict)

    def migrate_fields(self, source_version: int, fields: Fields) -> Fields:
        """Return `fields`, which have `source_version`, in the current version."""
        if source_version == 0:
            fields = {self.renamed_fields.get(name, name): item for name, item in fields.items()}
        for version in range(source_version, self.version):
            if version > 0 or version in self.migrations:
                fields = self.migrations[version](fields)
        return fields
