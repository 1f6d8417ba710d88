"""Tries each rule of our backend on neighbours of its tests, for the guard that nobody wrote."""

from __future__ import annotations

import shlex
import time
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
from harness.verify.subjects import Subject


def try_rules(
    subjects: Sequence[Subject], rules: Sequence[str], caches: tuple[Cache, Cache], jobs: int
) -> Fuzzing:
    """The first cache is the judge's, which still serves after an edit to the backend."""
    judges, cache = caches
    start, work = time.perf_counter(), partial(_source, cache=judges)
    sources = list(filter(None, in_parallel(work, subjects, "Reading tests", jobs)))
    rounds = [each for rule in rules for each in plans.for_the_gate(sources, rule)]
    known = [cache.get(_key(each, cache)) for each in rounds]
    new = [each for each, counts in zip(rounds, known) if not counts]
    made, judged = (sum(counts[n] for counts in known if counts) for n in range(2))
    tally, problems = Tally(), list[Problem]()
    played = in_parallel(partial(_play, cache=cache), new, "Trying neighbours", jobs)
    for round_, own in zip(new, played, strict=True):
        problems += (_problem(each, round_.place, round_.rule) for each in tally.add(own))
    seconds = round(time.perf_counter() - start, 3)
    return Fuzzing(
        made + tally.fates.total(), judged + tally.judged, problems, seconds, cached=made
    )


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


def _problem(finding: Finding, place: str, rule: str) -> Problem:
    path, _, line = place.rpartition(":")
    message = (
        f"a neighbour of {finding.origin.partition(' under ')[0]} shows a {finding.fate.value}"
    )
    message += f": {finding.summary}; {finding.blame.text}"
    command = shlex.join(["harness", "fuzz", f"--rule={rule}"])
    return Problem("fuzz", finding.fate.value, message, path, int(line), finding.test, command)
