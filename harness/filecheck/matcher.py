"""Walks the steps through the input."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import groupby

from harness.filecheck import wildcards
from harness.filecheck.directives import Directive, Step
from harness.filecheck.pattern import Match, Subject
from harness.filecheck.report import Report
from harness.filecheck.settings import Settings
from harness.filecheck.source import CheckError
from harness.filecheck.variables import Variables

_LINE_BREAK = re.compile(r"\r\n?|\n\r?")


class DirectiveFailed(Exception):
    """A directive failed, and the report says how."""

    def __init__(self, directive: Directive) -> None:
        self.directive = directive


class FailedBlock:
    """The steps from the one that failed to the next label, and the input that they had left."""

    label: Directive | None = None  # the one that opens the block

    def __init__(
        self, culprit: Directive, steps: list[Step], start: int, end: int, variables: Variables
    ) -> None:
        self.culprit = culprit
        self.steps = steps
        self.start = start
        self.end = end
        self.strings = dict(variables.strings)
        self.numbers = [(variable, variable.value) for variable in variables.numbers.values()]


class Matcher:
    def __init__(
        self, subject: Subject, settings: Settings, variables: Variables, report: Report
    ) -> None:
        self.subject = subject
        self.settings = settings
        self.variables = variables
        self.report = report
        self.failures: list[FailedBlock] = []

    def run(self, steps: list[Step]) -> None:
        """Each block ends with a label, which is found first and bounds the block's input."""
        labels = [index for index, step in enumerate(steps) if step.directive.kind == "LABEL"]
        first = start = 0
        for last in sorted({*labels, len(steps) - 1}):
            closing, end = steps[last].directive, len(self.subject.text)
            if closing.kind == "LABEL":
                try:
                    end = self._expect(closing, start, end).end
                except DirectiveFailed:
                    alone = [Step(closing, [])]
                    self.failures.append(FailedBlock(closing, alone, start, end, self.variables))
                    return
            if first and self.settings.enable_var_scope:
                self.variables.forget_locals()
            for index in range(first, last + 1):
                try:
                    start = self._step(steps[index], start, end)
                except DirectiveFailed as mismatch:
                    rest = steps[index : last + 1]
                    block = FailedBlock(mismatch.directive, rest, start, end, self.variables)
                    block.label = steps[first - 1].directive if first else None
                    self.failures.append(block)
                    break
            first, start = last + 1, end

    def _step(self, step: Step, start: int, end: int) -> int:
        """Returns where the step's match ends."""
        directive = step.directive
        excluded: list[Directive] = []
        for is_dag, group in groupby(step.preceding, _is_dag) if step.preceding else ():
            if is_dag:
                first, last = self._dag_group(list(group), start, end)
                self._exclude(excluded, start, first)
                start, excluded = last, []
            else:
                excluded = list(group)
        first_match = match = self._expect(directive, start, end)
        for number in range(2, directive.count + 1):
            match = self._expect(directive, match.end, end, number)
        if directive.kind in ("NEXT", "EMPTY", "SAME"):
            self._check_line(directive, start, first_match)
        if excluded:
            self._exclude(excluded, start, first_match.start)
        return match.end

    def _search(self, directive: Directive, start: int, end: int) -> Match | None:
        try:
            return find(directive, self.subject, start, end, self.variables)
        except CheckError as error:
            self.report.unusable(directive, start, end, error)
            raise DirectiveFailed(directive) from None

    def _require(self, directive: Directive, start: int, end: int, number: int = 1) -> Match:
        match = self._search(directive, start, end)
        if match is None:
            self.report.not_found(directive, start, end, number)
            raise DirectiveFailed(directive)
        return match

    def _expect(self, directive: Directive, start: int, end: int, number: int = 1) -> Match:
        match = self._require(directive, start, end, number)
        if self.settings.verbosity:
            self.report.found(directive, match, number)
        return match

    def _check_line(self, directive: Directive, previous_end: int, match: Match) -> None:
        gap = self.subject.text[previous_end : match.start]
        if "\r" not in gap and gap.count("\n") == (directive.kind != "SAME"):
            return
        breaks = _LINE_BREAK.finditer(self.subject.text, previous_end, match.start)
        first, second = next(breaks, None), next(breaks, None)
        if second or bool(first) == (directive.kind == "SAME"):
            self.report.wrong_line(directive, previous_end, match, first.end() if first else None)
            raise DirectiveFailed(directive)

    def _exclude(self, directives: list[Directive], start: int, end: int) -> None:
        """Reports every excluded pattern that is there, not only the first."""
        failed: list[Directive] = []
        for directive in directives:
            try:
                match = self._search(directive, start, end)
            except DirectiveFailed:
                failed.append(directive)
                continue
            if match:
                self.report.found(directive, match)
                failed.append(directive)
            else:
                self.report.not_found(directive, start, end)
        if failed:
            raise DirectiveFailed(failed[0])

    def _dag_group(self, directives: list[Directive], start: int, end: int) -> tuple[int, int]:
        """Matches in any order, but without overlap. Returns the extent of all the matches."""
        taken: list[Match] = []
        shows_attempts = self.settings.verbosity > 1
        # For each pattern, how far its matches are known to lie within those already taken.
        exhausted: dict[tuple[str, bool], int] = {}
        for directive in directives:
            key = directive.span.text, directive.is_literal
            is_constant = not shows_attempts and "[[" not in key[0]
            position, index = exhausted.get(key, start), 0
            while True:
                match = self._require(directive, position, end)
                if shows_attempts:
                    self.report.found(directive, match)
                if self.settings.allow_deprecated_dag_overlap:
                    break
                index = bisect_right(taken, match.start, index, key=lambda other: other.end)
                if index == len(taken) or taken[index].start >= match.end:
                    break
                if shows_attempts:
                    self.report.discarded(directive, taken[index])
                is_constant &= taken[index].start <= match.start < match.end <= taken[index].end
                position, index = taken[index].end, index + 1
                if is_constant:
                    exhausted[key] = position
            taken.insert(index, match)
            if not shows_attempts:
                self.report.found(directive, match)
        if self.settings.allow_deprecated_dag_overlap:
            return min(match.start for match in taken), max(match.end for match in taken)
        return taken[0].start, taken[-1].end


def _is_dag(directive: Directive) -> bool:
    return directive.kind == "DAG"


def find(
    directive: Directive, subject: Subject, start: int, end: int, variables: Variables
) -> Match | None:
    """The directive's first match between the offsets, on whatever line."""
    if directive.shortcut and (
        found := wildcards.find(directive.shortcut, subject.text, start, end, variables.strings)
    ):
        return Match(*found)
    if directive.kind == "EOF":
        return Match(end, end)
    if directive.kind != "EMPTY":
        return directive.pattern.match(subject, start, end, variables)
    before = subject.text.find("\n\n", start, end)
    if before >= 0:
        return Match(before + 1, before + 1)
    return Match(end, end) if subject.text.endswith("\n", start, end) else None
