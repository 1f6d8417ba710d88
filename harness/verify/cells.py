"""Verifies the cells of a test: each function under each call of a compiler."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from harness.errors import Error
from harness.ir import llvm
from harness.ir.reader import NAME
from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.runner.calls import CompilerCall
from harness.runner.command import Command
from harness.runner.testfile import as_argument
from harness.verify.amdgpu.listing import Listing
from harness.verify.environment import Environment
from harness.verify.judge import Judgement, Trials, Verdict, judge
from harness.verify.subjects import Subject, subjects
from harness.verify.waivers import Waiver

__all__ = ["Cell", "Request", "Subject", "Trials", "Verdict", "subjects", "verify"]

_DISCARDABLE = {"internal", "private", "linkonce", "linkonce_odr", "available_externally"}
# The passes whose purpose is to rename or drop external functions.
_RELINKS = re.compile("internalize|metarenamer|rewrite-symbols|extract-blocks|remove-incompatible")
_SHOWN_REASONS = 3


class Blame(NamedTuple):
    rule: str = ""
    text: str = ""


@dataclass(frozen=True)
class Request:
    trials: Trials = field(default_factory=Trials)
    function: str = ""  # only this one


@dataclass(frozen=True)
class Cell:
    path: Path
    run_line: int  # or 0, if no RUN line made the output
    function: str
    line: int  # of the function
    verdict: Verdict
    detail: str = ""
    stage: str = ""  # the compiler, if the RUN line has several
    blame: str = ""  # which of our rules is at fault
    is_unreadable: bool = False  # the compiler's input or output is no valid IR
    waiver: Waiver | None = None  # it differs, and the test says so

    @property
    def finding(self) -> str:
        """The first line of the detail, with the stage."""
        return ": ".join(filter(None, (self.stage, self.detail.partition("\n")[0])))

    def replay(self, options: Sequence[str]) -> str:
        """The options are those that it must repeat."""
        function = [] if self.function == "*" else [f"--function={self.function}"]
        line = [f"--run-line={self.run_line}"] if self.run_line else []
        cell = [as_argument(self.path), *function, *line]
        return shlex.join(["harness", "verify", *cell, *options])

    def report(self, options: Sequence[str] = ()) -> str:
        heading = f"{self.path}:{self.line}: {self.verdict.value}: @{self.function}"
        heading += f" (RUN line {self.run_line})" if self.run_line else ""
        lines = [f"{heading}: {self.finding}" if self.finding else heading]
        lines += self.detail.split("\n")[1:]
        if self.waiver:
            lines.append(f"  waived: {self.waiver.reason}")
        if self.blame:
            lines.append(f"  {self.blame}")
        if self.verdict is Verdict.DIFFERS:
            lines.append(f"  replay: {self.replay(options)}")
        return "".join(f"{line}\n" for line in lines)


def verify(subject: Subject, request: Request) -> list[Cell]:
    def cell(name: str, verdict: Verdict, detail: str) -> Cell:
        line = subject.functions.get(name, subject.run_line)
        waiver = subject.waiver(name) if verdict is Verdict.DIFFERS else None
        return Cell(
            subject.path,
            subject.run_line,
            name,
            line,
            verdict,
            detail,
            subject.stage,
            waiver=waiver,
        )

    names = [request.function] if request.function else list(subject.functions) or ["*"]
    if not (call := subject.call):
        return [cell(name, Verdict.NOT_CHECKED, subject.reason) for name in names]
    try:
        judged = list(_judgements(subject.path, call, request))
    except Error as error:
        unread = (cell(name, Verdict.NOT_CHECKED, error.message) for name in names)
        return [replace(each, is_unreadable=True) for each in unread]
    if not judged and subject.functions and not request.function and not subject.is_split:
        return [cell(name, Verdict.NOT_CHECKED, "its input has no function") for name in names]
    cells = [cell(name, judgement.verdict, judgement.detail) for name, judgement in judged]
    return [
        replace(each, blame=_blame(subject.path, call, replace(request, function=each.function)))
        if each.verdict is Verdict.DIFFERS and call.is_ours
        else each
        for each in cells
    ]


def reasons(cells: Iterable[Cell]) -> Counter[str]:
    """Why cells were not checked, with each instruction cut down to its name."""
    found = (
        cell.detail.partition("\n")[0] for cell in cells if cell.verdict is Verdict.NOT_CHECKED
    )
    return Counter(map(reason_of, found))


def reason_of(line: str) -> str:
    return re.sub(r"'([^']*)'", _gist, line)


def _gist(quoted: re.Match[str]) -> str:
    callee = re.search(rf"@({NAME})\(", quoted[1])
    word = re.sub(r"^%\S+ = ", "", quoted[1]).partition(" ")[0]
    return f"'{callee[1] if callee else word}'"


def commonest(counts: Counter[str]) -> list[str]:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    lines = [f"{count} not checked: {reason}" for reason, count in ranked[:_SHOWN_REASONS]]
    if rest := sum(count for _, count in ranked[_SHOWN_REASONS:]):
        lines.append(f"{rest} not checked for other reasons")
    return lines


def _judgements(
    path: Path, call: CompilerCall, request: Request
) -> Iterator[tuple[str, Judgement]]:
    assert call.input is not None and call.output is not None
    before, after = Source(str(path), call.input), Source(f"{path} (after opt)", call.output)
    return judgements(before, after, call.options, request)


def judgements(
    before: Source, after: Source, command: Command, request: Request
) -> Iterator[tuple[str, Judgement]]:
    module, _ = read(before, command.option("mtriple") or "", command.option("data-layout") or "")
    outputs = dict[str, Environment | Listing]()
    if command.program == "llc":
        output = after.text
        listing = _listing(output)
        outputs.update(dict.fromkeys(listing.bodies, listing))
    else:
        result, output = read(after, "", "")
        if module.layout.text and not result.layout.text:
            result, _ = read(after, "", module.layout.text)
        functions = result.functions.values()
        outputs.update((unquote(f.name), Environment(f, command, result)) for f in functions)
    for function in module.functions.values():
        if request.function not in ("", name := unquote(function.name)):
            continue
        environment = Environment(function, command, module)
        if name in outputs:
            yield name, judge(environment, outputs[name], request.trials)
        else:
            yield name, _missing(environment, output)


def _missing(environment: Environment, output: str) -> Judgement:
    """Other modules may call an external function, so no compiler may lose it."""
    function, command = environment.function, environment.command
    name = unquote(function.name).lstrip("\1")
    if command.program != "llc":
        is_renamed = f"\n@{function.name} = " in output  # as an alias
    else:  # other targets decorate names, and mark functions in ways that we do not know
        is_renamed = not environment.is_amdgcn and name in output
    if is_renamed:
        return Judgement(Verdict.NOT_CHECKED, "cannot find its code in the output")
    if function.keywords & _DISCARDABLE or _RELINKS.search(" ".join(command.words)):
        return Judgement(Verdict.NOT_CHECKED, "it is not in the output")
    return Judgement(Verdict.DIFFERS, "it has external linkage, but is not in the output")


_listing = lru_cache(maxsize=4)(Listing)


@lru_cache(maxsize=4)
def read(source: Source, triple: str, layout: str) -> tuple[Symbols, str]:
    text = llvm.load(source, triple, layout=layout)
    return Symbols(text, source), text


def _blame(path: Path, call: CompilerCall, request: Request) -> str:
    """Switches off each rule that fired in the function, to see which one the fault needs."""

    def is_cured_without(rule: str) -> bool:
        other = call.again(without=[rule])
        judged = _judgements(path, other, request)
        return not other.status and all(each.verdict is Verdict.AGREES for _, each in judged)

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
