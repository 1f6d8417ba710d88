"""Functions that a RUN line compiles, and then says nothing about."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from harness.audit.directives import Pattern, patterns
from harness.audit.findings import Finding
from harness.dialects import llvm_ir
from harness.runner import flow
from harness.runner.script import Script
from harness.runner.testfile import TestFile

_REGEX = re.compile(r"\{\{(.*?)\}\}(?!\})|\[\[\w+:(.*?)\]\](?!\])")
# What is left of a regular expression without these is text that it asks for.
_WILDCARDS = re.compile(r"\[\^?\]?(\[:\w+:\]|[^]])*\]|\{[\d,]*\}|[.*+?^$()|\s]")


class _Coverage(NamedTuple):
    labelled: set[str]
    checked: set[str]
    vacuous: set[str]  # they have checks that match anything
    has_inner_checks: bool


class _Layout:
    """Which function each line of the file is in or, between two of them, comes before."""

    def __init__(self, test: TestFile) -> None:
        self.starts = test.functions
        self.names = list(self.starts)
        self.ends = list({each.name: each.last for each in test.definitions}.values())

    def near(self, line: int) -> str:
        return self.names[min(bisect_left(self.ends, line), len(self.ends) - 1)]

    def around(self, line: int) -> str:
        return name if self.starts[name := self.near(line)] < line <= self.ends[-1] else ""


def unchecked(script: Script) -> Iterator[Finding]:
    test = script.file
    checks = [
        each
        for each in flow.checks(script)
        # With --implicit-check-not, every function is covered.
        if each.compiler and each.reads_test and not each.checker.option("implicit-check-not")
    ]
    if not checks or not test.functions:
        return
    prefixes: dict[int | None, tuple[int, list[str]]] = {}  # all that check one compiler's output
    for each in checks:
        assert each.compiler
        prefixes.setdefault(each.compiler.site, (each.run.number, []))[1].extend(
            each.checker.prefixes
        )
    layout = _Layout(test)
    runs = [(line, _coverage(layout, patterns(script, own))) for line, own in prefixes.values()]
    # A test of a whole module, such as of its metadata, need not mention any function.
    if all(own.checked and not (own.labelled or own.has_inner_checks) for _, own in runs):
        return
    mentions = llvm_ir.mentions(test.text)
    for name, line in test.functions.items():
        bare = [(number, own) for number, own in runs if name not in own.checked]
        has_label = any(name in own.labelled for _, own in bare)
        is_everywhere = len(bare) == len(runs)
        is_helper = mentions[name] > 1 and is_everywhere and not has_label
        # After `split-file`, each compiler sees only some of the functions.
        if not bare or is_helper or (script.is_split and not (is_everywhere or has_label)):
            continue
        what = "only a LABEL" if has_label else "no checks"
        if any(name in own.vacuous for _, own in bare):
            what = "only checks that match anything"
        numbers = list(dict.fromkeys(str(number) for number, _ in bare))
        where = f"RUN {'lines' if numbers[1:] else 'line'} {', '.join(numbers)}"
        fix = "add some, or let `harness update` generate them"
        kind = "label-only" if has_label else "unchecked-function"
        yield Finding(line, kind, f"@{name} has {what} under {where}", fix)


def _coverage(layout: _Layout, found: Iterator[Pattern]) -> _Coverage:
    labelled, checked, vacuous = set[str](), set[str](), set[str]()
    inside, current, in_signature = False, "", False
    for pattern in found:
        line, suffix, text = pattern
        named = [name for name in llvm_ir.names_in(text) if name in layout.starts]
        owner = layout.around(line) or current or layout.near(line)
        if suffix == "LABEL":
            # A LABEL may also mark a block, or name its function with a regular expression.
            near = layout.near(line)
            current = near if near in named or not named else named[-1]
            (labelled if named or current not in labelled else checked).add(current)
        elif _matches_anything(pattern):
            vacuous.add(owner)
        elif not (suffix == "SAME" and in_signature):
            inside |= bool(layout.around(line))
            checked.update([owner, *([] if current else named[:1])])
        in_signature = suffix == "LABEL" or (in_signature and suffix == "SAME")
    return _Coverage(labelled, checked, vacuous, inside)


def _matches_anything(pattern: Pattern) -> bool:
    """Whether it asks for no particular text. To forbid any text at all is a real check."""
    asked = _REGEX.sub(lambda regex: _WILDCARDS.sub("", regex[1] or regex[2] or ""), pattern.text)
    return pattern.suffix not in ("NOT", "EMPTY") and not asked.strip()
