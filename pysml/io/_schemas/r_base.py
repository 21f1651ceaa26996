"""The stored types of `pysml.r.base`."""

from .._schema import Schema

SCHEMAS = {
    "stats.density": Schema("pysml.r.base._density:Density"),
}
