"""Tells the directives that people wrote from those that were generated, and keeps them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from harness.dialects import DIALECTS, Dialect, Written
from harness.dialects.format import CheckFormat
from harness.runner.testfile import TestFile
from harness.update.header import UNUSED_NOTE, disabled_lines
from harness.update.outputs import Checked
from harness.update.owners import directive_pattern, owners_of

_OPENS_A_BLOCK = ("LABEL", "SAME")


class HandWritten(NamedTuple):
    functions: Collection[str] = ()  # that have no generated check, and so are left as they are
    lines: Collection[int] = ()  # of the other such directives, from 1


def hand_written(
    test: TestFile,
    keyword_lines: Collection[int],
    runs: Sequence[Checked],
    format_: CheckFormat,
    writer: str,
    only: Collection[str],
) -> HandWritten:
    """A directive is generated if a dialect of its prefix could have written it just so."""
    # The RUN lines may have changed since, so the NOTE has a say as well.
    noted = {each for each in DIALECTS.values() if each.script == writer}
    dialects = defaultdict[str, set[Dialect]](noted.copy)
    for run in runs:
        for prefix in run.prefixes:
            dialects[prefix].add(run.dialect)
    is_exact = any(run.is_exact for run in runs)
    return not_written_by(dialects, test, keyword_lines, format_, is_exact, only)


def not_written_by(
    dialects: Mapping[str, Collection[Dialect]],
    test: TestFile,
    keyword_lines: Collection[int],
    format_: CheckFormat,
    is_exact: bool,
    only: Collection[str] = (),
) -> HandWritten:
    """`dialects` has those that may have written the directives of each prefix."""
    directive, skipped = directive_pattern(test, dialects), {*keyword_lines, *disabled_lines(test)}
    owners, rule = owners_of(test, directive), f"{test.comment_marker}."
    own, generated = set[int](), set[str]()
    previous, in_section, in_footer = None, False, False
    for number, line in enumerate(test.lines, 1):
        found = number not in skipped and directive.search(line)
        if not found or "COM:" in line[: found.start(1)]:
            following = (each for each in test.lines[number:] if not directive.search(each))
            in_section = line.strip() == rule and next(following, "").strip() == rule
            in_footer = in_footer or UNUSED_NOTE in line
            continue
        is_whole_line = not line[: found.start()].strip("\ufeff \t")
        written = Written(line[found.end(1) : found.end()].rstrip(), previous, in_section, is_exact)
        is_listed = in_footer and written.text == ": {{.*}}"
        if is_listed or (
            is_whole_line and any(d.could_write(written, format_) for d in dialects[found[1]])
        ):
            generated.update([owners.get(number, "")] if found[2] not in _OPENS_A_BLOCK else [])
        else:
            own.add(number)
        previous = previous if number in own else found[2] or ""
    own = {number for number in own if not only or owners.get(number) in only}
    functions = {owners[number] for number in own if number in owners} - generated
    return HandWritten(functions, {number for number in own if owners.get(number) not in functions})


def put_back(old: Sequence[str], kept: Collection[int], new: Sequence[str]) -> list[str]:
    """`new` was made of the old lines without the kept ones. Each follows what it followed."""
    rest = [line for number, line in enumerate(old, 1) if number not in kept]
    places = {len(rest): len(new)}  # for each count of lines of the rest, that of new ones
    matcher = SequenceMatcher(None, list(map(_gist, rest)), list(map(_gist, new)), autojunk=False)
    for _, first, last, start, end in reversed(matcher.get_opcodes()):
        places |= {n + 1: min(start + n + 1 - first, end) for n in range(first, last)}
    lines, earlier = list(new), len(kept)
    for number in sorted(kept, reverse=True):
        earlier -= 1
        line, place = old[number - 1], places.get(number - 1 - earlier, 0)
        lines.insert(place, line if line.endswith("\n") or place == len(lines) else f"{line}\n")
    return lines


def _gist(line: str) -> str:
    return re.sub(r"\s+", "", line)
