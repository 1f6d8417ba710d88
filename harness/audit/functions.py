"""Functions that a RUN line compiles, and then says nothing about."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.audit.check_files import kept_file, part_lines, with_checks_from
from harness.audit.directives import Pattern, patterns
from harness.audit.findings import Finding
from harness.dialects import llvm_ir, sources
from harness.runner import flow
from harness.runner.script import Script, cell_name
from harness.runner.testfile import TestFile

_REGEX = re.compile(r"\{\{(.*?)\}\}(?!\})|\[\[\w+:(.*?)\]\](?!\])")
# What is left of a regular expression without these is text that it asks for.
_WILDCARDS = re.compile(r"\[\^?\]?(\[:\w+:\]|[^]])*\]|\{[\d,]*\}|[.*+?^$()|\s]")
_ANYTHING = ("{{.*}}", "{{.+}}", "{{.}}")
NAMES = ("label-only", "unchecked-function")
_FIX = "add some, or let `harness update` generate them"


class _Coverage(NamedTuple):
    labelled: set[str]
    checked: set[str]
    vacuous: set[str]  # they have checks that match anything
    has_inner_checks: bool


class _Layout:
    """Which function each line of the file is in or, between two of them, next to."""

    def __init__(self, test: TestFile) -> None:
        self.starts, self.lines = test.starts, test.lines
        self.names = list(self.starts)
        self.ends = [each.last for each in test.definitions]

    def index(self, line: int) -> int:
        """That of the function which it is in, or comes before."""
        return bisect_left(self.ends, line)

    def near(self, line: int) -> str:
        return self.names[min(self.index(line), len(self.ends) - 1)]

    def around(self, line: int) -> str:
        return name if self.starts[name := self.near(line)] < line <= self.ends[-1] else ""

    def touches(self, first: int, second: int) -> bool:
        """Whether no blank line is between the two."""
        return all(self.lines[index].strip() for index in range(first, second))

    def neighbour(self, line: int, checked: Collection[str]) -> str:
        """Checks between two functions are for the one that they touch, or that needs some."""
        if not 0 < (index := self.index(line)) < len(self.names):
            return self.near(line)
        before, after = self.names[index - 1 : index + 1]
        touches_before = self.touches(self.ends[index - 1], line)
        if touches_before != self.touches(line, self.starts[after]):
            return before if touches_before else after
        return after if before in checked else before


def unchecked(script: Script, indirect: Sequence[flow.Check] = ()) -> Iterator[Finding]:
    # With --implicit-check-not, every function is covered.
    checks = [
        each
        for each in (*flow.checks(script), *indirect)
        if _is_readable(script, each) and not each.checker.option("implicit-check-not")
    ]
    compiled = [each for each in checks if each.compiler]
    if compiled and script.file.starts:
        parts = [part_lines(script, each.checker) for each in compiled]
        # A function in a part of `split-file` that has no checks may be a mere helper.
        found = _compiled(script, compiled)
        yield from (f for f in found if any(not part or f.line in part for part in parts))
        return
    whole = [each for each in checks if not part_lines(script, each.checker)]
    yield from _forgotten(script, whole) if script.file.starts else ()
    for each in checks:
        own = _patterns(script, [each])
        is_vacuous = own and all(p.text.strip() in _ANYTHING and _matches_anything(p) for p in own)
        if is_vacuous and not each.checker.is_negated:
            problem = f"every check of RUN line {each.run.number} matches anything"
            yield Finding(
                own[0].line if each.reads_test else each.run.number, "vacuous-check", problem, _FIX
            )


def _is_readable(script: Script, check: flow.Check) -> bool:
    is_part = part_lines(script, check.checker)
    return bool(check.reads_test or is_part or kept_file(script, check.check_file))


def _patterns(script: Script, checks: Sequence[flow.Check]) -> list[Pattern]:
    """Those of these checkers, each on a line of the test."""
    groups = defaultdict[tuple[Path | None, range | None], list[str]](list)
    for each in checks:
        other = None if each.reads_test else kept_file(script, each.check_file)
        groups[other, part_lines(script, each.checker)] += each.checker.prefixes
    found = list[Pattern]()
    for (other, part), prefixes in groups.items():
        if other:
            own = patterns(with_checks_from(script, TestFile(other)), prefixes)
            found += _placed(list(own), script.file)
        else:
            found += (each for each in patterns(script, prefixes) if not part or each.line in part)
    return found


def _placed(others: list[Pattern], test: TestFile) -> Iterator[Pattern]:
    """Those of another file, each as if it stood in the function that was named last."""
    ends, line = {each.name: each.last for each in test.definitions}, 1
    for pattern in others:
        named = (name for name in llvm_ir.names_in(pattern.text) if name in ends)
        opened = (n for n in named if pattern.suffix == "LABEL" or sources.opens(pattern.text, n))
        line = ends.get(next(opened, ""), line)
        yield pattern._replace(line=line)


def _forgotten(script: Script, checks: list[flow.Check]) -> Iterator[Finding]:
    """Another program may print any part of its input. So only a function that lacks what all
    the others have is a finding: a LABEL of its own."""
    test, found = script.file, _patterns(script, checks)
    coverage = _coverage(_Layout(test), iter(found))
    if not coverage.labelled or coverage.checked - coverage.labelled:
        return
    named = {name for pattern in found for name in llvm_ir.names_in(pattern.text)}
    mentions = sources.mentions(test.language, test.lines)
    for name, first, last in test.definitions:
        is_accounted_for = name in coverage.labelled or _plain(name) in named or mentions[name] > 1
        is_meant_to_fail = any("expected-" in line for line in test.lines[max(first - 2, 0) : last])
        if first < last and not (is_accounted_for or is_meant_to_fail):
            yield Finding(
                first, "unchecked-function", f"@{name} has no checks", _FIX, (f"@{name}",)
            )


def _compiled(script: Script, checks: list[flow.Check]) -> Iterator[Finding]:
    test = script.file
    readers = defaultdict[int | None, list[flow.Check]](list)  # of each compiler's output
    for each in checks:
        assert each.compiler
        readers[each.compiler.site].append(each)
    layout = _Layout(test)
    runs = [
        (own[0].run.number, _coverage(layout, iter(_patterns(script, own))))
        for own in readers.values()
    ]
    # A test of a whole module, such as of its metadata, need not mention any function.
    if all(own.checked and not (own.labelled or own.has_inner_checks) for _, own in runs):
        return
    mentions = sources.mentions(test.language, test.lines)
    may_discard = {
        each.run.number for each in checks if each.compiler and each.compiler.program == "opt"
    }
    for name, line in test.starts.items():
        bare = [(number, own) for number, own in runs if name not in own.checked]
        has_label = any(name in own.labelled for _, own in bare)
        is_everywhere = len(bare) == len(runs)
        is_helper = mentions[name] > 1 and is_everywhere and not has_label
        # After `split-file`, each compiler sees only some of the functions.
        if not (is_everywhere or has_label) and llvm_ir.is_discardable(test.lines[line - 1]):
            bare = [(number, own) for number, own in bare if number not in may_discard]
        if not bare or is_helper or (script.is_split and not (is_everywhere or has_label)):
            continue
        what = "only a LABEL" if has_label else "no checks"
        if any(name in own.vacuous for _, own in bare):
            what = "only checks that match anything"
        numbers = list(dict.fromkeys(str(number) for number, _ in bare))
        where = f"RUN {'lines' if numbers[1:] else 'line'} {', '.join(numbers)}"
        kind = "label-only" if has_label else "unchecked-function"
        subjects = tuple(cell_name(name, script.written(int(number))) for number in numbers)
        yield Finding(line, kind, f"@{name} has {what} under {where}", _FIX, subjects)


def _plain(name: str) -> str:
    """Without the number that tells it from an earlier function of the same name."""
    return re.sub(r"#\d+$", "", name)


def _coverage(layout: _Layout, found: Iterator[Pattern]) -> _Coverage:
    labelled, checked, vacuous = set[str](), set[str](), set[str]()
    inside, current, in_signature, previous = False, "", False, 0
    owners: dict[int, str] = {}  # of the checks in each gap between functions
    for pattern in found:
        line, suffix, text, *_ = pattern
        named = [name for name in llvm_ir.names_in(text) if name in layout.starts]
        gap = layout.index(line)
        if not (owner := layout.around(line)):
            owner = owners[gap] = owners.get(gap) or layout.neighbour(line, checked)
            following = layout.near(line)
            is_new_run = not layout.touches(previous, line) and line < layout.starts[following]
            if is_new_run and layout.touches(line, layout.starts[following]):
                owner = owners[gap] = following
        if suffix == "LABEL":
            # A LABEL may also mark a block, or name its function with a regular expression.
            near = layout.near(line)
            current = owners[gap] = near if _plain(near) in named or not named else named[-1]
            (labelled if named or current not in labelled else checked).add(current)
        elif _matches_anything(pattern):
            vacuous.add(owner)
        elif not (suffix == "SAME" and in_signature):
            inside |= bool(layout.around(line))
            if opened := [name for name in named if sources.opens(text, name)]:
                owner = owners[gap] = opened[0]
            elif current and not layout.around(line):
                checked.add(current)
            checked.update([owner, *([] if current else named[:1])])
        previous = line
        in_signature = suffix == "LABEL" or (in_signature and suffix == "SAME")
    return _Coverage(labelled, checked, vacuous, inside)


def _matches_anything(pattern: Pattern) -> bool:
    """Whether it asks for no particular text. To forbid any text at all is a real check."""
    asked = _REGEX.sub(lambda regex: _WILDCARDS.sub("", regex[1] or regex[2] or ""), pattern.text)
    return pattern.suffix not in ("NOT", "EMPTY") and not asked.strip()
