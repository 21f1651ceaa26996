"""The parameters that control the growth of a tree, under the names of `rpart.control`."""

from dataclasses import dataclass
from typing import Any

from ..._core.input_validation import validate_float, validate_integer
from .records import USE_MAJORITY, Limits

MAX_DEPTH = 30  # R stores node numbers, which double at each level, in 32 bits
_DEFAULT_MINSPLIT = 20
_MAX_COUNT = 2**31 - 1


@dataclass(frozen=True)
class CartParameters:
    """Validated parameters. `pysml.r.rpart.rpart_control` describes them."""

    minsplit: int
    minbucket: int
    cp: float
    maxcompete: int
    maxsurrogate: int
    usesurrogate: int
    surrogatestyle: int
    maxdepth: int

    def build_limits(self, feature_count: int, has_zero_weights: bool, root_risk: float) -> Limits:
        """Return the limits for the tree on all rows."""
        return Limits(
            min_split_size=self.minsplit,
            min_leaf_size=max(self.minbucket, 1),
            max_split_number=2**self.maxdepth - 1,
            min_complexity=self.cp * root_risk,
            max_primary_count=min(self.maxcompete, feature_count) + 1,
            max_surrogate_count=min(self.maxsurrogate, feature_count),
            surrogate_use=self.usesurrogate,
            has_relative_agreement=self.surrogatestyle == 1,
            reports_surrogates=True,
            has_zero_weights=has_zero_weights,
        )


def validate_parameters(
    minsplit: Any,
    minbucket: Any,
    cp: Any,
    maxcompete: Any,
    maxsurrogate: Any,
    usesurrogate: Any,
    surrogatestyle: Any,
    maxdepth: Any,
) -> CartParameters:
    """Validate the parameters. If `minsplit` or `minbucket` is None, it follows from the other."""
    if minbucket is not None:
        minbucket = validate_float("minbucket", minbucket, minimum=0, maximum=_MAX_COUNT // 3)
    if minsplit is None:
        minsplit = _DEFAULT_MINSPLIT if minbucket is None else 3 * minbucket
    minsplit = validate_float("minsplit", minsplit, minimum=0, maximum=_MAX_COUNT)
    return CartParameters(
        int(minsplit),
        round(minsplit / 3) if minbucket is None else int(minbucket),
        validate_float("cp", cp),
        validate_integer("maxcompete", maxcompete),
        validate_integer("maxsurrogate", maxsurrogate),
        validate_integer("usesurrogate", usesurrogate, maximum=USE_MAJORITY),
        validate_integer("surrogatestyle", surrogatestyle, maximum=1),
        validate_integer("maxdepth", maxdepth, minimum=1, maximum=MAX_DEPTH),
    )
