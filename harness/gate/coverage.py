"""Rule coverage: for each rule, is there a test that agrees with it and turns red without it?"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from harness.cache import digest
from harness.dialects import dialect_of, llvm_ir
from harness.files import encode
from harness.gate.receipts import Compilation, Ledger
from harness.gate.report import Coverage
from harness.runner import flow
from harness.runner.calls import CompilerCall
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.parallel import in_parallel
from harness.runner.recording import Plan, record
from harness.runner.tools import is_ours
from harness.runner.transcript import Transcript
from harness.verify.suite.cells import Cell, Verdict

_RUN_THE_CHECKS = ("harness.litconfig", "harness.commands.filecheck")


class Firings(NamedTuple):
    """A call of our compiler in a green test."""

    test: LitTest
    call: CompilerCall
    functions: dict[str, list[str]]  # for each rule, those in which it fired, and which agree
    digest: str  # of the call and its checkers; "" if we cannot tell all that decides them


def firings(test: LitTest, call: CompilerCall, cells: Iterable[Cell], checkers: str) -> Firings:
    """A function that was not checked is no evidence: its checks may record a miscompile."""
    agreeing = {cell.function for cell in cells if cell.verdict is Verdict.AGREES}
    functions = defaultdict(list)
    for function, rules in call.fired.items():
        for rule in rules if function in agreeing else ():
            functions[rule].append(function)
    whole = checkers and digest(checkers, call.site, call.input, call.output)
    return Firings(test, call, dict(functions), whole)


def checkers_of(transcript: Transcript) -> str:
    """A digest of what becomes of the compilers' output; "" if another's program takes part."""
    calls, script = [*transcript.compilers, *transcript.checkers], transcript.script
    is_recorded = all(run.has_only_sites for run in script.lines)
    if not (is_recorded and all(is_ours(call.program) for call in calls)):
        return ""
    lines = [run.marked.replace(str(script.folder), "") for run in script.lines]
    # With the words of any response file.
    lines += (word.replace(str(script.folder), "") for c in calls for word in c.command.words)
    used = [(call.program, call.input, call.preset) for call in calls]
    return digest(lines, used, [call.checks for call in transcript.checkers])


class _Answer(NamedTuple):
    is_needed: bool
    is_cached: bool


def judge_coverage(
    rules: Sequence[str], calls: Sequence[Firings], ledger: Ledger, jobs: int
) -> Coverage:
    start = time.perf_counter()
    fired = sorted({rule for each in calls for own in each.call.fired.values() for rule in own})
    verified = sorted({rule for each in calls for rule in each.functions})
    work = partial(_answer, calls=calls, ledger=ledger.depending_on(__name__, *_RUN_THE_CHECKS))
    answers = list(in_parallel(work, verified, "Switching rules off", jobs))
    needed = [rule for rule, answer in zip(verified, answers) if answer.is_needed]
    seconds, cached = time.perf_counter() - start, sum(answer.is_cached for answer in answers)
    return Coverage(sorted(rules), fired, needed, round(seconds, 3), verified, cached)


def _answer(rule: str, calls: Sequence[Firings], ledger: Ledger) -> _Answer:
    """Whether any of the calls needs the rule. Those in which it fired least are tried first."""
    candidates, is_cached = [each for each in calls if rule in each.functions], True
    for each in sorted(candidates, key=lambda each: len(each.functions[rule])):
        key = each.digest and ledger.cache.key("needed", each.digest, rule, each.functions[rule])
        if (kept := ledger.get(key)) and ledger.still_holds(key, kept, each.call.launcher):
            is_needed = kept.result
        else:
            trial = _Trial(each, rule)
            is_needed, is_cached = trial.is_needed(), False
            ledger.put(key, is_needed, trial.compilations)
        if is_needed:
            return _Answer(True, is_cached)
    return _Answer(False, is_cached)


class _Trial:
    """One call of our compiler, made again without one rule."""

    def __init__(self, firings: Firings, rule: str) -> None:
        self._firings, self._rule = firings, rule
        self.compilations: list[Compilation] = []

    def is_needed(self) -> bool:
        def is_red(without: list[str], alone: bool) -> bool:
            return self._is_red(self._recompiled(without, alone))

        # Leaving functions out can renumber attributes and metadata, which is red as well.
        return is_red([self._rule], alone=True) and (
            not is_red([], alone=True) or is_red([self._rule], alone=False)
        )

    def _recompiled(self, without: list[str], alone: bool) -> bytes | None:
        """The output with the rule's functions compiled anew, `alone` or in their whole module."""
        call, functions = self._firings.call, self._firings.functions[self._rule]
        whole, source = _as_text(call.output), _as_text(call.input)
        part = llvm_ir.with_only(functions, source) if alone else source
        other = call.again(without, encode(part))
        self.compilations.append(Compilation(other, without))
        if other.output is None:
            return None
        return encode(dialect_of(whole).spliced(whole, _as_text(other.output), functions))

    def _is_red(self, output: bytes | None) -> bool:
        """Whether a checker objects when the compiler gives this output instead."""
        test, call = self._firings.test, self._firings.call
        if output is None or output == call.output:
            return False
        script = read_script(test)
        readers = [
            check.run
            for check in flow.checks(script)
            if any(compiler.site == call.site for compiler in check.origin.compilers)
        ]
        lines = script.needed_for(*readers, script.line_of(call.site))
        plan = Plan(checks=True, lines=lines, outputs={call.site: output})
        transcript = record(test, script, plan)
        self.compilations += (Compilation(c) for c in transcript.compilers if not c.is_given)
        return transcript.outcome.is_failure and any(each.status for each in transcript.checkers)


def _as_text(code: bytes | None) -> str:
    return llvm_ir.as_text(code) if code else ""
