"""A plot that R draws with lattice ignores the layout of panels."""

from matplotlib import pyplot

from pysml.r import gbm, graphics


def test_each_gbm_plot_takes_a_page(cats):
    model = gbm.gbm("Hwt ~ .", "gaussian", cats, n_trees=5)
    graphics.dev_new()
    graphics.par(mfrow=[1, 2])
    for name in ("Sex", "Bwt"):
        graphics.plot(model, i_var=name)
    graphics.dev_off()
    assert [len(pyplot.figure(number).axes) for number in pyplot.get_fignums()] == [1, 1]
