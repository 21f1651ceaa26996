"""Conversion of R names to Python identifiers."""

import keyword
import re
import unicodedata
from collections.abc import Iterable


def to_python_name(r_name: str) -> str:
    """Return `r_name` as an identifier: `n.trees` becomes `n_trees`, and `lambda` `lambda_`."""
    characters = unicodedata.normalize("NFKC", r_name)
    name = "".join(item if f"a{item}".isidentifier() else "_" for item in characters)
    name = re.sub(r"^__+", "_", name)  # Python mangles a name that starts with two underscores.
    name = name if name.isidentifier() else f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) else name


def deduplicate_names(names: Iterable[str], separator: str = ".") -> list[str]:
    """Append ".1", ".2" and so on to repeated `names`, as R's `make.unique` does."""
    result = list(names)
    used_names, counts = set(result), dict[str, int]()
    for index, name in enumerate(result):
        count = counts.get(name, 0)
        if count:
            while f"{name}{separator}{count}" in used_names:
                count += 1
            result[index] = f"{name}{separator}{count}"
            used_names.add(result[index])
        counts[name] = count + 1
    return result
