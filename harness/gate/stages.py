"""Takes one test through lit, once, and then through the audit, `update --check` and `verify`."""

from __future__ import annotations

import shlex
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.audit import Finding, Policy, audit
from harness.errors import Error
from harness.gate import failures
from harness.gate.coverage import Firings, firings
from harness.gate.report import PASSING, Problem, TestReport
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.script import Script
from harness.runner.testfile import as_argument
from harness.runner.transcript import Transcript, run_for_verdict
from harness.update import updater
from harness.update.header import is_generated, script_of
from harness.verify import cells, waivers


@dataclass(frozen=True)
class Demands:
    options: Sequence[str]  # that another command needs to use the same tools
    strict: bool = False  # a cell that is not checked is a problem
    policy: Policy = field(default_factory=Policy)
    skipped: Collection[str] = ()  # stages
    ignored: Collection[str] = ()  # findings


class Claim(NamedTuple):
    problem: Problem
    subjects: Sequence[str] = ()  # what a baseline knows it by; without any, none can cover it


class Checked(NamedTuple):
    report: TestReport
    claims: list[Claim]
    firings: list[Firings]


def check_test(test: LitTest, demands: Demands) -> Checked:
    checked, transcript = Checked(TestReport(test.name, str(test.path)), [], []), None
    report, claims = checked.report, checked.claims
    with _stage(report, "lit"):
        transcript = run_for_verdict(test, read_script(test))
        report.result = transcript.outcome.code
        for each in failures.problems(transcript, demands.options):
            claims.append(Claim(each, [each.message] if report.result == "XFAIL" else ()))
    if not transcript:
        return checked
    # After a mismatch the output is still there to verify. After anything else, it is not.
    has_output = report.result in (*PASSING, "FAIL") and all(
        each.problem.name == "mismatch" for each in claims
    )
    if "audit" not in demands.skipped:
        with _stage(report, "audit"):
            claims[:0] = _findings(test, transcript, demands)  # a lost check may cause the rest
    if not is_generated(text := transcript.script.file.text):
        report.other_script = script_of(text)
    if report.result in PASSING and "update" not in demands.skipped:
        with _stage(report, "update"):
            claims += _staleness(transcript, demands)
    if has_output and "verify" not in demands.skipped:
        with _stage(report, "verify"):
            _verify(test, transcript, demands, checked)
    return checked


def _verify(test: LitTest, transcript: Transcript, demands: Demands, checked: Checked) -> None:
    report, judged = checked.report, []
    for subject in cells.subjects(transcript):
        judged += (own := cells.verify(subject, cells.Request()))
        if subject.call and subject.call.is_ours and report.result in PASSING:
            checked.firings.append(firings(test, subject.call, own))
    report.cells = dict(Counter("waived" if c.waiver else c.verdict.value for c in judged))
    report.reasons = dict(cells.reasons(judged))
    checked.claims.extend(_miscompiles(transcript.script, judged, demands))
    checked.claims.extend(_needless_waivers(transcript.script, judged))


@contextmanager
def _stage(report: TestReport, name: str) -> Iterator[None]:
    start = time.perf_counter()
    try:
        yield
    except (Error, OSError) as error:
        detail = error.excerpt if isinstance(error, Error) else ""
        report.problems.append(Problem(name, "error", str(error), report.path, detail=detail))
    report.seconds[name] = round(time.perf_counter() - start, 3)


def _findings(test: LitTest, transcript: Transcript, demands: Demands) -> Iterator[Claim]:
    parameters = (word for word in demands.options if word.startswith("-D"))
    command = ["harness", "audit", as_argument(test.path), *parameters]
    for each in audit(test, transcript.script, demands.policy, transcript):
        yield claim_of(
            test.path, each, shlex.join([*command, "--fix"] if each.rewrite else command)
        )


def claim_of(path: Path, finding: Finding, command: str = "") -> Claim:
    problem = Problem("audit", finding.name, finding.message, str(path), finding.line, "", command)
    return Claim(problem, finding.subjects)


def _staleness(transcript: Transcript, demands: Demands) -> Iterator[Claim]:
    test = transcript.script.file
    if not is_generated(test.text):
        return
    outcome = updater.staleness(transcript)
    if outcome.state in (updater.State.STALE, updater.State.FAILED):
        is_stale = outcome.state is updater.State.STALE
        message = f"its generated checks {'are stale' if is_stale else 'cannot be regenerated'}"
        command = shlex.join(["harness", "update", as_argument(test.path), *demands.options])
        name, detail = "stale" if is_stale else "error", outcome.detail.rstrip()
        yield Claim(Problem("update", name, message, str(test.path), 1, detail, command), [""])


def _miscompiles(script: Script, judged: list[cells.Cell], demands: Demands) -> Iterator[Claim]:
    for cell in judged:
        if cell.verdict is cells.Verdict.AGREES or cell.waiver:
            continue
        differs = cell.verdict is cells.Verdict.DIFFERS
        verb = "is miscompiled" if differs else "is not checked"
        message = f"@{cell.function} {verb} under RUN line {cell.run_line}: {cell.finding}"
        if cell.blame:
            message += f"; {cell.blame}"
        name, values = cell.verdict.value.replace(" ", "-"), cell.detail.partition("\n")[2]
        replay = cell.replay(demands.options)
        problem = Problem("verify", name, message, str(cell.path), cell.line, values, replay)
        yield Claim(problem, () if differs else [script.cell(cell.function, cell.run_line)])


def _needless_waivers(script: Script, judged: list[cells.Cell]) -> Iterator[Claim]:
    """One that has outlived its miscompile would hide the next."""
    for waiver in waivers.read(script.file):
        own = (c for c in judged if waiver.covers(c.function, script.written(c.run_line)))
        if {cell.verdict for cell in own} == {cells.Verdict.AGREES}:
            message = f"@{waiver.function} is not miscompiled; remove the waiver"
            yield Claim(
                Problem("verify", "bad-waiver", message, str(script.file.path), waiver.line)
            )
