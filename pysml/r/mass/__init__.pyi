from ._fit import lda, qda
from ._matrices import ginv, mvrnorm
from ._models import LDA, QDA
from ._stepwise import stepAIC

__all__ = ["LDA", "QDA", "ginv", "lda", "mvrnorm", "qda", "stepAIC"]
