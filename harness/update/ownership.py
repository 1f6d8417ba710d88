"""Which calls of a checker have their directives generated, and in which lines of the test."""

from __future__ import annotations

import re
from typing import NamedTuple

from harness.errors import Error
from harness.files import encode
from harness.runner import flow, split_file
from harness.runner.command import Command
from harness.runner.script import RunLine, Script
from harness.runner.testfile import TestFile
from harness.update.header import has_note, is_generated
from harness.update.skeleton import directive_pattern

_PLAIN_PIPELINE = re.compile(r"[:|]\s*(opt|llc)\b[^&;]*(&1[^&;]*)?\|\s*FileCheck\b[^&;|]*$")
_AS_GENERATED = re.compile(r"-(LABEL|SAME|NEXT|EMPTY):|: {7}|: (\{\{\.\*\}\}\s*$|\[\[\w+\d)")


class Owned(NamedTuple):
    run: RunLine
    checker: Command
    compilers: tuple[Command, ...]  # whose work it checks, in their order
    part: str  # the one that `split-file` makes its check file; empty for the whole test

    def span(self, test: TestFile) -> range:
        """The numbers of the lines that it takes its directives from."""
        if self.part:
            return split_file.part_lines(encode(test.text))[self.part]
        return range(1, len(test.lines) + 1)


class LeftAlone(Exception):
    """The message is the reason."""


def owned_checks(script: Script, force: bool) -> list[Owned]:
    is_own = is_generated(script.file.text)
    checks = [
        (check, part)
        for check in flow.checks(script)
        if (part := _part(script, check.checker)) or check.reads_test
    ]
    owned = [
        Owned(check.run, check.checker, check.origin.compilers, part)
        for check, part in checks
        if check.compiler and not check.checker.is_negated
    ]
    if not owned:
        reason = "no RUN line gives the output of opt or llc to FileCheck"
        if any(check.compiler for check in flow.checks(script, script.untaken)):
            raise LeftAlone(f"{reason}, with the features that the suite has here")
        if is_own:
            raise Error(f"its checks are generated, but {reason}", script.file.place(1))
        raise LeftAlone(reason)
    if is_own:
        owned = _without_hand_written(script, owned) or owned
    elif not force and has_note(script.file.text):
        raise LeftAlone("another script generated its checks; --force replaces them")
    elif not force and any(_directives(script, each) for each in owned):
        raise LeftAlone("its checks are hand-written; --force replaces them")

    if len({not each.part for each in owned}) > 1:
        raise Error("FileCheck reads both the whole test and a part of it", script.file.place(1))
    ours = {(prefix, each.part) for each in owned for prefix in each.checker.prefixes}
    sites = {each.checker.site for each in owned}
    for check, part in checks:
        shared = [prefix for prefix in check.checker.prefixes if (prefix, part) in ours]
        if shared and check.checker.site not in sites:
            raise Error(
                f"this RUN line shares the prefix {min(shared)} with generated checks, "
                "but does not check the code from opt or llc",
                script.file.place(check.run.number),
            )
    return owned


def _without_hand_written(script: Script, owned: list[Owned]) -> list[Owned]:
    """LLVM's scripts know only plain pipelines, so people add checks by hand on other lines."""

    def is_hand_written(each: Owned) -> bool:
        is_plain = _PLAIN_PIPELINE.search(each.run.written)
        return not is_plain and not all(map(_AS_GENERATED.search, _directives(script, each)))

    kept = [each for each in owned if not is_hand_written(each)]
    shared = {prefix for each in kept for prefix in each.checker.prefixes}
    return [each for each in owned if each in kept or shared & {*each.checker.prefixes}]


def _directives(script: Script, owned: Owned) -> list[str]:
    numbers = (number for number in owned.span(script.file) if number not in script.keyword_lines)
    lines = (script.file.lines[number - 1] for number in numbers)
    return list(filter(directive_pattern(owned.checker.prefixes).search, lines))


def _part(script: Script, checker: Command) -> str:
    if not script.is_split or script.source in checker.operands:
        return ""
    parts = split_file.part_lines(encode(script.file.text))
    named = [name for name in parts for path in checker.operands if f"/{path}".endswith(f"/{name}")]
    return max(named, key=len, default="")
