"""Functions that a RUN line compiles, and then says nothing about."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from harness.audit.directives import SUFFIX
from harness.audit.findings import Finding
from harness.audit.runs import destination
from harness.ir.reader import NAME
from harness.ir.tokens import unquote
from harness.suite.compilation import compiling_commands
from harness.suite.testfile import RunLine, TestFile

_ANYTHING = re.compile(r"\s*\{\{\.\*\}\}\s*")


class _Layout:
    """Which function each line of the file is in or, between two of them, comes before."""

    def __init__(self, test: TestFile) -> None:
        self.starts = test.functions
        self.names = list(self.starts)
        self.ends = [_end(test, start) for start in self.starts.values()]

    def near(self, line: int) -> str:
        return self.names[min(bisect_left(self.ends, line), len(self.ends) - 1)]

    def around(self, line: int) -> str:
        return name if self.starts[name := self.near(line)] < line <= self.ends[-1] else ""


def _end(test: TestFile, start: int) -> int:
    """The line on which the function's braces close."""
    depth = 0
    for number in range(start, len(test.lines) + 1):
        code = test.lines[number - 1].partition(";")[0].rstrip()
        depth += code.count("{") - code.count("}")
        if depth <= 0 and code.endswith("}"):
            return number
    return start


def _checks_code(test: TestFile, run: RunLine) -> bool:
    """Whether it checks a compiler's output against this file, through a pipe or a temporary."""
    checker = run.commands[-1] if run.commands else None
    if not checker or checker.program != "FileCheck" or "%s" not in checker.words:
        return False
    if checker.option("implicit-check-not"):  # which covers every function
        return False
    compilers = (commands[-1] for each in test.run_lines if (commands := compiling_commands(each)))
    written = set(map(destination, compilers))
    read = (*checker.words, *(target for _, target in checker.redirects))
    return bool(run.compiler) or any(
        word.rpartition("=")[2] in written - {"", "-"} for word in read
    )


def unchecked(test: TestFile) -> Iterator[Finding]:
    runs = [run for run in test.run_lines if _checks_code(test, run)]
    if not runs or not test.functions:
        return
    layout = _Layout(test)
    coverage = {run: _coverage(test, layout, run) for run in runs}
    # A test of a whole module, such as of its metadata, need not mention any function.
    if all(checked and not (labelled or inside) for labelled, checked, inside in coverage.values()):
        return
    code = "".join(line.partition(";")[0] for line in test.lines)
    mentions = Counter(unquote(name) for name in re.findall(rf"@({NAME})", code))
    for name, line in test.functions.items():
        bare = [run for run, (_, checked, _) in coverage.items() if name not in checked]
        has_label = any(name in coverage[run][0] for run in bare)
        is_helper = mentions[name] > 1 and len(bare) == len(runs) and not has_label
        if bare and not is_helper:
            where = f"RUN line{'s' * (len(bare) > 1)} {', '.join(str(r.lines[0]) for r in bare)}"
            kind, what = (
                ("label-only", "only a LABEL") if has_label else ("unchecked-function", "no checks")
            )
            fix = "add some, or let `harness update` generate them"
            yield Finding(line, kind, f"@{name} has {what} under {where}", fix)


def _coverage(test: TestFile, layout: _Layout, run: RunLine) -> tuple[set[str], set[str], bool]:
    """The functions with a LABEL, those with other checks, and whether any stand in a body."""
    prefixes = "|".join(map(re.escape, run.prefixes))
    directive = re.compile(rf"(?<![\w-])(?:{prefixes}){SUFFIX}:(.*)")
    labelled, checked = set[str](), set[str]()
    inside, current, in_signature = False, "", False
    for number, line in enumerate(test.lines, 1):
        found = directive.search(line)
        if not found or re.search("RUN:|COM:", line[: found.start()]):
            continue
        suffix, pattern = found.groups()
        named = [n for word in re.findall(NAME, pattern) if (n := unquote(word)) in layout.starts]
        if suffix == "LABEL":
            # A LABEL may also mark a block, or name its function with a regular expression.
            near = layout.near(number)
            current = near if near in named or not named else named[-1]
            (labelled if named or current not in labelled else checked).add(current)
        elif not (suffix == "SAME" and in_signature) and not _ANYTHING.fullmatch(pattern):
            inside |= bool(layout.around(number))
            checked.add(layout.around(number) or current or layout.near(number))
            checked.update(named[:1] if not current else ())
        in_signature = suffix == "LABEL" or (in_signature and suffix == "SAME")
    return labelled, checked, inside
