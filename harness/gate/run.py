"""One run of the gate, over all tests or one shard of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from harness.audit import uncollected
from harness.audit.baseline import Baseline
from harness.audit.findings import NOT_PORTABLE
from harness.cache import Cache
from harness.gate.coverage import Firings, firings, judge_coverage
from harness.gate.guards import try_rules
from harness.gate.report import PASSING, Problem, Report, TestReport
from harness.gate.stages import Checked, Claim, Demands, add_verdicts, check_test, claim_of
from harness.runner.discovery import Found, discover
from harness.runner.lit_adapter import Lit, LitTest
from harness.runner.parallel import in_parallel
from harness.runner.testfile import as_argument
from harness.verify.suite import cells


class RuleStages(NamedTuple):
    """What coverage and fuzzing have to do. They are for a suite that names its `rule_tests`."""

    rules: Sequence[str] = ()
    folder: str = ""
    obstacle: str = ""  # why they cannot run


def run_gate(
    found: Found,
    demands: Demands,
    baseline: Baseline | None,
    rules: RuleStages,
    shard: tuple[int, int],
    cache: Cache,
    jobs: int,
) -> Report:
    """Shard K of N has the tests that `lit --order=lexical --run-shard=K --num-shards=N` would."""
    (index, count), work = shard, partial(check_test, demands=demands)
    if index > 1 or "audit" in demands.skipped:
        found = found._replace(uncollected=[], folders=[])
    own_tests = found.tests[index - 1 :: count]
    checked = list(in_parallel(work, own_tests, "Running tests", jobs))
    report = Report([test.name for test in found.tests], [each.report for each in checked])
    report.shard = f"{index}/{count}" if count > 1 else ""
    report.skipped = list(demands.skipped)
    if found.passed_over is not None:
        report.passed_over = len(found.passed_over)
        report.untouched = [str(test.path) for test in found.passed_over]
    calls = [] if "verify" in demands.skipped else _verify(own_tests, checked, demands, cache, jobs)
    for test, each in zip(own_tests, checked):
        each.report.problems += _standing(each.claims, demands, baseline, report, test.source_root)
    lost = (claim_of(path, each) for path in found.uncollected for each in uncollected(path))
    report.suite_problems = _standing(lost, demands, baseline, report)
    if baseline:
        tests = {Path(test.path): test for test in report.tests}
        report.unneeded = baseline.conclude(
            found, lambda p, kind: _was_sought(tests.get(p), kind, demands)
        )
        report.whole_files = list(map(str, baseline.whole_files))
    stages = [stage for stage in ("coverage", "fuzz") if stage not in demands.skipped]
    if rules.obstacle:
        report.left_out = dict.fromkeys(stages, rules.obstacle)
    if not rules.rules:
        return report
    with_backend, arguments = cache.with_backend(rules.rules), [rules.folder, *demands.options]
    if "verify" in demands.skipped:  # only a cell that agrees shows that a rule is needed
        report.skipped = sorted({*report.skipped, "coverage"})
    elif "coverage" in stages:
        report.coverage = judge_coverage(rules.rules, calls, with_backend, jobs)
        report.coverage.arguments = arguments
    if "fuzz" in stages:
        subjects = _all_subjects(found.tests, checked, jobs)
        own = sorted(rules.rules)[index - 1 :: count]
        if report.coverage:  # which has the finding for a rule that never fires
            fired = (s.call.fired.values() for s in subjects if s.call)
            own = sorted({rule for each in fired for names in each for rule in names} & {*own})
        report.fuzzing = try_rules(subjects, own, arguments, (cache, with_backend), jobs)
    return report


def _verify(
    tests: list[LitTest], checked: list[Checked], demands: Demands, cache: Cache, jobs: int
) -> list[Firings]:
    """Adds the verdicts to the tests, and gives the calls that may show a rule to be needed."""
    subjects, calls = [subject for each in checked for subject in each.subjects or ()], []
    request = cells.Request(cells.Trials(proof_budget=demands.proof_budget), cache=cache)
    verdicts = iter(list(cells.verify_all(subjects, request, jobs)))
    for test, each in zip(tests, checked):
        if each.subjects is None:
            continue
        add_verdicts(each, own := list(islice(verdicts, len(each.subjects))), demands)
        for subject, (judged, _) in zip(each.subjects, own):
            if subject.call and subject.call.is_ours and each.report.result in PASSING:
                calls.append(firings(test, subject.call, judged, each.checkers))
    return calls


def _all_subjects(tests: list[LitTest], checked: list[Checked], jobs: int) -> list[cells.Subject]:
    """With those of the other shards, so that a rule meets the same neighbours in any."""
    done = {each.report.name for each in checked}
    work = partial(check_test, demands=Demands((), skipped=("audit", "update")))
    others = in_parallel(
        work, [t for t in tests if t.name not in done], "Running other tests", jobs
    )
    in_order = sorted([*checked, *others], key=lambda each: each.report.name)
    return [subject for each in in_order for subject in each.subjects or ()]


def _standing(
    claims: Iterable[Claim],
    demands: Demands,
    baseline: Baseline | None,
    report: Report,
    suite: Path = Path(),
) -> list[Problem]:
    """The problems that neither the settings nor the baseline excuse. The rest are counted."""
    problems = []
    for claim in claims:
        problem = claim.problem
        if problem.stage == "audit" and problem.name in demands.ignored:
            report.ignored += 1
        elif baseline and _is_known(claim, baseline, suite):
            report.accepted += 1
        elif demands.strict or problem.name != "not-checked":
            problems.append(problem)
    return problems


def _is_known(claim: Claim, baseline: Baseline, suite: Path) -> bool:
    problem, subjects, test, reason = claim
    kind = f"{problem.stage}/{problem.name}"
    if reason and baseline.accepts_reason(suite, kind, reason):
        return True
    return bool(subjects) and baseline.accepts(test or Path(problem.path), kind, subjects)


def _was_sought(test: TestReport | None, kind: str, demands: Demands) -> bool:
    stage, _, name = kind.partition("/")
    if not test or name in (NOT_PORTABLE, *demands.ignored):
        return False
    return stage in test.seconds and (stage == "audit" or test.result != "UNSUPPORTED")


def rule_stages(lit: Lit, found: Found, our_rules: Callable[[], list[str]]) -> RuleStages:
    """They need all the tests of the rules, on all of our backend."""
    first = next(
        (test for test in (*found.tests, *(found.passed_over or ())) if test.rule_tests), None
    )
    if not (first and first.rule_tests):
        return RuleStages()
    if not first.tools.has_our_backend or first.tools.disabled_rules:
        return RuleStages(obstacle="it is for our backend, with all its rules")
    everything = {test.name for test in discover(lit, [str(first.rule_tests)]).tests}
    if not everything <= {test.name for test in found.tests}:
        return RuleStages(obstacle=f"it needs all the tests in {first.rule_tests}")
    return RuleStages(our_rules(), as_argument(first.rule_tests))
