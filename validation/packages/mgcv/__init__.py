"""R's mgcv package: penalized additive models."""

from ...core.package_spec import PackageSpec, PortingSpec
from .tolerances import PORT_AFTER_MGCV

SPEC = PackageSpec(
    "mgcv",
    position=90,
    fit_functions=("gam",),
    porting=PortingSpec(
        random_functions=("gamSim",),
        drawing_functions=("gam.check", "plot.gam", "vis.gam"),
        compared_fields={
            "gam": ("fitted.values", "deviance"),
            "summary.gam": ("p.table", "edf", "s.pv", "r.sq"),
        },
        downstream_tolerances={"gam": PORT_AFTER_MGCV},
        corrected_functions={"psum.chisq": "integrate_chi_square_tail"},
        compared_lines={r"(?s)\s*Method: .*\nModel rank = ": r"Model rank = .*|(?:s|t[ei2])\(.*"},
    ),
)
