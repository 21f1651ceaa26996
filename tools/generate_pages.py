"""Write the manual's generated pages: the differences from R, and the porter's R functions."""

from pathlib import Path

from pysml_validation.porting.manual import render_function_page
from pysml_validation.report.differences_page import render_differences_page

DOCS_DIRECTORY = Path(__file__).parents[1] / "docs"

if __name__ == "__main__":
    (DOCS_DIRECTORY / "differences.md").write_text(render_differences_page(), "utf-8")
    (DOCS_DIRECTORY / "r-to-python.md").write_text(render_function_page(), "utf-8")
