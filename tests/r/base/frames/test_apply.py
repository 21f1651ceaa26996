"""The apply family."""

import numpy as np
import pytest

from pysml._core.errors import InputError
from pysml.r import base

CASES = {
    "sapply(x, identity)": lambda x: base.sapply(x, base.identity),
    "sapply(nx, identity)": lambda nx: base.sapply(nx, base.identity),
    "sapply(s, identity)": lambda s: base.sapply(s, base.identity),
    "sapply(f, identity)": lambda f: base.sapply(f, base.identity),
    "sapply(flag, identity)": lambda flag: base.sapply(flag, base.identity),
    "sapply(days, identity)": lambda days: base.sapply(days, base.identity),
    "apply(m, 1, sum)": lambda m: base.apply(m, 0, base.sum),
    "apply(nm, 1, sum)": lambda nm: base.apply(nm, 0, base.sum),
    "apply(named, 1, sum)": lambda named: base.apply(named, 0, base.sum),
    "apply(tab, 1, sum)": lambda tab: base.apply(tab, 0, base.sum),
    "apply(m, 2, identity)": lambda m: base.apply(m, 1, base.identity),
    "apply(nm, 2, identity)": lambda nm: base.apply(nm, 1, base.identity),
    "apply(named, 2, identity)": lambda named: base.apply(named, 1, base.identity),
    "apply(tab, 2, identity)": lambda tab: base.apply(tab, 1, base.identity),
    "apply(m, 1:2, is.na)": lambda m: base.apply(m, [0, 1], base.is_na),
    "apply(nm, 1:2, is.na)": lambda nm: base.apply(nm, [0, 1], base.is_na),
    "apply(named, 1:2, is.na)": lambda named: base.apply(named, [0, 1], base.is_na),
    "apply(tab, 1:2, is.na)": lambda tab: base.apply(tab, [0, 1], base.is_na),
    "lapply(d, rev)": lambda d: base.lapply(d, base.rev),
    "lapply(f, levels)": lambda f: base.lapply(f, base.levels),
    "sapply(d, class)": lambda d: base.sapply(d, base.class_),
    "sapply(d, unique)": lambda d: base.sapply(d, base.unique),
    "sapply(nx, function(v) c(a = v))": lambda nx: base.sapply(nx, lambda v: base.combine(a=v)),
    "sapply(nx, function(v) c(a = v, b = 1))": lambda nx: base.sapply(
        nx, lambda v: base.combine(a=v, b=1)
    ),
    "sapply(nx, function(v) list(a = v))": lambda nx: base.sapply(nx, lambda v: {"a": v}),
    "sapply(x, function(v) NULL)": lambda x: base.sapply(x, lambda v: None),
    "sapply(x, function(v) f)": lambda x, f: base.sapply(x, lambda v: f),
    "sapply(b, function(v) m, simplify = 'array')": lambda m, b: base.sapply(
        b, lambda v: m, simplify="array"
    ),
    "sapply(b, function(v) nm)": lambda nm, b: base.sapply(b, lambda v: nm),
    "sapply(s, is.na, USE.NAMES = FALSE)": lambda s: base.sapply(s, base.is_na, USE_NAMES=False),
    "vapply(d, length, 1L)": lambda d: base.vapply(d, base.length, np.int64(1)),
    "vapply(x, function(v) c(v, 1), c(a = 0, b = 0))": lambda x: base.vapply(
        x, lambda v: base.combine(v, 1), base.combine(a=0, b=0)
    ),
    "vapply(c(s, 'z'), is.na, 0)": lambda s: base.vapply(base.combine(s, "z"), base.is_na, 0),
    "mapply(function(u, v) c(u, v), nx, 1:2)": lambda nx: base.mapply(
        base.combine, nx, np.arange(1, 3)
    ),
    "mapply(rep, s, times = 2, MoreArgs = list(each = 2))": lambda s: base.mapply(
        base.rep, s, times=2, MoreArgs={"each": 2}
    ),
    "Map(c, named, 1)": lambda named: base.Map(base.combine, named, 1),
    "apply(d, 1, identity)": lambda d: base.apply(d, 0, base.identity),
    "apply(nm, 1, function(v) v[v > 4 & !is.na(v)])": lambda nm: base.apply(
        nm, 0, lambda v: v[v > 4]
    ),
    "apply(m, 2, range, na.rm = TRUE)": lambda m: base.apply(m, 1, base.range, na_rm=True),
    "apply(cube, c(3, 1), range)": lambda cube: base.apply(cube, [2, 0], base.range),
    "apply(cube, 2, dim)": lambda cube: base.apply(cube, 1, base.dim),
    "apply(nm, 2, function(v) list(v))": lambda nm: base.apply(nm, 1, lambda v: [v]),
    "sweep(nm, 2, c(1, 2, 3))": lambda nm: base.sweep(nm, 1, [1, 2, 3]),
    "sweep(named, 1, x, '/')": lambda x, named: base.sweep(named, 0, x, base.divide),
    "sweep(cube, c(3, 1), 1:8)": lambda cube: base.sweep(cube, [2, 0], np.arange(1, 9)),
}


@pytest.mark.parametrize("r_code", CASES)
def test_result_equals_r(compare_with_r, r_code):
    compare_with_r(r_code, CASES[r_code])


def test_a_matrix_of_lists_is_rejected():
    with pytest.raises(InputError, match="matrix of lists"):
        base.simplify([{"a": 1, "b": 2}] * 2)


def test_vapply_rejects_another_type():
    with pytest.raises(InputError, match="FUN_VALUE"):
        base.vapply([1], str, 0)
