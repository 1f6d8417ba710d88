"""One run of the gate, over all tests or one shard of them."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import partial

from harness.gate.coverage import Firings, is_needed
from harness.gate.report import Coverage, Report
from harness.gate.stages import Settings, check_test
from harness.runner.lit_adapter import Lit, LitTest
from harness.runner.parallel import in_parallel


def run_gate(
    suite: Sequence[LitTest],
    settings: Settings,
    rules: Sequence[str],
    shard: tuple[int, int],
    jobs: int,
) -> Report:
    """`rules` are those that the tests must need.

    Shard K of N has the tests that `lit --order=lexical --run-shard=K --num-shards=N` would.
    """
    (index, count), work = shard, partial(check_test, settings=settings)
    checked = list(in_parallel(work, suite[index - 1 :: count], "Checking tests", jobs))
    report = Report([test.name for test in suite], [each.report for each in checked])
    report.shard = f"{index}/{count}" if count > 1 else ""
    if rules:
        report.coverage = _coverage(rules, [f for each in checked for f in each.firings], jobs)
    return report


def owes_coverage(lit: Lit, suite: Sequence[LitTest]) -> bool:
    """It does if it names its `rule_tests`, and all of those run, on all of our backend."""
    first = next((test for test in suite if test.rule_tests), None)
    if not (first and first.rule_tests and first.tools.has_our_backend):
        return False
    everything = {test.name for test in lit.discover([str(first.rule_tests)])}
    return not first.tools.disabled_rules and everything <= {test.name for test in suite}


def _coverage(rules: Sequence[str], calls: list[Firings], jobs: int) -> Coverage:
    start = time.perf_counter()
    fired = sorted({rule for each in calls for own in each.call.fired.values() for rule in own})
    questions = [(rule, [each for each in calls if rule in each.functions]) for rule in fired]
    answers = list(in_parallel(_ask, questions, "Switching rules off", jobs))
    verified = [rule for rule, candidates in questions if candidates]
    needed = [rule for rule, answer in zip(fired, answers) if answer]
    return Coverage(sorted(rules), fired, needed, round(time.perf_counter() - start, 3), verified)


def _ask(question: tuple[str, list[Firings]]) -> bool:
    return is_needed(*question)
