import base64
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pysml_validation.core.evaluation import evaluate_case
from pysml_validation.core.lecture import FIGURE_SIZE
from pysml_validation.core.recordings import read_recording
from pysml_validation.core.reference_provider import ReferenceProvider
from pysml_validation.core.suite import list_lectures, select_cases
from pysml_validation.report.document import build_case_entry, build_document
from pysml_validation.report.lectures import build_lecture_entry
from pysml_validation.report.write import write_report

LECTURES = list_lectures()
SCRIPTS = sorted((Path(__file__).parents[3] / "r_scripts" / "lectures").glob("*.R*"))
(CATS,) = (lecture for lecture in LECTURES if lecture.case_name == "e1071/cats")


def evaluate_lecture(lecture, get_reference=read_recording, **changes):
    (case,) = select_cases(lecture.case_name)
    result = evaluate_case(replace(case, **changes), read_recording, once=True)
    return result, build_lecture_entry(lecture, result, get_reference)


def render_page(result, entry, directory):
    document = build_document([build_case_entry(result)], []) | {"lectures": [entry]}
    return write_report(document, directory).read_text("utf-8")


def test_each_script_has_one_lecture():
    assert [lecture.script for lecture in LECTURES] == [path.name for path in SCRIPTS]


@pytest.mark.slow
@pytest.mark.parametrize("is_live", [False, pytest.param(True, marks=pytest.mark.needs_r)])
@pytest.mark.parametrize("lecture", LECTURES, ids=lambda lecture: lecture.script)
def test_both_sides_draw_a_figure_and_give_the_same_sentence(lecture, is_live, request):
    session = request.getfixturevalue("r_session") if is_live else None
    _, entry = evaluate_lecture(lecture, ReferenceProvider(session, is_live))
    assert entry["r"]["sentence"] == entry["python"]["sentence"]
    for side in ("r", "python"):
        image = Image.open(io.BytesIO(base64.b64decode(entry[side]["png_base64"])))
        assert image.size == FIGURE_SIZE[:2]
        assert np.mean(np.asarray(image.convert("L")) < 200) > 0.01


def test_page_shows_both_sentences_if_their_numbers_differ(tmp_path):
    lecture = replace(CATS, python_summary="85, 28, 144")
    page = render_page(*evaluate_lecture(lecture), tmp_path)
    assert "<b>R:</b> With 84 support" in page
    assert "<b>pysml:</b> With 85 support" in page
    assert page.index('id="lectures"') < page.index('id="cases"')


def test_a_failing_case_has_no_python_figure(tmp_path):
    result, entry = evaluate_lecture(CATS, transform_quantities=lambda q: q | {"rho": -q["rho"]})
    assert "There is no figure: Outside tolerance: rho." in render_page(result, entry, tmp_path)
    assert entry["python"]["png_base64"] == ""
