"""Takes one test through lit, the audit, `update --check` and `verify`.

The stages share one set of tools that remember, so each RUN line is compiled once.
"""

from __future__ import annotations

import os
import shlex
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from harness.audit import audit
from harness.errors import Error
from harness.gate import lit_log
from harness.gate.coverage import Site, sites
from harness.gate.report import PASSING, Problem, TestReport
from harness.suite.compilation import compiling_commands
from harness.suite.discovery import Lit, LitTest, tools_of
from harness.suite.testfile import TestFile
from harness.suite.tools import Tools
from harness.update import updater
from harness.update.header import is_generated
from harness.verify import cells


@dataclass(frozen=True)
class Settings:
    lit: Lit
    timeout: int | None
    tools: Tools | None  # from the command line, for a suite that does not use our `configure`
    strict: bool  # a cell that is not checked is a problem


def tools_for(lit_test: LitTest, settings: Settings) -> Tools | None:
    tools = tools_of(lit_test.config) or settings.tools
    return tools and replace(tools, launcher=replace(tools.launcher, timeout=settings.timeout))


def check_test(lit_test: LitTest, settings: Settings) -> tuple[TestReport, list[Site]]:
    path = Path(os.path.relpath(lit_test.getSourcePath()))
    report = TestReport(lit_test.getFullName(), str(path))
    if tools := tools_for(lit_test, settings):
        tools = tools.remembering().tracing()
    if tools and tools_of(lit_test.config):
        lit_test = copy(lit_test)
        lit_test.config = copy(lit_test.config)
        lit_test.config.test_format = copy(lit_test.config.test_format)
        lit_test.config.test_format.tools = tools

    test = TestFile(path, "")
    with _stage(report, "lit"):
        result = settings.lit.run(lit_test)
        report.result, test = result.code.name, TestFile(path)
        report.problems += lit_log.problems(test, result)
    # After a mismatch the output is still there to verify. After anything else, it is not.
    has_output = report.result in (*PASSING, "FAIL") and all(
        each.name == "mismatch" for each in report.problems
    )
    with _stage(report, "audit"):
        for each in audit(test, lit_test.config):
            message, command = (
                f"{each.problem}; {each.fix}",
                f"harness audit {shlex.quote(str(path))}",
            )
            report.problems.append(
                Problem("audit", each.name, message, str(path), each.line, command=command)
            )
    found: list[Site] = []
    if tools and has_output:
        if report.result in PASSING:
            with _stage(report, "update"):
                report.problems += _staleness(test, tools)
            with _stage(report, "coverage"):
                found += sites(test, tools)
        with _stage(report, "verify"):
            _verify(test, tools, settings, report)
    return report, found


@contextmanager
def _stage(report: TestReport, name: str) -> Iterator[None]:
    start = time.perf_counter()
    try:
        yield
    except (Error, OSError) as error:
        detail = error.excerpt if isinstance(error, Error) else ""
        report.problems.append(Problem(name, "error", str(error), report.path, detail=detail))
    report.seconds[name] = round(time.perf_counter() - start, 3)


def _staleness(test: TestFile, tools: Tools) -> Iterator[Problem]:
    if is_generated(test.text):
        outcome = updater.update_file(test.path, updater.Request(tools, check=True))
        if outcome.state in (updater.State.STALE, updater.State.FAILED):
            is_stale = outcome.state is updater.State.STALE
            message = f"its generated checks {'are stale' if is_stale else 'cannot be regenerated'}"
            command = shlex.join(["harness", "update", str(test.path), *tools.options])
            name, detail = "stale" if is_stale else "error", outcome.detail.rstrip()
            yield Problem("update", name, message, str(test.path), 1, detail, command)


def _verify(test: TestFile, tools: Tools, settings: Settings, report: TestReport) -> None:
    counts = Counter[str]()
    for run in filter(compiling_commands, test.run_lines):
        try:
            judged = cells.verify_line(test, run, cells.Request(tools))
        except Error as error:  # lit has run this line, so it is we who cannot
            judged = [
                cells.Cell(
                    test.path, run, "*", run.lines[0], cells.Verdict.NOT_CHECKED, error.message
                )
            ]
        for cell in judged:
            counts[cell.verdict.value] += 1
            differs = cell.verdict is cells.Verdict.DIFFERS
            if differs or (settings.strict and cell.verdict is cells.Verdict.NOT_CHECKED):
                what, _, values = cell.detail.partition("\n")
                verb = "is miscompiled" if differs else "is not checked"
                message = f"@{cell.function} {verb} under RUN line {run.lines[0]}: {what}"
                message += f"; {cell.blame}" * bool(cell.blame)
                name, replay = cell.verdict.value.replace(" ", "-"), cell.replay(tools.options)
                report.problems.append(
                    Problem("verify", name, message, report.path, cell.line, values, replay)
                )
    report.cells = dict(counts)
