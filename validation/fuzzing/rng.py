"""Random choices for generated cases, and their formatting as R code."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")


class CaseRandomGenerator(np.random.Generator):
    """The generator of one case, which depends only on the seed and the case's index."""

    def __init__(self, seed: int, case_index: int) -> None:
        super().__init__(np.random.PCG64([seed, case_index]))

    def draw_boolean(self, probability: float) -> bool:
        return bool(self.random() < probability)

    def draw_item(self, items: Sequence[Item]) -> Item:
        return items[int(self.integers(len(items)))]

    def draw_integer(self, low: int, high: int) -> int:
        """Draw from `low` to `high`, inclusive."""
        return int(self.integers(low, max(low, high) + 1))

    def draw_log_uniform(self, low: float, high: float) -> float:
        """Draw a number whose logarithm is uniform, rounded to three digits."""
        return float(f"{np.exp(self.uniform(np.log(low), np.log(high))):.3g}")

    def draw_rounded_uniform(self, low: float, high: float) -> float:
        return round(self.uniform(low, high), 2)

    def draw_arguments(self, probability: float, options: dict[str, object]) -> dict[str, str]:
        """Include each of `options` with `probability`. A string is R code already."""
        return {
            name: format_r_value(value)
            for name, value in options.items()
            if self.draw_boolean(probability)
        }


def format_r_value(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, dict):
        return f"list({format_r_arguments(value)})"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return f"c({', '.join(map(format_r_value, value))})"
    return str(value)


def format_r_arguments(arguments: dict[str, str]) -> str:
    return ", ".join(f"{name} = {format_r_value(value)}" for name, value in arguments.items())


def format_r_call(function: str, *unnamed: str, named: dict[str, str]) -> str:
    return f"{function}({', '.join(filter(None, [*unnamed, format_r_arguments(named)]))})"


def format_r_string(value: str) -> str:
    return f'"{value}"'
