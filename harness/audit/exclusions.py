"""A CHECK-NOT that passes only because it looks in the wrong part of its function."""

from __future__ import annotations

import re
from collections.abc import Iterator

from harness.audit.check_files import kept_file
from harness.audit.findings import Finding
from harness.dialects import TEXT, dialect_of
from harness.dialects.llvm_ir import without_comment
from harness.filecheck.pattern import Match
from harness.filecheck.ranges import Exclusion, Ranges, ranges
from harness.filecheck.source import as_text
from harness.files import decode, encode
from harness.runner.calls import CheckerCall
from harness.runner.testfile import TestFile
from harness.runner.transcript import Transcript

_FIX = "move it so that it covers that line, or check for the line if it is meant to be there"
_OPEN_NAME = re.compile(r"[%@^][-\w.$]*$")
_REMARK = re.compile(r"(^|\s)(#|//)(\s|#|$)")


def misplaced(transcript: Transcript) -> Iterator[Finding]:
    script = transcript.script
    for call in transcript.checkers if transcript.has_checked else ():
        if call.status or not (call.checks and call.input) or b"-NOT" not in call.checks:
            continue
        dialect, words = dialect_of(decode(call.input)), list(call.command.words[1:])
        if dialect is TEXT or not (found := ranges(words, call.preset, call.checks, call.input)):
            continue
        owners, other = dialect.owners(decode(call.input)), kept_file(script, call.check_file)
        for exclusion in found.exclusions:
            directive = exclusion.directive
            line = directive.span.source.position(directive.span.start)[0]
            own_line = 0 if other else _line_in_test(script.file, call, line)
            function = _function_of(exclusion, found, owners, script.file, own_line)
            lines = [n for n in owners if owners[n] == function]
            if not _is_bounded(exclusion, found, lines) and (
                culprit := _missed(exclusion, found, lines)
            ):
                problem = f"this {directive.description} does not search '{culprit}' in @{function}"
                place = line if other else own_line or script.sites[call.site].line
                yield Finding(place, "misplaced-not", problem, _FIX, file=other)


def _line_in_test(test: TestFile, call: CheckerCall, line: int) -> int:
    shift = test.shift_of(call.checks or b"")
    if shift is None:  # the test has made its checks from its own, as with `sed`
        text = (call.checks or b"").split(b"\n")[line - 1].strip()
        return next((n for n, own in enumerate(test.lines, 1) if encode(own).strip() == text), 0)
    return line + shift


def _function_of(
    exclusion: Exclusion, found: Ranges, owners: dict[int, str], test: TestFile, line: int
) -> str:
    """The one that the directive stands in or on top of, or else that in which its range starts."""
    around = (
        each.name
        for each in test.definitions
        if 0 < line <= each.last and all(map(str.strip, test.lines[line - 1 : each.first]))
    )
    if (name := next(around, "")) and name in owners.values():
        return name
    edges = (max(exclusion.start - 1, 0), max(exclusion.end - 1, 0))
    first, last = (found.subject.source.position(offset)[0] for offset in edges)
    return next(filter(None, map(owners.get, range(first, last + 1))), "")


def _is_bounded(exclusion: Exclusion, found: Ranges, lines: list[int]) -> bool:
    """Between two checks of the function's body, it says itself which lines it is about."""
    line_of = found.subject.source.position
    before = (m for m in found.matches if m.end == exclusion.start)
    after = (m for m in found.matches if m.start == exclusion.end)
    return all(any(line_of(m.start)[0] in lines[1:] for m in side) for side in (before, after))


def _missed(exclusion: Exclusion, found: Ranges, lines: list[int]) -> str:
    """A line of the function's body that has the excluded text, if no check expects that text."""
    pattern, text = exclusion.directive.span.text, found.subject.text
    # With a variable, or without any word, it is about the lines between two checks.
    is_relative = "[[" in pattern and not exclusion.directive.is_literal
    if (
        len(lines) < 2
        or is_relative
        or not re.search(r"[A-Za-z]{2}", re.sub(r"\[.*?\]+", "", pattern))
    ):
        return ""
    starts = [0, *(each.end() for each in re.finditer("\n", text)), len(text)]
    body = found.occurrences(exclusion.directive, starts[lines[1] - 1], starts[lines[-1]])
    code = [each for each in body if _is_code(text, each, pattern)]
    searched = [Match(e.start, e.end) for e in found.exclusions if e.directive.span.text == pattern]
    if any(_overlap(each, match) for each in code for match in found.matches):
        return ""
    missed = (each for each in code if not any(_overlap(each, own) for own in searched))
    return next((_line_at(text, each.start) for each in missed), "")


def _is_code(text: str, match: Match, pattern: str) -> bool:
    """As opposed to a comment, or a part of the name of a value."""
    before = text[text.rfind("\n", 0, match.start) + 1 : match.start]
    is_remark = without_comment(f"{before}x") != f"{before}x" or _REMARK.search(before)
    name = _OPEN_NAME.search(before)
    # A function is rightly named without its sigil, and so is a register of x86.
    is_in_value = name and name[0][0] != "@" and re.match(r"\s*[%^]\S*$", before)
    is_operand = name and name[0][0] == "%" and f"{name[0]}{_word_at(text, match.start)} = " in text
    return not (is_remark or is_in_value or is_operand) or pattern.startswith((";", "#", "//"))


def _word_at(text: str, offset: int) -> str:
    word = re.compile(r"[-\w.$]*").match(text, offset)
    return word[0] if word else ""


def _overlap(one: Match, other: Match) -> bool:
    return one.start < other.end and other.start < one.end


def _line_at(text: str, offset: int) -> str:
    return as_text(text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0].strip())
