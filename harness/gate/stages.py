"""Takes one test through lit, the audit and `update --check`, and adds `verify`'s verdicts."""

from __future__ import annotations

import shlex
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.audit import Finding, Policy, audit_with_run
from harness.errors import Error
from harness.gate import failures
from harness.gate.coverage import checkers_of
from harness.gate.report import PASSING, Problem, TestReport
from harness.messages import listed
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.recording import run_for_verdict
from harness.runner.script import cell_name
from harness.runner.transcript import Transcript
from harness.update import updater
from harness.update.header import is_generated, script_of
from harness.verify.reports import budget_option, details, headline
from harness.verify.suite import cells
from harness.verify.verdicts import Reason

_Judged = list[tuple[cells.Subject, cells.Cell]]


@dataclass(frozen=True)
class Demands:
    options: Sequence[str]  # that another command needs to use the same tools
    strict: bool = False  # a cell that is not checked is a problem
    policy: Policy = field(default_factory=Policy)
    skipped: Collection[str] = ()  # stages
    ignored: Collection[str] = ()  # findings
    proof_budget: int = 1


class Claim(NamedTuple):
    problem: Problem
    subjects: Sequence[str] = ()  # what a baseline knows it by; without any, none can cover it
    test: Path | None = None  # under which it does, if the problem lies in another file
    reason: str = ""  # that a baseline may accept for the whole suite


@dataclass
class Checked:
    report: TestReport
    claims: list[Claim] = field(default_factory=list)
    subjects: list[cells.Subject] | None = None  # None if it has left no output to verify
    checkers: str = ""  # see `coverage.checkers_of`


def check_test(test: LitTest, demands: Demands) -> Checked:
    """The stages that need the transcript. `verify` comes later, so that the cores can share it."""
    checked, transcript = Checked(TestReport(test.name, str(test.path))), None
    report, claims = checked.report, checked.claims
    with _stage(report, "lit"):
        transcript = run_for_verdict(test, read_script(test))
        report.result = transcript.outcome.code
        if report.result == "UNSUPPORTED":
            report.left_out = transcript.outcome.log.strip().partition("\n")[0]
        for each in failures.problems(transcript, demands.options):
            claims.append(Claim(each, [each.message] if report.result == "XFAIL" else ()))
    if not transcript:
        return checked
    # After a mismatch the output is still there to verify. After anything else, it is not.
    if report.result in (*PASSING, "FAIL") and all(c.problem.name == "mismatch" for c in claims):
        checked.subjects = list(cells.subjects(transcript))
        checked.checkers = checkers_of(transcript)
    if "audit" not in demands.skipped:
        with _stage(report, "audit"):
            claims[:0] = _findings(test, transcript, demands)  # a lost check may cause the rest
    if not is_generated(text := transcript.script.file.text):
        report.other_script = script_of(text)
    if report.result in PASSING and "update" not in demands.skipped:
        with _stage(report, "update"):
            claims += _staleness(transcript, demands)
    return checked


def add_verdicts(checked: Checked, verified: Sequence[cells.Verified], demands: Demands) -> None:
    """`verified` has an item for each of its subjects."""
    report, pairs = checked.report, zip(checked.subjects or (), verified, strict=True)
    judged = [(subject, cell) for subject, own in pairs for cell in own.cells]
    report.seconds["verify"] = round(sum(each.seconds for each in verified), 3)
    report.cells = dict(Counter("waived" if c.waiver else c.verdict.value for _, c in judged))
    report.bases = dict(cells.bases(cell for _, cell in judged))
    report.cached = sum(cell.judgement.is_cached for _, cell in judged)
    report.reasons = dict(cells.reasons(cell for _, cell in judged))
    checked.claims += _miscompiles(judged, demands)
    checked.claims += _needless_waivers(judged)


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
    command = ["harness", "audit", test.argument, *parameters]
    in_a_run = ["harness", "gate", test.argument, *demands.options]
    for each in audit_with_run(test, transcript, demands.policy):
        words = in_a_run if each.needs_a_run else [*command, "--fix"] if each.rewrite else command
        yield claim_of(test.path, each, shlex.join(words))


def claim_of(path: Path, finding: Finding, command: str = "") -> Claim:
    place = str(finding.file or path), finding.line
    problem = Problem("audit", finding.name, finding.message, *place, "", command)
    return Claim(problem, finding.subjects, path)


def _staleness(transcript: Transcript, demands: Demands) -> Iterator[Claim]:
    test = transcript.script.file
    if not is_generated(test.text):
        return
    outcome = updater.proposal_from(transcript, updater.UpdateRequest(verify=False))
    command = shlex.join(["harness", "update", transcript.script.argument, *demands.options])
    detail = outcome.detail.rstrip()
    if outcome.state is updater.State.FAILED:
        message = "its generated checks cannot be regenerated"
        yield Claim(Problem("update", "error", message, str(test.path), 1, detail, command), [""])
    elif outcome.state is updater.State.STALE:
        names = [f"@{name}" if name else "outside the functions" for name in outcome.stale]
        message = f"its generated checks are stale: {listed(names)}"
        yield Claim(Problem("update", "stale", message, str(test.path), 1, detail, command), names)


def _miscompiles(judged: _Judged, demands: Demands) -> Iterator[Claim]:
    options = [*demands.options, *budget_option(demands.proof_budget)]
    for subject, cell in judged:
        if cell.verdict is cells.Verdict.AGREES or cell.waiver:
            continue
        differs = cell.verdict is cells.Verdict.DIFFERS
        name, verb = "not-checked", "is not checked"
        if differs:
            name, verb = "differs", "is miscompiled"
        elif cell.judgement.is_mismatch:
            name, verb = "unexplained", "may be miscompiled"
        message = f"@{cell.function} {verb} under RUN line {cell.run_line}: {cell.finding}"
        if cell.blame:
            message += f"; {cell.blame}"
        values, replay = "\n".join(details(cell.judgement)), cell.replay(options)
        problem = Problem("verify", name, message, str(cell.path), cell.line, values, replay)
        reason = headline(cell.judgement) if cell.judgement.reason is Reason.FOREIGN else ""
        names = () if differs else [cell_name(cell.function, subject.written)]
        yield Claim(problem, names, reason=reason)


def _needless_waivers(judged: _Judged) -> Iterator[Claim]:
    """One that has outlived its miscompile would hide the next."""
    for first, _ in judged[:1]:
        for waiver in first.waivers:
            own = (cell for each, cell in judged if waiver.covers(cell.function, each.written))
            if {cell.verdict for cell in own} == {cells.Verdict.AGREES}:
                message = f"@{waiver.function} is not miscompiled; remove the waiver"
                yield Claim(Problem("verify", "bad-waiver", message, str(first.path), waiver.line))
