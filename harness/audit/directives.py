"""Directives that no FileCheck will ever read."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from harness.audit.check_files import kept_file
from harness.audit.findings import Finding
from harness.dialects import llvm_ir
from harness.filecheck import lint
from harness.filecheck.directives import ANY_SUFFIX
from harness.filecheck.settings import Settings
from harness.filecheck.source import Buffer, canonical
from harness.files import decode, encode
from harness.runner import flow
from harness.runner.command import CHECKER, Command
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.update.header import is_note, script_of

_DIRECTIVE = re.compile(
    rf"(?:^[^\w\n]*|(?:;|//|#)[ \t]*)([A-Za-z][\w-]*?){ANY_SUFFIX}:(.*)", re.ASCII
)
_OTHER_KEYWORDS = frozenset(
    """RUN COM REQUIRES UNSUPPORTED XFAIL DEFINE REDEFINE ALLOW_RETRIES UTC_ARGS NOTE NB TODO FIXME
    XXX HACK BUG WARNING IMPORTANT""".split()
)
_LOOKS_LIKE_CODE = re.compile(r"\{\{|\[\[|^\s*\w+_\w+")
_SENTENCE = re.compile(r"^[^%{\[=]* [a-z]+ [a-z]+( \(\w+\))?\.\s*$")


class Pattern(NamedTuple):
    line: int
    suffix: str | None
    text: str
    column: int  # where the text starts
    is_literal: bool


def patterns(script: Script, prefixes: Sequence[str]) -> Iterator[Pattern]:
    """Those of the directives with these prefixes."""
    directive = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, prefixes))}){ANY_SUFFIX}:(.*)")
    for number, line in enumerate(script.file.lines, 1):
        found = number not in script.keyword_lines and directive.search(line)
        if found and "COM:" not in line[: found.start()]:
            is_literal = line.endswith("{LITERAL}:", 0, found.start(2))
            yield Pattern(number, found[1], found[2], found.start(2), is_literal)


def checkers(script: Script) -> list[Command]:
    """With those that `%if` leaves out here."""
    commands = (command for run in script.possible_lines for command in run.commands)
    indirect = (site.indirect for site in script.sites if site.indirect)
    return [command for command in (*commands, *indirect) if command.program == CHECKER]


def used_prefixes(script: Script) -> set[str]:
    """Erring on the side of used: a program that we do not know may be a checker, or call one."""
    runs = script.possible_lines
    used = lint.declared_prefixes("\n".join(run.marked for run in runs))
    checks = flow.checks(script, runs)
    elsewhere = [each.checker for each in checks if kept_file(script, each.check_file)]
    used.update(p for each in checkers(script) if each not in elsewhere for p in each.prefixes)
    for run in runs:
        is_named = CHECKER in run.plain
        is_unknown = re.search(r"[:|]\s*%(?!if |\{)", run.written) or (
            run.marked and not run.commands
        )
        if not run.has_checker and (is_named or is_unknown):
            used.add("CHECK")
    return used


def lost(script: Script) -> Iterator[Finding]:
    text, settings = encode(script.file.text).decode("latin-1"), Settings()
    prefixes = used_prefixes(script) - _meant_to_fail(script)
    settings.check_prefixes = sorted(filter(_is_valid, prefixes | {"CHECK"}))
    source = Buffer("", canonical(text, True))
    for each in lint.lost_directives(source, settings):
        number, column = source.position(each.start)
        name, problem, fix, wrong, right = each.slip
        line = encode(script.file.lines[number - 1])
        before, after = decode(line[: column - 1]), decode(line[column - 1 :])
        rewrite = (
            before + right + after.removeprefix(wrong) if wrong and after.startswith(wrong) else ""
        )
        yield Finding(number, name, problem, fix, rewrite=rewrite)


def unused_prefixes(script: Script, also_used: Collection[str] = ()) -> Iterator[Finding]:
    if any(word.startswith("@") for each in checkers(script) for word in each.operands):
        return  # a response file that the test makes says which are used
    if any(re.search(r"-check-prefix(es)?[= ]\S*[%/]", run.marked) for run in script.lines):
        return  # a substitution that we lack says which are used
    used, lines, certain = {*used_prefixes(script), *also_used}, defaultdict(list), set()
    names = "|".join(map(re.escape, ("RUN", "COM", *used)))
    is_read = re.compile(rf"(?<![\w-])(?:{names}){ANY_SUFFIX}{ANY_SUFFIX}:")
    for number, line in enumerate(script.file.lines, 1):
        found = None if ":" not in line or is_read.search(line) else _DIRECTIVE.search(line)
        # As in `TODO-CHECK:`, a keyword says that it is switched off on purpose.
        if not found or found[1] in used or found[1].split("-")[0] in _OTHER_KEYWORDS:
            continue
        prefix, suffix, pattern = found.groups()
        if not prefix.isupper() and not suffix:
            continue
        lines[prefix].append(number)
        # A heading in capitals is no directive, unless it looks like one or like its neighbours.
        is_related = any(
            _stem(prefix) == _stem(other)
            or (len(other) > 2 and lint.typing_distance(prefix, other) == 1)
            for other in used | {"CHECK"}
        )
        is_code = _LOOKS_LIKE_CODE.search(pattern) or llvm_ir.is_statement(pattern)
        if suffix or (
            not _SENTENCE.search(pattern) and (is_code or (is_related and pattern.strip()))
        ):
            certain.add(prefix)
    for prefix in certain:
        count = len(lines[prefix])
        ignored = f"its {count} directives are" if count > 1 else "this directive is"
        problem = f"no RUN line uses the prefix {prefix}, so {ignored} ignored"
        fix = "add it to --check-prefixes, or delete them"
        yield Finding(lines[prefix][0], "unused-prefix", problem, fix, (prefix,) * count)


def misplaced_note(test: TestFile) -> Iterator[Finding]:
    if not script_of(test.text):
        for number, line in enumerate(test.lines, 1):
            if not is_note(line):
                continue
            cause, fix = "is not at the top", "move it to the first line"
            if not script_of(line):
                cause, fix = "has unusual spacing", "retype it with single, ordinary spaces"
            problem = f"this NOTE {cause}, so nobody would notice stale checks"
            yield Finding(number, "misplaced-note", problem, fix)


def _meant_to_fail(script: Script) -> set[str]:
    """The prefixes with which a test of FileCheck itself provokes an error."""
    failing = (" ".join(each.words) for each in checkers(script) if each.is_negated)
    return lint.declared_prefixes("\n".join(failing))


def _stem(prefix: str) -> str:
    return re.split(r"[-_\d]", prefix)[0]


def _is_valid(prefix: str) -> bool:
    return bool(re.fullmatch(r"[\w-]+", prefix, re.ASCII)) and prefix not in ("RUN", "COM")
