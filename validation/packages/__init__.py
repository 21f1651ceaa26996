"""One subpackage for each R package, discovered by `core.package_spec.list_specs`.

A subpackage's `__init__` defines `SPEC` and imports nothing slow. Its other modules load on demand:

============== ===================== ==========================================================
Module         Attribute             Content
============== ===================== ==========================================================
`cases`        `CASES`               The recorded cases
`defects`      `DEFECTS`, `NOTES`    R's defects, and further text for the manual
`fit_adapters` `FIT_ADAPTERS`        By R function, how a user's fit is compared
`generators`   `FUZZING`             The generators of random cases
`benchmarks`   `BENCHMARKS`          Benchmark factories by name
`faults`       `FAULTS`              Faults in pysml's code, for `pysml mutate`
`lectures`     `LECTURES`            The entries on the report's first page
`quantities`   `DESCRIPTIONS`        By quantity or check, its meaning and unit for the report
`tolerances`   any `Tolerance`       The tolerances that only this package uses
============== ===================== ==========================================================
"""
