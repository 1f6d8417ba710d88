"""What a run of the gate found, as values and as JSON. The verdict follows from these alone."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from harness.errors import Error
from harness.messages import counted

FORMAT_VERSION = 2
_PLAIN_SINCE_2 = ("skipped", "passed_over", "ignored", "accepted", "unneeded")
PASSING = ("PASS", "FLAKYPASS")


@dataclass(frozen=True)
class Problem:
    stage: str  # lit, audit, update, verify, coverage, fuzz or gate
    name: str
    message: str
    path: str = ""
    line: int = 0
    detail: str = ""  # a diff, a counterexample or a tool's output
    command: str = ""  # that repeats or repairs it

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path or "harness gate"


@dataclass
class TestReport:
    __test__ = False  # whatever pytest makes of its name

    name: str  # lit's
    path: str
    result: str = ""  # lit's: PASS, FAIL, UNSUPPORTED and so on
    problems: list[Problem] = field(default_factory=list)
    cells: dict[str, int] = field(default_factory=dict)  # by verify's verdict
    seconds: dict[str, float] = field(default_factory=dict)  # by stage
    reasons: dict[str, int] = field(default_factory=dict)  # why cells were not checked
    other_script: str = ""  # it wrote the checks, so we cannot tell whether they are stale
    cached: int = 0  # cells whose verdict came from the cache


@dataclass
class Coverage:
    rules: list[str]
    fired: list[str]
    needed: list[str]  # a test fails without them
    seconds: float = 0
    verified: list[str] = field(default_factory=list)  # they fired in a cell that agrees
    cached: int = 0  # rules


@dataclass
class Fuzzing:
    made: int  # neighbours
    judged: int
    problems: list[Problem]
    seconds: float = 0
    cached: int = 0  # neighbours


@dataclass
class Report:
    suite: list[str]  # the names of all tests, whichever shard they belong to
    tests: list[TestReport]
    coverage: Coverage | None = None  # None if the run is not one of our backend's whole suite
    shard: str = ""  # K/N, if this is only a part
    merge_problems: list[Problem] = field(default_factory=list)
    suite_problems: list[Problem] = field(default_factory=list)  # in files that are no tests
    skipped: list[str] = field(default_factory=list)  # the stages that the settings leave out
    passed_over: int | None = None  # tests, if it looked only at those that a change touches
    ignored: int = 0  # findings that the settings leave out
    accepted: int = 0  # problems that the baseline has
    unneeded: list[str] = field(default_factory=list)  # entries of the baseline
    fuzzing: Fuzzing | None = None  # where there is coverage

    @property
    def problems(self) -> list[Problem]:
        found = [*self.merge_problems, *self.suite_problems]
        found += (each for test in self.tests for each in test.problems)
        found += self.fuzzing.problems if self.fuzzing else ()
        has_passed = any(test.result in PASSING for test in self.tests)
        if not (found or has_passed) and self.passed_over is None:
            message = f"nothing was checked: no test passed ({self.results or 'there are none'})"
            found.append(Problem("gate", "nothing-checked", message))
        return found + self._uncovered()

    @property
    def status(self) -> int:
        return int(bool(self.problems))

    @property
    def results(self) -> str:
        counts = Counter(test.result for test in self.tests)
        return ", ".join(f"{count} {result}" for result, count in counts.most_common())

    @property
    def cells(self) -> Counter[str]:
        return sum((Counter(test.cells) for test in self.tests), Counter[str]())

    @property
    def reasons(self) -> Counter[str]:
        return sum((Counter(test.reasons) for test in self.tests), Counter[str]())

    @property
    def judges_coverage(self) -> bool:
        """Another shard may need a rule, and so may a test that has failed."""
        has_failure = any(each.stage == "lit" for test in self.tests for each in test.problems)
        return bool(self.coverage and not (self.shard or self.merge_problems or has_failure))

    def _uncovered(self) -> list[Problem]:
        if not (self.coverage and self.judges_coverage):
            return []
        found = []
        for rule in sorted(set(self.coverage.rules) - set(self.coverage.needed)):
            if rule in self.coverage.fired and rule not in self.coverage.verified:
                name, message = "rule-not-verified", f"no cell that fires the rule {rule} agrees"
                command = "harness gate --strict"
            elif rule in self.coverage.fired:
                name, message = "rule-not-needed", f"every test stays green without the rule {rule}"
                command = f"harness diff --disable-rule={rule}"
            else:
                name, message = "rule-never-fires", f"no test fires the rule {rule}"
                command = f"harness rules {rule}"
            found.append(Problem("coverage", name, message, command=command))
        return found

    def to_json(self) -> str:
        problems = list(map(asdict, self.problems))
        whole = {"format_version": FORMAT_VERSION, "status": self.status, "problems": problems}
        return json.dumps(whole | asdict(self), indent=1) + "\n"


def read_report(path: Path) -> Report:
    try:
        data = json.loads(path.read_bytes())
        if (version := data["format_version"]) not in range(1, FORMAT_VERSION + 1):
            message = f"this harness reads the formats up to {FORMAT_VERSION}, not {version}"
            raise Error(message, str(path))
        tests = [
            TestReport(**test | {"problems": [Problem(**each) for each in test["problems"]]})
            for test in data["tests"]
        ]
        coverage = data["coverage"] and Coverage(**data["coverage"])
        if coverage and version == 1:
            coverage.verified = coverage.fired
        earlier = [Problem(**each) for each in data["merge_problems"]]
        report = Report(data["suite"], tests, coverage, data["shard"], earlier)
        if version == 1:
            return report
        lost = [Problem(**each) for each in data["suite_problems"]]
        if own := data["fuzzing"]:
            report.fuzzing = Fuzzing(**own | {"problems": [Problem(**p) for p in own["problems"]]})
        return replace(report, suite_problems=lost, **{key: data[key] for key in _PLAIN_SINCE_2})
    except (ValueError, KeyError, TypeError) as error:
        raise Error(f"not a report of `harness gate --json`: {error!r}", str(path)) from None


def _let_through(shard: Report) -> Iterator[Problem]:
    """The cells that were not checked, if the shard was not strict and no baseline took them."""
    for test in shard.tests if not shard.accepted else ():
        is_reported = any(each.name == "not-checked" for each in test.problems)
        if (count := test.cells.get("not checked")) and not is_reported:
            message = f"{counted(count, 'cell')} not checked"
            yield Problem(
                "verify", "not-checked", message, test.path, detail="\n".join(test.reasons)
            )


def merged(shards: Sequence[Report], strict: bool) -> Report:
    """The report of one whole run, if the shards add up to one."""
    suite = sorted({name for shard in shards for name in shard.suite})
    tests = sorted((test for shard in shards for test in shard.tests), key=lambda test: test.name)
    runs = Counter(test.name for test in tests)
    problems = [p for shard in shards for p in shard.merge_problems if p.name == "shards-disagree"]
    if any(shard.suite != shards[0].suite for shard in shards):
        problems.append(Problem("gate", "shards-disagree", "the shards saw different tests"))
    for name in suite:
        if not runs[name]:
            problems.append(Problem("gate", "test-missing", f"no shard ran {name}"))
        elif runs[name] > 1:
            problems.append(Problem("gate", "test-ran-twice", f"{name} ran {runs[name]} times"))
    if strict:
        problems += (problem for shard in shards for problem in _let_through(shard))
    coverage = None
    if parts := [shard.coverage for shard in shards if shard.coverage]:
        coverage = Coverage(
            sorted({rule for part in parts for rule in part.rules}),
            sorted({rule for part in parts for rule in part.fired}),
            sorted({rule for part in parts for rule in part.needed}),
            sum(part.seconds for part in parts),
            sorted({rule for part in parts for rule in part.verified}),
            sum(part.cached for part in parts),
        )
    fuzzing = None
    if shares := [shard.fuzzing for shard in shards if shard.fuzzing]:
        fuzzing = Fuzzing(
            sum(share.made for share in shares),
            sum(share.judged for share in shares),
            [problem for share in shares for problem in share.problems],
            sum(share.seconds for share in shares),
            sum(share.cached for share in shares),
        )
    return Report(
        suite,
        tests,
        coverage,
        merge_problems=problems,
        suite_problems=list(dict.fromkeys(p for shard in shards for p in shard.suite_problems)),
        skipped=sorted({stage for shard in shards for stage in shard.skipped}),
        passed_over=shards[0].passed_over,
        ignored=sum(shard.ignored for shard in shards),
        accepted=sum(shard.accepted for shard in shards),
        unneeded=sorted({entry for shard in shards for entry in shard.unneeded}),
        fuzzing=fuzzing,
    )
