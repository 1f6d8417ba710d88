"""--diff: for each block that failed, what its directives expect against what is there.

Matching stops at a block's first failure. To show the rest, the directives are laid beside the
lines one by one, and after each mismatch the nearest pair that matches again is sought.
"""

from __future__ import annotations

import re
from copy import copy
from difflib import SequenceMatcher
from itertools import groupby

from harness.filecheck.directives import Directive
from harness.filecheck.matcher import FailedBlock, Matcher
from harness.filecheck.pattern import Substitution
from harness.filecheck.regex import parser
from harness.filecheck.regex.nodes import Mark
from harness.filecheck.source import CheckError, paint

_CONTEXT = 3
_RESYNC_REACH = 40
_LIKENESS_REACH = 400
_SIMILAR = 0.6
_UNKNOWN_GROUP = 1000  # past the groups of any real pattern
_UNKNOWN_VALUE = "[^ ,()]+"
_COLOURS = {"-": 31, "+": 32, "@": 36}


def diff(matcher: Matcher, checks_name: str, colour: bool = False) -> str:
    lines = [f"--- {checks_name} (expected)", f"+++ {matcher.subject.source.name} (actual)"]
    for block in matcher.failures:
        lines += (line for header, rows in hunks(matcher, block) for line in (header, *rows))
    return "".join(
        f"{paint(line, _COLOURS[line[0]]) if colour and line[0] in _COLOURS else line}\n"
        for line in lines
    )


def hunks(matcher: Matcher, block: FailedBlock) -> list[tuple[str, list[str]]]:
    """Each has its header and its lines."""
    return _Alignment(matcher, block).hunks()


class _Alignment:
    def __init__(self, matcher: Matcher, block: FailedBlock) -> None:
        self.subject, self.variables, self.block = matcher.subject, matcher.variables, block
        self.variables.strings = block.strings
        for variable, value in block.numbers:
            variable.value = value
        text = self.subject.text
        # The line on which the last good directive matched is the first; only its rest is left.
        start = text.rfind("\n", 0, block.start) + 1
        stop = block.end - text.endswith("\n", start, block.end)
        self.lines = [found.span() for found in re.compile("^.*", re.M).finditer(text, start, stop)]
        self.first_number = self.subject.source.position(start)[0]
        self.directives = [
            directive
            for step in block.steps
            for directive in [*step.preceding, *[step.directive] * min(step.directive.count, 1000)]
        ]
        self.missing: dict[int, list[str]] = {}  # expected before each line
        self.unwanted: set[int] = set()
        self.lost: set[str] = set()  # variables whose definitions did not match

    def hunks(self) -> list[tuple[str, list[str]]]:
        self._align()
        if not (self.missing or self.unwanted):
            self._expect(self.block.culprit, 1)  # it is wrong in a way that no one line shows
        text = self.subject.text
        earlier = text[: self.lines[0][0]].rsplit("\n", _CONTEXT + 1)[-_CONTEXT - 1 : -1]
        rows = [f" {line}" for line in earlier]
        for index, (start, end) in enumerate([*self.lines, (0, -1)]):
            rows += (f"-{expected}" for expected in self.missing.get(index, []))
            if end >= 0:
                rows.append(("+" if index in self.unwanted else " ") + text[start:end])
        changed = [index for index, row in enumerate(rows) if row[0] != " "]
        shown = {
            near for index in changed for near in range(index - _CONTEXT, index + _CONTEXT + 1)
        }
        title = f" {self.block.label.pattern.span.text}" if self.block.label else ""
        expected_at = actual_at = self.first_number - len(earlier)
        output = []
        for is_shown, group in groupby(enumerate(rows), lambda item: item[0] in shown):
            hunk = [row for _, row in group]
            expected, actual = (sum(row[0] != other for row in hunk) for other in "+-")
            if is_shown:
                header = f"@@ -{expected_at},{expected} +{actual_at},{actual} @@{title}"
                output.append((header, hunk))
            expected_at, actual_at = expected_at + expected, actual_at + actual
        return output

    def _align(self) -> None:
        # The last line that was matched, and the offset up to which it was.
        line, column = (0 if self.block.start else -1), self.block.start
        excluded: list[Directive] = []
        dag_ends: dict[int, int] = {}
        index = 0
        while index < len(self.directives):
            directive = self.directives[index]
            if directive.kind != "DAG" and dag_ends:
                (line, column), dag_ends = max(dag_ends.items()), {}
            if directive.kind == "NOT":
                excluded.append(directive)
                index += 1
                continue
            if directive.kind in ("NEXT", "EMPTY"):
                index, found, end = self._follow(index, line)
            else:
                index, (found, end) = index + 1, self._locate(directive, line, column, dag_ends)
            self._mark_excluded(excluded, column, found)
            excluded = []
            if directive.kind == "DAG":
                dag_ends[found] = end
            else:
                line, column = found, end

    def _follow(self, index: int, line: int) -> tuple[int, int, int]:
        """Lay a NEXT beside the next line. Returns the next directive, the line and the offset."""
        run = 1
        while run < _RESYNC_REACH and self._kind(index + run) in ("NEXT", "EMPTY"):
            run += 1
        for cost in range(2 * _RESYNC_REACH):
            for dropped in sorted(range(min(cost + 1, run)), key=lambda n: abs(cost - 2 * n)):
                there = line + 1 + cost - dropped
                lost = self.lost | self._defined_by(self.directives[index : index + dropped])
                end = self._match_end(self.directives[index + dropped], there, lost=lost)
                if end is not None:
                    self._replace(index, dropped, line + 1, there)
                    return index + dropped + 1, there, end
        # The next block's label is no candidate.
        available = len(self.lines) - (self.directives[-1].kind == "LABEL")
        there = line + (line + 1 < available)
        self._replace(index, 1, line + 1, there + 1)
        return index + 1, there, self.lines[there][1]

    def _defined_by(self, directives: list[Directive]) -> set[str]:
        patterns = [directive.pattern for directive in directives]
        return {name for pattern in patterns for name in pattern.string_groups}

    def _kind(self, index: int) -> str:
        return self.directives[index].kind if index < len(self.directives) else ""

    def _replace(self, index: int, dropped: int, first_line: int, end_line: int) -> None:
        for directive in self.directives[index : index + dropped]:
            self._expect(directive, first_line)
        self.unwanted.update(range(first_line, end_line))

    def _locate(
        self, directive: Directive, line: int, column: int, taken: dict[int, int]
    ) -> tuple[int, int]:
        """Where a directive that may skip lines matches or, failing that, comes closest."""
        if directive.kind == "EOF":
            return len(self.lines) - 1, self.block.end
        is_same = directive.kind == "SAME"
        for there in range(max(line, 0), line + 1 if is_same else len(self.lines)):
            end = self._match_end(directive, there, taken.get(there, column))
            if end is not None:
                return there, end
        likeness = SequenceMatcher(b=self._expected(directive), autojunk=False)
        best, best_ratio = line if is_same else None, _SIMILAR
        for there in () if is_same else range(line + 1, len(self.lines))[:_LIKENESS_REACH]:
            likeness.set_seq1(self.subject.text[slice(*self.lines[there])].strip())
            if there not in taken and likeness.quick_ratio() > best_ratio < likeness.ratio():
                best, best_ratio = there, likeness.ratio()
        self._expect(directive, line + 1 if best is None else best)
        if best is None:
            return line, column
        self.unwanted.add(best)
        return best, self.lines[best][1]

    def _mark_excluded(self, excluded: list[Directive], column: int, last_line: int) -> None:
        for there, (_, end) in enumerate(self.lines[: last_line + 1]):
            if end >= column and any(
                self._match_end(d, there, column) is not None for d in excluded
            ):
                self.unwanted.add(there)

    def _expect(self, directive: Directive, before: int) -> None:
        before = min(before, len(self.lines))
        # Indent it like the line that it stands beside.
        start, end = self.lines[min(before, len(self.lines) - 1)]
        indent = " " * self.subject.text.startswith(" ", start, end)
        self.missing.setdefault(before, []).append(indent + self._expected(directive))
        self.lost |= self._defined_by([directive])

    def _expected(self, directive: Directive) -> str:
        """The pattern, with the value in place of each use of a known variable."""
        span, pieces = directive.pattern.span, []
        text, done = span.source.text, span.start
        self.variables.line.value = directive.pattern.line
        for substitution in directive.pattern.substitutions:
            try:
                value = substitution.value(self.variables)
            except CheckError:
                continue
            pieces += [text[done : text.rfind("[[", done, substitution.span.start)], value]
            done = substitution.span.end + 2
        return "".join(pieces) + text[done : span.end]

    def _match_end(
        self, directive: Directive, line: int, column: int = 0, lost: set[str] | None = None
    ) -> int | None:
        """Match within one line. A variable whose definition failed takes what it finds."""
        if not 0 <= line < len(self.lines):
            return None
        start, end = self.lines[line]
        if directive.kind in ("EMPTY", "EOF"):
            return end if start == end else None
        pattern = copy(directive.pattern)
        pattern.parts, pattern.string_groups = [], dict(pattern.string_groups)
        unknown = lost or self.lost
        for group, part in enumerate(directive.pattern.parts, _UNKNOWN_GROUP):
            if isinstance(part, Substitution) and part.span.text in unknown:
                pattern.string_groups[part.span.text] = group
                anything, _ = parser.parse(_UNKNOWN_VALUE, 0, False)
                pattern.parts += [Mark(group, closes=False), *anything, Mark(group, closes=True)]
            else:
                pattern.parts.append(part)
        try:
            match = pattern.match(self.subject, max(start, column), end, self.variables)
        except CheckError:
            return None
        if match:
            self.lost -= pattern.string_groups.keys()
        return match.end if match else None
