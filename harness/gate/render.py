"""A report for people and for CI systems. Whatever a test printed stays text in each."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from harness.gate.report import Problem, Report
from harness.git import from_root, root_or_here
from harness.markup import GITHUB_LIMIT, code_block, fence, printable
from harness.messages import counted, inert, listed
from harness.verify.reports import by_basis, commonest

_SHOWN_PROBLEMS, _SHOWN_LINES = 20, 30
_SHOWN_CHARACTERS = 300  # of a line
_LEFT_OUT = "left out by the settings"
_DIFFS = ("mismatch", "stale")


class Terminal:
    """Shows each stage's problems as it ends, and then the summary."""

    def __init__(self) -> None:
        self._told: set[Problem] = set()
        self._omitted = 0
        self._overview: list[str] = []  # the last that was shown

    def news(self, report: Report) -> str:
        """The report may be unfinished, so it is too early to say that nothing was checked."""
        return self._new(report, [each for each in report.problems if each.stage != "gate"])

    def ending(self, report: Report) -> str:
        rest = self._new(report, report.problems)
        lines = [f"{line}\n" for line in _omitted(self._omitted)]
        if (overview := _overview(report, self._told)) != self._overview:
            lines += [*overview, ""]  # several stages have each shown a part of it
        for stage, outcome, time in _stages(report):
            lines.append(f"{stage:9}{outcome}  ({time})" if time else f"{stage:9}{outcome}")
            if stage == "verify":
                lines += (f"{'':11}{reason}" for reason in commonest(report.reasons))
        lines += [*_tests_left_out(report), *_excused(report), *_next_step(report)]
        return rest + printable("\n".join([*lines, _verdict(report), ""]))

    def _new(self, report: Report, problems: list[Problem]) -> str:
        untold = [each for each in problems if each not in self._told]
        self._told.update(untold)
        new, lines = _grouped(untold), []
        if overview := _overview(report, set(untold)):
            self._overview, lines = overview, [*overview, ""]
        self._omitted += max(len(new) - _SHOWN_PROBLEMS, 0)
        for problem in _detailed(new):
            lines.append(f"{problem.place}: error: {problem.message} [{problem.name}]")
            lines += (f"  | {line}" for line in _excerpt(problem))
            lines += [*(f"  {line}" for line in _command(problem)), ""]
        return printable("".join(f"{line}\n" for line in lines))


def markdown(report: Report) -> str:
    problems = _grouped(report.problems)
    lines = [f"## {_verdict(report)}", "", "| Stage | Result | Time |", "|---|---|---|"]
    lines += (f"| {' | '.join(row)} |" for row in _stages(report))
    notes = [*commonest(report.reasons), *_tests_left_out(report), *_excused(report)]
    for block in filter(None, (_overview(report, set(report.problems)), notes)):
        lines += ["", code_block("\n".join(block))]
    text, shown = printable("\n".join([*lines, ""])), 0
    for section in map(printable, map(_section, _detailed(problems))):
        if len((text + section).encode()) < GITHUB_LIMIT:
            text, shown = text + section, shown + 1
    return text + "".join(f"\n{line}\n" for line in _omitted(len(problems) - shown))


def _section(problem: Problem) -> str:
    body = "\n".join([problem.message, *_excerpt(problem), *_command(problem)])
    place = " ".join(problem.place.splitlines())
    block = code_block(body, "diff" if problem.name in _DIFFS else "")
    return f"\n### {fence(place)} {place} {fence(place)}: {problem.name}\n{block}\n"


def _overview(report: Report, problems: set[Problem]) -> list[str]:
    """A line for each test that has one of these, however many there are."""
    owned = [(test.path, problem) for test in report.tests for problem in test.problems]
    kinds = defaultdict[str, Counter[str]](Counter)
    for path, problem in (*owned, *((each.path, each) for each in report.suite_problems)):
        if problem in problems:
            kinds[path][problem.name] += 1
    if not kinds:
        return []
    lines = [f"Problems in {counted(len(kinds), 'test')}:"]
    for path in sorted(kinds, key=lambda path: "differs" not in kinds[path]):
        named = (name if count == 1 else f"{name} ({count})" for name, count in kinds[path].items())
        lines.append(f"  {' '.join(path.splitlines())}: {', '.join(named)}")
    return lines


def _detailed(problems: list[Problem]) -> list[Problem]:
    """If not all fit: miscompiles, and then each file's first problem before any file's second."""
    seen, ranks = Counter[str](), {}
    for index, problem in enumerate(problems):
        seen[problem.path] += 1
        ranks[index] = problem.name != "differs", seen[problem.path]
    return [problems[n] for n in sorted(sorted(ranks, key=ranks.__getitem__)[:_SHOWN_PROBLEMS])]


def _next_step(report: Report) -> list[str]:
    if any(problem.command.startswith("harness update") for problem in report.problems):
        return ["`harness review --failed` ranks the changed functions, and lets you accept each."]
    return []


def junit(report: Report) -> str:
    """A case for each test, and one for the problems that belong to none."""
    own = {problem for test in report.tests for problem in test.problems}
    cases = [
        (test.name, test.result, sum(test.seconds.values()), test.problems) for test in report.tests
    ]
    if rest := [problem for problem in report.problems if problem not in own]:
        cases.append(("harness gate :: suite", "", 0, rest))
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="harness gate", tests=str(len(cases)))
    for full_name, result, seconds, problems in cases:
        group, _, name = printable(full_name).partition(" :: ")
        case = ElementTree.SubElement(
            suite, "testcase", classname=group, name=name, time=f"{seconds:.3f}"
        )
        if problems:
            failure = ElementTree.SubElement(
                case, "failure", message=printable(problems[0].message)
            )
            parts = ((f"{p.place}: {p.message} [{p.name}]", p.detail, p.command) for p in problems)
            failure.text = printable("\n\n".join("\n".join(filter(None, part)) for part in parts))
        elif result in ("UNSUPPORTED", "XFAIL"):
            ElementTree.SubElement(case, "skipped", message=result)
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"*/{tag}"))))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def github_annotations(report: Report) -> str:
    def escaped(text: str, special: str = "") -> str:
        return re.sub(f"[%\n{special}]", lambda found: f"%{ord(found[0]):02X}", printable(text))

    lines, folder = [], root_or_here() / report.identity.folder if report.identity else Path()
    for problem in report.problems:
        path = problem.path and from_root(folder / problem.path)
        fields = {"file": path, "line": str(problem.line or ""), "title": problem.name}
        place = ",".join(f"{key}={escaped(value, ':,')}" for key, value in fields.items() if value)
        text = "\n".join([problem.message, *_excerpt(problem), problem.command]).rstrip()
        lines.append(f"::error {place}::{escaped(inert(text))}\n")
    return "".join(lines)


def _grouped(problems: list[Problem]) -> list[Problem]:
    """A function that is wrong under several RUN lines is shown once."""
    groups: dict[object, list[Problem]] = defaultdict(list)
    for problem in problems:
        key = (
            (problem.place, problem.name)
            if problem.stage == "verify"
            else replace(problem, command="")
        )
        groups[key].append(problem)
    return [
        replace(first, message=f"{first.message} (and under {len(rest)} more)") if rest else first
        for first, *rest in groups.values()
    ]


def _stages(report: Report) -> list[tuple[str, str, str]]:
    """Each stage's outcome, and its time summed over all cores."""
    tests, coverage, cells = report.tests, report.coverage, report.cells
    problems = Counter(problem.stage for problem in report.problems)
    outcomes = {
        "lit": report.results or "no tests",
        "audit": counted(problems["audit"], "finding"),
        "update": f"{problems['update']} stale",
        "verify": f"{cells['agrees']} agree, {cells['differs']} differ, "
        f"{cells['not checked']} not checked",
    }
    if cells["waived"]:
        outcomes["verify"] += f", {cells['waived']} waived"
    if report.bases:
        outcomes["verify"] += f"; {by_basis(report.bases)}"
    for script, count in Counter(filter(None, (test.other_script for test in tests))).items():
        name = re.sub(r"[^\w.-]", "?", script.rpartition("/")[2])
        outcomes["update"] += f", {counted(count, 'file')} from {name} not checked"
    rows = []
    for stage, outcome in outcomes.items():
        times = [test.seconds[stage] for test in tests if stage in test.seconds]
        idle = _LEFT_OUT if stage in report.skipped else "not run"
        rows.append((stage, outcome, f"{sum(times):.1f} s") if times else (stage, idle, ""))
    rows += ((stage, _LEFT_OUT, "") for stage in ("coverage", "fuzz") if stage in report.skipped)
    rows += ((stage, f"left out: {why}", "") for stage, why in report.left_out.items())
    if coverage and report.judges_coverage:
        outcome = f"{len(coverage.needed)} of {len(coverage.rules)} rules are needed by a test"
        rows.append(("coverage", outcome, f"{coverage.seconds:.1f} s"))
    elif coverage:
        rows.append(("coverage", "not judged until all tests have run and pass", ""))
    if fuzzing := report.fuzzing:
        outcome = f"{fuzzing.judged} of {fuzzing.made} neighbours fired their rule and were judged"
        found = counted(len(fuzzing.problems), "finding")
        rows.append(("fuzz", f"{outcome}, {found}", f"{fuzzing.seconds:.1f} s"))
    return rows + _from_the_cache(report)


def _from_the_cache(report: Report) -> list[tuple[str, str, str]]:
    counts = {
        "cell": sum(test.cached for test in report.tests),
        "rule": report.coverage.cached if report.coverage else 0,
        "neighbour": report.fuzzing.cached if report.fuzzing else 0,
    }
    had = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    return [("cache", f"had the verdicts on {had}", "")] if had else []


def _tests_left_out(report: Report) -> list[str]:
    """By name, for each reason. The JSON report has the names that do not fit here."""
    groups = defaultdict[str, list[str]](list)
    for test in report.tests:
        if test.result == "UNSUPPORTED":
            groups[f"Not run ({test.left_out or 'UNSUPPORTED'})"].append(test.path)
        elif test.result == "XFAIL":
            groups["Not verified (XFAIL)"].append(test.path)
        elif "verify" in test.seconds and not test.cells:
            groups["Not verified (no function is compiled)"].append(test.path)
        if test.other_script and "update" in test.seconds:
            groups["Not checked for stale checks (another script wrote them)"].append(test.path)
    why = "they did not fail last time" if report.only_failed else "the change does not touch them"
    groups[f"Not run ({why})"] = report.untouched
    return [f"{why}: {listed(paths)}" for why, paths in groups.items() if paths]


def _excused(report: Report) -> list[str]:
    lines = [f"The settings ignore {counted(report.ignored, 'finding')}."] if report.ignored else []
    if report.accepted:
        lines.append(f"The baseline has {counted(report.accepted, 'known problem')}.")
    if report.whole_files:
        lines.append(
            f"It accepts any stale check in {listed(report.whole_files)}; "
            "--write-baseline narrows that to the functions that are stale today."
        )
    if report.unneeded:
        lines.append(
            f"{len(report.unneeded)} in the baseline no longer needed; --write-baseline drops them:"
        )
        lines += (f"  {entry}" for entry in report.unneeded[:_SHOWN_PROBLEMS])
    return lines


def _verdict(report: Report) -> str:
    verdict = f"Shard {report.shard} is " if report.shard else "The gate is "
    if count := len(report.problems):
        verdict += f"red: {counted(count, 'problem')}"
    elif unchecked := report.cells["not checked"]:
        verdict += f"green, with {counted(unchecked, 'cell')} not checked"
    else:
        verdict += "green"
    if report.passed_over is not None:
        tests = counted(len(report.suite), "test")
        verdict += (
            f". {tests} had failed" if report.only_failed else f". The change touches {tests}"
        )
        verdict += (
            f"; it did not look at the other {report.passed_over}" if report.passed_over else ""
        )
    return verdict


def _omitted(count: int) -> list[str]:
    return [f"{count} more are not shown; --json and --junit have them all."] if count > 0 else []


def _command(problem: Problem) -> list[str]:
    return [f"$ {problem.command}"] if problem.command else []


def _excerpt(problem: Problem) -> list[str]:
    lines = [line[:_SHOWN_CHARACTERS] for line in problem.detail.splitlines()]
    return [*lines[:_SHOWN_LINES], "..."] if len(lines) > _SHOWN_LINES else lines
