"""The stored types of the ROCR, pROC and boot interfaces."""

from .._schema import Schema

SCHEMAS = {
    "boot.boot": Schema("pysml.r.boot._bootstrap:Boot"),
    "boot.cv_glm": Schema("pysml.r.boot._cross_validation:GLMCrossValidation"),
    "boot.intervals": Schema("pysml.r.boot._intervals_result:BootIntervals"),
    "metrics.roc_curve": Schema("pysml.metrics.roc:RocCurve"),
    "proc.area_spec": Schema("pysml.r.proc._area:AreaSpec"),
    "proc.roc": Schema("pysml.r.proc._curve:Roc"),
    "proc.test": Schema("pysml.r.proc._test:RocTest"),
    "rocr.performance": Schema("pysml.r.rocr._performance:Performance"),
    "rocr.prediction": Schema("pysml.r.rocr._prediction:Prediction"),
}
