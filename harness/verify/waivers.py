"""The comment with which a test owns up to a known miscompile."""

from __future__ import annotations

import re
from typing import NamedTuple

from harness.runner.testfile import TestFile

USAGE = "write 'verify-waive: REASON' in the function, or just before it"
_WAIVER = re.compile(r"\bverify-waive\b(?:\(([^)]*)\))?:?(.*)")


class Waiver(NamedTuple):
    line: int
    function: str
    word: str  # if there is one, it is only for the RUN lines that have this word
    reason: str

    @property
    def fault(self) -> str:
        if not re.search(r"\w", self.reason):
            return "this waiver gives no reason"
        return "" if self.function else "this waiver stands at no function"

    def covers(self, function: str, run_line: str) -> bool:
        has_word = not self.word or re.search(rf"(?<!\w){re.escape(self.word)}(?!\w)", run_line)
        return function == self.function and bool(has_word) and not self.fault


def read(test: TestFile) -> list[Waiver]:
    found = []
    for number, line in enumerate(test.lines, 1) if "verify-waive" in test.text else ():
        if waiver := _WAIVER.search(line):
            function = _function_at(test, number)
            found.append(Waiver(number, function, (waiver[1] or "").strip(), waiver[2].strip()))
    return found


def _function_at(test: TestFile, line: int) -> str:
    """The one around the line, or after it without a blank line between."""
    for name, first, last in test.definitions:
        if line <= last:
            return name if all(map(str.strip, test.lines[line:first])) else ""
    return ""
