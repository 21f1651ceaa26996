"""The specification of a plot, from which its plotnine code and its type follow."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, TypeAlias

from pysml._rlang.syntax import Call
from pysml.r import ggplot2

from ... import ir
from ...analysis.types import NATIVE, NULL, ValueType
from ...ir import Expression
from ..context import Context
from .types import PLOT

_DATA_PART, _TITLE_PREFIX = "data", "title of "


@dataclass
class PlotSpecification:
    """A plot while its terms are lowered.

    Attributes
    ----------
    data : ValueType
        The type of the default data.
    is_global : bool
        Whether plotnine evaluates a string in `aes` among the script's global variables.
    terms : list of Expression
        The plot and then its components, which the code joins with `+`.
    titled_names : set
        The aesthetics that have a title.
    pending_titles : dict
        By aesthetic, R's default title where plotnine's would be another.
    """

    context: Context
    data: ValueType = NATIVE
    is_global: bool = False
    terms: list[Expression] = field(default_factory=list)
    titled_names: set[str] = field(default_factory=set)
    pending_titles: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_plot(cls, context: Context, plot: Expression) -> "PlotSpecification":
        """Continue the specification of a stored `plot`."""
        parts = plot.type.parts
        names = {key.removeprefix(_TITLE_PREFIX) for key in parts} - {_DATA_PART}
        return cls(context, parts.get(_DATA_PART, NATIVE), terms=[plot], titled_names=names)

    def add_default_title(self, name: str, title: str, is_automatic: bool) -> None:
        """Record a mapping of `name`. `is_automatic` says that plotnine derives `title` itself."""
        if name not in self.titled_names and not is_automatic:
            self.pending_titles[name] = title
        self.titled_names.add(name)

    def add_explicit_title(self, name: str) -> None:
        self.titled_names.add(name)
        self.pending_titles.pop(name, None)

    def build_call(self, name: str, /, *arguments: Any, **keywords: Any) -> Expression:
        """Build a call of plotnine's `name`, qualified if the script has such a variable."""
        is_runtime = name in ggplot2.__all__
        if self.context.names.find_free_name(name) == name:
            function = ir.build_import("pysml.r.ggplot2" if is_runtime else "plotnine", name)
        else:
            module = ir.build_name("ggplot2") if is_runtime else ir.build_import("", "plotnine")
            function = ir.build_attribute(module, name)
        return ir.build_call(function, *arguments, **keywords)

    def build_sum(self) -> Expression:
        """Return the code of the plot, with a type from which `from_plot` can continue."""
        titles = [self.build_call("labs", **self.pending_titles)] if self.pending_titles else []
        code = reduce(lambda left, right: ir.build_binary("+", left, right), self.terms + titles)
        parts = {_TITLE_PREFIX + name: NULL for name in sorted(self.titled_names)}
        return code.with_type(PLOT.update(parts={_DATA_PART: self.data, **parts}))


ComponentRule: TypeAlias = Callable[[PlotSpecification, str, Call], Expression]
# By the name of a function of ggplot2, or by "package::name". A rule receives that name too.
COMPONENT_RULES: dict[str, ComponentRule] = {}
