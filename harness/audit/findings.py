"""Findings, and the comments that waive them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from harness.errors import unknown_name
from harness.runner.testfile import TestFile

# These never change: waivers and CI scripts use them.
NAMES = [
    *("misspelt-directive", "missing-colon", "space-before-colon", "wrong-case", "perl-class"),
    *("unused-prefix", "label-only", "unchecked-function", "run-without-check", "ignored-status"),
    *("lost-keyword", "no-run-line", "unknown-feature", "unknown-cpu"),
    *("no-input", "checks-itself", "misplaced-note"),
]
_WAIVER = re.compile(r"\baudit-waive\b:?[ \t]*([\w-]*):?(.*)")


class Finding(NamedTuple):
    line: int
    name: str
    problem: str
    fix: str

    def render(self, test: TestFile) -> str:
        return f"{test.place(self.line)}: error: {self.problem}; {self.fix} [{self.name}]\n"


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
            fault = unknown_name("finding", name, NAMES).message.partition("; ")[::2]
        elif not re.search(r"\w", waiver[2]):
            fault = "this waiver gives no reason", f"write 'audit-waive: {name}: REASON'"
        elif rest == kept:
            fault = f"there is no {name} finding before the next blank line", "remove the waiver"
        else:
            kept = rest
            continue
        kept.append(Finding(start, "bad-waiver", *fault))
    return kept
