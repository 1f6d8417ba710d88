"""Verifies the cells of a test: each function under each call of a compiler."""

from __future__ import annotations

import shlex
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from harness.errors import Error
from harness.ir.source import Source
from harness.runner.calls import CompilerCall
from harness.runner.parallel import in_parallel
from harness.runner.testfile import as_argument
from harness.verify import reports
from harness.verify.suite import assembler
from harness.verify.suite.culprit import culprit
from harness.verify.suite.modules import Request, Share, judgements
from harness.verify.suite.subjects import Subject, subjects
from harness.verify.suite.waivers import Waiver
from harness.verify.toolchain import Toolchain
from harness.verify.verdicts import (
    InvalidOutput,
    Judgement,
    Reason,
    Trials,
    Verdict,
    Why,
    not_checked,
)

__all__ = ["Cell", "Request", "Subject", "Trials", "Verdict", "subjects", "verify", "verify_all"]

_FUNCTIONS_AT_ONCE, _MOST_SHARES = 16, 64


class Blame(NamedTuple):
    rule: str = ""
    text: str = ""


@dataclass(frozen=True)
class Cell:
    path: Path
    run_line: int  # or 0, if no RUN line made the output
    function: str
    line: int  # of the function
    judgement: Judgement
    stage: str = ""  # the compiler, if the RUN line has several
    blame: str = ""  # which of our rules, or which pass of a pipeline, is at fault
    waiver: Waiver | None = None  # there is a mismatch, and the test says so
    argument: str = ""  # that names its test to a command, if the path does not

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def finding(self) -> str:
        """The judgement in one line, with the stage."""
        return ": ".join(filter(None, (self.stage, reports.headline(self.judgement))))

    def replay(self, options: Sequence[str]) -> str:
        """The options are those that it must repeat."""
        function = [] if self.function == "*" else [f"--function={self.function}"]
        line = [f"--run-line={self.run_line}"] if self.run_line else []
        cell = [self.argument or as_argument(self.path), *function, *line]
        return shlex.join(["harness", "verify", *cell, *options])

    def report(self, options: Sequence[str] = ()) -> str:
        heading = f"{self.path}:{self.line}: {self.verdict.value}: @{self.function}"
        heading += f" (RUN line {self.run_line})" if self.run_line else ""
        lines = [f"{heading}: {self.finding}" if self.finding else heading]
        lines += reports.details(self.judgement)
        if self.waiver:
            lines.append(f"  waived: {self.waiver.reason}")
        if self.blame:
            lines.append(f"  {self.blame}")
        if self.verdict is Verdict.DIFFERS:
            lines.append(f"  replay: {self.replay(options)}")
        return "".join(f"{line}\n" for line in lines)


class Verified(NamedTuple):
    cells: list[Cell]
    seconds: float


def verify(subject: Subject, request: Request) -> list[Cell]:
    return _whole(subject, request, [_share((subject, request))]).cells


def verify_all(all_of: Sequence[Subject], request: Request, jobs: int) -> Iterator[Verified]:
    """In their order. The cores share a subject that has many functions."""
    sizes = [1 if request.function else len(subject.functions) or 1 for subject in all_of]
    totals = [min(-(-size // _FUNCTIONS_AT_ONCE), _MOST_SHARES) for size in sizes]
    work = [
        (subject, replace(request, share=Share(number, total)))
        for subject, total in zip(all_of, totals)
        for number in range(total)
    ]
    with closing(in_parallel(_share, work, "Verifying", jobs)) as shares:
        for subject, total in zip(all_of, totals):
            yield _whole(subject, request, list(islice(shares, total)))


def _share(work: tuple[Subject, Request]) -> Verified | Error | InvalidOutput:
    (subject, request), start, cells = work, time.perf_counter(), []
    if not (call := subject.call):
        return Verified([], 0)
    try:
        judged = _judgements(subject.path, call, request)
    except InvalidOutput as fault:
        return fault
    except Error as error:
        return error
    for name, judgement in judged.items():
        cells.append(_cell(subject, name, judgement))
        if judgement.verdict is Verdict.DIFFERS and not cells[-1].waiver:
            alone = replace(request, function=name, share=Share())
            find = _rule_at_fault if call.is_ours else _pass_at_fault
            cells[-1] = replace(cells[-1], blame=find(subject.path, call, alone))
    return Verified(cells, time.perf_counter() - start)


def _whole(
    subject: Subject, request: Request, shares: list[Verified | Error | InvalidOutput]
) -> Verified:
    """If the functions could not be judged one by one, each gets the verdict on the whole."""
    done = [each for each in shares if isinstance(each, Verified)]
    cells, seconds = [cell for each in done for cell in each.cells], sum(s.seconds for s in done)
    reason = subject.reason
    if subject.call and not (cells or request.function or subject.is_split) and subject.functions:
        reason = "its input has no function"
    kind = Reason.FOREIGN if subject.is_foreign else Reason.UNSEEN
    verdict = not_checked(kind, reason) if reason else None
    if error := next((each for each in shares if isinstance(each, Error)), None):
        verdict = not_checked(Reason.UNREADABLE, error.message)
    if invalid := next((each for each in shares if isinstance(each, InvalidOutput)), None):
        verdict = invalid.judgement
    if verdict:
        names = list(subject.functions) or [request.function or "*"]
        cells = [_cell(subject, name, verdict) for name in names if request.function in ("", name)]
    return Verified(cells, seconds)


def _cell(subject: Subject, name: str, judgement: Judgement) -> Cell:
    return Cell(
        subject.path,
        subject.run_line,
        name,
        subject.functions.get(name, subject.run_line),
        judgement,
        subject.stage,
        waiver=subject.waiver(name) if judgement.is_mismatch else None,
        argument=subject.argument,
    )


def reasons(cells: Iterable[Cell]) -> Counter[str]:
    """Why cells were not checked."""
    found = (cell.judgement.evidence for cell in cells if not cell.waiver)
    return Counter(reports.kind_of(each) for each in found if isinstance(each, Why))


def bases(cells: Iterable[Cell]) -> Counter[str]:
    """On what the cells agree."""
    return Counter(basis.value for cell in cells if (basis := cell.judgement.basis))


def _judgements(path: Path, call: CompilerCall, request: Request) -> dict[str, Judgement]:
    assert call.input is not None and call.output is not None
    before = Source(str(path), call.input, call.has_valid_input)
    after = Source(f"{path} (after opt)", call.output)
    try:
        own = replace(request, toolchain=Toolchain.of(call))
        judged = judgements(before, after, call.options, own)
        return judged | _unassembled(call, judged, request)
    except InvalidOutput:
        if call.has_remarks or not (apart := call.without_remarks()):
            raise
        return _judgements(path, apart, request)


def _unassembled(
    call: CompilerCall, judged: dict[str, Judgement], request: Request
) -> dict[str, Judgement]:
    # Of our own backend's instructions, the judge knows whether they assemble.
    is_known = call.is_ours and all(e.verdict is not Verdict.NOT_CHECKED for e in judged.values())
    if call.command.program != "llc" or is_known:
        return {}
    faults = assembler.complaints(call, request.cache)
    if "" in faults:
        raise InvalidOutput(faults[""])
    others = (name for name in judged if judged[name].verdict is not Verdict.DIFFERS)
    return {name: faults[name] for name in others if name in faults}


def _pass_at_fault(path: Path, call: CompilerCall, request: Request) -> str:
    def verdict_on(other: CompilerCall) -> Verdict:
        try:
            judgement = _judgements(path, other, request).get(request.function)
        except InvalidOutput:
            return Verdict.DIFFERS
        except Error:
            return Verdict.NOT_CHECKED
        return judgement.verdict if judgement else Verdict.NOT_CHECKED

    return culprit(call, request.function, verdict_on)


def _rule_at_fault(path: Path, call: CompilerCall, request: Request) -> str:
    """Switches off each rule that fired in the function, to see which one the fault needs."""

    def is_cured_without(rule: str) -> bool:
        if (other := call.again(without=[rule])).status:
            return False
        with suppress(InvalidOutput):
            judged = _judgements(path, other, request).values()
            return all(each.verdict is Verdict.AGREES for each in judged)
        return False

    return blame(call.fired.get(request.function, []), is_cured_without).text


def blame(fired: Sequence[str], is_cured_without: Callable[[str], bool]) -> Blame:
    # A rule that merely prepares the ground for the faulty one fires before it.
    if needed := list(filter(is_cured_without, dict.fromkeys(fired))):
        *earlier, last = needed
        also = f" (switching off {' or '.join(earlier)} also hides it)" if earlier else ""
        return Blame(last, f"the rule {last} is at fault{also}")
    if is_cured_without("*"):
        return Blame("", "no single rule is at fault, but it agrees with all of them off")
    return Blame("", "no rule is at fault: it also differs with all of them off")
