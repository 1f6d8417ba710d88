"""One run of the gate, over all tests or one shard of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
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
from harness.gate.receipts import Ledger
from harness.gate.report import PASSING, Fuzzing, Problem, Report, TestReport
from harness.gate.rule_code import compiler_files
from harness.gate.stages import Checked, Claim, Demands, add_verdicts, check_test, claim_of
from harness.runner.discovery import Found, discover
from harness.runner.lit_adapter import Lit, LitTest
from harness.runner.parallel import in_parallel
from harness.runner.testfile import as_argument
from harness.sources import SourceFile
from harness.verify.suite import cells


class RuleStages(NamedTuple):
    """What coverage and fuzzing have to do. They are for a suite that names its `rule_tests`."""

    rules: Sequence[str] = ()
    paths: Sequence[str] = ()  # with which another command finds the same tests
    obstacle: str = ""  # why they cannot run
    files: Sequence[SourceFile] = ()  # of our compilers


@dataclass
class Gate:
    found: Found
    demands: Demands
    baseline: Baseline | None
    rules: RuleStages
    shard: tuple[int, int]
    cache: Cache
    jobs: int

    def run(self, on_stage: Callable[[Report], None]) -> Report:
        """`on_stage` sees the report so far after each stage. The quick ones come first."""
        index, count = self.shard
        if index > 1 or "audit" in self.demands.skipped:
            self.found = self.found._replace(uncollected=[], folders=[])
        # As `lit --order=lexical --run-shard=K --num-shards=N` has them.
        tests, work = (
            self.found.tests[index - 1 :: count],
            partial(check_test, demands=self.demands),
        )
        checked = list(in_parallel(work, tests, "Running tests", self.jobs))
        report = self._report_on(checked)
        self._settle(tests, checked, report)
        lost = (claim_of(p, each) for p in self.found.uncollected for each in uncollected(p))
        report.suite_problems = self._standing(lost, report)
        on_stage(report)
        calls = [] if "verify" in self.demands.skipped else self._verify(tests, checked)
        self._settle(tests, checked, report)
        on_stage(report)
        if self.baseline:
            self._conclude(self.baseline, report)
        stages = [stage for stage in ("coverage", "fuzz") if stage not in self.demands.skipped]
        if self.rules.obstacle:
            report.left_out = dict.fromkeys(stages, self.rules.obstacle)
        if not self.rules.rules:
            return report
        ledger = Ledger.of(self.cache, self.rules.files, self.rules.rules)
        if "verify" in self.demands.skipped:  # only a cell that agrees shows that a rule is needed
            report.skipped = sorted({*report.skipped, "coverage"})
        elif "coverage" in stages:
            report.coverage = judge_coverage(self.rules.rules, calls, ledger, self.jobs)
            report.coverage.arguments = self._arguments
            on_stage(report)
        if "fuzz" in stages:
            report.fuzzing = self._fuzz(checked, report, ledger)
        return report

    @property
    def _arguments(self) -> list[str]:
        """With which another command runs the tests of the rules."""
        return [*self.rules.paths, *self.demands.options]

    def _report_on(self, checked: list[Checked]) -> Report:
        found, (index, count) = self.found, self.shard
        report = Report([test.name for test in found.tests], [each.report for each in checked])
        report.shard = f"{index}/{count}" if count > 1 else ""
        report.skipped = list(self.demands.skipped)
        if found.passed_over is not None:
            report.passed_over = len(found.passed_over)
            report.untouched = [str(test.path) for test in found.passed_over]
        return report

    def _verify(self, tests: list[LitTest], checked: list[Checked]) -> list[Firings]:
        """Adds the verdicts to the tests, and gives the calls that may show a rule to be needed."""
        subjects, calls = [subject for each in checked for subject in each.subjects or ()], []
        trials = cells.Trials(proof_budget=self.demands.proof_budget)
        request = cells.Request(trials, cache=self.cache)
        verdicts = iter(list(cells.verify_all(subjects, request, self.jobs)))
        for test, each in zip(tests, checked):
            if each.subjects is None:
                continue
            add_verdicts(each, own := list(islice(verdicts, len(each.subjects))), self.demands)
            for subject, (judged, _) in zip(each.subjects, own):
                if subject.call and subject.call.is_ours and each.report.result in PASSING:
                    calls.append(firings(test, subject.call, judged, each.checkers))
        return calls

    def _fuzz(self, checked: list[Checked], report: Report, ledger: Ledger) -> Fuzzing:
        subjects, rules = self._all_subjects(checked), sorted(self.rules.rules)
        if report.coverage:  # which has the finding for a rule that never fires
            fired = (s.call.fired.values() for s in subjects if s.call)
            rules = sorted({rule for each in fired for names in each for rule in names} & {*rules})
        return try_rules(subjects, rules, self.shard, self._arguments, ledger, self.jobs)

    def _all_subjects(self, checked: list[Checked]) -> list[cells.Subject]:
        """With those of the other shards, so that a rule meets the same neighbours in any."""
        done = {each.report.name for each in checked}
        left = [test for test in self.found.tests if test.name not in done]
        work = partial(check_test, demands=Demands((), skipped=("audit", "update")))
        others = in_parallel(work, left, "Running other tests", self.jobs)
        in_order = sorted([*checked, *others], key=lambda each: each.report.name)
        return [subject for each in in_order for subject in each.subjects or ()]

    def _settle(self, tests: list[LitTest], checked: list[Checked], report: Report) -> None:
        """Turns the claims so far into the report's problems."""
        for test, each in zip(tests, checked):
            each.report.problems += self._standing(each.claims, report, test.source_root)
            each.claims.clear()

    def _standing(
        self, claims: Iterable[Claim], report: Report, suite: Path = Path()
    ) -> list[Problem]:
        """The problems that neither the settings nor the baseline excuse. The rest are counted."""
        problems = []
        for claim in claims:
            problem = claim.problem
            if problem.stage == "audit" and problem.name in self.demands.ignored:
                report.ignored += 1
            elif self.baseline and _is_known(claim, self.baseline, suite):
                report.accepted += 1
            elif self.demands.strict or problem.name != "not-checked":
                problems.append(problem)
        return problems

    def _conclude(self, baseline: Baseline, report: Report) -> None:
        tests = {Path(test.path): test for test in report.tests}
        report.unneeded = baseline.conclude(
            self.found, lambda path, kind: _was_sought(tests.get(path), kind, self.demands)
        )
        report.whole_files = list(map(str, baseline.whole_files))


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
    files = compiler_files()  # before they are loaded, so that we notice if one is then deleted
    others = dict.fromkeys(test.argument for test in found.tests if test.name not in everything)
    return RuleStages(our_rules(), [as_argument(first.rule_tests), *others], files=files)
