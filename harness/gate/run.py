"""One run of the gate, over all tests or one shard of them."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from harness.audit import uncollected
from harness.audit.baseline import Baseline
from harness.audit.findings import NOT_PORTABLE
from harness.gate.coverage import Firings, is_needed
from harness.gate.guards import try_rules
from harness.gate.report import Coverage, Problem, Report, TestReport
from harness.gate.stages import Claim, Demands, check_test, claim_of
from harness.runner.discovery import Found, discover
from harness.runner.lit_adapter import Lit, LitTest
from harness.runner.parallel import in_parallel


def run_gate(
    found: Found,
    demands: Demands,
    baseline: Baseline | None,
    rules: Sequence[str],
    shard: tuple[int, int],
    jobs: int,
) -> Report:
    """`rules` are those that the tests must need.

    Shard K of N has the tests that `lit --order=lexical --run-shard=K --num-shards=N` would.
    """
    (index, count), work = shard, partial(check_test, demands=demands)
    if index > 1 or "audit" in demands.skipped:
        found = found._replace(uncollected=[], folders=[])
    checked = list(in_parallel(work, found.tests[index - 1 :: count], "Checking tests", jobs))
    report = Report([test.name for test in found.tests], [each.report for each in checked])
    report.shard = f"{index}/{count}" if count > 1 else ""
    report.skipped, report.passed_over = list(demands.skipped), found.passed_over
    for each in checked:
        each.report.problems += _standing(each.claims, demands, baseline, report)
    lost = (claim_of(path, each) for path in found.uncollected for each in uncollected(path))
    report.suite_problems = _standing(lost, demands, baseline, report)
    if baseline:
        tests = {Path(test.path): test for test in report.tests}
        report.unneeded = baseline.conclude(
            found, lambda p, kind: _was_sought(tests.get(p), kind, demands)
        )
    if rules and {"verify", "coverage"}.isdisjoint(demands.skipped):
        report.coverage = _coverage(rules, [f for each in checked for f in each.firings], jobs)
    if rules and "fuzz" not in demands.skipped:
        report.fuzzing = try_rules(found.tests, sorted(rules)[index - 1 :: count], jobs)
    return report


def _standing(
    claims: Iterable[Claim], demands: Demands, baseline: Baseline | None, report: Report
) -> list[Problem]:
    """The problems that neither the settings nor the baseline excuse. The rest are counted."""
    problems = []
    for problem, subjects in claims:
        kind = f"{problem.stage}/{problem.name}"
        if problem.stage == "audit" and problem.name in demands.ignored:
            report.ignored += 1
        elif subjects and baseline and baseline.accepts(Path(problem.path), kind, subjects):
            report.accepted += 1
        elif demands.strict or problem.name != "not-checked":
            problems.append(problem)
    return problems


def _was_sought(test: TestReport | None, kind: str, demands: Demands) -> bool:
    stage, _, name = kind.partition("/")
    if not test or name in (NOT_PORTABLE, *demands.ignored):
        return False
    return stage in test.seconds and (stage == "audit" or test.result != "UNSUPPORTED")


def owes_coverage(lit: Lit, suite: Sequence[LitTest]) -> bool:
    """It does if it names its `rule_tests`, and all of those run, on all of our backend."""
    first = next((test for test in suite if test.rule_tests), None)
    if not (first and first.rule_tests and first.tools.has_our_backend):
        return False
    everything = {test.name for test in discover(lit, [str(first.rule_tests)]).tests}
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
