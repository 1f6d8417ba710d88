"""Tries each rule of our backend on neighbours of its tests, for the guard that nobody wrote."""

from __future__ import annotations

import shlex
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from harness.cache import Cache, Notes
from harness.errors import Error
from harness.fuzz import plans
from harness.fuzz.findings import Finding
from harness.fuzz.rounds import Round, Tally, play
from harness.gate.receipts import Compilation, Ledger
from harness.gate.report import Fuzzing, Problem
from harness.runner.calls import CompilerCall
from harness.runner.launcher import DEFAULT_TIMEOUT
from harness.runner.parallel import in_parallel
from harness.verify.suite.subjects import Subject


class _Played(NamedTuple):
    made: int  # neighbours
    judged: int
    findings: Sequence[Finding] = ()
    is_cached: bool = False


def try_rules(
    subjects: Sequence[Subject],
    rules: Sequence[str],
    arguments: Sequence[str],
    ledger: Ledger,
    jobs: int,
) -> Fuzzing:
    """With `arguments`, `harness fuzz` finds the same tests."""
    start, ledger = time.perf_counter(), ledger.depending_on(plans.__name__)
    read = partial(_source, cache=ledger.cache)
    sources = list(filter(None, in_parallel(read, subjects, "Reading tests", jobs)))
    rounds = [each for rule in rules for each in plans.for_the_gate(sources, rule)]
    played = list(in_parallel(partial(_play, ledger=ledger), rounds, "Trying neighbours", jobs))
    tally, judged, problems = Tally(), Counter[str](), list[Problem]()
    for round_, own in zip(rounds, played, strict=True):
        judged[round_.rule] += own.judged
        command, new = _command(round_.rule, arguments), tally.add(Tally(findings=[*own.findings]))
        problems += (_problem(each, round_.place, command) for each in new)
    for rule in (rule for rule in rules if not judged[rule]):
        message = f"no neighbour that fires the rule {rule} was judged, so its guards are untested"
        problems.append(
            Problem("fuzz", "rule-not-fuzzed", message, command=_command(rule, arguments))
        )
    seconds = round(time.perf_counter() - start, 3)
    made, cached = sum(own.made for own in played), sum(own.made * own.is_cached for own in played)
    return Fuzzing(made, judged.total(), problems, seconds, cached)


def _command(rule: str, arguments: Sequence[str]) -> str:
    return shlex.join(["harness", "fuzz", f"--rule={rule}", *arguments])


def _source(subject: Subject, cache: Cache) -> plans.Source | None:
    with suppress(Error):  # `verify` has said why
        return plans.source_of(subject, DEFAULT_TIMEOUT, cache)
    return None


def _play(round_: Round, ledger: Ledger) -> _Played:
    """A round whose output has changed is played again, but only the changed code is judged."""
    cache, options = ledger.cache, round_.bench.call.options.words
    key = cache.key("neighbours", options, round_.digests, round_.count, round_.seed, round_.rule)
    kept = ledger.get(key)
    made, judged, verdicts = kept.result if kept else (0, 0, {})
    if kept and ledger.still_holds(key, kept):
        return _Played(made, judged, is_cached=True)
    notes, calls = Notes(cache.folder, cache.code, earlier=verdicts), list[CompilerCall]()
    tally = play(replace(round_, bench=replace(round_.bench, cache=notes, on_call=calls.append)))
    if not tally.findings:
        result = tally.fates.total(), tally.judged, notes.used
        ledger.put(key, result, [Compilation(call) for call in calls])
    return _Played(tally.fates.total(), tally.judged, tally.findings)


def _problem(finding: Finding, place: str, command: str) -> Problem:
    path, _, line = place.rpartition(":")
    message = (
        f"a neighbour of {finding.origin.partition(' under ')[0]} shows a {finding.fate.value}"
    )
    message += f": {finding.summary}; {finding.blame.text}"
    return Problem("fuzz", finding.fate.value, message, path, int(line), finding.test, command)
