from pathlib import Path

from pysml_validation.core import r_sources

R_SCRIPTS = Path(__file__).parents[3] / "r_scripts"


def test_definitions_are_collected_transitively():
    names = [text.partition(" <- ")[0] for text in r_sources.collect_definitions("Perceptron(x)")]
    assert {"Perceptron", "encode_signs"} <= set(names)
    assert "run_case" not in names


def test_definitions_are_those_that_r_parses(r):
    definitions = r_sources._load_definitions()
    paths = [*sorted(R_SCRIPTS.glob("*.R")), *sorted(R_SCRIPTS.glob("packages/*.R"))]
    is_identical = r(
        """parse_text <- function(text) as.list(parse(text = text, keep.source = FALSE))
        is_definition <- function(code) identical(code[[1]], quote(`<-`)) && is.name(code[[2]])
        identical(Filter(is_definition, parse_text(files)), parse_text(collected))""",
        files="\n".join(path.read_text("utf-8") for path in paths),
        collected="\n".join(definitions.values()),
    )
    assert is_identical[0]
