"""A test without its generated lines, and with the places where new ones go."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from harness.dialects import sources
from harness.dialects.sources import Slot
from harness.runner.testfile import TestFile
from harness.update.hand_written import HandWritten, put_back
from harness.update.header import UNUSED_NOTE, disabled_lines
from harness.update.owners import directive_pattern, markers_of, owners_of


@dataclass
class OldBlock:
    prefix: str
    function: str  # the one that it stood in
    label: str
    patterns: list[str] = field(default_factory=list)


class Skeleton:
    """With `everything`, even the directives that stand outside any function are taken out."""

    def __init__(
        self,
        test: TestFile,
        keyword_lines: Collection[int],
        prefixes: Collection[str],
        only: Collection[str],
        everything: bool,
        kept: HandWritten,
    ) -> None:
        self.test, self.keyword_lines, self.only = test, keyword_lines, only
        self.markers = markers_of(test)
        self.lines: list[str] = []
        self.old: list[OldBlock] = []
        self.kept_prefixes: set[str] = set()
        self.start = "\ufeff" * test.text.startswith("\ufeff")
        first = next((line for line in test.lines if line != "\n"), "")
        self.newline = "\r\n" if first.endswith("\r\n") else "\n"
        self._disabled, self._kept, self._lifted = disabled_lines(test), kept, set[int]()
        self._read(directive_pattern(test, prefixes), everything)
        starts = {each.name: each.first for each in test.definitions}
        slots = sources.slots(test.language, self.lines)
        self.excluded = {name for name in slots if starts[name] in self._disabled}
        self.excluded.update(kept.functions)
        self.slots = {name: slot for name, slot in slots.items() if name not in self.excluded}
        firsts = (each.first - 1 for each in sources.definitions(test.language, self.lines))
        self.end = Slot(len(self.lines), test.comment_marker)
        self.before_functions = Slot(next(firsts, len(self.lines)), test.comment_marker)

    def _is_bare(self, line: str) -> bool:
        return bool(line.strip()) and line.strip() in self.markers

    def _read(self, directive: re.Pattern[str], everything: bool) -> None:
        owners, marker = owners_of(self.test, directive), self.markers[0]
        markers = tuple(self.markers)
        in_footer, was_generated, block = False, False, None
        for number, line in enumerate(self.test.lines, 1):
            line = line.removeprefix("\ufeff") if number == 1 else line
            text, owner = line.strip(), owners.get(number)
            is_on = number not in self._disabled and owner not in self._kept.functions
            found = directive.search(line) if number not in self.keyword_lines else None
            is_whole_line = text.startswith(markers)
            if found and is_whole_line and line[: found.start()].strip(f"{marker} \t"):
                found = None  # something else, such as COM:, comes first
            is_rule = text == f"{marker}." and is_on and not self.only
            if is_rule or text == f"{marker * 2} {UNUSED_NOTE}".strip():
                in_footer, was_generated, block = True, True, None
                continue
            in_footer = in_footer and found is not None
            is_ours = in_footer or (owner in self.only if self.only else bool(owner or everything))
            if is_ours and number in self._kept.lines and is_whole_line:
                self._lifted.add(number)
                continue
            if found and is_on and is_ours and number not in self._kept.lines:
                prefix, suffix, pattern = found.groups("")
                if not block or block.prefix != prefix or suffix == "LABEL":
                    label = pattern.strip() if suffix == "LABEL" else ""
                    self.old.append(block := OldBlock(prefix, owner or "", label))
                block.patterns.append(pattern.strip())
                if not is_whole_line:
                    self.lines.append(line[: found.start()] + line[found.end() :])
                was_generated = is_whole_line
                continue
            block = None
            if self._is_bare(line) and is_on and is_ours and was_generated:
                continue
            if found:
                self.kept_prefixes.add(found[1])
            was_generated = False
            self.lines.append(line)

    def drop_trailing_separators(self) -> None:
        while self.lines and self._is_bare(self.lines[-1]):
            self.lines.pop()

    def filled(self, inserted: Mapping[int, Sequence[str]]) -> str:
        """Each key is the index of the line that its lines go before."""
        ahead = defaultdict[int, list[str]](list)
        for index in sorted(inserted):
            ahead[min(index, len(self.lines))] += inserted[index]
        pieces = [self.start]
        for index, line in enumerate([*self.lines, ""]):
            if ahead[index] and index and not pieces[-1].endswith("\n"):
                pieces.append(self.newline)
            pieces += [*(text + self.newline for text in ahead[index]), line]
        if not self._lifted:
            return "".join(pieces)
        new = TestFile(self.test.path, "".join(pieces))
        return "".join(put_back(self.test.lines, self._lifted, new.lines))
