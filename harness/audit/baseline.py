"""The ratchet: a file of the faults that a suite has today, so that only new ones count."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from harness.errors import Error
from harness.files import decode, encode, write_atomically
from harness.runner.discovery import Found

FORMAT_VERSION = 2
_STALE, _WHOLE_FILE = "update/stale", "*"  # format 1 did not say which functions were stale
_ANY_TEST = "*"
_HEADER = "# harness baseline, format "
_LEGEND = "# Between tabs: the file, the stage and kind, what it is about, and how often."
_ROW = re.compile(r"([^\t]+)\t([a-z]+/[-a-z]+)\t([^\t]*)\t([0-9]+)")


class Entry(NamedTuple):
    """It has no line number, so that it outlasts edits elsewhere in the file."""

    path: str  # from the baseline's folder
    kind: str  # such as audit/label-only
    subject: str


class Baseline:
    def __init__(self, file: Path, is_rewritten: bool = False) -> None:
        """One that `is_rewritten` accepts everything."""
        self.file, self.is_rewritten = file, is_rewritten
        self._folder = file.absolute().parent.resolve()
        is_new = is_rewritten and not (file.is_file() and file.stat().st_size)
        self._recorded = Counter[Entry]() if is_new else _read(file)
        self._met = Counter[Entry]()
        self.whole_files: list[Path] = []  # those that such an entry has covered in this run

    def accepts(self, path: Path, kind: str, subjects: Iterable[str]) -> bool:
        name = self._name(path)
        if (
            not self.is_rewritten
            and kind == _STALE
            and self._recorded[Entry(name, kind, _WHOLE_FILE)]
        ):
            self.whole_files.append(path)
            subjects = [_WHOLE_FILE]
        entries = [Entry(name, kind, " ".join(subject.split())) for subject in subjects]
        self._met.update(entries)
        return self.is_rewritten or all(self._met[e] <= self._recorded[e] for e in entries)

    def accepts_reason(self, suite: Path, kind: str, reason: str) -> bool:
        """Such an entry covers any number of functions, in any test of the suite."""
        entry = Entry(self._name(suite / _ANY_TEST), kind, " ".join(reason.split()))
        if self.is_rewritten or self._recorded[entry]:
            self._met[entry] = 1
        return entry in self._met

    def conclude(self, found: Found, was_judged: Callable[[Path, str], bool]) -> list[str]:
        """Writes the file or, if it was only read, gives the entries that are no longer needed.

        `was_judged` says whether this run would have met a kind of entry in a test. Others stay.
        """
        tests = {self._name(test.path): test.path for test in found.tests}
        folders = [folder.resolve() for folder in found.folders]

        def is_settled(entry: Entry) -> bool:
            if entry.path in tests:
                return was_judged(tests[entry.path], entry.kind)
            path = Path(os.path.normpath(self._folder / entry.path))
            if path.name == _ANY_TEST and path.parent.exists():
                own = (each for each in tests.values() if path.parent in each.resolve().parents)
                is_whole = any(map(path.parent.is_relative_to, folders))
                return is_whole and all(was_judged(each, entry.kind) for each in own)
            return not path.exists() or any(map(path.is_relative_to, folders))

        unmet = self._recorded - self._met
        if not self.is_rewritten:
            return [" ".join(entry).rstrip() for entry in sorted(filter(is_settled, unmet))]
        kept = self._met + Counter({e: count for e, count in unmet.items() if not is_settled(e)})
        rows = (f"{_escaped(e.path)}\t{e.kind}\t{e.subject}\t{count}" for e, count in kept.items())
        lines = [f"{_HEADER}{FORMAT_VERSION}", _LEGEND, *sorted(rows), ""]
        write_atomically(self.file, encode("\n".join(lines)))
        return []

    def _name(self, path: Path) -> str:
        real = path.absolute().parent.resolve() / path.name
        return Path(os.path.relpath(real, self._folder)).as_posix()


def is_baseline(text: str) -> bool:
    return text.removeprefix("\ufeff").startswith(_HEADER)


def _escaped(path: str) -> str:
    return re.sub(r"[%\t\r\n]|^#", lambda found: f"%{ord(found[0]):02X}", path)


def _read(file: Path) -> Counter[Entry]:
    if not file.exists():
        raise Error(f"{file}: there is no such baseline; --write-baseline makes one")
    header, *lines = re.split(r"\r?\n", decode(file.read_bytes()).removeprefix("\ufeff"))
    if not header.startswith(_HEADER):
        raise Error(f"this is no baseline: it does not start with '{_HEADER}N'", f"{file}:1")
    if (version := header.removeprefix(_HEADER).strip()) not in ("1", str(FORMAT_VERSION)):
        message = f"this harness reads the formats up to {FORMAT_VERSION}, not {version}"
        raise Error(message, f"{file}:1")
    entries = Counter[Entry]()
    for number, line in enumerate(lines, 2):
        if row := _ROW.fullmatch(line.rstrip()):
            subject = _WHOLE_FILE if (version, row[2]) == ("1", _STALE) else row[3]
            entries[Entry(unquote(row[1], errors="surrogateescape"), row[2], subject)] += int(
                row[4]
            )
        elif line.strip() and not line.startswith("#"):
            raise Error("expected four fields between tabs", f"{file}:{number}", line)
    return entries
