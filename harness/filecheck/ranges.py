"""Which part of the input each CHECK-NOT searched, and what the other directives matched."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from harness.errors import Error
from harness.filecheck.command_line import read_arguments, settings_from
from harness.filecheck.directives import Directive
from harness.filecheck.matcher import Matcher, find
from harness.filecheck.pattern import Match
from harness.filecheck.run import CheckFile
from harness.filecheck.source import CheckError


class Exclusion(NamedTuple):
    directive: Directive
    start: int
    end: int


class Ranges(Matcher):
    """A matcher that keeps both."""

    exclusions: list[Exclusion]
    matches: list[Match]

    def occurrences(self, directive: Directive, start: int, end: int) -> Iterator[Match]:
        while start < end and (match := find(directive, self.subject, start, end, self.variables)):
            yield match
            start = max(match.end, match.start + 1)

    def _exclude(self, directives: list[Directive], start: int, end: int) -> None:
        self.exclusions += (Exclusion(each, start, end) for each in directives if not each.ordinal)
        super()._exclude(directives, start, end)

    def _require(self, directive: Directive, start: int, end: int, number: int = 1) -> Match:
        self.matches.append(match := super()._require(directive, start, end, number))
        return match


def ranges(words: list[str], preset: str, checks: bytes, text: bytes) -> Ranges | None:
    """None unless the text passes these checks with us, as it may have with another checker."""
    try:
        file = CheckFile(
            "", checks.decode("latin-1"), settings_from(read_arguments("", words, preset))
        )
    except (Error, CheckError):
        return None
    matcher = file.matcher("", text.decode("latin-1"), Ranges)
    matcher.exclusions, matcher.matches = [], []
    matcher.run(file.steps)
    return None if matcher.failures else matcher
