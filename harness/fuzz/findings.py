"""A fault, reduced and written as a lit test."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.files import decode, encode, write_atomically
from harness.fuzz.draft import Draft
from harness.fuzz.passes import with_fewer_passes
from harness.fuzz.reduce import gist, reduced
from harness.fuzz.spelling import Spelling, spelt
from harness.fuzz.trial import Bench, Fate, Result
from harness.runner.calls import CompilerCall
from harness.runner.command import usual_name
from harness.runner.pipelines import pipeline_of
from harness.runner.tools import HARNESS
from harness.verify.suite import cells
from harness.verify.verdicts import DEFAULT_COUNT

_NAME, _NAMES, _MORE_INPUTS = "reduced", 40, 4000
_SHOWN_LINES = 12  # of what a compiler printed as it crashed


@dataclass(frozen=True)
class Finding:
    fate: Fate
    origin: str  # the function that it was made from, and where that stands
    summary: str
    blame: cells.Blame
    signature: str  # equal for duplicates
    operations: frozenset[str]  # with their types
    instructions: int
    command: str  # of its RUN line
    counterexample: str
    module: str
    sought_for: str = ""  # the rule whose neighbour it was

    @property
    def name(self) -> str:
        digest = hashlib.sha256(encode(self.signature)).hexdigest()[:8]
        return f"{self.blame.rule or self.fate.value}-{digest}.ll"

    @property
    def test(self) -> str:
        remarks = [
            f"A {self.fate.value}, reduced from {self.origin}.",
            *self.counterexample.splitlines(),
        ]
        remarks += [self.blame.text] if self.blame.text else []
        # So that lit and FileCheck take none of it for a keyword.
        comment = "".join(f"; {re.sub(r'(?<=[A-Z]{3})[:.]', '', line)}\n" for line in remarks)
        return f"; RUN: {self.command} < %s | FileCheck %s\n\n{comment}\n{self.module}"

    def write(self, folder: Path) -> Path:
        """One of the same name is an earlier run's, which its reader may have edited."""
        if not (path := folder / self.name).exists():
            folder.mkdir(parents=True, exist_ok=True)
            write_atomically(path, encode(self.test))
        return path


def operations(bench: Bench, function: str) -> frozenset[str]:
    def name(op: str) -> str:
        return re.sub(r"(\.v?\d*[fip]\d+)+$", "", op).removeprefix("llvm.")

    instructions = Draft(function, bench.parts).instructions
    return frozenset(
        f"{name(i.callee or i.op)} {i.type.scalar}" for i in instructions if i.op != "ret"
    )


def finding(bench: Bench, fault: Result, origin: str) -> Finding:
    assert fault.call
    if (alone := bench.alone(fault.function, fault.name)).fate is fault.fate:
        # Or else it needs the others' company, and keeps it.
        bench, fault = with_fewer_passes(bench, alone)
        bench, fault = with_fewer_passes(bench, _reduced(bench, fault))
    assert fault.call
    module = decode(fault.call.input or b"")
    blame = blame_for(bench, fault) if fault.call.is_ours else _pass_at_fault(bench, fault)
    own = operations(bench, fault.function)
    kinds = sorted({each.partition(" ")[0] for each in own})
    signature = " ".join(
        [fault.call.command.program, fault.fate.value, blame.rule or gist(fault) or str(kinds)]
    )
    lines = fault.detail.splitlines()
    if fault.fate is not Fate.DIFFERS:
        lines = lines[-_SHOWN_LINES:] if "Traceback" in fault.detail else lines[:_SHOWN_LINES]
    # Without a message, LLVM's report of a crash still names the pass.
    headlines = re.findall(r"Running pass '.*?'", fault.detail)[-1:] or lines[:1]
    summary = gist(fault) or "".join(headlines) or f"status {fault.call.status}"
    size = len(Draft(fault.function, bench.parts).instructions)
    return Finding(
        fault.fate,
        origin,
        summary,
        blame,
        signature,
        own,
        size,
        _command(fault.call, bench.spellings),
        "\n".join(lines),
        module,
    )


def _reduced(bench: Bench, fault: Result) -> Result:
    """Under a name with which `verify` draws an input that shows the fault."""
    is_rare = (
        fault.fate is Fate.DIFFERS and bench.alone(fault.function, _NAME).fate is not fault.fate
    )
    small = reduced(replace(bench, inputs=_MORE_INPUTS) if is_rare else bench, fault)
    bench = replace(bench, inputs=DEFAULT_COUNT)
    tries = (bench.alone(small.function, f"{_NAME}{n or ''}") for n in range(_NAMES))
    return next((each for each in tries if each.fate is fault.fate), fault)


def blame_for(bench: Bench, fault: Result) -> cells.Blame:
    if not (fault.call and fault.call.is_ours):
        return cells.Blame()

    def is_cured_without(rule: str) -> bool:
        call = replace(bench.call, program=(*bench.call.program, f"--disable-rule={rule}"))
        # A reduced fault may show only on the inputs that `verify` draws.
        benches = (replace(bench, call=call, inputs=n) for n in {bench.inputs, DEFAULT_COUNT})
        return not any(each.alone(fault.function, fault.name).fate.is_fault for each in benches)

    # A rule that crashes has not fired, but its name is in the traceback.
    on_stack = re.findall(r", in (\w+)\n", fault.detail.partition("rules.py")[2])[1:2]
    return cells.blame([*fault.fired, *on_stack], is_cured_without)


def _pass_at_fault(bench: Bench, fault: Result) -> cells.Blame:
    """The pipeline has only the passes that the fault needs, so it shows after the last."""
    pipeline = pipeline_of(bench.call) if fault.fate is Fate.DIFFERS else None
    if not (pipeline and pipeline.passes[1:]):
        return cells.Blame()
    return cells.Blame("", f"it shows after the pass {pipeline.passes[-1].partition('<')[0]}")


def _command(call: CompilerCall, spellings: Sequence[Spelling]) -> str:
    """A compiler that is not the suite's is named, where it can be, so that the test fails."""
    name, arguments = call.command.program, call.command.as_filter(call.source)
    if name == "opt" and not call.command.switch("S"):
        arguments = ["-S", *arguments]
    is_the_suites = any(each.words[: len(call.program)] == call.program for each in spellings)
    if is_the_suites or (usual_name(call.program[0]) == name and not call.is_ours):
        return " ".join(spelt([*call.program, *arguments], spellings))
    own = call.program[len(HARNESS) + 1 :] if call.is_ours else ()
    return " ".join([name, *spelt([*own, *arguments], spellings)])
