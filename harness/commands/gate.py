"""usage: harness gate [OPTION...] [FILE|FOLDER...]
       harness gate --merge [OPTION...] REPORT.json...

Decide whether a change may be merged: run lit, the audit, update --check, verify and, for our
backend, rule coverage and fuzzing.
Exits with 0 to merge, 1 for findings, and 2 if it could not run.
"""

import sys
from itertools import pairwise
from pathlib import Path

from harness.audit import Policy
from harness.commands.reports import remove_earlier, report_files
from harness.commands.selection import (
    FAILED,
    SELECTION,
    baseline_from,
    common_files,
    only_failed,
    selected,
)
from harness.commands.suite_options import (
    BINARIES,
    BUILD,
    JOBS,
    NO_CACHE,
    PARAMETER,
    PROOF_BUDGET,
    cache_from,
    jobs_from,
    lit_from,
    programs_from,
    proof_budget_from,
    read_arguments,
    settings_from,
    shard_from,
)
from harness.errors import Error
from harness.files import encode, write_atomically
from harness.gate import render
from harness.gate.identity import identity_of
from harness.gate.merge import merged
from harness.gate.report import Report, read_report
from harness.gate.run import Gate, rule_stages
from harness.gate.stages import Demands
from harness.messages import is_on_github, show
from harness.options import Arguments, Option
from harness.runner.command import Command
from harness.runner.discovery import Found
from harness.runner.launcher import DEFAULT_TIMEOUT
from harness.runner.lit_adapter import LastRun, remember
from harness.runner.tools import Tools
from harness.verify.reports import budget_option

ERROR_STATUS = 2
_WRITERS = {"json": Report.to_json, "junit": render.junit, "markdown": render.markdown}
_FOR_A_RUN = [
    Option("shard", "Check only every N-th test, from the K-th on", "K/N"),
    Option(
        "timeout", f"Seconds after which a test has failed (the suite's, or {DEFAULT_TIMEOUT})", "N"
    ),
    *SELECTION,
    FAILED,
    PROOF_BUDGET,
    PARAMETER,
    BUILD,
    *BINARIES,
]
OPTIONS = [
    Option("json", "Write the report as JSON", "FILE"),
    Option("junit", "Write it as JUnit XML", "FILE"),
    Option("markdown", "Write a summary for a pull request", "FILE"),
    Option("merge", "Judge the JSON reports of all shards together"),
    Option("strict", "Fail if verify cannot check a function"),
    *_FOR_A_RUN,
    NO_CACHE,
    JOBS,
]


def main(words: list[str]) -> int:
    is_merge = Command(("", *words)).switch("merge")
    remove_earlier(words, _WRITERS, _named_alone(words) if is_merge else ())
    arguments = read_arguments(__doc__, OPTIONS, words)
    wanted = [(path, write) for name, write in _WRITERS.items() for path in arguments.given[name]]
    paths = report_files([path for path, _ in wanted])
    terminal = render.Terminal()
    report = _merge(arguments) if is_merge else _run(arguments, terminal)
    for path, (_, write) in zip(paths, wanted):
        write_atomically(path, encode(write(report)))
    if is_on_github():
        show(render.github_annotations(report), is_command=True)
    show(terminal.ending(report))
    return report.status


def _named_alone(words: list[str]) -> list[str]:
    """The words that are not the value of a report's option: a merge may replace what it reads."""
    return [word for before, word in pairwise(["", *words]) if before.lstrip("-") not in _WRITERS]


def _merge(arguments: Arguments) -> Report:
    if not arguments.positional:
        raise Error("name the reports to merge")
    for name in (option.name for option in _FOR_A_RUN):
        if arguments.given[name]:
            raise Error(
                f"-{'-' * (name != 'D')}{name} is for the shards, and cannot go with --merge"
            )
    shards = [(path, read_report(Path(path))) for path in arguments.positional]
    return merged(shards, arguments.flag("strict"))


def _run(arguments: Arguments, terminal: render.Terminal) -> Report:
    shard = shard_from(arguments)
    settings = settings_from(arguments)
    lit = lit_from(arguments, Tools(overrides=programs_from(arguments)), settings)
    baseline = baseline_from(arguments, settings)
    found = selected(arguments, settings, lit, for_verdict=True)
    if arguments.flag("failed"):
        found = _failed(found, arguments)
    rules = rule_stages(lit, found, _our_rules)
    # A baseline has the cells that are not checked today, so another is a new problem.
    strict = bool(baseline) if settings.strict is None else settings.strict
    if arguments.given["strict"]:
        strict = arguments.flag("strict")
    policy, budget = Policy(settings.compilers), proof_budget_from(arguments)
    demands = Demands(lit.options, strict, policy, settings.skip, settings.ignore, budget)
    identity = None
    if arguments.given["json"]:  # now, before a test can have changed a file
        options = [*lit.options, f"--strict={strict}", f"--shard=K/{shard[1]}"]
        options += budget_option(budget)
        options += (
            f"--{name}"
            for name in ("changed", "touched", "failed", "write-baseline")
            if arguments.given[name]
        )
        identity = identity_of(found.tests, common_files(arguments, settings), options)
    gate = Gate(found, demands, baseline, rules, shard, cache_from(arguments), jobs_from(arguments))
    report = gate.run(lambda so_far: show(terminal.news(so_far)))
    report.identity, report.only_failed = identity, arguments.flag("failed")
    _remember(found, report)
    if baseline and baseline.is_rewritten:
        show(f"Wrote {baseline.file}.\n")
    return report


def _failed(found: Found, arguments: Arguments) -> Found:
    if other := next((n for n in ("changed", "touched", "shard") if arguments.given[n]), ""):
        raise Error(f"--failed and --{other} cannot go together")
    failed = only_failed(found.tests)
    names = {test.name for test in failed}
    others = [test for test in found.tests if test.name not in names]
    return Found(failed, found.uncollected, [], others)


def _remember(found: Found, report: Report) -> None:
    tests, runs = {(test.name, str(test.path)): test for test in found.tests}, []
    for each in report.tests:
        has_failed = any(problem.stage == "lit" for problem in each.problems)
        run = LastRun(each.seconds["lit"], has_failed, bool(each.problems))
        runs.append((tests[each.name, each.path], run))
    try:
        remember(runs)
    except OSError as error:
        note = f"{error.filename}: note: {error.strerror}, so --failed will not know of this run"
        show(f"{note}\n", sys.stderr)


def _our_rules() -> list[str]:
    from harness.backend import all_rules

    return [rule.name for rule in all_rules()]
