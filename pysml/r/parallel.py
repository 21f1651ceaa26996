"""The registration of parallel workers, from R's parallel, doParallel, doMC and foreach.

A registration sets joblib's default number of jobs in the calling thread.
"""

import os

from .._core.errors import InputError

__all__ = ["detectCores", "getDoParWorkers", "makeCluster", "registerDoParallel", "registerDoSEQ"]


def detectCores() -> int:
    """Count the logical processors.

    Returns
    -------
    int
        The count, including any that this process may not use.
    """
    return os.cpu_count() or 1


def makeCluster(spec: float) -> int:
    """Describe a cluster on this machine. joblib starts its workers when they are needed.

    Parameters
    ----------
    spec : int
        The number of workers.

    Returns
    -------
    int
        That number, for `registerDoParallel`.
    """
    if not spec >= 1:
        raise InputError(f"The number of workers must be at least 1, not {spec}.")
    return int(spec)


def registerDoParallel(cores: float | None = None) -> None:
    """Set the number of workers. This also stands for `registerDoMC`.

    Parameters
    ----------
    cores : int, optional
        The number, or the result of `makeCluster`. The default is half of `detectCores()`.
    """
    import joblib

    count = max(detectCores() // 2, 1) if cores is None else makeCluster(cores)
    joblib.parallel_config(n_jobs=count)


def registerDoSEQ() -> None:
    """Return to one worker."""
    registerDoParallel(1)


def getDoParWorkers() -> int:
    """Count the registered workers.

    Returns
    -------
    int
        The count, which is 1 before any registration.
    """
    import joblib

    return joblib.effective_n_jobs(None)
