"""A passing and a failing report, used in Chromium as a reader would."""

import re

import pytest

from pysml_validation.core.evaluation import evaluate_case
from pysml_validation.core.recordings import read_recording
from pysml_validation.core.report_blocks import Code, Table
from pysml_validation.core.suite import select_cases
from pysml_validation.core.verdict import VERDICT_DEFINITIONS, Verdict
from pysml_validation.report.document import UncomparedFit, build_case_entry, build_document
from pysml_validation.report.write import write_report

pytestmark = pytest.mark.slow

MARKUP = '</pre><img src="x" onerror="throw 1">'
PHONE = {"width": 360, "height": 740}
# The elements whose content is cut off, or reachable only by scrolling in the given direction.
FIND_CLIPPED = """(size) => [...document.querySelectorAll("html, .scroll, pre, td, th, summary")]
  .filter((e) => e.checkVisibility() && e[`scroll${size}`] > e[`client${size}`] + 1)
  .filter((e) => size === "Width" || e.matches(".scroll"))
  .map((e) => e.outerHTML.slice(0, 120))"""


def build_recorded_entry(name):
    (case,) = select_cases(name)
    return build_case_entry(evaluate_case(case, read_recording, once=True))


@pytest.fixture(scope="module")
def entries(results):
    return [*map(build_case_entry, results.values()), build_recorded_entry("e1071/cats")]


@pytest.fixture(scope="module", params=["passing", "failing"])
def document(request, entries):
    if request.param == "passing":
        return build_document([e for e in entries if e["method"] != "Failures"], [])
    wide_table = Table(MARKUP, [MARKUP, *"abcdefgh"], [[MARKUP, *[-1.234567891e-16] * 8]], MARKUP)
    sign_off, fits = [wide_table, Code(MARKUP, MARKUP)], [UncomparedFit(MARKUP, MARKUP, 3)]
    return build_document(entries, [], sign_off=sign_off, uncompared_fits=fits)


@pytest.fixture(scope="module")
def url(document, tmp_path_factory):
    return write_report(document, tmp_path_factory.mktemp("report")).as_uri()


@pytest.fixture(scope="module")
def tab(browser):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        yield context.new_page()


@pytest.fixture
def page(tab, url):
    """The freshly loaded report. A script error or a request for another file fails the test."""
    problems = []

    def record_request(request):
        if not request.url.startswith((url, "data:", "blob:")):
            problems.append(request.url)

    listeners = {"pageerror": lambda error: problems.append(error), "request": record_request}
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1200, "height": 800})
    tab.emulate_media(media="screen", color_scheme="light")
    load_afresh(tab, url)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


def load_afresh(page, url):
    page.goto("about:blank")
    page.goto(url)


def get_case(page, name):
    return page.locator(".case", has=page.get_by_text(name, exact=True))


def toggle_case(page, name):
    get_case(page, name).locator("summary").click()


def list_names(page, selector=".case"):
    return page.locator(f"{selector}:visible > summary b").all_inner_texts()


def get_state(page):
    controls = [page.input_value(selector) for selector in ("#search", "#verdict")]
    return *controls, list_names(page), list_names(page, ".case[open]")


def is_in_viewport(locator):
    return -1 <= locator.bounding_box()["y"] < locator.page.viewport_size["height"]


def start_printing(page):
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")


def test_first_screen_states_the_result_and_defines_the_verdicts(page, document):
    assert document["passed"] == ("Failures" not in [m["title"] for m in document["methods"]])
    headline = page.inner_text(".headline")
    assert f"3 of {len(document['cases'])} cases match R" in headline
    assert ("incomplete" in headline) == ("1 fails" in headline) == (not document["passed"])
    for verdict, count in document["verdicts"].items():
        definition = page.locator(".verdicts").get_by_text(VERDICT_DEFINITIONS[verdict])
        assert is_in_viewport(definition) if count else definition.count() == 1
    assert page.get_by_text("R does fit the input in 1 of 2.").is_visible()


def test_copied_address_opens_the_same_case(page, document):
    names = [
        "stats/off",
        *(c["name"] for c in document["cases"] if c["verdict"] == Verdict.DIFFERS),
    ]
    for name in names:
        page.get_by_role("button", name="Collapse all").click()
        toggle_case(page, "base/match")
        toggle_case(page, name)
        load_afresh(page, page.url)
        assert list_names(page, ".case[open]") == [name]
        assert is_in_viewport(get_case(page, name))


def test_copied_link_restores_the_filter_and_the_search(page):
    page.select_option("#verdict", "match")
    page.fill("#search", "uniform draws")
    toggle_case(page, "base/seeded")
    get_case(page, "base/seeded").get_by_role("button", name="Copy link").click()
    page.get_by_role("button", name="Copied").wait_for()
    load_afresh(page, page.evaluate("navigator.clipboard.readText()"))
    assert get_state(page) == (
        "uniform draws",
        "match",
        ["base/match", "base/seeded"],
        ["base/seeded"],
    )


def test_back_and_forward_restore_each_state(page):
    steps = [
        lambda: page.select_option("#verdict", "R is off"),
        lambda: toggle_case(page, "stats/off"),
        lambda: page.get_by_role("link", name="Uniform draws").click(),
        lambda: page.locator("#search").press_sequentially("4711"),
        lambda: page.get_by_role("link", name="with the verdict refused").click(),
    ]
    states = [get_state(page)]
    for step in steps:
        step()
        states.append(get_state(page))
    assert states[1][1:3] == ("R is off", ["stats/off"])
    assert states[4][2] == ["base/seeded"]
    assert states[5][2] == ["stats/refused-alone", "stats/refused-by-both"]
    for expected in states[-2::-1]:
        page.go_back()
        assert get_state(page) == expected
    for expected in states[1:]:
        page.go_forward()
        assert get_state(page) == expected


def test_back_from_another_page_restores_the_filter(page):
    page.select_option("#verdict", "R is off")
    expected = get_state(page)
    page.goto("about:blank")
    page.go_back()
    assert get_state(page) == expected


def test_every_link_has_a_target(page):
    for href in page.eval_on_selector_all("a", "(links) => links.map((link) => link.href)"):
        page.goto(href)
        assert page.locator("#link-status").is_hidden(), href


def test_any_hash_is_safe(page, url, document):
    for fragment in ("100%", "%E0%A4%A", "<img src=x>", "cases?verdict=%&search", '"]'):
        load_afresh(page, f"{url}#{fragment}")
        assert page.locator("#link-status").is_visible()
        assert len(list_names(page)) == len(document["cases"])


def test_search_covers_headings_code_and_reasons(page, document):
    expected_by_search = {
        "uniform DRAWS": ["base/match", "base/seeded", "base/ill-conditioned"],
        "set.seed(4711)": ["base/seeded"],
        "base.set_seed(4711)": ["base/seeded"],
        '"drops the offset"': ["stats/off", "stats/declines"],
        "rev(runif": ["stats/off", "stats/declines"],
        'datasets.load("cats")': ["e1071/cats"],
    }
    for search, expected in expected_by_search.items():
        page.fill("#search", search)
        assert list_names(page) == expected
        assert f"{len(expected)} of {len(document['cases'])}" in page.inner_text("#result-count")
    page.fill("#search", "<b>absent")
    assert page.inner_text("#result-count") == "No cases for the search “<b>absent”."
    page.get_by_role("link", name="Clear the search").click()
    assert len(list_names(page)) == len(document["cases"])


def test_printing_has_whole_tables_and_only_the_filtered_cases(page):
    page.fill("#search", "4711")
    start_printing(page)
    assert list_names(page) == list_names(page, ".case[open]") == ["base/seeded"]
    assert page.locator("#overview").is_hidden()
    assert "1 of " in page.inner_text("#result-count")
    table = get_case(page, "base/seeded").get_by_role("table", name="Coefficients")
    assert len(re.findall(r"\s-[\d.]+e-1\d\s", table.inner_text().replace("\t", "  "))) == 2 * 84
    assert page.evaluate(FIND_CLIPPED, "Height") == page.evaluate(FIND_CLIPPED, "Width") == []
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert list_names(page, ".case[open]") == []


def test_print_button_prints_one_case(page):
    page.evaluate("() => { window.print = () => {}; }")
    toggle_case(page, "stats/off")
    get_case(page, "stats/off").get_by_role("button", name="Print").click()
    start_printing(page)
    assert list_names(page) == ["stats/off"]


def test_nothing_is_clipped_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="Expand all").click()
    page.evaluate("new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))")
    assert page.evaluate(FIND_CLIPPED, "Width") == []


def test_dark_mode_applies_to_the_screen_only(page):
    def get_brightness():
        color = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return max(map(int, re.findall(r"\d+", color)))

    page.emulate_media(color_scheme="dark")
    assert get_brightness() < 50
    start_printing(page)
    assert get_brightness() == 255


def test_case_shows_messages_as_text(page):
    toggle_case(page, "stats/declines")
    toggle_case(page, "stats/off")
    assert "Error: R <i>rejects</i> this" in get_case(page, "stats/declines").inner_text()
    assert "Warning: R warns" in get_case(page, "stats/off").inner_text()
    assert page.locator("img:not([src^='data:'])").count() == 0


def test_case_opens_from_the_keyboard(page):
    get_case(page, "stats/off").locator("summary").press("Enter")
    assert page.url.endswith("#stats/off")


def test_address_follows_a_case_that_the_browser_opens(page):
    get_case(page, "stats/off").evaluate("(item) => { item.open = true; }")
    page.wait_for_function("location.hash === '#stats/off'")


def test_single_case_opens_with_its_rotatable_figure(browser, tmp_path):
    document = build_document([build_recorded_entry("gam/taco")], [])
    with browser.new_page(viewport=PHONE) as page:
        page.goto(write_report(document, tmp_path).as_uri())
        page.locator(".rotatable svg").first.wait_for(timeout=120_000)
        assert page.evaluate(FIND_CLIPPED, "Width") == []
