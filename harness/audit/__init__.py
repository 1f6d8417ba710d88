"""Finds the ways in which a test file can pass while checking less than it seems to."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.audit import directives, functions, inputs, keywords, portable, runs
from harness.audit.findings import Finding, without_waived
from harness.files import encode, write_atomically
from harness.runner.lit_adapter import LitTest, first_run_line, read_script
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.runner.transcript import Transcript
from harness.verify import waivers

__all__ = ["Finding", "Policy", "audit", "mend", "uncollected"]

# The gate finds more of these than the audit alone can.
SHOWN_BY_A_RUN = ("no-input", "checks-itself", "hidden-crash")
_MOST_ROUNDS = 5  # a mended directive may show another fault


@dataclass(frozen=True)
class Policy:
    compilers: Collection[str] = ()  # further programs whose output must be checked
    portable: bool = False


def audit(
    test: LitTest, script: Script, policy: Policy, transcript: Transcript | None = None
) -> list[Finding]:
    """A transcript, where the test has run, shows a little more than its lines."""
    if error := script.error:
        line = int(error.location.rpartition(":")[2])
        found = [Finding(line, "unreadable-test", error.message, "lit cannot run it like this")]
    else:
        found = without_waived(script.file, dict.fromkeys(_all(test, script, policy, transcript)))
    return sorted(_with_subjects(script.file, each) for each in found)


def _all(
    test: LitTest, script: Script, policy: Policy, transcript: Transcript | None
) -> Iterator[Finding]:
    lost = list(directives.lost(script))
    yield from lost
    reported = {finding.line for finding in lost}
    yield from (each for each in directives.unused_prefixes(script) if each.line not in reported)
    yield from portable.perl_classes(test, script)
    yield from portable.differences(test, script) if policy.portable else ()
    yield from directives.misplaced_note(script.file)
    yield from functions.unchecked(script)
    yield from inputs.missing(script, transcript)
    yield from inputs.own_text(script, transcript)
    yield from keywords.lost(script)
    yield from keywords.unknown_features(script, test.possible_features)
    yield from runs.unchecked(script, test.tools, policy.compilers)
    yield from runs.hidden_crashes(transcript) if transcript else ()
    yield from runs.unknown_processors(script)
    for each in waivers.read(script.file):
        if each.fault:
            yield Finding(each.line, "bad-waiver", each.fault, waivers.USAGE)


def _with_subjects(test: TestFile, finding: Finding) -> Finding:
    own_line = "".join(test.lines[finding.line - 1 : finding.line])
    return finding._replace(subjects=finding.subjects or (own_line,))


def uncollected(path: Path) -> list[Finding]:
    problem = "lit never collects this file, so its RUN lines do not run"
    fix = f"add '{path.suffix or path.name}' to config.suffixes, or the file to config.excludes"
    found = Finding(first_run_line(path), "uncollected", problem, fix, ("",))
    return [each for each in without_waived(TestFile(path), [found]) if each is found]


def mend(test: LitTest, policy: Policy, ignored: Collection[str]) -> list[Finding]:
    """Applies each fix that has one reading, and gives the findings that it was for."""
    mended: list[Finding] = []
    for _ in range(_MOST_ROUNDS):
        script = read_script(test)
        found = audit(test, script, policy)
        fixes = {each.line: each for each in found if each.rewrite and each.name not in ignored}
        if not fixes:
            break
        lines = enumerate(script.file.lines, 1)
        text = "".join(fixes[n].rewrite if n in fixes else line for n, line in lines)
        write_atomically(test.path, encode(text))
        mended += fixes.values()
    return mended
