"""Scripts that use ggplot2 are ported to plotnine, and the check notices a wrong plot."""

import numpy as np
import pytest
from matplotlib.colors import to_hex

from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.porter import port_script
from pysml_validation.porting.verify.python_runner import Port, run_port
from pysml_validation.porting.verify.verifier import compare_port

pytestmark = pytest.mark.needs_r
TIMEOUT_SECONDS = 900

GALLERY = """\
library(ggplot2)
d <- data.frame(x = round(5 + 4 * sin(1:60), 1), y = exp(cos(7 * 1:60)), w = (1:60 %% 7 + 1) / 7,
                g = rep(c("b", "A", "a", "b", NA), 12), ok = sin(3 * 1:60) > 0,
                h = factor(rep(c("u", "v", "v"), 20), c("v", "w", "u")))
d$x[3] <- NA
many <- data.frame(x = sqrt(1:1000), y = sin(sqrt(1:1000) / 4) + cos(1:1000))
ggplot(many, aes(x, y)) + geom_smooth()
ggplot(d, aes(x, as.numeric(ok))) + geom_smooth(aes(weight = w), level = 0.8) +
  geom_smooth(method = "glm", method.args = list(family = binomial)) +
  geom_smooth(aes(col = h), method = lm, fullrange = TRUE) +
  annotate("text", x = 4, y = 0.5, label = "$1 {a} $", size = 6, hjust = -0.2)
ggplot(d, aes(x, ..density.., fill = h)) + geom_histogram(position = "dodge") +
  geom_density(adjust = 0.5, alpha = 0.3) + geom_freqpoly(binwidth = 2, boundary = 0) +
  scale_fill_manual(name = NULL, values = c(u = "grey70", v = "tomato3"), na.value = "red")
ggplot(d, aes(y = g, fill = h)) + geom_bar(position = "fill") +
  facet_grid(. ~ ok, switch = "x") +
  scale_x_continuous(labels = scales::percent, position = "top") +
  theme(legend.position = c(0.8, 0.8))
ggplot(d, aes(reorder(h, y, FUN = median), y, colour = ok)) + geom_violin() +
  geom_boxplot(varwidth = TRUE) + stat_summary(shape = 17) + scale_y_log10() + coord_flip()
ggplot(d, aes(x, y, shape = ok, colour = w)) + geom_point(aes(size = w), size = 2) +
  xlim(2, NA) +
  geom_hline(aes(yintercept = v), data.frame(h = "u", v = 2), lty = 2) + facet_wrap(~h) +
  scale_shape_manual(values = c(8, 21)) +
  guides(shape = guide_legend(override.aes = list(size = 4)))
ggplot(d[1:8, ], aes(w, y - 1, fill = h)) + geom_area() + geom_text(aes(label = round(y, 1))) +
  geom_errorbar(aes(ymin = y - w, ymax = y + w)) + geom_function(fun = dnorm, args = list(sd = 2))
ggplot(expand.grid(a = 1:8, b = 1:6), aes(a, b)) + geom_raster(aes(fill = a * b)) +
  stat_contour(aes(z = a^2 + b)) + stat_ellipse() +
  annotate("curve", x = 1, y = 1, xend = 4, yend = 5, curvature = -0.3, arrow = arrow()) +
  scale_fill_gradientn(colors = c("green", "grey30"))
ggplot(mtcars, aes(wt, log(mpg))) + geom_point(shape = "a") + geom_point(shape = "circle open") +
  geom_smooth(method = "lm", formula = y ~ splines::ns(x, 3)) + stat_summary(fun.data = mean_se)
qplot(y = y, data = d)
qplot(w, y, data = d, geom = c("point", "smooth"), method = "lm", asp = 1)
gridExtra::grid.arrange(qplot(sample = y, data = d) + geom_qq_line(), qplot(d$g),
                        ggplot(d, aes(x, linetype = g)) + stat_ecdf(), ncol = 2)
"""
PROGRAM = """\
library(ggplot2)
d <- read.csv("d.csv", check.names = FALSE)
scatter <- ggplot(d, aes(x, y)) + geom_point()
style <- theme_minimal() + theme(legend.position = "none")
draw_fit <- function(data, degree, labs = "Fit") {
  ggplot(data, aes(x + degree, `y "2"`)) + labs(title = labs) + style +
    geom_smooth(method = "lm", formula = y ~ poly(x, degree), se = FALSE)
}
for (k in 1:2) print(draw_fit(d, k))
powers <- lapply(1:2, function(i) ggplot(d, aes(x^i, y)) + geom_line())
powers[[1]]
d$y <- -d$y
scatter + geom_jitter(aes(colour = g)) + facet_wrap(~g)
runif(1)
d |> subset(x > 1) |> ggplot(aes(y, x)) + geom_smooth(span = 0.9) + geom_rug()
ggsave("last.png", width = 3, height = 2, dpi = 50)
scatter + geom_density_2d()
"""
# The functions are not called, so R does not need these packages.
EXTENSIONS = """\
library(ggplot2)
set_style <- function() dslabs::ds_theme_set()
draw_labels <- function() {
  d <- data.frame(x = c(1, 1.01, 1.02, 2), y = c(1, 1, 1, 2), g = c("first", "b", "c", "d"))
  ggplot(d, aes(x, y, label = g, colour = g)) + ggrepel::geom_text_repel(size = 5, force = 2) +
    ggthemes::scale_colour_tableau(palette = "Color Blind", name = "G") + ggthemes::theme_few(9)
}
1
"""
# The text in the port, its replacement, and the problem that the check must report.
FAULTS = [
    (", se=False", "", "only the port has a confidence band"),
    ('["x"] ** i', '["y"] ** i', "in layer 1 (line), x differs"),
    ('facet_wrap("g")', "facet_wrap('y \"2\"')", "R has 3 panels in 1 x 3 cells and the port 4"),
    ("span=0.9", "span=0.8", "in layer 1 (smooth), y differs"),
    ("+ geom_rug()", "", "R has 2 layers and the port 1"),
    ('aes(color="g")', "aes(color='y > 0')", "the rows are divided differently"),
    ("geom_line()", "geom_point()", "the port has geom_point"),
]


def port_code(directory, code):
    (path := directory / "script.R").write_text(code)
    return port_script(Script.read(path), directory / "port.py", TIMEOUT_SECONDS)


def list_plot_problems(result):
    return [finding.problem for finding in result.effect_findings if finding.name == "the plot"]


@pytest.fixture(scope="module")
def program_port(tmp_path_factory):
    directory, values = tmp_path_factory.mktemp("ggplot"), np.random.default_rng(1).random((24, 2))
    rows = (f"{5 * x:.3f},{y - 0.5:.3f},{'bAa'[k % 3]},{k % 4}" for k, (x, y) in enumerate(values))
    (directory / "d.csv").write_text("\n".join(['x,y,g,"y ""2"""', *rows, ""]))
    return port_code(directory, PROGRAM)


def test_layers_have_the_numbers_of_ggplot_build(tmp_path):
    port = port_code(tmp_path, GALLERY)
    assert (port.count_statements()["delegated"], port.passed) == (0, True), port.format_text()
    assert list_plot_problems(port.result) == [""] * 14
    assert "ggplot2-mpg.rds" not in port.translation.files


def test_plots_are_values_of_a_program(program_port):
    port = program_port
    assert (port.passed, port.fallback_reasons) == (True, {}), port.format_text()
    assert list_plot_problems(port.result) == list_plot_problems(port.variation) == [""] * 6
    assert 'ggplot(d, aes("x", "y")) + geom_point()' in port.content
    assert 'r.run("scatter + geom_density_2d()", scatter=scatter)' in port.content
    assert port.count_statements()["delegated"] == 2


def test_extensions_are_drawn_natively(tmp_path):
    port, variables = port_code(tmp_path, EXTENSIONS), {}
    assert port.count_statements()["delegated"] == 0, port.format_text()
    exec(port.content, variables)
    figure = variables["draw_labels"]().draw()
    figure.savefig(tmp_path / "labels.png")
    texts = figure.axes[0].texts
    assert [to_hex(text.get_color()) for text in texts[1:3]] == ["#1170aa", "#fc7d0b"]
    boxes = [text.get_window_extent() for text in texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 4


@pytest.mark.parametrize("faults", [FAULTS[:4], FAULTS[4:]])
def test_check_reports_a_wrong_plot(program_port, faults):
    code = program_port.content
    for text, replacement, _ in faults:
        assert code.count(text) == 1
        code = code.replace(text, replacement)
    code = code.partition('r.run("scatter')[0]
    steps = run_port(Port(program_port.path, code), program_port.path.parent, TIMEOUT_SECONDS)
    result = compare_port(program_port.result, "port.py", steps, {})
    assert result.has_failure
    for *_, expected in faults:
        assert any(expected in problem for problem in list_plot_problems(result)), expected
