"""Turns lit's result for a test into problems: one for each failing function, where it can."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from harness.gate.report import Problem
from harness.ir.tokens import unquote
from harness.suite.testfile import TestFile
from harness.update.header import is_generated

_CRASH_REPORTS = ("Traceback (most recent call last)", "PLEASE submit a bug report", "Stack dump:")
_REFUSAL = re.compile(
    r"Unknown command line argument|error: unknown (option|pass)"
    r"|:\d+:\d+: error: (?!in function|global data)"
)
_BAD_CHECKS, _NOT_FOUND, _SIGNALLED = 2, 127, 128


class _Failure(NamedTuple):
    line: int
    command: str
    status: int
    output: str

    @property
    def cause(self) -> str:
        """Empty for a tool that ran and said no."""
        if self.status == _NOT_FOUND:
            return "missing-tool"
        is_signal = not 0 <= self.status <= _SIGNALLED
        return "crash" if is_signal or any(text in self.output for text in _CRASH_REPORTS) else ""

    @property
    def is_malformed(self) -> bool:
        """Whether the tool refused its options or its input, as opposed to a function in it."""
        if self.tool.lower().startswith("filecheck"):
            return self.status == _BAD_CHECKS
        return bool(_REFUSAL.search(self.output))

    @property
    def tool(self) -> str:
        words = self.command.partition(" -m harness ")[2] or self.command
        return words.split()[0].rpartition("/")[2]


def problems(test: TestFile, result: Any) -> list[Problem]:
    path, code, failures = str(test.path), result.code.name, list(_failures(result.output))
    repeat = f"lit -v {shlex.quote(path)}"
    if code == "XFAIL":
        return [
            Problem("lit", f"xfail-hides-{cause}", message, path, each.line, each.output, repeat)
            for cause, message, each in _hidden(failures)
        ]
    if not result.code.isFailure:
        return []
    if code != "FAIL" or not failures:
        timeout = re.search(r"^Timeout: (.*)", result.output, re.MULTILINE)
        message = {"XPASS": "it passes, but is marked XFAIL"}.get(code) or f"lit says {code}"
        message = f"a tool hung: {timeout[1].lower()}" if timeout else message
        detail = "" if timeout or code == "XPASS" else result.output.strip()
        line = failures[0].line if failures else 0
        return [Problem("lit", code.lower(), message, path, line, detail, repeat)]
    # What fails later in a pipeline only follows from the first failure.
    first = failures[0]
    repair = f"harness update {shlex.quote(path)}" if is_generated(test.text) else repeat
    if by_function := list(_by_function(test, first, repair)):
        return by_function
    what = {"crash": "crashed", "missing-tool": "is missing"}.get(first.cause)
    message = f"{first.tool} {what or f'failed with status {first.status}'}"
    return [Problem("lit", first.cause or "fail", message, path, first.line, first.output, repeat)]


def _hidden(failures: list[_Failure]) -> Iterator[tuple[str, str, _Failure]]:
    """The failures that XFAIL cannot have been meant for."""
    for each in failures:
        if each.cause == "crash":
            yield each.cause, f"XFAIL hides a crash of {each.tool}", each
        elif each.cause:
            yield each.cause, f"XFAIL hides that {each.tool} is missing", each
        elif each is failures[0] and each.is_malformed:
            yield "bad-test", f"XFAIL hides that {each.tool} cannot read this test", each


def _failures(log: str) -> Iterator[_Failure]:
    line, command, output = 0, "", list[str]()
    for text in log.split("\n"):
        if found := re.fullmatch(r"# RUN: at line (\d+)", text):
            line = int(found[1])
        elif text.startswith("# executed command: "):
            command, output = text.partition(": ")[2], []
        elif text.startswith("# |"):
            output.append(text[4:])
        elif found := re.fullmatch(r"# error: command failed with exit status: (-?\d+)", text):
            yield _Failure(line, command, int(found[1]), "\n".join(output))


def _by_function(test: TestFile, failure: _Failure, command: str) -> Iterator[Problem]:
    """From the diff that our FileCheck prints first, whose hunks are headed by their LABEL."""
    if not failure.output.startswith("--- "):
        return
    hunks = re.findall(r"^@@ .*? @@(.*)\n((?:[-+ ].*\n)*)", f"{failure.output}\n", re.MULTILINE)
    for label, group in groupby(hunks, key=lambda hunk: hunk[0].strip()):
        words = map(unquote, re.findall(r'"[^"]*"|[-\w.$]+', label))
        names = [word for word in words if word in test.functions]
        subject = f"@{names[-1]}" if names else label or "the output"
        line = test.functions[names[-1]] if names else failure.line
        message = f"{subject} does not match its checks under RUN line {failure.line}"
        diff = "...\n".join(body for _, body in group).rstrip("\n")
        yield Problem("lit", "mismatch", message, str(test.path), line, diff, command)
