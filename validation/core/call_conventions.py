"""The arguments that the R interface spells differently from R, for every call translator."""

from functools import cache

from pysml._rlang.names import to_python_name

from .package_spec import list_specs

# R counts these from 1, and pysml from 0.
INDEX_ARGUMENTS = ("subset", "i_var", "select")
INDEX_FIELDS = ("index", "where")
# R evaluates these in the data frame.
DATA_ARGUMENTS = ("subset", "weights", "offset")
# The names in these lists are argument names, so they are converted like argument names.
OPTION_LIST_ARGUMENTS = ("ranges", "control", "newton")
# By R generic, the function whose result has it as a method in pysml.
METHOD_RECEIVERS = {"update": "train", "diff": "resamples"}


@cache
def get_function_values() -> dict[str, str]:
    """Return the Python expression for each R function that may be passed as an argument."""
    return {
        name: f"{spec.module_name}.{to_python_name(name)}"
        for spec in list_specs()
        for name in spec.porting.function_values
    }
