"""Named texts, places in them, and messages about those places in LLVM's format."""

from __future__ import annotations

import re
from bisect import bisect_left

_BLANK_RUN = re.compile("  +")

BOLD, RESET = "\x1b[1m", "\x1b[0m"
_SEVERITY_COLOURS = {"error": 31, "note": 30, "remark": 34}


def paint(text: str, colour: int) -> str:
    return f"\x1b[0;1;{colour}m{text}{RESET}"


def canonical(text: str, strict_whitespace: bool) -> str:
    """CRLF as LF and, unless whitespace is strict, each run of blanks as one space."""
    text = text.replace("\r\n", "\n")
    return text if strict_whitespace else _BLANK_RUN.sub(" ", text.replace("\t", " "))


def as_text(text: str) -> str:
    """From one character for each byte, back to what those spell in UTF-8."""
    return text.encode("latin-1").decode("utf-8", "surrogateescape")


class Buffer:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self._newlines: list[int] | None = None

    def line_start(self, offset: int) -> int:
        start = self.text.rfind("\n", 0, offset) + 1
        return self.text.rfind("\r", start, offset) + 1 or start

    def line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        end = max(len(self.text), offset) if end < 0 else end
        return end if (earlier := self.text.find("\r", offset, end)) < 0 else earlier

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column, both counted from 1."""
        if self._newlines is None:
            self._newlines = [found.start() for found in re.finditer("\n", self.text)]
        return bisect_left(self._newlines, offset) + 1, offset - self.line_start(offset) + 1


class Message:
    """A diagnostic. With a source it quotes the line, and marks it from `start` up to `end`."""

    def __init__(
        self, severity: str, text: str, source: Buffer | None = None, start: int = 0, end: int = 0
    ) -> None:
        self.severity = severity
        self.text = text
        self.source = source
        self.start = start
        self.end = end

    def render(self, colour: bool = False) -> str:
        source = self.source
        if source is None:
            return f"{self.severity}: {self.text}\n" if self.severity else f"{self.text}\n"
        line, column = source.position(self.start)
        place, severity = f"{source.name}:{line}:{column}: ", f"{self.severity}: "
        quoted = source.text[self.start - column + 1 : source.line_end(self.start)]
        # Where a character may be several bytes, a caret would point at the wrong one.
        marks = self._marks(quoted, column - 1) + "\n" if quoted.isascii() else ""
        if not colour:
            return f"{place}{severity}{self.text}\n{quoted.expandtabs()}\n{marks}"
        severity = paint(severity, _SEVERITY_COLOURS[self.severity])
        heading = f"{BOLD}{place}{RESET}{severity}{BOLD}{self.text}\n{RESET}"
        return f"{heading}{quoted.expandtabs()}\n{marks and paint(marks, 32)}"

    def _marks(self, quoted: str, column: int) -> str:
        width = min(self.end - self.start, len(quoted) - column)
        marks, shown = " " * column + "^" + "~" * (width - 1), ""
        if "\t" not in quoted:
            return marks
        for mark, character in zip(marks, quoted + " "):
            shown += mark * (8 - len(shown) % 8 if character == "\t" else 1)
        return shown


class CheckError(Exception):
    """The check file or the options are at fault, or a pattern cannot be filled in."""

    def __init__(self, *messages: Message) -> None:
        super().__init__(messages[0].text)
        self.messages = messages


class Span:
    """A stretch of a source that a parser consumes from the front."""

    __slots__ = ("end", "source", "start")

    def __init__(self, source: Buffer, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    def __bool__(self) -> bool:
        return self.start < self.end

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def copy(self) -> Span:
        return Span(self.source, self.start, self.end)

    def find(self, needle: str) -> int:
        """The needle's offset in the source, or -1."""
        return self.source.text.find(needle, self.start, self.end)

    def starts_with(self, prefix: str) -> bool:
        return self.source.text.startswith(prefix, self.start, self.end)

    def accept(self, prefix: str) -> bool:
        found = self.starts_with(prefix)
        self.start += len(prefix) * found
        return found

    def take(self, pattern: re.Pattern[str]) -> Span | None:
        found = pattern.match(self.source.text, self.start, self.end)
        return self.take_until(found.end()) if found else None

    def take_until(self, offset: int) -> Span:
        taken = Span(self.source, self.start, offset)
        self.start = offset
        return taken

    def skip_blanks(self) -> Span:
        while self.start < self.end and self.source.text[self.start] in " \t":
            self.start += 1
        return self

    def drop_trailing_blanks(self) -> Span:
        while self.start < self.end and self.source.text[self.end - 1] in " \t":
            self.end -= 1
        return self

    def error(self, text: str) -> CheckError:
        return self.error_at(self.start, text)

    def error_at(self, offset: int, text: str) -> CheckError:
        return CheckError(Message("error", text, self.source, offset))
