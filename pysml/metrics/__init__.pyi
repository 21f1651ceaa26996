from .roc import RocCurve, compute_auc, compute_roc_curve

__all__ = ["RocCurve", "compute_auc", "compute_roc_curve"]
