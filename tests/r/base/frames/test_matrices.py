"""Matrices and linear algebra."""

import numpy as np
import pandas as pd
import pytest

from pysml._core.errors import InputError
from pysml.r import base, mass

CASES = {
    "as.matrix(nx)": lambda nx: base.as_matrix(nx),
    "as.matrix(s)": lambda s: base.as_matrix(s),
    "as.matrix(d)": lambda d: base.as_matrix(d),
    "as.matrix(named)": lambda named: base.as_matrix(named),
    "as.matrix(m)": lambda m: base.as_matrix(m),
    "t(nx)": lambda nx: base.t(nx),
    "t(flag)": lambda flag: base.t(flag),
    "t(nm)": lambda nm: base.t(nm),
    "t(named)": lambda named: base.t(named),
    "t(tab)": lambda tab: base.t(tab),
    "rowSums(m)": lambda m: base.rowSums(m),
    "rowSums(nm)": lambda nm: base.rowSums(nm),
    "rowSums(named)": lambda named: base.rowSums(named),
    "colSums(m, na.rm = TRUE)": lambda m: base.colSums(m, True),
    "colSums(nm, na.rm = TRUE)": lambda nm: base.colSums(nm, True),
    "colSums(named, na.rm = TRUE)": lambda named: base.colSums(named, True),
    "rowMeans(m, na.rm = TRUE)": lambda m: base.rowMeans(m, True),
    "rowMeans(nm, na.rm = TRUE)": lambda nm: base.rowMeans(nm, True),
    "rowMeans(named, na.rm = TRUE)": lambda named: base.rowMeans(named, True),
    "colMeans(m)": lambda m: base.colMeans(m),
    "colMeans(nm)": lambda nm: base.colMeans(nm),
    "colMeans(named)": lambda named: base.colMeans(named),
    "scale(m)[, , drop = FALSE]": lambda m: base.scale(m),
    "scale(nm)[, , drop = FALSE]": lambda nm: base.scale(nm),
    "scale(named)[, , drop = FALSE]": lambda named: base.scale(named),
    "diag(b)": lambda b: base.diag(b),
    "diag(nx)": lambda nx: base.diag(nx),
    "diag(i)": lambda i: base.diag(i),
    "diag(nm)": lambda nm: base.diag(nm),
    "diag(spd)": lambda spd: base.diag(spd),
    "norm(m, 'O')": lambda m: base.norm(m, "O"),
    "norm(m, 'I')": lambda m: base.norm(m, "I"),
    "norm(m, 'F')": lambda m: base.norm(m, "F"),
    "norm(m, 'M')": lambda m: base.norm(m, "M"),
    "norm(m, '2')": lambda m: base.norm(m, "2"),
    "crossprod(nm)": lambda nm: base.crossprod(nm),
    "tcrossprod(nm)": lambda nm: base.tcrossprod(nm),
    "crossprod(nx)": lambda nx: base.crossprod(nx),
    "tcrossprod(nx)": lambda nx: base.tcrossprod(nx),
    "crossprod(a, b)": lambda a, b: base.crossprod(a, b),
    "tcrossprod(a, b)": lambda a, b: base.tcrossprod(a, b),
    "crossprod(b, a)": lambda a, b: base.crossprod(b, a),
    "tcrossprod(b, a)": lambda a, b: base.tcrossprod(b, a),
    "crossprod(nx, 2)": lambda nx: base.crossprod(nx, 2),
    "tcrossprod(nx, 2)": lambda nx: base.tcrossprod(nx, 2),
    "crossprod(nx, t(b))": lambda nx, b: base.crossprod(nx, base.t(b)),
    "tcrossprod(nx, t(b))": lambda nx, b: base.tcrossprod(nx, base.t(b)),
    "crossprod(nx, cbind(c(b)))": lambda nx, b: base.crossprod(nx, base.cbind(b)),
    "tcrossprod(nx, cbind(c(b)))": lambda nx, b: base.tcrossprod(nx, base.cbind(b)),
    "crossprod(cbind(c(b)), nx)": lambda nx, b: base.crossprod(base.cbind(b), nx),
    "tcrossprod(cbind(c(b)), nx)": lambda nx, b: base.tcrossprod(base.cbind(b), nx),
    "matrix(nrow = 2, ncol = 0)": lambda: base.matrix(pd.NA, nrow=2, ncol=0),
    "matrix(nrow = 2, ncol = 2)": lambda: base.matrix(pd.NA, nrow=2, ncol=2),
    "matrix(f, ncol = 4, byrow = TRUE)": lambda f: base.matrix(f, ncol=4, byrow=True),
    "matrix(x, 2, 2, dimnames = list(NULL, 1:2))": lambda x: base.matrix(
        x, 2, 2, dimnames=[None, np.arange(1, 3)]
    ),
    "array(flag, c(2, 1, 3))": lambda flag: base.array(flag, [2, 1, 3]),
    "array(x, 1:2, list(a = 'r', b = c('c', 'd')))": lambda x: base.array(
        x, [1, 2], {"a": "r", "b": base.combine("c", "d")}
    ),
    "data.matrix(d)": lambda d: base.data_matrix(d),
    "data.matrix(d[-1])": lambda d: base.data_matrix(d.iloc[:, 1:]),
    "aperm(cube, c(2, 3, 1))": lambda cube: base.aperm(cube, [2, 3, 1]),
    "drop(nm)": lambda nm: base.drop(nm),
    "drop(a)": lambda a: base.drop(a),
    "diag(3)": lambda: base.diag(3),
    "diag(2, 2, 3)": lambda: base.diag(2, 2, 3),
    "diag(nrow = 2)": lambda: base.diag(nrow=2),
    "row(m)": lambda m: base.row(m),
    "col(nm)": lambda nm: base.col(nm),
    "upper.tri(m)": lambda m: base.upper_tri(m),
    "lower.tri(nm, TRUE)": lambda nm: base.lower_tri(nm, True),
    "scale(nx, FALSE)[, , drop = FALSE]": lambda nx: base.scale(nx, False),
    "scale(m, 1:3, FALSE)[, , drop = FALSE]": lambda m: base.scale(m, [1, 2, 3], False),
    "{set.seed(1); max.col(nm) - 1L}": lambda nm: base.set_seed(1) or base.max_col(nm),
    "max.col(m, 'last') - 1L": lambda m: base.max_col(m, "last"),
    "solve(a)": lambda a: base.solve(a),
    "solve(a, b)": lambda a, b: base.solve(a, b),
    "solve(a, spd)": lambda a, spd: base.solve(a, spd),
    "det(a)": lambda a: base.det(a),
    "chol(spd)": lambda spd: base.chol(spd),
    "chol2inv(a)": lambda a: base.chol2inv(a),
    "backsolve(a, b, transpose = TRUE)": lambda a, b: base.backsolve(a, b, transpose=True),
    "forwardsolve(a, spd)": lambda a, spd: base.forwardsolve(a, spd),
    "svd(a)": lambda a: base.svd(a),
    "svd(m, 0, 1)": lambda m: base.svd(m, 0, 1),
    "eigen(spd)": lambda spd: base.eigen(spd),
    "eigen(a, TRUE, TRUE)": lambda a: base.eigen(a, True, True),
    "isSymmetric(a)": lambda a: base.isSymmetric(a),
    "isSymmetric(unname(a))": lambda a: base.isSymmetric(a.to_numpy()),
    "isSymmetric(spd)": lambda spd: base.isSymmetric(spd),
    "MASS::ginv(cbind(spd, spd))": lambda spd: mass.ginv(base.cbind(spd, spd)),
    "outer(nx, i)": lambda i, nx: base.outer(nx, i),
    "outer(i, i)": lambda i: base.outer(i, i),
    "outer(m, b)": lambda m, b: base.outer(m, b),
    "outer(s, f, paste, sep = '-')": lambda s, f: base.outer(s, f, base.paste, sep="-"),
    "kronecker(a, m)": lambda m, a: base.kronecker(a, m),
    "kronecker(b, a)": lambda a, b: base.kronecker(b, a),
}


@pytest.mark.parametrize("r_code", CASES)
def test_result_equals_r(compare_with_r, r_code):
    compare_with_r(r_code, CASES[r_code])


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: base.solve(np.ones((2, 2))), "exactly singular"),
        (lambda: base.solve(np.diag([1, 1e-17])), "condition number"),
        (lambda: base.chol(-np.eye(2)), "not positive"),
        (lambda: base.eigen(np.array([[1.0, 2], [3, 4]])), "symmetric"),
        (lambda: base.rowSums(base.data_frame(a="x")), "numeric"),
    ],
)
def test_unsupported_input_is_rejected(function, message):
    with pytest.raises(InputError, match=message):
        function()


def test_as_matrix_keeps_the_attributes_of_scale():
    scaled = base.scale(base.data_frame(a=[2, 4, 6]))
    frame = pd.DataFrame(scaled)
    frame.attrs = scaled.attrs
    assert base.as_matrix(frame).attrs == {"scaled_center": [4], "scaled_scale": [2]}
