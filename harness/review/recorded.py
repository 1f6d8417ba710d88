"""Reads back from a test's directives the code that they record."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from harness.dialects import DIALECTS, OWN_SCRIPT, sources
from harness.review.changes import OUTSIDE, Code
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.update import header
from harness.update.hand_written import not_written_by
from harness.update.outputs import Owned
from harness.update.owners import (
    ATTRIBUTES_REMARK,
    directive_pattern,
    headings,
    markers_of,
    owners_of,
)
from harness.update.ownership import readers_in, span_of

_PREFIX_OPTION = re.compile(r"\s--?check-prefix(es)?(=|\s+)\S+")
_VARIABLE = re.compile(r"([%#@^]?)\[\[\$?(\w+)(?::((?:\[[^]]*\]|[^]])*))?\]\]")
_ESCAPE = re.compile(r"\{\{((?:\\[{[])+)\}\}")
_GLOBAL = re.compile(r"(META|DBG|DIASSIGNID|PROF|TBAA|TBAA_STRUCT|RNG|LOOP|ACC_GRP)\d+$")


class Reader(NamedTuple):
    """A call of a checker that takes its directives from the test."""

    line: int
    command: str  # of its RUN line, without the prefixes
    prefixes: Sequence[str]
    span: range  # of the lines that it reads


class Directive(NamedTuple):
    prefix: str
    suffix: str
    pattern: str
    is_generated: bool


class Recorded:
    def __init__(self, script: Script) -> None:
        self.script, self.file = script, script.file
        self.readers = [_reader(script, each) for each in readers_in(script)]
        self.prefixes = {prefix for each in self.readers for prefix in each.prefixes}
        self.directives: dict[int, Directive] = {}  # by their lines
        # The function of each directive, and of the empty comments between them.
        self.owners: dict[int, str] = {}
        self.footer: set[int] = set()  # the list of unused prefixes
        self.parts: dict[range, TestFile] = {}  # that checkers read, by their lines
        spans = defaultdict[tuple[str, range], list[Owned]](list)
        for each in readers_in(script):
            spans[each.part, span_of(each, self.file)].append(each)
        for (name, span), readers in spans.items():
            text = "\n" * (span.start - 1) + "".join(
                self.file.lines[span.start - 1 : span.stop - 1]
            )
            self.parts[span] = self.file.part(name, text) if name else self.file
            self._read(self.parts[span], readers)

    def code(self, reader: Reader) -> dict[str, Code]:
        blocks = defaultdict[str, list[Directive]](list)
        for number, each in self.directives.items():
            if number in reader.span and each.prefix in reader.prefixes:
                blocks[self.owners[number]].append(each)
        return {name: _code(name, block) for name, block in blocks.items()}

    def written(self) -> dict[str, list[str]]:
        """Each function's directives as the file has them."""
        found = defaultdict[str, list[str]](list)
        for number in sorted(self.owners):
            found[self.owners[number]].append(self.file.lines[number - 1].rstrip())
        return found

    def line_of(self, function: str) -> int:
        own = (number for number, owner in self.owners.items() if owner == function)
        return self.file.starts.get(function) or min(own, default=1)

    def _read(self, part: TestFile, readers: Sequence[Owned]) -> None:
        prefixes = {prefix for each in readers for prefix in each.checker.prefixes}
        pattern, markers = directive_pattern(part, prefixes), markers_of(part)
        owners = owners_of(part, pattern)
        is_exact = any(each.checker.switch("strict-whitespace") for each in readers)
        own = set(self._hand_written(part, prefixes, is_exact, owners))
        labelled, in_footer, labels = OUTSIDE, False, Counter[tuple[str, str]]()
        for number, line in enumerate(part.lines, 1):
            text = line.strip("\ufeff \t\r\n")
            found = number not in self.script.keyword_lines and pattern.search(line)
            if found and "COM:" in line[: found.start(1)]:
                found = None
            is_listed = bool(found) and text.endswith(": {{.*}}")
            in_footer = header.UNUSED_NOTE in line or (in_footer and is_listed)
            is_rule = text == f"{markers[0]}."
            if in_footer:
                self.footer.add(number)
            elif found or is_rule or (text and text in markers):
                # A function that the compiler has made has only its LABEL to go by.
                if is_rule or (found and found[2] == "LABEL"):
                    labelled = _named(found[3]) if found and number not in owners else OUTSIDE
                    if found and labelled:
                        labels[found[1], labelled] += 1
                        count = labels[found[1], labelled]
                        labelled += f"#{count}" if count > 1 else ""
                self.owners[number] = OUTSIDE if is_rule else owners.get(number, labelled)
            elif text:
                labelled = OUTSIDE
            if found and not in_footer:
                self.directives[number] = Directive(
                    found[1], found[2] or "", found[3], number not in own
                )
        self.owners |= {
            n: self.owners[n + 1] for n in headings(part, pattern) if n + 1 in self.owners
        }

    def _hand_written(
        self, part: TestFile, prefixes: Collection[str], is_exact: bool, owners: dict[int, str]
    ) -> Iterator[int]:
        """Their numbers, among those of lines that are no directives."""
        numbers = range(1, len(part.lines) + 1)
        if not header.is_generated(self.file.text):
            yield from numbers
            return
        writer, format_ = header.script_of(self.file.text), header.read_format(self.file)
        dialects = [each for each in DIALECTS.values() if writer in (each.script, OWN_SCRIPT)]
        dialects += DIALECTS["ir"], DIALECTS["asm"]
        kept = not_written_by(
            dict.fromkeys(prefixes, dialects), part, self.script.keyword_lines, format_, is_exact
        )
        yield from (*kept.lines, *header.disabled_lines(part))
        only = format_.values("function")
        for number in numbers:
            if owners.get(number) in kept.functions or (only and owners.get(number) not in only):
                yield number


def without_prefixes(command: str) -> str:
    return " ".join(_PREFIX_OPTION.sub("", command).split())


def _reader(script: Script, owned: Owned) -> Reader:
    command = without_prefixes(owned.run.written)
    return Reader(owned.run.number, command, owned.checker.prefixes, span_of(owned, script.file))


def _named(label: str) -> str:
    return sources.labelled(label) or label.strip().rstrip(":(")


def _code(function: str, block: Sequence[Directive]) -> Code:
    """Only generated checks stand for the whole of a function."""
    heading, lines = "", list[str]()
    is_whole = function != OUTSIDE and any(
        each.is_generated and each.suffix not in ("LABEL", "SAME") for each in block
    )
    for each in block:
        if not each.is_generated:
            # As a comment, so that it is shown but not counted.
            lines.append(f"; CHECK{'-' * bool(each.suffix)}{each.suffix}: {each.pattern.strip()}")
        elif is_whole and each.suffix in ("LABEL", "SAME"):
            heading += _readable(each.pattern.strip())
        elif each.pattern.lstrip().startswith(ATTRIBUTES_REMARK):
            lines.append(f"; {each.pattern.strip()}")
        else:
            padding = len("       ") if not each.suffix else len("  ")
            text = re.sub(rf"^ {{0,{padding}}}", "", each.pattern.rstrip())
            lines.append(_readable(f"NOT {text.strip()}" if each.suffix == "NOT" else text))
    return Code(heading, lines, is_whole)


def _readable(pattern: str) -> str:
    """With a plain name for each variable, whether it is defined there or used."""

    def name(found: re.Match[str]) -> str:
        sigil = found[1] or ("!" if _GLOBAL.match(found[2]) else "%")
        return sigil + found[2] + ":" * (found[3] == ".*:")

    plain = _VARIABLE.sub(name, pattern).replace("{{[^@]+}}", "")
    return _ESCAPE.sub(lambda found: found[1].replace("\\", ""), plain)
