"""A lecture's entry on the first page of the report: one case, drawn by R and by pysml."""

from dataclasses import dataclass, replace

from .case import Case

# The width and height of both figures in pixels, and their pixels per inch.
FIGURE_SIZE = (600, 500, 90)
FIGURE_SUFFIX = "-figure"


@dataclass(frozen=True)
class Lecture:
    """The code may use the case's variables and its model `m`, and in Python `graphics` and `np`.

    Attributes
    ----------
    script : str
        The file in r_scripts/lectures/, whose name gives the order of the lectures.
    title : str
        The method.
    case_name : str
        The recorded case that is drawn.
    r_drawing, python_drawing : str
        The statements that draw one figure.
    r_summary, python_summary : str
        An expression for the numbers in `sentence`.
    sentence : str
        The result, as a format string for those numbers.
    """

    script: str
    title: str
    case_name: str
    r_drawing: str
    python_drawing: str
    r_summary: str
    python_summary: str
    sentence: str

    def build_figure_case(self, case: Case) -> Case:
        """Return the case that R runs, live or for a recording, to draw its figure for `case`."""
        arguments = ", ".join([f"{{{self.r_drawing}}}", self.r_summary, *map(str, FIGURE_SIZE)])
        adapter = replace(
            case.adapter,
            model_type="lecture",
            get_tolerances=lambda case, variables: {},
            build_variables=lambda case, variables: {},
        )
        return replace(
            case,
            name=case.name + FIGURE_SUFFIX,
            adapter=adapter,
            call=f"m <- {case.call}\nrender_lecture({arguments})",
            workaround=None,
            is_ill_conditioned=False,
        )
