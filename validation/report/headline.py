"""The sentences at the top of the page that state a run's result."""

from ..core.verdict import Verdict
from .document import Document


def format_headline(document: Document) -> str:
    """Return the result of the run. Only the verdict "match" counts as matching R."""
    sentences = []
    if not document["complete"]:
        count = len(document["uncompared_fits"])
        subject = f"{count} fits were" if count > 1 else "1 fit was" if count else "a fit was"
        sentences.append(f"The run is incomplete: {subject} not compared.")
    if script := document.get("script"):
        outcome = "passes" if document["passed"] else "does not pass"
        sentences.append(f"{script['name']} {outcome}.")
    if document["cases"]:
        counts = _format_counts(document["verdicts"])
        # "All" would suggest that no fit is missing.
        sentences.append(counts if document["complete"] else counts.removeprefix("All "))
    return " ".join(sentences) or "Nothing was compared."


def _format_counts(verdict_counts: dict[str, int]) -> str:
    total, match_count = sum(verdict_counts.values()), verdict_counts[Verdict.MATCH]
    if match_count == total:
        return f"All {total} cases match R." if total > 1 else "The case matches R."
    if total == 1:
        (verdict,) = (Verdict(name) for name, count in verdict_counts.items() if count)
        outcome = "fails" if verdict.is_failure else "does not match R"
        return f'The case {outcome}: its verdict is "{verdict}".'
    failure_count = sum(verdict_counts[verdict] for verdict in Verdict if verdict.is_failure)
    matches = f"{match_count} of {total} cases {'matches' if match_count == 1 else 'match'} R"
    if failure_count:
        return f"{matches}, and {failure_count} {'fails' if failure_count == 1 else 'fail'}."
    other_count = total - match_count
    others = "1 does" if other_count == 1 else f"{other_count} do"
    return f"{matches}. {others} not, for the reasons below, and none fails."
