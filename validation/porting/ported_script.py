"""The result of `pysml port`."""

from dataclasses import dataclass
from pathlib import Path

from ..core.verdict import Verdict
from .compiler import Translation
from .verify.check_result import CheckResult

_MAX_REASON_WIDTH = 200


@dataclass(frozen=True)
class PortedScript:
    """A port and its verification.

    Attributes
    ----------
    files : dict
        The data files for the port's directory.
    fallback_reasons : dict
        By statement index, why its native translation was replaced with a delegated one.
    variation : CheckResult, optional
        The comparison with another seed and perturbed data.
    """

    path: Path
    content: str
    files: dict[str, bytes]
    translation: Translation
    fallback_reasons: dict[int, str]
    result: CheckResult
    variation: CheckResult | None

    @property
    def passed(self) -> bool:
        """Whether nothing is untranslated, missing or different in either comparison."""
        results = filter(None, (self.result, self.variation))
        return self.result.is_complete and not any(result.has_failure for result in results)

    def count_statements(self) -> dict[str, int]:
        """Return the counts of `--summary`."""
        translation, total = self.translation, len(self.translation.blocks)
        delegated, untranslated = (
            len(translation.delegated_indices),
            len(translation.untranslated_reasons),
        )
        differing = self.result.differing_indices | (
            self.variation.differing_indices if self.variation else set()
        )
        verified_states = {str(verdict) for verdict in Verdict if verdict.is_verified}
        rows = enumerate(self.result.list_statement_rows())
        return {
            "statements": total,
            "native": total - delegated - untranslated,
            "delegated": delegated,
            "untranslated": untranslated,
            "verified": sum(
                row["state"] in verified_states and k not in differing for k, row in rows
            ),
            "differing": len(differing),
        }

    def format_verification(self) -> str:
        """Return the summaries of both comparisons."""
        texts = (result.format_text() for result in (self.result, self.variation) if result)
        return "\n".join(filter(None, texts))

    def format_text(self) -> str:
        """Return the summary for the terminal."""
        statements, lines = self.result.run.program.statements, []
        for heading, reasons in (
            ("Not translated", self.translation.untranslated_reasons),
            ("Runs in R", self.fallback_reasons),
        ):
            for index, reason in sorted(reasons.items()):
                text = " ".join(reason.split())[:_MAX_REASON_WIDTH]
                lines.append(f"{heading}, line {statements[index].first_line}: {text}")
        lines.append(self.format_verification())
        counts = self.count_statements()
        return "\n".join(
            [
                *lines,
                f"Wrote {', '.join([str(self.path), *self.files])}.",
                "{statements} statements: {native} native, {delegated} delegated to R, "
                "{untranslated} untranslated. {verified} are verified and {differing} differ; "
                "the others have no value to compare.".format(**counts),
            ]
        )
