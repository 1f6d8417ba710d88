"""Where the `filecheck` package accepts what LLVM's FileCheck, and so ours, does not."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harness.audit.directives import Pattern, checkers, patterns
from harness.audit.findings import NOT_PORTABLE, Finding
from harness.filecheck import lint
from harness.files import decode, encode
from harness.runner import flow, lifetime
from harness.runner.command import CHECKER, Command
from harness.runner.lit_adapter import LitTest, refusal
from harness.runner.recording import Plan, record
from harness.runner.script import Script
from harness.runner.tools import Tools

_BRACKETS = r"\[\^?\]?(?:\[:\w+:\]|[^]])*\]"
# A regex, a variable, or brackets that open neither.
_BLOCK = re.compile(
    rf"""(?P<regex> \{{\{{.*?\}}\}}(?!\}}) )
    | \[\[\$?[A-Za-z_]\w*: (?P<defined> (?:\\.|{_BRACKETS}|[^]])* ) \]\]
    | \[\[\$?[#@A-Za-z_].*?\]\] | (?P<literal> \[\[+ (?![\[$#@A-Za-z_]) )""",
    re.VERBOSE,
)
_NEEDS_A_MATCH = ("NEXT", "SAME", "EMPTY")


def perl_classes(test: LitTest, script: Script) -> Iterator[Finding]:
    """They are no fault to a checker that knows them."""
    strict = [each for each in _checkers(script) if not _is_package(test, script, each)]
    return _perl_classes(script, strict, "perl-class")


def differences(test: LitTest, script: Script) -> Iterator[Finding]:
    """Those that the text shows or, failing these, that a run of the test does."""
    every = _checkers(script)
    lenient = [each for each in every if _is_package(test, script, each)]
    found = list(_perl_classes(script, lenient, NOT_PORTABLE))
    for checker in every:
        own = list(patterns(script, checker.prefixes))
        found += _first_directive(script, own)
        found += (each for pattern in own for each in _in_pattern(script, pattern))
    is_own_file = script.file.path == test.path
    if lenient and is_own_file and not (found or test.is_stray or refusal(test)):
        found += _other_verdicts(test, script)
    return iter(found)


def _checkers(script: Script) -> list[Command]:
    """Those that take their directives from the test, and are meant to accept them."""
    elsewhere = [
        each.checker for each in flow.checks(script) if not (each.reads_test or script.is_split)
    ]
    return [each for each in checkers(script) if not (each.is_negated or each in elsewhere)]


def _is_package(test: LitTest, script: Script, checker: Command) -> bool:
    sites = [site for site in script.sites if site.name == CHECKER]
    # A checker that `%if` leaves out here has no site; take it to be like the others.
    own = checker.site if any(checker in run.commands for run in script.lines) else None
    written = script.sites[own].written if own is not None else sites[0].written if sites else ""
    *before, last = test.tools.command(CHECKER, written)
    return Path(last).stem == "filecheck" and [Path(w).name for w in before[-1:]] != ["harness"]


def _perl_classes(script: Script, readers: Sequence[Command], name: str) -> Iterator[Finding]:
    if not (readers and re.search(r"\\[dswDSW]", script.file.text)):
        return
    for pattern in patterns(script, [prefix for each in readers for prefix in each.prefixes]):
        blocks = [] if pattern.is_literal else list(_BLOCK.finditer(pattern.text))
        regexes = [
            (block.span(part), block[part])
            for block in blocks
            for part in ("regex", "defined")
            if block[part]
        ]
        found = [
            (start + c.start, c) for (start, _), text in regexes for c in lint.perl_classes_in(text)
        ]
        text = pattern.text
        for start, each in reversed(found):
            text = text[:start] + each.posix + text[start + 2 :]
        if found:
            has_one_reading = all(each.has_equal for _, each in found)
            rewrite = _with_text(script, pattern, text) if has_one_reading else ""
            yield Finding(pattern.line, name, found[0][1].problem, found[0][1].fix, rewrite=rewrite)


def _first_directive(script: Script, own: Sequence[Pattern]) -> Iterator[Finding]:
    first = next((each for each in own if each.suffix not in ("NOT", "DAG")), None)
    if first and first.suffix in _NEEDS_A_MATCH:
        problem = f"LLVM's FileCheck takes no -{first.suffix} without a match before it"
        rewrite = _with_suffix(script, first, "") if first.text.strip() else ""
        yield Finding(first.line, NOT_PORTABLE, problem, "make it a plain check", rewrite=rewrite)


def _in_pattern(script: Script, pattern: Pattern) -> Iterator[Finding]:
    if pattern.suffix == "NEXT" and not pattern.text.strip():
        problem = "LLVM's FileCheck takes no empty -NEXT"
        rewrite = _with_suffix(script, pattern, "-EMPTY")
        yield Finding(pattern.line, NOT_PORTABLE, problem, "write -EMPTY", rewrite=rewrite)
    escaped = _BLOCK.sub(_escaped_brackets, pattern.text)
    if escaped != pattern.text and not pattern.is_literal:
        problem, fix = "to LLVM's FileCheck '[[' always opens a variable", r"write '{{\[\[}}'"
        rewrite = _with_text(script, pattern, escaped)
        yield Finding(pattern.line, NOT_PORTABLE, problem, fix, rewrite=rewrite)


def _escaped_brackets(block: re.Match[str]) -> str:
    return "{{" + r"\[" * len(block[0]) + "}}" if block["literal"] else block[0]


def _with_text(script: Script, pattern: Pattern, text: str) -> str:
    line = script.file.lines[pattern.line - 1]
    return line[: pattern.column] + text + line[pattern.column + len(pattern.text) :]


def _with_suffix(script: Script, pattern: Pattern, suffix: str) -> str:
    line = script.file.lines[pattern.line - 1]
    before, _, after = line[: pattern.column].rpartition(f"-{pattern.suffix}")
    return before + suffix + after + line[pattern.column :]


def _other_verdicts(test: LitTest, script: Script) -> Iterator[Finding]:
    """Ours is given the input of each checker that passes."""
    for call in record(test, script, Plan(checks=True)).checkers:
        if call.status or call.checks is None:
            continue
        with tempfile.TemporaryDirectory(dir=lifetime.scratch()) as folder:
            (checks := Path(folder, "checks")).write_bytes(call.checks)
            ours = replace(call, program=tuple(Tools().command(CHECKER)))
            verdict = ours.again(str(checks), call.command.prefixes)
        if verdict.status:
            report = re.search(r"(?:checks:(\d+):\d+: )?error: (.*)", decode(verdict.stderr))
            is_placed = report and report[1] and call.checks == encode(script.file.text)
            line = int(report[1]) if report and is_placed else script.sites[call.site].line
            problem = f"LLVM's FileCheck fails here: {report[2] if report else 'no reason given'}"
            yield Finding(line, NOT_PORTABLE, problem, "fix it by hand")
