"""The result of a hypothesis test."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core.html_display import render_html
from ..._core.number_format import format_number, format_numbers
from ..._core.types import Floats
from .._common.coefficient_format import format_named_vector, format_p_values
from .._common.formatting import Printable

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


@dataclass(repr=False, eq=False)
class HTest(Printable):
    """The result of `t_test`, `cor_test` or `chisq_test`. A field that a test lacks is None.

    Attributes
    ----------
    method, data_name : str
        The name of the test, and the description of the data.
    statistic, parameter : Series
        The test statistic and its degrees of freedom, with their names.
    p_value : float
        The p-value.
    alternative : str
        The alternative hypothesis: "two.sided", "less" or "greater".
    estimate, null_value : Series
        The estimates, and the value under the null hypothesis.
    conf_int : ndarray of shape (2,)
        The confidence interval, with the coverage `conf_level`.
    stderr : float
        The standard error of a t test's estimate.
    """

    method: str
    data_name: str
    statistic: pd.Series
    parameter: pd.Series
    p_value: float
    alternative: str | None = None
    estimate: pd.Series | None = None
    null_value: pd.Series | None = None
    conf_int: Floats | None = None
    conf_level: float | None = None
    stderr: float | None = None

    def _format_results(self) -> str:
        values = [*self.statistic.items(), *self.parameter.items()]
        (p_text,) = format_p_values(np.array([self.p_value]), 4)
        p_text = p_text if p_text.startswith("<") else f"= {p_text}"
        texts = (f"{n} = {'NaN' if np.isnan(v) else format_number(v, 5)}" for n, v in values)
        return ", ".join([*texts, f"p-value {p_text}"])

    def _format_text(self) -> str:
        text = f"\n\t{self.method.strip()}\n\ndata:  {self.data_name}\n{self._format_results()}\n"
        if self.alternative and self.null_value is not None:
            [(name, value)], relation = self.null_value.items(), _RELATIONS[self.alternative]
            text += f"alternative hypothesis: true {name} is {relation} {format_number(value)}\n"
        if self.conf_int is not None and self.conf_level is not None:
            ends = format_numbers(self.conf_int)
            interval = "".join(f" {end:>{max(map(len, ends))}}" for end in ends)
            text += (
                f"{format_number(100 * self.conf_level)} percent confidence interval:\n{interval}\n"
            )
        if self.estimate is not None:
            text += f"sample estimates:\n{format_named_vector(self.estimate, 7)}"
        return text + "\n"

    def _repr_html_(self) -> str:
        properties: dict[str, Any] = {"Data": self.data_name, **self.statistic, **self.parameter}
        properties["p-value"] = self.p_value
        if self.alternative:
            properties["Alternative"] = self.alternative
        if self.conf_int is not None:
            properties |= {"Lower limit": self.conf_int[0], "Upper limit": self.conf_int[1]}
        tables = {} if self.estimate is None else {"Estimates": self.estimate}
        return render_html(self.method.strip(), properties, tables)
