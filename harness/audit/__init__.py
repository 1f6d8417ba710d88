"""Finds the ways in which a test file can pass while checking less than it seems to."""

from __future__ import annotations

from harness.audit import directives, functions, inputs, keywords, runs
from harness.audit.findings import Finding, without_waived
from harness.runner.lit_adapter import LitTest
from harness.runner.script import Script
from harness.runner.transcript import Transcript

__all__ = ["Finding", "audit"]


def audit(test: LitTest, script: Script, transcript: Transcript | None = None) -> list[Finding]:
    """A transcript, where the test has run, shows a little more than its lines."""
    if error := script.error:
        line = int(error.location.rpartition(":")[2])
        return [Finding(line, "unreadable-test", error.message, "lit cannot run it like this")]
    lost = list(directives.lost(script))
    reported = {finding.line for finding in lost}
    found = [
        *lost,
        *(each for each in directives.unused_prefixes(script) if each.line not in reported),
        *directives.misplaced_note(script.file),
        *functions.unchecked(script),
        *inputs.missing(script, transcript),
        *inputs.own_text(script, transcript),
        *keywords.lost(script),
        *keywords.unknown_features(script, test.possible_features),
        *runs.unchecked(script, test.tools),
        *runs.unknown_processors(script),
    ]
    return sorted(without_waived(script.file, dict.fromkeys(found)))
