"""Tries each rule of our backend on neighbours of its tests, for the guard that nobody wrote."""

from __future__ import annotations

import shlex
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from harness.cache import Cache, Notes
from harness.errors import Error
from harness.fuzz import plans
from harness.fuzz.findings import Finding
from harness.fuzz.rounds import Round, Tally, play
from harness.fuzz.trial import PATIENCE, Bench, Fate
from harness.gate.receipts import Compilation, Ledger
from harness.gate.report import Fuzzing, Problem
from harness.runner.calls import CompilerCall
from harness.runner.parallel import in_parallel
from harness.verify.suite.subjects import Subject


class Played(NamedTuple):
    made: int  # neighbours
    judged: int
    tested: Sequence[str]  # rules
    findings: Sequence[Finding] = ()
    is_cached: bool = False

    @property
    def has_hung(self) -> bool:
        return any(each.fate is Fate.HANGS for each in self.findings)


def try_rules(
    subjects: Sequence[Subject],
    rules: Sequence[str],
    shard: tuple[int, int],
    arguments: Sequence[str],
    ledger: Ledger,
    jobs: int,
) -> Fuzzing:
    """With `arguments`, `harness fuzz` finds the same tests."""

    def play_all(some: Sequence[Round]) -> list[Played]:
        """Up to the first hang: each takes minutes to track down, and the gate is red by then."""
        work, done = partial(played, ledger=ledger), list[Played]()
        with closing(in_parallel(work, some, "Trying neighbours", jobs)) as results:
            for each in results:
                done.append(each)
                if each.has_hung:
                    break
        return done

    start, ledger = time.perf_counter(), ledger.depending_on(__name__)
    sources = _sources(subjects, ledger.cache, jobs)
    rounds, share = plans.for_the_gate(sources, rules), slice(shard[0] - 1, None, shard[1])
    results, tally, problems = play_all(rounds[share]), Tally(), list[Problem]()
    for round_, own in zip(rounds[share], results):
        new = tally.add(Tally(findings=[*own.findings]))
        problems += (_problem(each, round_.place, arguments) for each in new)
    # Each rule has one shard that answers for it, and that looks at the others' rounds if it must.
    untested = {*rules[share]}.difference(*(own.tested for own in results))
    if any(own.has_hung for own in results):
        untested.clear()
    del rounds[share]
    elsewhere = play_all([each for each in rounds if untested & each.shares.keys()])
    for rule in sorted(untested.difference(*(own.tested for own in elsewhere))):
        message = f"no neighbour that fires the rule {rule} was judged, so its guards are untested"
        command = _command(rule, arguments)
        problems.append(Problem("fuzz", "rule-not-fuzzed", message, command=command))
    made, judged = sum(own.made for own in results), sum(own.judged for own in results)
    cached = sum(own.made for own in results if own.is_cached)
    return Fuzzing(made, judged, problems, round(time.perf_counter() - start, 3), cached)


def played(round_: Round, ledger: Ledger) -> Played:
    """A round whose output has changed is played again, but only the changed code is judged."""
    cache, options = ledger.cache, round_.bench.call.options.words
    fired = round_.bench.call.fired.get(round_.functions[0])
    key = cache.key("round", options, round_.digest, round_.seed, round_.shares, fired)
    counts, verdicts = kept.result if (kept := ledger.get(key)) else ((), {})
    if kept and ledger.still_holds(key, kept, round_.bench.call.launcher):
        return Played(*counts)._replace(is_cached=True)
    notes, calls = Notes(cache.folder, cache.code, earlier=verdicts), list[CompilerCall]()
    tally = play(replace(round_, bench=replace(round_.bench, cache=notes, on_call=calls.append)))
    result = Played(tally.fates.total(), tally.judged, sorted(tally.tested), tally.findings)
    if not result.findings:
        ledger.put(key, (result, notes.used), [Compilation(call) for call in calls])
    return result


def _command(rule: str, arguments: Sequence[str]) -> str:
    return shlex.join(["harness", "fuzz", f"--rule={rule}", *arguments])


def _sources(subjects: Sequence[Subject], cache: Cache, jobs: int) -> list[plans.Origin]:
    """The calls in which a rule fired. The workers send back only the outlines, which are small."""
    traced = [(each, each.call) for each in subjects if each.call and each.call.fired]
    work = partial(_outlines, cache=cache)
    outlines = list(in_parallel(work, [each for each, _ in traced], "Reading tests", jobs))
    return [
        plans.Origin(Bench(call, PATIENCE, cache=cache), subject.path, subject.run_line, own)
        for (subject, call), own in zip(traced, outlines)
    ]


def _outlines(subject: Subject, cache: Cache) -> dict[str, plans.Outline]:
    with suppress(Error):  # `verify` has said why
        return plans.source_of(subject, PATIENCE, cache).functions
    return {}


def _problem(finding: Finding, place: str, arguments: Sequence[str]) -> Problem:
    command = _command(finding.sought_for, arguments)
    path, _, line = place.rpartition(":")
    message = (
        f"a neighbour of {finding.origin.partition(' under ')[0]} shows a {finding.fate.value}"
    )
    message += f": {finding.summary}; {finding.blame.text}"
    return Problem("fuzz", finding.fate.value, message, path, int(line), finding.test, command)
