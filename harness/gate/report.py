"""What a run of the gate found, as values and as JSON. The verdict follows from these alone."""

from __future__ import annotations

import json
import shlex
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from harness.errors import Error

FORMAT_VERSION = 3
_PLAIN_SINCE_2 = ("skipped", "passed_over", "ignored", "accepted", "unneeded")
_PLAIN_SINCE_3 = ("left_out", "untouched", "whole_files", "only_failed")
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
    left_out: str = ""  # why lit did not run it
    bases: dict[str, int] = field(default_factory=dict)  # on which its cells agree


@dataclass
class Coverage:
    rules: list[str]
    fired: list[str]
    needed: list[str]  # a test fails without them
    seconds: float = 0
    verified: list[str] = field(default_factory=list)  # they fired in a cell that agrees
    cached: int = 0  # rules
    arguments: list[str] = field(default_factory=list)  # with which a command runs those tests


@dataclass
class Fuzzing:
    made: int  # neighbours
    judged: int
    problems: list[Problem]
    seconds: float = 0
    cached: int = 0  # neighbours


@dataclass(frozen=True)
class Identity:
    """Equal for all the shards of one run."""

    tree: str  # a digest of the tests, what they read, the checkout and the harness
    options: list[str]
    programs: dict[str, str]  # a digest for each name
    folder: str  # in which it ran, from the root of the repository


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
    left_out: dict[str, str] = field(default_factory=dict)  # the other stages not run, and why
    untouched: list[str] = field(default_factory=list)  # the tests that it has passed over
    whole_files: list[str] = field(default_factory=list)  # all stale checks there are accepted
    only_failed: bool = False  # it passed over the tests that had no problem last time
    identity: Identity | None = None  # None in the formats before 3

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
    def bases(self) -> Counter[str]:
        return sum((Counter(test.bases) for test in self.tests), Counter[str]())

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
                command = ["gate", "--strict", *self.coverage.arguments]
            elif rule in self.coverage.fired:
                name, message = "rule-not-needed", f"every test stays green without the rule {rule}"
                command = ["diff", f"--disable-rule={rule}", *self.coverage.arguments]
            else:
                name, message = "rule-never-fires", f"no test fires the rule {rule}"
                command = ["rules", rule]
            found.append(
                Problem("coverage", name, message, command=shlex.join(["harness", *command]))
            )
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
        report = replace(report, suite_problems=lost, **{key: data[key] for key in _PLAIN_SINCE_2})
        if version == 2:
            return report
        identity = data["identity"] and Identity(**data["identity"])
        return replace(report, identity=identity, **{key: data[key] for key in _PLAIN_SINCE_3})
    except (ValueError, KeyError, TypeError) as error:
        raise Error(f"not a report of `harness gate --json`: {error!r}", str(path)) from None
