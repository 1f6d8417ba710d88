"""Tries each rule of our backend on neighbours of its tests, for the guard that nobody wrote."""

from __future__ import annotations

import shlex
import time
from collections.abc import Sequence
from functools import partial

from harness.fuzz import plans
from harness.fuzz.findings import Finding
from harness.fuzz.rounds import Tally, play
from harness.gate.report import Fuzzing, Problem
from harness.runner.launcher import DEFAULT_TIMEOUT
from harness.runner.lit_adapter import LitTest
from harness.runner.parallel import in_parallel


def try_rules(tests: Sequence[LitTest], rules: Sequence[str], jobs: int) -> Fuzzing:
    """It compiles all the tests anew, so that a rule meets the same neighbours in any shard."""
    start, work = time.perf_counter(), partial(plans.sources_in, timeout=DEFAULT_TIMEOUT)
    sources = [each for own, _ in in_parallel(work, tests, "Compiling", jobs) for each in own]
    rounds = [each for rule in rules for each in plans.for_the_gate(sources, rule)]
    tally, problems = Tally(), list[Problem]()
    for round_, own in zip(
        rounds, in_parallel(play, rounds, "Trying neighbours", jobs), strict=True
    ):
        problems += (_problem(each, round_.place, round_.rule) for each in tally.add(own))
    return Fuzzing(
        tally.fates.total(), tally.judged, problems, round(time.perf_counter() - start, 3)
    )


def _problem(finding: Finding, place: str, rule: str) -> Problem:
    path, _, line = place.rpartition(":")
    message = (
        f"a neighbour of {finding.origin.partition(' under ')[0]} shows a {finding.fate.value}"
    )
    message += f": {finding.summary}; {finding.blame.text}"
    command = shlex.join(["harness", "fuzz", f"--rule={rule}"])
    return Problem("fuzz", finding.fate.value, message, path, int(line), finding.test, command)
