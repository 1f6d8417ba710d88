"""Findings, and the comments that waive them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from harness.errors import suggestion
from harness.runner.remarks import remarks
from harness.runner.testfile import TestFile

# These never change: waivers, baselines and CI scripts use them.
NAMES = {
    "misspelt-directive": "A directive is misspelt",
    "missing-colon": "A directive has no colon",
    "space-before-colon": "A space stands before a directive's colon",
    "wrong-case": "A directive is in the wrong case",
    "perl-class": "A regex has a class such as \\d, which is a letter to this FileCheck",
    "unused-prefix": "No RUN line uses the prefix of some directives",
    "label-only": "A function has only a LABEL",
    "unchecked-function": "A function has no checks",
    "vacuous-check": "Every check of a RUN line matches anything",
    "hidden-crash": "A crash passes for the failure that `not` expects",
    "run-without-check": "Nothing reads a compiler's output",
    "misplaced-not": "A CHECK-NOT does not search the part of its function that has its text",
    "negated-verifier": "`not` stands before a tool that checks its own diagnostics",
    "ignored-status": "A RUN line succeeds even if FileCheck fails",
    "lost-keyword": "lit does not see one of its keywords",
    "no-run-line": "A test has no RUN line",
    "uncollected": "lit never collects a file that has RUN lines",
    "unknown-feature": "A test names a feature that its suite never has",
    "unknown-cpu": "LLVM does not know a processor",
    "no-input": "A compiler is given no input",
    "checks-itself": "FileCheck's input is the test itself",
    "misplaced-note": "The NOTE of a generated test is not at its top",
    "not-portable": "LLVM's FileCheck would give another verdict",
    "unreadable-test": "lit cannot read the RUN lines",
    "bad-waiver": "A waiver is misspelt, has no reason, or has nothing to waive",
}
NOT_PORTABLE = "not-portable"
# The gate finds more of these than the audit alone can.
SHOWN_BY_A_RUN = ("no-input", "checks-itself", "hidden-crash", "misplaced-not")
_WAIVER = re.compile(r":[ \t]*([\w-]+):(.*)")


class Finding(NamedTuple):
    line: int
    name: str
    problem: str
    fix: str
    subjects: tuple[str, ...] = ()  # what a baseline knows it by; `audit` fills in its line's text
    rewrite: str = ""  # the mended line, if the fix has one reading
    file: Path | None = None  # that the line is in, if that is not the test
    needs_a_run: bool = False  # so the gate has it, and `harness audit` does not

    @property
    def message(self) -> str:
        return f"{self.problem}; {self.fix}"


def without_waived(
    test: TestFile, findings: Iterable[Finding], unsought: Collection[str] = ()
) -> list[Finding]:
    """A waiver covers its own line and those after it, up to the next blank one.

    One for a kind that is `unsought` in this run need not find anything to waive.
    """
    kept = list(findings)
    for start, written in remarks(test, "audit-waive"):
        waiver = _WAIVER.match(written or "")
        name, end = waiver[1] if waiver else "", start
        while end < len(test.lines) and test.lines[end].strip():
            end += 1
        rest = [each for each in kept if each.name != name or not start <= each.line <= end]
        if not waiver:
            fault = "this is no waiver", "start a comment with 'audit-waive: NAME: REASON'"
        elif name not in NAMES:
            fault = f"unknown finding '{name}'", suggestion(name, list(NAMES))
        elif not re.search(r"\w", waiver[2]):
            fault = "this waiver gives no reason", f"write 'audit-waive: {name}: REASON'"
        elif rest == kept and name not in (NOT_PORTABLE, *unsought):
            fault = f"there is no {name} finding before the next blank line", "remove the waiver"
        else:
            kept = rest
            continue
        kept.append(Finding(start, "bad-waiver", *fault))
    return kept
