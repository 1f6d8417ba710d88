"""Takes one test through lit, once, and then through the audit, `update --check` and `verify`."""

from __future__ import annotations

import shlex
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from harness.audit import audit
from harness.errors import Error
from harness.gate import failures
from harness.gate.coverage import Firings, firings
from harness.gate.report import PASSING, Problem, TestReport
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.testfile import as_argument
from harness.runner.transcript import Transcript, run_for_verdict
from harness.update import updater
from harness.update.header import is_generated, script_of
from harness.verify import cells


@dataclass(frozen=True)
class Settings:
    strict: bool  # a cell that is not checked is a problem
    options: Sequence[str]  # that another command needs to use the same tools


class Checked(NamedTuple):
    report: TestReport
    firings: list[Firings]


def check_test(test: LitTest, settings: Settings) -> Checked:
    report, transcript = TestReport(test.name, str(test.path)), None
    with _stage(report, "lit"):
        transcript = run_for_verdict(test, read_script(test))
        report.result = transcript.outcome.code
        report.problems += failures.problems(transcript, settings.options)
    if not transcript:
        return Checked(report, [])
    # After a mismatch the output is still there to verify. After anything else, it is not.
    has_output = report.result in (*PASSING, "FAIL") and all(
        each.name == "mismatch" for each in report.problems
    )
    with _stage(report, "audit"):
        report.problems += _findings(test, transcript, settings)
    if not is_generated(text := transcript.script.file.text):
        report.other_script = script_of(text)
    if report.result in PASSING:
        with _stage(report, "update"):
            report.problems += _staleness(transcript, settings)
    found, judged = [], []
    if has_output:
        with _stage(report, "verify"):
            for subject in cells.subjects(transcript):
                judged += (own := cells.verify(subject, cells.Request()))
                if subject.call and subject.call.is_ours and report.result in PASSING:
                    found.append(firings(test, subject.call, own))
    report.cells = dict(Counter(cell.verdict.value for cell in judged))
    report.reasons = dict(cells.reasons(judged))
    report.problems += _miscompiles(judged, settings)
    return Checked(report, found)


@contextmanager
def _stage(report: TestReport, name: str) -> Iterator[None]:
    start = time.perf_counter()
    try:
        yield
    except (Error, OSError) as error:
        detail = error.excerpt if isinstance(error, Error) else ""
        report.problems.append(Problem(name, "error", str(error), report.path, detail=detail))
    report.seconds[name] = round(time.perf_counter() - start, 3)


def _findings(test: LitTest, transcript: Transcript, settings: Settings) -> Iterator[Problem]:
    parameters = (word for word in settings.options if word.startswith("-D"))
    command = shlex.join(["harness", "audit", as_argument(test.path), *parameters])
    for each in audit(test, transcript.script, transcript):
        message = f"{each.problem}; {each.fix}"
        yield Problem("audit", each.name, message, str(test.path), each.line, command=command)


def _staleness(transcript: Transcript, settings: Settings) -> Iterator[Problem]:
    test = transcript.script.file
    if not is_generated(test.text):
        return
    outcome = updater.staleness(transcript)
    if outcome.state in (updater.State.STALE, updater.State.FAILED):
        is_stale = outcome.state is updater.State.STALE
        message = f"its generated checks {'are stale' if is_stale else 'cannot be regenerated'}"
        command = shlex.join(["harness", "update", as_argument(test.path), *settings.options])
        name, detail = "stale" if is_stale else "error", outcome.detail.rstrip()
        yield Problem("update", name, message, str(test.path), 1, detail, command)


def _miscompiles(judged: list[cells.Cell], settings: Settings) -> Iterator[Problem]:
    for cell in judged:
        differs = cell.verdict is cells.Verdict.DIFFERS
        if differs or (settings.strict and cell.verdict is cells.Verdict.NOT_CHECKED):
            verb = "is miscompiled" if differs else "is not checked"
            message = f"@{cell.function} {verb} under RUN line {cell.run_line}: {cell.finding}"
            if cell.blame:
                message += f"; {cell.blame}"
            name, values = cell.verdict.value.replace(" ", "-"), cell.detail.partition("\n")[2]
            replay = cell.replay(settings.options)
            yield Problem("verify", name, message, str(cell.path), cell.line, values, replay)
