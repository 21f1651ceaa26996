"""The stored types of the kernlab interface."""

from .._schema import Schema

SCHEMAS = {
    "kernlab.classifier": Schema("pysml.r.kernlab._estimators:FrozenKSVMClassifier"),
    "kernlab.kernel": Schema("pysml.r.kernlab._kernels:Kernel"),
    "kernlab.kernel_function": Schema("pysml.svm.ksvm.kernels:KernelFunction"),
    "kernlab.ksvm": Schema("pysml.r.kernlab._model:KSVM"),
    "kernlab.model": Schema("pysml.svm.ksvm.model:KSVMModel"),
    "kernlab.outlier_detector": Schema("pysml.r.kernlab._estimators:FrozenKSVMOutlierDetector"),
    "kernlab.response": Schema("pysml.r.kernlab._response:Response"),
}
