"""R's stats package: formulas, linear models and smoothers."""

from ...core.package_spec import PackageSpec, PortingSpec

FAMILIES = ("gaussian", "binomial", "poisson", "Gamma")
CONTRASTS = tuple(f"contr.{name}" for name in ("treatment", "SAS", "sum", "helmert", "poly"))
_NA_ACTIONS = ("na.omit", "na.exclude", "na.fail", "na.pass")

SPEC = PackageSpec(
    "stats",
    position=60,
    fit_functions=("lm", "glm", "loess", "smooth.spline", "ksmooth"),
    porting=PortingSpec(
        function_values=(*FAMILIES, *_NA_ACTIONS, *CONTRASTS),
        random_functions=("kmeans",),
        drawing_functions=("biplot",),
        compared_fields={
            "hclust": ("merge", "height", "order"),
            "kmeans": ("cluster", "centers", "withinss", "totss"),
            "prcomp": ("sdev", "rotation"),
            "summary.prcomp": ("importance",),
            **dict.fromkeys(("lm", "glm"), ("coefficients", "fitted.values")),
            **dict.fromkeys(("summary.lm", "summary.glm"), ("coefficients",)),
            "smooth.spline": ("y", "df"),
            "loess": ("fitted", "enp"),
        },
    ),
)
