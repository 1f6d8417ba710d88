"""A test file as text. What its RUN lines mean is for lit to say: see `script`."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path

from harness.dialects import llvm_ir, sources
from harness.dialects.dialect import unnumbered
from harness.errors import Error
from harness.files import decode, encode

IGNORED_FOLDERS = ("Inputs", "Output", "build", "venv", ".venv")


class TestFile:
    __test__ = False  # whatever pytest makes of its name

    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self.language = path.suffix
        self.text = decode(path.read_bytes()) if text is None else text
        self.lines: list[str] = re.findall(r"[^\n]*\n|[^\n]+", self.text)  # with their ends

    def part(self, name: str, text: str) -> TestFile:
        """One that `split-file` makes of it, which may be in another language."""
        part = TestFile(self.path, text)
        if (suffix := Path(name).suffix) in sources.COMMENT_MARKERS:
            part.language = suffix
        else:
            part.comment_marker = self.comment_marker
        return part

    @cached_property
    def definitions(self) -> list[sources.Definition]:
        return sources.definitions(self.language, self.lines)

    @cached_property
    def definitions_by_name(self) -> dict[str, list[sources.Definition]]:
        """The parts of a split file may each have a function of one name."""
        found: dict[str, list[sources.Definition]] = {}
        for each in self.definitions:
            found.setdefault(unnumbered(each.name), []).append(each)
        return found

    @cached_property
    def starts(self) -> dict[str, int]:
        """The line on which each function starts."""
        return {each.name: each.first for each in self.definitions}

    @cached_property
    def functions(self) -> dict[str, int]:
        """The first line of each function in LLVM IR."""
        return {name: first for name, first, _ in llvm_ir.definitions(self.lines)}

    @cached_property
    def bodies(self) -> dict[str, int]:
        """The first line of each function that has code, in whichever language."""
        if self.language not in (".mlir", ".mir"):
            return self.functions
        return {
            name: first
            for name, first, last in self.definitions
            if first < last or "return" in self.lines[first - 1]
        }

    @cached_property
    def comment_marker(self) -> str:
        if (marker := sources.comment_marker(self.language, self.lines)) is None:
            raise Error("cannot tell from its RUN lines how a comment starts", self.place(1))
        return marker

    def shift_of(self, checks: bytes) -> int | None:
        """What to add to a line of a check file that is a part of it; None if it is no part."""
        whole = encode(self.text)
        # A part may have blank lines in place of what precedes it.
        part = checks if checks == whole else checks.lstrip(b"\r\n")
        if (start := whole.find(part)) < 0:
            return None
        return whole.count(b"\n", 0, start) - checks.count(b"\n", 0, len(checks) - len(part))

    def place(self, line: int) -> str:
        return f"{self.path}:{line}"


def as_argument(path: Path) -> str:
    """The path as a command must be given it, if it is not to be taken for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)
