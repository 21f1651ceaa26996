"""The number format and the step selection of svmpath's printed output."""

import math

from ..._core.number_format import format_number


def format_lambda(value: float, digits: int) -> str:
    """Format `value` with `digits` significant digits, and as many decimals in fixed notation."""
    text = format_number(value, digits)
    return text if "e" in text or len(text.partition(".")[2]) >= digits else f"{value:.{digits}f}"


def select_pretty_steps(last_step: int, interval_count: int) -> list[int]:
    """Return 1, `last_step`, and the round numbers between them that R's `pretty` selects."""
    interval_width = max(last_step - 1, 1) / interval_count
    unit = base = 10.0 ** math.floor(math.log10(interval_width))
    for multiple, bias in ((2, 1.5), (5, 2.75), (10, 1.5)):
        if multiple * base - interval_width >= bias * (interval_width - unit):
            break
        unit = multiple * base
    stride = max(int(unit), 1)
    return sorted({1, last_step, *range(stride, last_step, stride)})
