"""Tries each rule of our backend on neighbours of its tests, for the guard that nobody wrote."""

from __future__ import annotations

import shlex
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from harness.cache import Cache
from harness.errors import Error
from harness.fuzz import plans
from harness.fuzz.findings import Finding
from harness.fuzz.rounds import Round, Tally, play
from harness.gate.report import Fuzzing, Problem
from harness.runner.launcher import DEFAULT_TIMEOUT
from harness.runner.parallel import in_parallel
from harness.verify.suite.subjects import Subject


def try_rules(
    subjects: Sequence[Subject],
    rules: Sequence[str],
    arguments: Sequence[str],
    caches: tuple[Cache, Cache],
    jobs: int,
) -> Fuzzing:
    """The first cache is the judge's, which still serves after an edit to the backend.

    With `arguments`, `harness fuzz` finds the same tests.
    """
    judges, cache = caches
    start, work = time.perf_counter(), partial(_source, cache=judges)
    sources = list(filter(None, in_parallel(work, subjects, "Reading tests", jobs)))
    rounds = [each for rule in rules for each in plans.for_the_gate(sources, rule)]
    known = [cache.get(_key(each, cache)) for each in rounds]
    new = [each for each, counts in zip(rounds, known) if not counts]
    made, judged = sum(counts[0] for counts in known if counts), Counter[str]()
    for round_, counts in zip(rounds, known):
        judged[round_.rule] += counts[1] if counts else 0
    tally, problems = Tally(), list[Problem]()
    played = in_parallel(partial(_play, cache=cache), new, "Trying neighbours", jobs)
    for round_, own in zip(new, played, strict=True):
        judged[round_.rule] += own.judged
        command = _command(round_.rule, arguments)
        problems += (_problem(each, round_.place, command) for each in tally.add(own))
    for rule in (rule for rule in rules if not judged[rule]):
        message = f"no neighbour that fires the rule {rule} was judged, so its guards are untested"
        problems.append(
            Problem("fuzz", "rule-not-fuzzed", message, command=_command(rule, arguments))
        )
    seconds = round(time.perf_counter() - start, 3)
    return Fuzzing(made + tally.fates.total(), judged.total(), problems, seconds, cached=made)


def _command(rule: str, arguments: Sequence[str]) -> str:
    return shlex.join(["harness", "fuzz", f"--rule={rule}", *arguments])


def _source(subject: Subject, cache: Cache) -> plans.Source | None:
    with suppress(Error):  # `verify` has said why
        return plans.source_of(subject, DEFAULT_TIMEOUT, cache)
    return None


def _key(round_: Round, cache: Cache) -> str:
    options = round_.bench.call.options.words
    return cache.key("neighbours", options, round_.digests, round_.count, round_.seed, round_.rule)


def _play(round_: Round, cache: Cache) -> Tally:
    if not (tally := play(round_)).findings:
        cache.put({_key(round_, cache): [tally.fates.total(), tally.judged]})
    return tally


def _problem(finding: Finding, place: str, command: str) -> Problem:
    path, _, line = place.rpartition(":")
    message = (
        f"a neighbour of {finding.origin.partition(' under ')[0]} shows a {finding.fate.value}"
    )
    message += f": {finding.summary}; {finding.blame.text}"
    return Problem("fuzz", finding.fate.value, message, path, int(line), finding.test, command)
