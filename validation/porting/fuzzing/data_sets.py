"""The CSV files of a generated program. All have the same columns with the same types."""

from collections.abc import Mapping, Sequence
from random import Random

Columns = Mapping[str, Sequence[str]]

_ORDINARY_CELLS: Columns = {
    "k": ["1", "2", "3"],
    "z": [str(value) for value in range(1, 40)],
    "x": [f"{value / 10}" for value in range(1, 70)],
    "y": [f"{value / 100}" for value in range(-200, 200, 7)],
    "g": ["a", "b", "c"],
    "s": ["ab", "Ba", "cab", "d e", "b", "Z9"],
    "b": ["TRUE", "FALSE"],
}
# No row of these matches the programs' usual filters, such as `x > 2` and `g == "a"`.
_UNMATCHED_CELLS: Columns = {
    **_ORDINARY_CELLS,
    **{"k": ["0"], "z": ["0", "1"], "x": ["0.0", "1.0", "0.1"], "y": ["2.0", "0.7"]},
    **{"g": ["b", "q"], "b": ["FALSE"]},
}
_EXTREME_CELLS: Columns = {
    **_ORDINARY_CELLS,
    "k": ["0", "-1", "2", "46341", "100000"],
    "z": ["2147483647", "-2147483647", "2147483000", "1073741824", "0", "-7"],
    "x": ["1e15", "1e-15", "-1e15", "0.0", "-2.5", "Inf", "3.0"],
    "y": ["1e15", "-1e-15", "0.0", "-Inf", "0.5", "123456789.125", "-3.0"],
    "s": ["", "a b", "ZZ", "1e5", "x,y"],
}
_MISSING_PROBABILITY = 0.25


def _draw_columns(random: Random, cells: Columns, row_count: int) -> dict[str, list[str]]:
    columns = {name: random.choices(values, k=row_count) for name, values in cells.items()}
    columns["s"][0] = "ab"  # R would read a column of "" and "1e5" as numbers.
    return columns


def _draw_missing(random: Random) -> Columns:
    """Each column keeps one value, from which R infers its type."""
    columns = _draw_columns(random, _ORDINARY_CELLS, row_count := random.randint(4, 8))
    for values in columns.values():
        missing_row, _, *other_rows = random.sample(range(row_count), row_count)
        for row in (
            missing_row,
            *(r for r in other_rows if random.random() < _MISSING_PROBABILITY),
        ):
            values[row] = "NA"
    return columns


def _draw_ties(random: Random) -> Columns:
    cells = random.choice((_ORDINARY_CELLS, _UNMATCHED_CELLS, _UNMATCHED_CELLS))
    pairs = {name: random.choices(values, k=2) for name, values in cells.items()}
    return _draw_columns(random, pairs, random.choice((1, 1, 2, 5, 6)))


def _format_csv(columns: Columns) -> str:
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    lines = (",".join(f'"{cell}"' if "," in cell else cell for cell in row) for row in rows)
    return "".join(f"{line}\n" for line in lines)


def generate_data_sets(random: Random) -> dict[str, str]:
    """Return the text of each data set by name. The program is ported on the first."""
    data_sets = {
        "ordinary": _draw_columns(random, _ORDINARY_CELLS, random.randint(6, 9)),
        "missing": _draw_missing(random),
        "ties": _draw_ties(random),
        "extreme": _draw_columns(random, _EXTREME_CELLS, random.randint(3, 6)),
    }
    return {name: _format_csv(columns) for name, columns in data_sets.items()}
