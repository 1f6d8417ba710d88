"""Rule coverage: for each rule, is there a test that agrees with it and turns red without it?"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from harness.cache import Cache, digest
from harness.dialects import dialect_of, llvm_ir
from harness.files import encode
from harness.gate.report import Coverage
from harness.runner import flow
from harness.runner.calls import CompilerCall
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.parallel import in_parallel
from harness.runner.recording import Plan, record
from harness.runner.tools import is_ours
from harness.runner.transcript import Transcript
from harness.verify.suite.cells import Cell, Verdict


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
    used = [(call.program, call.input, call.preset) for call in calls]
    return digest(lines, used, [call.checks for call in transcript.checkers])


def judge_coverage(
    rules: Sequence[str], calls: Sequence[Firings], cache: Cache, jobs: int
) -> Coverage:
    start = time.perf_counter()
    fired = sorted({rule for each in calls for own in each.call.fired.values() for rule in own})
    verified = sorted({rule for each in calls for rule in each.functions})
    work = partial(_is_needed, calls=calls, cache=cache)
    answers = list(in_parallel(work, verified, "Switching rules off", jobs))
    needed = [rule for rule, (is_needed, _) in zip(verified, answers) if is_needed]
    seconds, cached = time.perf_counter() - start, sum(is_cached for _, is_cached in answers)
    return Coverage(sorted(rules), fired, needed, round(seconds, 3), verified, cached)


def _is_needed(rule: str, calls: Sequence[Firings], cache: Cache) -> tuple[bool, bool]:
    """And whether the cache has told us."""
    candidates, is_cached = [each for each in calls if rule in each.functions], True
    for each in sorted(candidates, key=lambda each: len(each.functions[rule])):
        key = each.digest and cache.key("needed", each.digest, rule, each.functions[rule])
        if (is_needed := cache.get(key)) is None:
            is_needed, is_cached = _is_needed_by(each, rule), False
            cache.put({key: is_needed})
        if is_needed:
            return True, is_cached
    return False, is_cached


def _is_needed_by(firings: Firings, rule: str) -> bool:
    def is_red(without: list[str], alone: bool) -> bool:
        return _is_red(firings, _recompiled(firings.call, firings.functions[rule], without, alone))

    # Leaving functions out can renumber attributes and metadata, which is red as well.
    return is_red([rule], alone=True) and (
        not is_red([], alone=True) or is_red([rule], alone=False)
    )


def _recompiled(
    call: CompilerCall, functions: Collection[str], without: list[str], alone: bool
) -> bytes | None:
    """The call's output with these functions compiled anew, `alone` or in their whole module."""
    whole, source = _as_text(call.output), _as_text(call.input)
    other = call.again(without, encode(llvm_ir.with_only(functions, source) if alone else source))
    if other.output is None:
        return None
    return encode(dialect_of(whole).spliced(whole, _as_text(other.output), functions))


def _as_text(code: bytes | None) -> str:
    return llvm_ir.as_text(code) if code else ""


def _is_red(firings: Firings, output: bytes | None) -> bool:
    """Whether a checker objects when the compiler gives this output instead."""
    if output in (None, firings.call.output):
        return False
    assert output is not None
    script, site = read_script(firings.test), firings.call.site
    readers = [
        check.run
        for check in flow.checks(script)
        if any(compiler.site == site for compiler in check.origin.compilers)
    ]
    lines = script.needed_for(*readers, script.line_of(site))
    transcript = record(
        firings.test, script, Plan(checks=True, lines=lines, outputs={site: output})
    )
    return transcript.outcome.is_failure and any(call.status for call in transcript.checkers)
