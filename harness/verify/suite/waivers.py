"""The comment with which a test owns up to a known miscompile."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from harness.runner.remarks import remarks
from harness.runner.testfile import TestFile

USAGE = "start a comment with 'verify-waive: REASON', in the function or just before it"
_WAIVER = re.compile(r"(?:\(\s*([^)\s][^)]*)\))?:(.*)")


class Waiver(NamedTuple):
    line: int
    function: str
    word: str  # if there is one, it is only for the RUN lines that have this word
    reason: str
    is_exact: bool = True

    @property
    def fault(self) -> str:
        if not self.is_exact:
            return "this is no waiver"
        if not re.search(r"\w", self.reason):
            return "this waiver gives no reason"
        return "" if self.function else "this waiver stands at no function"

    def covers(self, function: str, run_line: str) -> bool:
        has_word = not self.word or re.search(rf"(?<!\w){re.escape(self.word)}(?!\w)", run_line)
        return function == self.function and bool(has_word) and not self.fault


@lru_cache(maxsize=1)  # each RUN line of a test asks
def read(test: TestFile) -> list[Waiver]:
    found = []
    for number, rest in remarks(test, "verify-waive"):
        waiver = _WAIVER.match(rest or "")
        word, reason = map(str.strip, waiver.groups("")) if waiver else ("", "")
        found.append(Waiver(number, _function_at(test, number), word, reason, bool(waiver)))
    return found


def _function_at(test: TestFile, line: int) -> str:
    """The one around the line, or after it without a blank line between."""
    for name, first, last in test.definitions:
        if line <= last:
            return name if all(map(str.strip, test.lines[line:first])) else ""
    return ""
