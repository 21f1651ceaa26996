# Ported from '12_mgcv.R' by pysml.

import numpy as np
import pandas as pd

from pysml import datasets
from pysml.r import base, fitted, graphics, mgcv, stats

# Additive models with mgcv, which chooses each term's smoothness from the data
base.set_seed(12)

# A crash test: the acceleration of a helmet in the milliseconds after the impact.
mcycle = datasets.load("mcycle")
crash = mgcv.gam("accel ~ s(times, k = 20)", data=mcycle, method="REML")
print(crash.summary())
graphics.plot(crash, residuals=True, shade=True)

# The smoothing parameter trades fit against wiggliness.
graphics.par(mfrow=[1, 3])
for sp in [1e-06, 0.001, 1]:
    fixed = mgcv.gam("accel ~ s(times, k = 20)", data=mcycle, sp=sp)
    graphics.plot(
        mcycle["times"],
        mcycle["accel"],
        main=base.paste("sp =", sp),
        xlab="times",
        ylab="accel",
        col="gray",
    )
    graphics.lines(mcycle["times"], fitted(fixed), col="red", lwd=2)
    print(
        f"sp {sp:.7g} gives {base.format(base.round(fixed.edf.sum(skipna=False), 1))} degrees of freedom"
    )

# Three predictors: one curved, one straight and one of no use.
n = 300
sim = pd.DataFrame({"x1": base.runif(n), "x2": base.runif(n), "x3": base.runif(n)})
signal = 2 * np.sin(2 * np.pi * sim["x1"]) + 3 * (sim["x2"] - 0.5)
sim["y"] = signal + base.rnorm(n)
fit = mgcv.gam("y ~ s(x1) + s(x2) + s(x3)", data=sim, method="REML")
print(base.round(fit.summary().edf, 2))
graphics.plot(fit, shade=True)
graphics.par(mfrow=[1, 1])
mgcv.vis_gam(fit, view=["x1", "x2"], theta=35, ax=graphics.panel())

# Predictions come with standard errors.
new = pd.DataFrame({"x1": [0.25, 0.75], "x2": 0.5, "x3": 0.5})
predicted = fit.predict(new, se_fit=True)
print(base.round(predicted.fit, 3))
print(base.round(predicted.se_fit, 3))

# For two classes, the log odds are additive.
sim["class"] = base.rbinom(n, 1, stats.plogis(signal))
classifier = mgcv.gam("class ~ s(x1) + x2", data=sim, family=stats.binomial, method="REML")
probability = classifier.predict(type="response")
print(base.table(predicted=probability > 0.5, truth=sim["class"]))
print(stats.AIC(classifier))
print(stats.AIC(stats.glm("class ~ x1 + x2", data=sim, family=stats.binomial)))

graphics.show()
