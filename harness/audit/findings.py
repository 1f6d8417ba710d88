"""Findings, and the comments that waive them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from harness.errors import unknown_name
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
    "bad-waiver": "A waiver has no reason, or nothing to waive",
}
NOT_PORTABLE = "not-portable"
_WAIVER = re.compile(r"\baudit-waive\b:?[ \t]*([\w-]*):?(.*)")


class Finding(NamedTuple):
    line: int
    name: str
    problem: str
    fix: str
    subjects: tuple[str, ...] = ()  # what a baseline knows it by; `audit` fills in its line's text
    rewrite: str = ""  # the mended line, if the fix has one reading

    @property
    def message(self) -> str:
        return f"{self.problem}; {self.fix}"


def without_waived(test: TestFile, findings: Iterable[Finding]) -> list[Finding]:
    """A waiver covers its own line and those after it, up to the next blank one."""
    kept = list(findings)
    for start, line in enumerate(test.lines, 1):
        if not (waiver := "audit-waive" in line and _WAIVER.search(line)):
            continue
        name, end = waiver[1], start
        while end < len(test.lines) and test.lines[end].strip():
            end += 1
        rest = [each for each in kept if each.name != name or not start <= each.line <= end]
        if name not in NAMES:
            fault = unknown_name("finding", name, list(NAMES)).message.partition("; ")[::2]
        elif not re.search(r"\w", waiver[2]):
            fault = "this waiver gives no reason", f"write 'audit-waive: {name}: REASON'"
        elif rest == kept and name != NOT_PORTABLE:  # which few runs look for
            fault = f"there is no {name} finding before the next blank line", "remove the waiver"
        else:
            kept = rest
            continue
        kept.append(Finding(start, "bad-waiver", *fault))
    return kept
