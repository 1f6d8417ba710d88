"""One run of FileCheck: first the check file, then, if that is sound, the input."""

from __future__ import annotations

from harness.filecheck.directives import check_prefixes_are_valid, read_steps
from harness.filecheck.matcher import Matcher
from harness.filecheck.pattern import Subject, UnbalancedBlock
from harness.filecheck.report import Report
from harness.filecheck.settings import Settings
from harness.filecheck.source import Buffer, CheckError, canonical
from harness.filecheck.variables import Variables

TYPE_CHECKING = False  # `typing` takes long to load
if TYPE_CHECKING:
    from typing import TypeVar

    AnyMatcher = TypeVar("AnyMatcher", bound=Matcher)

PASSED, MISMATCH, BAD_CHECKS = 0, 1, 2


def status_of(error: CheckError) -> int:
    return MISMATCH if isinstance(error, UnbalancedBlock) else BAD_CHECKS


class CheckFile:
    """A check file that has been read, and can judge one input. Faults are `CheckError`s."""

    def __init__(self, name: str, text: str, settings: Settings) -> None:
        check_prefixes_are_valid(settings)
        self.settings = settings
        self.source = Buffer(name, canonical(text, settings.strict_whitespace))
        self.variables = Variables()
        if settings.defines:
            from harness.filecheck.defines import define

            define(settings.defines, self.variables)
        self.steps = read_steps(self.source, settings, self.variables)

    def match(self, name: str, text: str) -> Matcher:
        """The matcher after its run, with its failures and its report."""
        matcher = self.matcher(name, text, Matcher)
        matcher.run(self.steps)
        return matcher

    def matcher(self, name: str, text: str, kind: type[AnyMatcher]) -> AnyMatcher:
        settings = self.settings
        source = Buffer(name, canonical(text, settings.strict_whitespace))
        report = Report(source, settings, self.variables)
        return kind(Subject(source, settings.ignore_case), settings, self.variables, report)
