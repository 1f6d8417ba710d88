"""The blocks in which a call of FileCheck fails, as values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from harness.errors import Error
from harness.filecheck.command_line import read_arguments, settings_from
from harness.filecheck.diff import hunks
from harness.filecheck.run import CheckFile
from harness.filecheck.source import CheckError, as_text


class Mismatch(NamedTuple):
    label: str  # the pattern of the LABEL that opens the block, if there is one
    line: int  # of the directive that failed; 0 if it stands on the command line
    diff: str


def mismatches(words: list[str], preset: str, checks: bytes, text: bytes) -> Iterator[Mismatch]:
    """There are none if we cannot read the options or the checks, which another checker may."""
    try:
        settings = settings_from(read_arguments("", words, preset))
        file = CheckFile("", checks.decode("latin-1"), settings)
    except (Error, CheckError):
        return
    matcher = file.match("", text.decode("latin-1"))
    for block in matcher.failures:
        span = block.culprit.pattern.span
        line = span.source.position(span.start)[0] if span.source is file.source else 0
        label = block.label.pattern.span.text if block.label else ""
        diff = "\n...\n".join("\n".join(rows) for _, rows in hunks(matcher, block))
        yield Mismatch(as_text(label).strip(), line, as_text(diff))
